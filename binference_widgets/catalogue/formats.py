"""From a file or a table in memory to a `Sheet`. A file's format is told by its content."""

import gzip
import io
import os
import re
import warnings
import zipfile
import zlib
from dataclasses import replace
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any

import pandas as pd

from .cells import decimal_marks
from .layout import find_layout
from .memory import from_astropy, from_memory
from .sheet import MAX_BYTES, MAX_ROWS, SAMPLE_ROWS, Sheet, check_bytes, check_rows
from .text import decode, named_sheet, read_text

_IPAC_HEADER = re.compile(r"(?:\\.*\n|[ \t]*\n)*(\|.*\|)[ \t]*\n(?:\|.*\n){0,3}(?![|+]|\s*$)")


def open_sheet(source: Any) -> Sheet:
    """Read a path, an open file, a DataFrame, an astropy Table, a dict of columns or arrays."""
    if isinstance(source, Sheet):
        return source
    is_path = isinstance(source, str | os.PathLike)
    is_file = isinstance(source, io.IOBase)
    file_name = source if is_path else getattr(source, "name", None) if is_file else None
    name = "the table" if file_name is None else str(file_name)
    try:
        if is_path:
            path = Path(source).expanduser()
            check_bytes(path.stat().st_size)
            with path.open("rb") as file:
                sheet = _read_file(file, path.resolve() if path.stat().st_size else None)
        elif is_file:
            sheet = _read_file(source)
        else:
            sheet = from_memory(source)
    except ValueError as error:
        raise ValueError(f"Cannot read {name}: {error}") from None
    return sheet if file_name is None else replace(sheet, name=name, code=repr(name))


def _read_file(file: Any, path: Path | None = None) -> Sheet:
    # Mapped, since copying a large file takes half as long as parsing it.
    content = mmap(file.fileno(), 0, access=ACCESS_READ) if path else file.read(MAX_BYTES + 1)
    content = content.encode() if isinstance(content, str) else content
    if content[:16].startswith(b"\x1f\x8b"):
        path = None
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise ValueError(f"it is a damaged gzip file ({error})") from None
    check_bytes(len(content))
    if content[:16].startswith(b"PK\x03\x04"):
        return _library_read("Excel (.xlsx)", _excel, content[:])
    if content[:16].startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("it is an old Excel file (.xls). Save it as .xlsx or as CSV")
    if content[:16].startswith(b"SIMPLE  ="):
        return _library_read("FITS", _fits, content[:])
    if re.match(rb"[^\w#]*<", content[:100]) and b"<VOTABLE" in content[:10_000]:
        return _library_read("VOTable", _votable, content[:])

    if content.find(b"\r", 0) >= 0:
        content = content[:].replace(b"\r\n", b"\n")
    if content.find(b"\r", 0) >= 0:
        content, path = content[:].replace(b"\r", b"\n"), None
    head = decode(content[:200_000])
    if head.lstrip().startswith("# %ECSV"):
        return _library_read("ECSV", _ascii, decode(content[:]).lstrip(), "ecsv")
    if "\nByte-by-byte Description" in head:
        return _library_read("MRT", _ascii, decode(content[:]), "mrt")
    if header := _IPAC_HEADER.match(head):
        return _library_read("IPAC", _ipac, decode(content[:]), header)
    return read_text(content, path)


def _library_read(kind: str, read: Any, *arguments: Any) -> Sheet:
    with warnings.catch_warnings():
        # They warn of units and keywords that bend the standard, which do not touch the numbers.
        warnings.simplefilter("ignore")
        try:
            return read(*arguments)
        except Exception as error:  # A damaged file can raise anything from inside a library.
            raise ValueError(f"as {kind}, {error}") from None


def _first_of(sheet: Sheet, n_tables: int, which: str = "the first") -> Sheet:
    notes = (f"It holds {n_tables} tables, and only {which} was read.",)
    return replace(sheet, notes=notes) if n_tables > 1 else sheet


def _excel(content: bytes) -> Sheet:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if "xl/workbook.xml" not in archive.namelist():
        raise ValueError("it is some other zip archive. Unpack it, or save the table as CSV")
    check_bytes(sum(part.file_size for part in archive.infolist()))
    with pd.ExcelFile(io.BytesIO(content), engine="openpyxl") as book:
        sheets = []
        for title in book.sheet_names:
            grid = book.parse(title, header=None, dtype=object, nrows=MAX_ROWS + SAMPLE_ROWS)
            head = grid.head(SAMPLE_ROWS).to_numpy()
            rows = [["" if pd.isna(cell) else str(cell).strip() for cell in row] for row in head]
            if layout := find_layout(rows, {}, padded=True):
                body = grid.iloc[layout.start :].reset_index(drop=True).infer_objects()
                marks = decimal_marks(cell for cell in head.flat if isinstance(cell, str))
                sheet = replace(named_sheet(body, layout), marks=marks)
                sheets.append(_first_of(sheet, len(book.sheet_names), repr(title)))
                # A number or two under no header are a cover's date or version.
                if layout.names or layout.n_regular > 2:
                    return sheets[-1]
    if not sheets:
        raise ValueError("no sheet has rows of numbers")
    return sheets[0]


def _fits(content: bytes) -> Sheet:
    from astropy.io import fits
    from astropy.table import Table

    with fits.open(io.BytesIO(content), character_as_bytes=False) as parts:
        tables = [part for part in parts if type(part) in (fits.BinTableHDU, fits.TableHDU)]
        if not tables:
            raise ValueError("it holds no table")
        check_rows(tables[0].header["NAXIS2"])
        return _first_of(from_astropy(Table.read(tables[0])), len(tables))


def _votable(content: bytes) -> Sheet:
    from astropy.io import votable

    check_rows(content.count(b"<TR>"))
    tables = list(votable.parse(io.BytesIO(content), verify="ignore").iter_tables())
    if not tables:
        raise ValueError("it holds no table")
    return _first_of(from_astropy(tables[0].to_table(use_names_over_ids=True)), len(tables))


def _ascii(text: str, kind: str) -> Sheet:
    from astropy.io import ascii

    check_rows(text.count("\n"))
    lines = [line for line in text.split("\n") if line.strip()]
    return from_astropy(ascii.read(lines, format=kind, guess=False))


def _ipac(text: str, header: re.Match[str]) -> Sheet:
    # astropy drops whatever stands under a bar of the header, be it a digit or a minus sign.
    check_rows(text.count("\n"))
    bars = [bar.start() for bar in re.finditer(r"\|", header[1])]
    for number, line in enumerate(text[header.end() :].split("\n"), header[0].count("\n") + 1):
        if not line.startswith("\\") and any(line[bar : bar + 1].strip() for bar in bars):
            raise ValueError(f"line {number} does not line up between the bars of the header")
    return _ascii(text, "ipac")
