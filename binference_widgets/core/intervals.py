"""Central intervals, which leave the same probability out on either side."""

import numpy as np

from .validation import Array, probability


def tails(level: float, name: str = "level") -> Array:
    """(2,), the probability below each end of the interval that holds `level`."""
    return (1 + probability(name, level) * np.array([-1, 1])) / 2


def under_curve(x: Array, heights: Array, level: float) -> Array:
    """(2,), the values of `x` that hold the central `level` of the area under a curve."""
    area = np.append(0, np.cumsum(np.diff(x) * (heights[1:] + heights[:-1])))
    return np.interp(tails(level), area / area[-1], x)
