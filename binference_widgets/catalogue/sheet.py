"""A table as it was read, before any column has been given a meaning."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .cells import is_blank, is_number

MAX_BYTES = 200_000_000
MAX_ROWS = 2_000_000
SAMPLE_ROWS = 100
PERCENT = ("%", "percent")


@dataclass(frozen=True, eq=False)
class Sheet:
    """Raw cells under distinct names.

    `code` is the Python that stands for its source. `marks` holds the decimal marks that the table
    is seen to use, `commented` the rows that began with `#`, and `notes` whatever else the user
    should know about the reading.
    """

    cells: pd.DataFrame
    name: str = "the table"
    code: str = "data"
    units: dict[str, str] = field(default_factory=dict)
    marks: frozenset[str] = frozenset()
    commented: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_rows(len(self.cells))
        if self.cells.empty:
            raise ValueError("it has no rows of data")

    def __repr__(self) -> str:
        return f"<{self.name}: {len(self.cells)} rows>"

    @property
    def names(self) -> list[str]:
        return list(self.cells.columns)

    @cached_property
    def numeric(self) -> list[str]:
        """The columns that hold mostly numbers."""
        return [name for name in self.names if _holds_numbers(self.cells[name])]

    @cached_property
    def name_column(self) -> str | None:
        """The first column of text whose cells mostly differ, as the names of objects do."""
        for name in self.names:
            sample = self.cells[name].head(SAMPLE_ROWS)
            is_text = sample.dtype.kind == "O" and name not in self.numeric
            if is_text and 2 * sample.dropna().astype(str).nunique() > len(sample):
                return name
        return None

    def unit(self, name: str) -> str:
        """A column's unit, from the table or from brackets in its name; empty if it has none."""
        in_name = re.search(r"(?:\s\(|\[)(\D+)[)\]]$", name)
        return self.units.get(name, "").strip("-") or (in_name[1] if in_name else "")

    def row_names(self, rows: ArrayLike) -> list[str]:
        """The names in these rows, which are empty if the table has none."""
        if self.name_column is None:
            return [""] * np.size(rows)
        cells = self.cells[self.name_column].iloc[rows]
        return ["" if pd.isna(cell) else str(cell).strip() for cell in cells]


def _holds_numbers(column: pd.Series) -> bool:
    if column.dtype.kind in "iuf":
        return bool(column.notna().any())
    sample = column.head(SAMPLE_ROWS).dropna()
    filled = [cell for cell in map(str, sample) if not is_blank(cell)]
    if not filled:
        filled = [cell for cell in map(str, column.dropna().unique()) if not is_blank(cell)]
    return 2 * sum(map(is_number, filled)) >= max(len(filled), 1)


def distinct_names(names: Iterable[object]) -> list[str]:
    """Tidy names: `col3` for an empty third one, `Seq (1)` and `Seq (2)` for a repeated one."""
    tidy = [" ".join(str(name).split()) or f"col{i}" for i, name in enumerate(names, 1)]
    total, distinct = Counter(tidy), {}
    for name in tidy:
        copy, free = 0, name
        while total[free] > (free == name) or free in distinct:
            copy += 1
            free = f"{name} ({copy})"
        distinct[free] = True
    return list(distinct)


def check_rows(n_rows: int) -> None:
    if n_rows > MAX_ROWS:
        raise ValueError(
            f"it has {n_rows:,} rows, and the limit is {MAX_ROWS:,}. Take a random sample of them"
        )


def check_bytes(n_bytes: int) -> None:
    if n_bytes > MAX_BYTES:
        raise ValueError(
            f"it holds more than the limit of {MAX_BYTES / 1e6:g} MB. "
            "Keep only the columns that you need"
        )
