"""The mathematics, on NumPy and SciPy. Nothing here draws or imports the rest of the package.

It is three separate readings. Each starts at the first module named.

Binned populations
    likelihoods (with bins, gaussian, interim), em, maximum; then population, which takes a prior
    from priors (dirichlet, smooth, rates) to a sampler (hmc, gibbs, diagnostics) and returns a
    fit (summaries, within_bins, predictive). mock makes catalogues to try them on.
Surveys
    point_process, survey, photons, laws; then magnitudes, which returns a magnitude_fit
    (tabulation, grid_posterior). The experiments are mock_surveys, selection and debiased.
One lesson each
    scatter and malmquist (with forward), shrinkage, repeats, line_fit.

All of them share validation, intervals and threads.
"""

import lazy_loader

# The names are in __init__.pyi. Loading on first use spares a lesson the parts it does not need.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
