"""Rows that look like measurements and are not: markers for missing values, limits and totals."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..core.validation import Array
from .cells import LIMIT_SIGNS, Numbers, is_blank
from .columns import key, likely_pairs
from .sheet import Sheet

Mask = NDArray[np.bool_]

_NINES = tuple(
    float(f"{'9' * n}.{'9' * decimals}") for n in range(2, 8) for decimals in range(8 - n)
)
MARKERS = tuple(-nines for nines in _NINES)
_NOT_DETECTED = tuple(nines for nines in _NINES if nines < 100)
_VELOCITY = re.compile(
    r"(?<!le)vel|km/?s|(?<![a-z])(h?rv|cz|v(r|z|rad|los|lsr|gsr|hel|helio|sys|pec)?)(?![a-z])", re.I
)
_SAYS_LIMIT = re.compile(rf"[{LIMIT_SIGNS}].*|(upper|lower|up|lo)[ _]?(lim(it)?)?|lim(it)?|[ul]l")
_SAYS_YES = re.compile(r"[+-]?[1-3](\.0*)?|true|t|yes|y|u|l")
_SAYS_NO = r"[+-]?0(\.0*)?|false|f|no|n"
_LIMIT_WORD = (
    "(is)?((upper|lower|up|lo|u|l)?lim(it)?s?(flag)?|ul|censored|nondetection|(?<=is)upper)"
)
_REMARK = re.compile(
    r"\b(no|not|n\.?d|inf|unknown|missing|fail(ed)?|bad|saturated|tbd|see|lost)\b", re.IGNORECASE
)
_SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|mean|average|median)\s*:?", re.IGNORECASE)
_STATISTIC = re.compile(r"st(an)?d?(ard)?(dev(iation)?|err(or)?)?|sd|sem?|min|max|count|n")


def is_marker(numbers: Array, markers: Sequence[float] = MARKERS) -> Mask:
    found = np.zeros(len(numbers), dtype=bool)
    # In single precision too, as FITS files hold them.
    both = np.concatenate([markers, np.array(markers, dtype=np.float32)])
    low, high = both.min(initial=np.inf), both.max(initial=-np.inf)
    near = numbers <= high if high < 0 else numbers >= low
    if not near.any():
        return found
    near &= (numbers >= low) & (numbers <= high)
    found[near] = pd.Index(numbers[near]).isin(both)
    return found


def huge_nines(errors: Array) -> Mask:
    """Errors such as 99 or 9999 that are ten times greater than any other."""
    found = is_marker(errors, _NINES)
    if found.any() and (greatest := errors.max(where=~found & (errors > 0), initial=0)):
        return found & (errors > 10 * greatest)
    return np.zeros_like(found)


def marked_values(values: Array, errors: Array, label: str) -> Mask:
    """Which values stand for "missing", given their (smaller) errors and the column's name.

    A marker is a real measurement only if its error is sound, it is no commoner than its
    neighbours, and the column could reach it: a velocity can be −99, and a magnitude cannot.
    """
    is_suspect = is_marker(values) | is_marker(values, _NOT_DETECTED)
    alike = values == errors
    is_suspect[alike] |= is_marker(values[alike], _NINES)
    suspects = np.flatnonzero(is_suspect)
    marked = np.zeros(len(values), dtype=bool)
    if not len(suspects):
        return marked
    others = np.delete(values, suspects)
    others = others[np.isfinite(others)]
    low, high = (others.min(), others.max()) if len(others) else (np.nan, np.nan)
    # A column called v may as well hold visual magnitudes.
    is_visual = (
        label.strip().lower() == "v" and 0 < low < high < 40 and (errors[errors > 0] < 0.5).any()
    )
    is_velocity = bool(_VELOCITY.search(label)) and not is_visual
    for marker in np.unique(values[suspects]):
        rows = suspects[values[suspects] == marker]
        nines = is_marker(-np.abs(errors[rows]))
        if marker > 0:
            # SExtractor's magnitude for an object that it did not detect.
            among_magnitudes = len(others) > 1 and low > 10 and high < 40 and not is_velocity
            marked[rows] = nines | (among_magnitudes or ("mag" in label.lower() and high < 40))
            continue
        sound = (errors[rows] > 0) & ~nines
        near = np.count_nonzero(np.abs(others - marker) < -0.1 * marker)
        piled_up = sound.sum() > 2 + near
        in_reach = (low < 0 or is_velocity) and low - marker <= 3 * (high - low)
        real = (in_reach or (is_velocity and marker > -100)) and not piled_up
        marked[rows] = ~(sound & real)
    return marked


def flagged_limits(sheet: Sheet, value: str, flag: str | None) -> Mask:
    """Rows that `flag`, or else any column which flags `value`, calls an upper or lower limit."""
    if flag is not None:
        return _flagged(sheet.cells[flag], f"(?!({_SAYS_NO}|=)$).*")
    subject = re.escape(key(value))
    own = re.compile(rf"({subject})?{_LIMIT_WORD}|{_LIMIT_WORD}{subject}")
    general = re.compile(rf"{subject}flags?|(f|flag|n){subject}|flags?|notes?|comments?|type")
    at = sheet.names.index(value)
    flagged = np.zeros(len(sheet.cells), dtype=bool)
    for k, name in enumerate(sheet.names):
        column = sheet.cells[name]
        if k == at:
            continue
        if name.lower() == f"l_{value.lower()}" or own.fullmatch(key(name)):
            # A column such as mag_lim may hold a survey's depth, which flags nothing.
            if (
                column.dtype.kind not in "iuf"
                or column.dropna().isin([*range(-3, 4), *MARKERS]).all()
            ):
                flagged |= _flagged(column, f"{_SAYS_LIMIT.pattern}|{_SAYS_YES.pattern}")
        elif re.fullmatch(rf"({subject})?(is)?detect(ed|ion)", key(name)):
            flagged |= _flagged(column, _SAYS_NO)
        elif name not in sheet.numeric:
            if general.fullmatch(key(name)):
                flagged |= _flagged(column, _SAYS_LIMIT.pattern)
            elif k == at - 1 and column.head(1000).dropna().astype(str).str.len().le(2).all():
                flagged |= _flagged(column, f"[{LIMIT_SIGNS}]=?")
    return flagged


def _flagged(column: pd.Series, pattern: str) -> Mask:
    texts = {cell: str(cell).strip().lower() for cell in column.dropna().unique()}
    flags = [c for c, text in texts.items() if not is_blank(text) and re.fullmatch(pattern, text)]
    return column.isin(flags).to_numpy(dtype=bool)


def refuse_second_table(sheet: Sheet, names: Sequence[str], measured: Numbers) -> None:
    """Raise if a row of words, with values below it, is the header of some other table."""
    names = list(dict.fromkeys([*names, *sheet.numeric]))
    own = [[key(name) for name in names], [key(sheet.units.get(name, "")) for name in names]]
    for row in np.flatnonzero(measured.unreadable)[:100]:
        cells = ["" if pd.isna(cell) else str(cell).strip() for cell in sheet.cells.loc[row, names]]
        words = [cell for cell in cells if not is_blank(cell)]
        if row in sheet.commented or list(map(key, cells)) in own:
            continue
        if _could_be_names(words) and np.isfinite(measured.values[row:]).any():
            raise ValueError(
                f"Row {row} of {sheet.name} begins a second table, with columns {words}. Give each "
                "table a file of its own or, if these are only remarks, empty their cells"
            )


def _could_be_names(words: list[str]) -> bool:
    is_name = [word[0].isalpha() and not _REMARK.search(word) for word in words]
    return bool(likely_pairs(words)) or (len(set(words)) == len(words) > 1 and all(is_name))


def column_numbers(sheet: Sheet) -> Mask:
    """The first row, if it is the 0, 1, 2... that pandas writes above columns with no names."""
    found = np.zeros(len(sheet.cells), dtype=bool)
    if sheet.names[0] == "col1" and len(sheet.names) > 1:
        numbers = sheet.cells.iloc[0].dropna().tolist()
        found[0] = len(numbers) > 1 and numbers == list(range(len(numbers)))
    return found


def summary_rows(sheet: Sheet, values: Array, errors: Array) -> Mask:
    """A spreadsheet's closing rows: labelled as a total or mean, or the sum of all above."""
    found = np.zeros(len(values), dtype=bool)
    last = sheet.cells.tail(8)
    for row, cells in zip(last.index, last.to_numpy(dtype=object), strict=True):
        label = next((cell for cell in cells if isinstance(cell, str) and cell.strip()), "")
        follows = found[row - 1] and _STATISTIC.fullmatch(key(label))
        found[row] = bool(follows or _SUMMARY.fullmatch(label.strip()))
    if len(values) > 3 and errors[-1] > errors[0]:
        sums = [np.sum(a[:-1], where=np.isfinite(a[:-1])) for a in (values, errors)]
        found[-1] |= sums[1] > 0 and np.allclose([values[-1], errors[-1]], sums, 1e-6, 0)
    return found
