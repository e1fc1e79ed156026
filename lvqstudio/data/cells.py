"""The cells of CSV files and workbooks, as rows of text."""

import csv
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from lvqstudio.common.errors import InputError
from lvqstudio.data.numerals import StoredNumber
from lvqstudio.data.spelling import class_key, shield, some_of

WORKBOOK_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods"}
SHEET_SUFFIXES = {".csv", ".tsv", *WORKBOOK_SUFFIXES}
MAX_CELLS = 200_000_000
MAX_WORKBOOK_CELLS = 50_000_000
MAX_GIGABYTES = 4

_BURST_CHARACTERS = 1 << 20
_SAMPLE_BYTES = 1 << 22
_SAMPLE_LINES = 50
# Where two split the lines equally well, the commas are decimal commas.
_SEPARATORS = "\t;|,"
_DIMENSION = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')

Row = tuple[int, list[str]]
"""The number that a spreadsheet shows beside a row, and the row's cells."""


@dataclass(frozen=True)
class Grid:
    """A CSV file or one worksheet. Its rows can be read once."""

    rows: Iterator[Row]
    worksheet: str | None = None
    worksheets: tuple[str, ...] = ()
    separator: str | None = None


def read_grids(path: Path, worksheet: str | None = None) -> list[Grid]:
    """Open a CSV file, the named worksheet, or else every visible worksheet."""
    try:
        if not path.is_file():
            raise InputError(f"There is no file {path}.")
        _check_size(path, path.stat().st_size)
        if path.suffix.lower() in WORKBOOK_SUFFIXES:
            return _worksheets(path, worksheet)
        return [_text_grid(path)]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"{path.name} is damaged, has a password or is no workbook. Save it again as .xlsx."
        ) from error


def _check_size(path: Path, size: int) -> None:
    if size > MAX_GIGABYTES * 1e9:
        raise InputError(f"{path.name} holds more than {MAX_GIGABYTES} GB. Open a part of it.")


def _text_grid(path: Path) -> Grid:
    lines = _lines(path)
    first = [line.removeprefix("\ufeff") for line in islice(lines, _SAMPLE_LINES)]
    if first and (declared := re.fullmatch(r'"?sep=([,;|\t ])"?\s*', first[0])):
        separator, first = declared[1], first[1:]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _lines_split(first, candidate))
    return Grid(_text_rows(path, chain(first, lines), separator), separator=separator)


def _lines(path: Path) -> Iterator[str]:
    from ftfy import guess_bytes

    try:
        with path.open("rb") as file:
            sample = b"".join(file.readlines(_SAMPLE_BYTES))
        # In UTF-16 the last line's end has a second byte.
        encoding = guess_bytes(sample + bytes(len(sample) % 2))[1]
        with path.open(encoding=encoding, newline="") as text:
            # In bursts: a small read for every few lines would starve the window's thread.
            while lines := text.readlines(_BURST_CHARACTERS):
                yield from lines
    except UnicodeError as error:
        raise InputError(f"Cannot read the text in {path.name}. Save it as CSV UTF-8.") from error


def _lines_split(lines: list[str], separator: str) -> int:
    """Count the lines that a separator splits, and twice those that it splits alike."""
    unquoted = re.sub(r'"[^"]*"', "", "".join(lines)).splitlines()
    widths = Counter(line.count(separator) for line in unquoted if separator in line)
    return widths.total() + max(widths.values(), default=0)


def _text_rows(path: Path, lines: Iterator[str], separator: str) -> Iterator[Row]:
    number = 0
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            number += 1
            yield number, cells
    except csv.Error as error:
        raise InputError(
            f"Cannot read row {number + 1} of {path.name}. Check that its quotation marks pair up."
        ) from error


def _worksheets(path: Path, wanted: str | None) -> list[Grid]:
    if zipfile.is_zipfile(path):
        _check_extent(path)
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        names = tuple(book.sheet_names)
        if wanted is None:
            shown = SheetVisibleEnum.Visible
            chosen = [sheet.name for sheet in book.sheets_metadata if sheet.visible == shown]
        elif not (chosen := [name for name in names if class_key(name) == class_key(wanted)]):
            raise InputError(f"{path.name} has no worksheet '{wanted}'. It has: {some_of(names)}.")
        merges = path.suffix.lower() != ".ods"
        sheets = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in chosen]
    return [Grid(_stored_rows(sheet), sheet.name, names) for sheet in sheets]


def _check_extent(path: Path) -> None:
    """Refuse a workbook too large to open: every cell up to the farthest takes memory."""
    with zipfile.ZipFile(path) as archive:
        _check_size(path, sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = _DIMENSION.search(part.read(4096))
            if corner:
                width = sum((letter - 64) * 26**at for at, letter in enumerate(corner[1][::-1]))
                if width * int(corner[2]) > MAX_WORKBOOK_CELLS:
                    raise InputError(
                        f"{path.name} reaches to cell {(corner[1] + corner[2]).decode()}, past the "
                        f"limit of {MAX_WORKBOOK_CELLS:,} cells. Save the table as .csv."
                    )


def _stored_rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is None:
        return
    # A cell merged down a column, such as a farm's name, holds for each of its rows.
    merged: dict[int, list[int]] = {}
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in range(top + 1, min(bottom + 1, sheet.start[0] + sheet.height)):
            merged.setdefault(row, []).append(column)
    above: list[str] = []
    for row, values in enumerate(sheet.iter_rows()):
        cells = [""] * sheet.start[1] + [_as_text(value) for value in values]
        for column in merged.get(row, ()):
            if column < len(cells):
                cells[column] = above[column]
        above = cells
        yield row + 1, cells


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return StoredNumber(repr(value).removesuffix(".0"))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    text = str(value)
    # A workbook needs no apostrophe before a formula, so this one belongs to the text.
    return shield(text) if text.startswith("'") else text
