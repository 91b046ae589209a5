"""How a line of text splits into cells, and the search for a line that splits wrongly."""

import csv
import re

from .cells import is_number
from .layout import Row

# In order of preference. Two or more spaces allow for names such as "NGC 1300".
SEPARATORS = ("\t", ";", "|", ",", " ", "  ")
SPACES = SEPARATORS[-2:]
_WIDE_GAP = re.compile(r"[ \t]{2,}|\t")


def delimiter(separator: str) -> str:
    return "\t" if separator == "  " else separator


def one_separator(line: str, separator: str) -> str:
    """The line with only its `delimiter` between cells."""
    if separator == "  ":
        return _WIDE_GAP.sub("\t", line.strip())
    return line.replace("\t", " ").strip() if separator == " " else line


def split(line: str, separator: str) -> Row:
    lines = [one_separator(line, separator)]
    reader = csv.reader(lines, delimiter=delimiter(separator), skipinitialspace=True)
    return [cell.strip() for cell in next(reader, [])]


def check_widths(body: str, separator: str, width: int, start: int) -> None:
    """Raise for the first line whose cells cannot be matched to the columns."""
    spaced = separator in SPACES
    lines = [one_separator(line, separator) + "\n" for line in body.split("\n")]
    # One more row, for a quotation that is open at the very end to run over.
    lines.append(delimiter(separator).join("0" * width))
    reader = csv.reader(lines, delimiter=delimiter(separator), skipinitialspace=True)
    number = start + 1
    try:
        for cells in reader:
            # A cell may run over lines, but not over something that looks like another row.
            inner = [line for cell in cells for line in cell.split("\n")[1:]]
            rows = [split(line, delimiter(separator)) for line in inner]
            if any(any(map(is_number, row)) and len(row) > 1 for row in rows):
                raise csv.Error
            if any(cells[width:]):
                raise ValueError(
                    f"line {number} has {len(cells)} cells, but the table has {width} columns. "
                    f"Quote any cell with {separator[0]!r} in it, and keep one table to a file"
                )
            if spaced and len(cells) < width and any(map(is_number, cells)):
                raise ValueError(
                    f"line {number} has {len(cells)} of the {width} cells, and with spaces between "
                    "them there is no telling which are missing. Write NaN in each gap"
                )
            number = start + reader.line_num + 1
    except csv.Error:
        raise ValueError(f"a quotation mark on line {number} is never closed") from None
