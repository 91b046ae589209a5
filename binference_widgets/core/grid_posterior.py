"""A posterior of up to three parameters, as a table on a grid."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .intervals import under_curve
from .validation import Array, probability, require


@dataclass(frozen=True)
class GridPosterior:
    """A probability density over named parameters. Its axes are not evenly spaced."""

    axes: dict[str, Array]
    density: Array
    """One dimension for each axis, in order. Transpose it for matplotlib's `contour`."""

    @cached_property
    def mass(self) -> Array:
        """The probability at each grid point."""
        mass = self.density
        for widths in np.ix_(*map(_widths, self.axes.values())):
            mass = mass * widths
        return mass

    def marginal(self, *names: str) -> "GridPosterior":
        """The posterior of these parameters, with the others integrated out."""
        for name in names:
            require("name", name, name in self.axes, f"one of {list(self.axes)}")
        kept = [list(self.axes).index(name) for name in names]
        mass = np.moveaxis(self.mass, kept, range(len(kept)))
        mass = mass.sum(axis=tuple(range(len(kept), mass.ndim)))
        for widths in np.ix_(*(_widths(self.axes[name]) for name in names)):
            mass = mass / widths
        return GridPosterior({name: self.axes[name] for name in names}, mass)

    def interval(self, name: str, level: float = 0.68) -> tuple[float, float]:
        """The equal-tailed credible interval of one parameter."""
        density = self.marginal(name).density
        low, high = under_curve(self.axes[name], density, level)
        return float(low), float(high)

    def contour(self, level: float = 0.68) -> float:
        """The height above which `density` holds this much probability."""
        order = np.argsort(-self.density, axis=None)
        held = np.cumsum(self.mass.ravel()[order])
        return float(np.interp(probability("level", level), held, self.density.ravel()[order]))

    def region(self, level: float = 0.68) -> np.ndarray:
        """Which grid points lie in the smallest credible region."""
        return self.density >= self.contour(level)


def _widths(axis: Array) -> Array:
    return np.diff(np.concatenate([axis[:1], (axis[1:] + axis[:-1]) / 2, axis[-1:]]))
