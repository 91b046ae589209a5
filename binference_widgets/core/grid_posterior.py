"""A posterior of up to three parameters, tabulated on a grid that finds its own extent."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .bins import blocks
from .intervals import under_curve
from .validation import Array, probability, require

DEPTH = 12.0  # The grid ends where ln p has fallen this far, or at the prior's limits.
SIZES = {1: (17, 33, 65, 129, 257), 2: (17, 41, 81, 129), 3: (17, 33)}
SHOWN = {1: 513, 2: 129, 3: 65}
SOFTENING = 30.0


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


def _interpolate(values: Array, axes: list[Array], new_axes: list[Array]) -> Array:
    """Cubic splines through (layers, *axes) values, of which the first layer is ln p."""
    from scipy.interpolate import CubicSpline

    # Cliffs far below the peak would make the splines ring, so they are flattened meanwhile.
    values = np.concatenate([np.arcsinh(values[:1] / SOFTENING), values[1:]])
    for old, new in zip(axes, new_axes, strict=True):
        values = np.tensordot(values, CubicSpline(old, np.eye(len(old)))(new), axes=(1, 1))
    values[0] = SOFTENING * np.sinh(values[0])
    return values


def tabulate(
    evaluate: Callable[[Array], Array], peak: Array, scale: Array, limits: dict[str, Array]
) -> tuple[GridPosterior, Array]:
    """The posterior under a flat prior within `limits`, and a companion function on its grid.

    `evaluate` maps (points, parameters) to (2, points): ln p and the companion. It is costly and
    smooth, so it is called on a coarse grid, which is refined until splines can stand in for it.
    Points crowd within a few `scale` of `peak` and thin out in long tails.
    """
    prior, n = np.array(list(limits.values())), len(limits)
    reach = np.outer(scale, [-6.0, 6.0])

    def axes_of(size: int) -> list[Array]:
        ends = np.clip(peak[:, None] + reach, prior[:, :1], prior[:, 1:])
        low, high = np.arcsinh((ends.T - peak) / (2 * scale))
        return list((peak + 2 * scale * np.sinh(np.linspace(low, high, size))).T)

    def on_grid(axes: list[Array]) -> Array:
        points = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, n)
        parts = [evaluate(points[rows]) for rows in blocks(len(points), 128)]
        return np.concatenate(parts, axis=1).reshape(2, *map(len, axes))

    sizes = list(SIZES[n])
    while True:
        axes, fine_axes = axes_of(sizes[0]), axes_of(SHOWN[n])
        coarse = on_grid(axes)
        coarse[0] -= coarse[0].max()
        fine = _interpolate(coarse, axes, fine_axes)
        faces = np.array([[fine[0].take(end, axis=k).max() for end in (0, -1)] for k in range(n)])
        cut_short = (faces > -DEPTH) & (np.abs(reach) < np.abs(prior - peak[:, None]))
        if cut_short.any():
            reach[cut_short] *= 2
            continue
        # Half the points must predict the rest to 2% of the peak; all do about 16 times better.
        half = coarse[(slice(1), *[slice(None, None, 2)] * n)]
        guess = _interpolate(half, [axis[::2] for axis in axes], axes)[0]
        odds = np.exp(np.minimum([guess, coarse[0]], 1))
        if np.abs(odds[0] - odds[1]).max() < 0.02:
            break
        if len(sizes) == 1:  # Too rough for splines: keep what was really computed.
            fine_axes, fine = axes, coarse
            break
        sizes.pop(0)
    named, density = dict(zip(limits, fine_axes, strict=True)), np.exp(fine[0] - fine[0].max())
    return GridPosterior(named, density / GridPosterior(named, density).mass.sum()), fine[1]
