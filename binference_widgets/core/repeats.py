"""The Neyman–Scott problem: one noise level σ from repeated measurements of many sources.

Each source brings an unknown value μ. Maximising over those and integrating over them both leave
σ^-power exp(-S / 2σ²), where S is the sum of squares within sources. Only the power differs.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc, chdtri

from .intervals import tails
from .validation import Array, finite_array, whole_number


@dataclass(frozen=True)
class NoiseLikelihood:
    """The curve σ^-power exp(-S / 2σ²), for data whose S / σ² is χ² with `freedom` degrees."""

    sum_of_squares: float
    power: int
    freedom: int

    @property
    def peak(self) -> float:
        return float(np.sqrt(self.sum_of_squares / self.power))

    @property
    def limit(self) -> float:
        """Where the peak settles as sources are added, in units of the true σ."""
        return float(np.sqrt(self.freedom / self.power))

    def relative(self, sigma: ArrayLike) -> Array:
        """The curve at `sigma`, scaled to 1 at its peak."""
        ratio = (self.peak / np.asarray(sigma)) ** 2
        return np.exp(self.power / 2 * (np.log(ratio) + 1 - ratio))

    def interval(self, level: float = 0.68) -> Array:
        """The central interval for σ under a 1/σ prior, as (low, high)."""
        return np.sqrt(self.sum_of_squares / self._chi_squared_bounds(level))

    def coverage(self, level: float = 0.68) -> float:
        """The exact share of data sets of this shape whose interval holds the true σ."""
        beyond_high, beyond_low = chdtrc(self.freedom, self._chi_squared_bounds(level))
        return float(beyond_low - beyond_high)

    def _chi_squared_bounds(self, level: float) -> Array:
        return chdtri(self.power, tails(level))


@dataclass(frozen=True)
class NeymanScott:
    """The likelihood for σ with every μ maximised (`profile`) or integrated out (`marginal`)."""

    profile: NoiseLikelihood
    marginal: NoiseLikelihood

    @property
    def profile_sigma(self) -> float:
        return self.profile.peak

    @property
    def marginal_sigma(self) -> float:
        return self.marginal.peak


def neyman_scott(measurements: ArrayLike) -> NeymanScott:
    """Estimate the noise common to `measurements`, (sources, repeats), by both methods."""
    table = finite_array("measurements", measurements, ndim=2)
    n_sources = whole_number("the number of sources (rows) in measurements", len(table), 1)
    whole_number("the number of repeats (columns) in measurements", table.shape[1], 2)
    if np.all(table == table[:, :1]):
        raise ValueError("measurements must differ within some source, but every row is constant")
    squares = float(np.sum((table - table.mean(axis=1, keepdims=True)) ** 2))
    freedom = table.size - n_sources
    return NeymanScott(
        profile=NoiseLikelihood(squares, table.size, freedom),
        marginal=NoiseLikelihood(squares, freedom, freedom),
    )


def source_contour(repeats: Array, level: float) -> Array:
    """A closed contour of one source's likelihood, (2, points): μ and σ.

    It would hold the truth with probability `level` if the likelihood were Gaussian.
    """
    n, best = len(repeats), repeats.std()
    drop = -np.log1p(-level) / n
    # With t = 2 log(σ / best) the contour is (1 + offset²) exp(-t) + t = 1 + 2 drop.
    reach = 1 + 2 * drop
    ends = np.array([-np.sqrt(4 * drop), reach])
    for _ in range(20):  # Newton's method for the two ends, where the offset is zero
        ends -= (np.exp(-ends) + ends - reach) / (1 - np.exp(-ends))
    angle = np.linspace(0, 2 * np.pi, 201)
    t = ends.mean() + np.ptp(ends) / 2 * np.cos(angle)
    offset = np.sign(np.sin(angle)) * np.sqrt(np.maximum((reach - t) * np.exp(t) - 1, 0))
    return np.array([repeats.mean() + best * offset, best * np.exp(t / 2)])


def mock_repeats(n_sources: int, n_repeats: int, seed: int) -> Array:
    """Measurements with σ = 1, (sources, repeats). More of either extend the same sample."""
    rng = np.random.default_rng(seed)
    noise = np.transpose([repeat.standard_normal(n_sources) for repeat in rng.spawn(n_repeats)])
    return rng.uniform(5, 15, (n_sources, 1)) + noise
