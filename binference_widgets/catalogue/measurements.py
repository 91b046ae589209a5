"""`read_catalogue`: values and errors that are fit to use, and an account of every other row."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..core.validation import Array
from .cells import Numbers, to_numbers
from .choice import Error, choose_columns
from .columns import doubt, error_columns, find_column
from .formats import open_sheet
from .screening import (
    Mask,
    column_numbers,
    flagged_limits,
    huge_nines,
    is_marker,
    marked_values,
    refuse_second_table,
    summary_rows,
)
from .sheet import PERCENT, Sheet


class Skipped(NamedTuple):
    """A row that was left out. Rows count from 0, below the header."""

    row: int
    reason: str


@dataclass(frozen=True, eq=False, repr=False)
class Catalogue:
    """The measurements in a table.

    Attributes:
        values: (objects,).
        errors: (objects,), or the tuple (lower, upper) of such arrays if the errors are
            asymmetric. Either can go straight to `core.Likelihoods.from_gaussian`.
        rows: (objects,), the row of the table that each object came from.
        skipped: every other row, with its reason.
        value_column, error_column: what was read. The latter may be (lower, upper) or a number.
        notes: anything else worth knowing about the reading.
        sheet: the whole table, whose raw cells are the DataFrame `sheet.cells`.
        options: the keywords that it was read with.
    """

    values: Array
    errors: Array | tuple[Array, Array]
    rows: NDArray[np.intp]
    skipped: tuple[Skipped, ...]
    value_column: str
    error_column: Error
    notes: tuple[str, ...]
    sheet: Sheet
    options: dict[str, Any]

    @property
    def sides(self) -> tuple[Array, Array]:
        """The (lower, upper) errors, whether or not they differ."""
        return self.errors if isinstance(self.errors, tuple) else (self.errors, self.errors)

    @property
    def names(self) -> list[str] | None:
        """Each object's name, if some column of text seems to hold names."""
        return self.sheet.row_names(self.rows) if self.sheet.name_column else None

    @property
    def tally(self) -> str:
        """How many rows were used, and how many were left out for each reason."""
        used = f"{len(self.values):,} of {len(self.sheet.cells):,} rows used"
        left_out = f"; left out: {_tally(self.skipped)}" if self.skipped else ""
        return f"{used}{left_out}."

    @property
    def account(self) -> str:
        """The tally and the notes."""
        return " ".join([self.tally, *self.notes])

    def __repr__(self) -> str:
        return f"Catalogue of {self.value_column!r} ± {self.error_column!r}: {self.account}"


def read_catalogue(
    source: Any,
    value: str | None = None,
    error: str | Sequence[str] | float | None = None,
    *,
    limit: str | None = None,
    missing: Sequence[float] | None = None,
    decimal: str | None = None,
    within: tuple[float, float] = (-np.inf, np.inf),
) -> Catalogue:
    """Read measured values and their errors, leaving out every row that is no measurement.

    Args:
        source: a path or open file (CSV, TSV, whitespace table, Excel, FITS, ECSV, VOTable,
            IPAC or MRT), a DataFrame, an astropy Table, a dict of columns, or the arrays
            (values, errors) or (values, lower, upper).
        value: the column of values. Left out, it is guessed from the names.
        error: the column of errors, a pair of columns (lower, upper), or one number for all.
            Left out, it is guessed too.
        limit: a column that flags upper and lower limits, if its name does not say so.
        missing: the numbers that mean "missing", in place of the rules for −99 and its kin.
        decimal: "." or ",", for a table in which a number like 1,234 could be read either way.
        within: values outside this range are left out as outliers.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", but it is {decimal!r}')
    markers = None if missing is None else np.ravel(missing).tolist()
    if markers and not all(isinstance(marker, Real) for marker in markers):
        raise ValueError(f"missing must be numbers, but it is {missing!r}")
    if np.shape(within) != (2,) or not within[0] <= within[1]:
        raise ValueError(f"within must be two numbers, (low, high), but it is {within!r}")
    sheet = open_sheet(source)
    try:
        value, error = choose_columns(sheet, value, error)
    except ValueError as refusal:  # The columns may be in a table that was not read.
        raise ValueError(". ".join([str(refusal), *sheet.notes])) from None
    flag = None if limit is None else find_column(limit, sheet.names, "limit")

    def read(name: str) -> Numbers:
        return to_numbers(sheet.cells[name], marks=sheet.marks, decimal=decimal)

    measured = read(value)
    values = measured.values
    quoted = [read(name) for name in error_columns(error)]
    quoted = quoted or [to_numbers(pd.Series(error, index=sheet.cells.index))]
    if len(quoted) == 2 and _mostly_negative(quoted[1]) and not _mostly_negative(quoted[0]):
        first, second = error_columns(error)
        quoted, error = quoted[::-1], (second, first)
    refuse_second_table(sheet, [value, *error_columns(error)], measured)
    lower, upper = quoted[0].values, quoted[-1].values

    if markers is None:
        label = f"{value} {sheet.units.get(value, '')}"
        marked = marked_values(values, upper, label)
        # −99 is a fair lower error beside an upper error of about 99.
        marked_error = is_marker(lower)
        ratios = -upper[marked_error] / lower[marked_error]
        marked_error[marked_error] = ~((ratios > 1 / 5) & (ratios < 5))
        marked_error |= is_marker(upper) | huge_nines(upper)
    else:
        marked = is_marker(values, markers)
        marked_error = is_marker(lower, markers) | is_marker(upper, markers)
    if (exact := upper == 0).any() and (upper > 0).any():
        marked |= exact & (lower == 0) & (values == 0)  # a placeholder
    commented = np.zeros(len(values), dtype=bool)
    commented[list(sheet.commented)] = True
    rows, skipped = _sift(
        {
            "commented out": commented,
            "column numbers": column_numbers(sheet),
            "total or average": summary_rows(sheet, values, upper),
            "upper or lower limit": measured.limit | flagged_limits(sheet, value, flag),
            "value is not a number": measured.unreadable | np.isinf(values),
            "missing value": np.isnan(values),
            "marker for a missing value": marked,
            "error is not a number": reduce(
                np.logical_or, (s.unreadable | s.limit | np.isinf(s.values) for s in quoted)
            ),
            "missing error": np.isnan(lower) | np.isnan(upper),
            "marker for a missing error": marked_error,
            "negative error": (upper < 0) | (lower < 0) & (not _mostly_negative(quoted[0])),
            "outlier": (values < within[0]) | (values > within[1]),
        }
    )
    if not len(rows):
        raise ValueError(
            f"No row of {sheet.name} has a usable {value!r} ± {error!r}: {_tally(skipped)}"
        )

    notes = list(sheet.notes)
    if why := doubt(value, error):
        notes.append(f"{why}, but was taken as one standard deviation of {value!r}.")
    for name, column in zip((value, *error_columns(error)), (measured, *quoted), strict=False):
        for row in np.flatnonzero(column.unreadable & ~commented)[:1]:
            cell = str(sheet.cells[name].iloc[row])[:40]
            notes.append(f"The first cell of {name!r} that is not a number is {cell!r}.")
    sides = [side.values.take(rows) for side in quoted]
    for side, name in zip(sides, error_columns(error), strict=False):
        np.abs(side, out=side)
        side *= _unit_factor(sheet, name, value, notes)
    if n_exact := np.count_nonzero((sides[0] == 0) & (sides[-1] == 0)):
        notes.append(f"Errors of 0, taken to mean exact values: {n_exact:,}.")
    errors = (sides[0], sides[1]) if len(sides) == 2 else sides[0]
    given = {"limit": limit, "missing": markers, "decimal": decimal}
    options = {name: option for name, option in given.items() if option is not None}
    if np.isfinite(within).any():
        options["within"] = (float(within[0]), float(within[1]))
    return Catalogue(
        values.take(rows), errors, rows, skipped, value, error, tuple(notes), sheet, options
    )


def _mostly_negative(errors: Numbers) -> bool:
    n_negative = np.count_nonzero(~is_marker(errors.values[errors.values < 0]))
    return bool(n_negative and n_negative >= np.count_nonzero(errors.values > 0))


def _sift(reasons: dict[str, Mask]) -> tuple[NDArray[np.intp], tuple[Skipped, ...]]:
    """The rows with no reason to go, and each of the others with its first reason."""
    is_out = reduce(np.logical_or, reasons.values())
    out, texts = np.flatnonzero(is_out), list(reasons)
    first = [texts[k] for k in np.argmax([mask[out] for mask in reasons.values()], axis=0)]
    kept = np.flatnonzero(~is_out) if len(out) else np.arange(len(is_out))
    return kept, tuple(map(Skipped, out.tolist(), first))


def _tally(skipped: Sequence[Skipped]) -> str:
    counts = Counter(row.reason for row in skipped)
    return ", ".join(f"{n:,} ({reason})" for reason, n in counts.most_common())


def _unit_factor(sheet: Sheet, error: str, value: str, notes: list[str]) -> float:
    """What turns errors into the unit of their values: Gaia's ra is in deg, its error in mas."""
    theirs, wanted = sheet.unit(error), sheet.unit(value)
    if theirs in PERCENT and wanted != theirs:
        raise ValueError(f"error={error!r} is a percentage. Give errors in the unit of {value!r}")
    if not theirs or not wanted or theirs == wanted:
        return 1.0
    from astropy.units import Unit

    try:
        factor = float(Unit(theirs).to(wanted))
    except (ValueError, TypeError):
        notes.append(f"Check the units: the values are in {wanted} and the errors in {theirs}.")
        return 1.0
    notes.append(f"The errors were converted from {theirs} to {wanted}.")
    return factor
