"""Writing sheets that open as they should in a spreadsheet program."""

import csv
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from numbers import Real
from pathlib import Path
from typing import Any, TextIO

from lvqstudio.common.errors import InputError
from lvqstudio.common.files import atomic_write
from lvqstudio.data.spelling import printable, shield

Rows = Iterable[Iterable[object]]

_XLSX_ROWS, _XLSX_COLUMNS = 1_048_576, 16_384


def refuse_inputs(output: Path, inputs: Iterable[Path], columns: tuple[str, ...] = ()) -> None:
    """Raise if `output` would replace an input, or a file in one of the input folders.

    An earlier result there may be replaced. It is known by these `columns` after its first.
    """
    if not output.exists():
        return
    folders = {*output.absolute().parents, *output.resolve().parents}
    for given in filter(Path.exists, inputs):
        inside = any(map(given.samefile, folders))
        if given.samefile(output) or (inside and not (columns and _has(output, columns))):
            raise InputError(
                f"{output.name} is part of your data and is kept. Choose another name."
            )


def _has(path: Path, columns: tuple[str, ...]) -> bool:
    from lvqstudio.data.sheets import read_sheets

    try:
        return read_sheets(path)[0].columns[1 : 1 + len(columns)] == columns
    except InputError:
        return False


def write_sheet(path: Path, header: Sequence[str], rows: Rows) -> None:
    """Write a CSV, TSV or xlsx file, as the suffix says. None and NaN give empty cells."""
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        write_workbook(path, {"Sheet1": (header, rows)})
    elif suffix in {".csv", ".tsv"}:
        with atomic_write(path) as file:
            # Excel takes a file for UTF-8 only if it starts with a byte order mark.
            stream = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
            write_csv(stream, header, rows, "\t" if suffix == ".tsv" else ",")
            stream.detach()
    else:
        raise InputError(f"Cannot write {path.name}: end its name in .csv, .tsv or .xlsx.")


def write_csv(stream: TextIO, header: Sequence[str], rows: Rows, separator: str = ",") -> None:
    """Write to an open stream, with an apostrophe before text that looks like a formula."""
    writer = csv.writer(stream, delimiter=separator, lineterminator="\n")
    writer.writerows(map(_csv_cell, row) for row in chain([header], rows))


def write_workbook(path: Path, sheets: Mapping[str, tuple[Sequence[str], Rows]]) -> None:
    """Write an xlsx file with a header and rows for each worksheet's name."""
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, (header, rows) in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(chain([header], rows)):
                if at >= _XLSX_ROWS or len(header) > _XLSX_COLUMNS:
                    raise InputError(f"The table is too large for {path.name}. Save it as .csv.")
                for column, cell in enumerate(row):
                    _write_cell(sheet, at, column, cell)
            sheet.set_row(0, None, bold)
            sheet.freeze_panes(1, 0)
            sheet.autofit(400)
    with atomic_write(path) as file:
        file.write(content.getbuffer())


def _csv_cell(cell: object) -> object:
    if isinstance(cell, str):
        return shield(printable(cell))
    return "" if cell != cell else cell


def _write_cell(sheet: Any, row: int, column: int, cell: object) -> None:
    if isinstance(cell, Real) and not isinstance(cell, bool) and math.isfinite(cell):
        sheet.write_number(row, column, float(cell))
    elif cell is not None and cell == cell and cell != "":
        sheet.write_string(row, column, printable(str(cell)))
