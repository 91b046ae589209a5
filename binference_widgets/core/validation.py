"""Input checks whose errors name the argument, the first bad row and what is allowed."""

from numbers import Integral
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]
Seed: TypeAlias = int | np.random.Generator


def require(name: str, values: ArrayLike, good: ArrayLike, allowed: str) -> None:
    """Raise for the first entry of `values` where `good` is false."""
    values, good = np.asarray(values), np.asarray(good)
    if not good.all():
        first = np.unravel_index(np.argmin(good), good.shape)
        places = [f"{axis} {i}" for axis, i in zip(("row", "column"), first, strict=False)]
        raise ValueError(
            f"{name} must be {allowed}, but {', '.join(places) or 'it'} is {values[first]}"
        )


def finite_array(name: str, values: ArrayLike, ndim: int | None = 1) -> Array:
    """`values` as finite floats with `ndim` dimensions (None allows any)."""
    try:
        # Through a masked array, or the numbers hidden under a mask would pass for data.
        array: Array = np.asarray(np.ma.filled(np.ma.asarray(values, dtype=float), np.nan))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be numbers: {error}") from None
    if ndim is not None and array.ndim != ndim:
        raise ValueError(f"{name} must have {ndim} dimension(s), but its shape is {array.shape}")
    require(name, array, np.isfinite(array), "finite")
    return array


def errors_for(values: Array, errors: ArrayLike, name: str = "errors") -> Array:
    """One error, zero or more, for each value. A single number serves for all."""
    array = finite_array(name, errors, ndim=None)
    if array.ndim and array.shape != values.shape:
        raise ValueError(
            f"{name} must be one number or one per value, but there are {len(values)} values "
            f"and {name} has shape {array.shape}"
        )
    require(name, array, array >= 0, "zero or positive")
    return np.broadcast_to(array, values.shape)


def whole_number(name: str, value: object, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, but it is {value!r}")
    return int(value)


def positive_number(name: str, value: ArrayLike) -> float:
    number = finite_array(name, value, ndim=0)
    require(name, value, number > 0, "positive")
    return float(number)


def probability(name: str, value: ArrayLike) -> float:
    number = finite_array(name, value, ndim=0)
    require(name, value, 0 < number < 1, "between 0 and 1")
    return float(number)
