"""A matrix of correlations with its colour key, as one path for each shade.

`imshow` would put a PNG inside the frame's SVG, which the browser shows a screen frame later.
"""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.path import Path

from ..core.validation import Array
from ..display.aids import minus_signs

SHADES = 41
KEY_LEFT, KEY_RIGHT = 1.04, 1.09  # in widths of the axes
_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
_STROKES = [Path.MOVETO, Path.LINETO, Path.LINETO, Path.LINETO, Path.CLOSEPOLY]


class CorrelationMatrix:
    """It fills its axes, with row 0 at the bottom."""

    def __init__(self, axes: Axes) -> None:
        colours = colormaps["PRGn"](np.linspace(0, 1, SHADES))
        # A thin edge closes the seams between cells.
        self.cells = PathCollection([], facecolors=colours, edgecolors=colours, linewidths=0.4)
        self.cells.set(transform=axes.transAxes, clip_on=False)
        axes.add_collection(self.cells, autolim=False)
        self.labels = [
            axes.text(KEY_RIGHT + 0.02, (value + 1) / 2, minus_signs(str(value)), va="center")
            for value in (-1, 0, 1)
        ]
        for label in self.labels:
            label.set_transform(axes.transAxes)

    def show(self, correlation: Array, *, visible: bool) -> None:
        shades = np.rint((correlation + 1) / 2 * (SHADES - 1))
        self.cells.set_paths([_cells_of(shades, shade) for shade in range(SHADES)])
        for artist in (self.cells, *self.labels):
            artist.set_visible(visible)


def _cells_of(shades: Array, shade: int) -> Path:
    """The cells of one shade, and its step of the key."""
    cells = (np.argwhere(shade == shades.T)[:, None] + _SQUARE) / len(shades)
    step = [KEY_LEFT, shade / SHADES] + _SQUARE * [KEY_RIGHT - KEY_LEFT, 1 / SHADES]
    return Path(np.vstack([*cells, step]), np.tile(_STROKES, len(cells) + 1))
