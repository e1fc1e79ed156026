"""Reading a table of measurements."""

import math
import re
from array import array
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress
from lvqstudio.data import headings
from lvqstudio.data.dataset import UNLABELLED, Finding, Skipped, Table
from lvqstudio.data.numerals import (
    decimal_marks,
    has_no_number,
    is_fraction,
    is_number,
    mostly_numbers,
    read_number,
)
from lvqstudio.data.sheets import Sheet, always_rises, counts_rows, read_sheets
from lvqstudio.data.source import Preview, Source
from lvqstudio.data.spelling import (
    as_categories,
    class_key,
    counted,
    made_unique,
    printable,
    some_of,
    tidy,
)

_CELLS_PER_REPORT = 20_000
# In fewer rows, a measurement may count up by chance.
_ROWS_TO_SHOW_COUNTING = 10
_ROWS_TO_SHOW_RISING = 30
_WITH_UNIT = re.compile(r"[-+]?[\d.,]+(\s*[%°]\w?|\s+[^\d\s]{1,4}\d?|[cmk]?[mg])")


def read_table(path: Path, source: Source, progress: Progress, preview: Preview) -> Table:
    """Read the numbers, classes and groups of a table."""
    sheets = read_sheets(path, source.worksheet)
    if len(sheets) > 1:
        sheets = sorted(filter(_count_numbers, sheets), key=_count_numbers, reverse=True) or sheets
    sheet = sheets[0]
    sheet.show_in(preview)
    grouping = set(map(sheet.find, source.groups))
    open_to_use = {name: cells for name, cells in sheet.sample.items() if name not in grouping}
    numeric = [name for name, cells in open_to_use.items() if _may_be_numeric(cells)]
    wanted = set(map(class_key, source.columns))
    needed = [name for name in numeric if class_key(name) in wanted]
    label, doubts = _class_column(sheet, open_to_use, numeric, needed, source)
    preview.label_column = label
    others = [name for name in numeric if name != label]
    features = [n for n in needed if n != label] or _features(sheet, others, source.need_labels)
    reader = _Reader(sheet, features)
    reader.read(progress)
    values, features = reader.numbers(keep_empty=not source.need_labels)
    names = tuple(map(str, reader.row_numbers))
    labels = as_categories(reader.text.pop(label)) if label else (UNLABELLED,) * len(names)
    if source.need_labels and not any(labels):
        raise InputError(f"Column '{label}' of {path.name} is empty. Fill in each row's class.")
    groups, left_out = _groups(sheet, reader.text, grouping, for_model=bool(needed))
    findings = sheet.passed_over(sheets) + doubts
    findings += _empty_cells(values, names, features) + _units(reader)
    if source.need_labels and UNLABELLED in labels:
        rows = tuple(name for name, value in zip(names, labels, strict=True) if not value)
        message = f"No class is given for {counted(len(rows), 'row')}: {some_of(rows)}."
        findings.append(Finding("unlabelled", message, rows))
    return Table(
        title=printable(path.stem),
        names=names,
        labels=labels,
        groups=groups,
        skipped=(*sheet.skipped, *reader.skipped, *left_out),
        findings=tuple(findings),
        columns=tuple(features),
        values=values,
        blocks=headings.find_blocks(features),
        label_column=label,
    )


def _count_numbers(sheet: Sheet) -> int:
    return sum(sum(map(is_number, cells)) for cells in sheet.sample.values())


def _may_be_numeric(cells: Sequence[str]) -> bool:
    return mostly_numbers(cells) or all(map(has_no_number, cells))


def _class_column(
    sheet: Sheet,
    columns: dict[str, list[str]],
    numeric: list[str],
    needed: list[str],
    source: Source,
) -> tuple[str | None, list[Finding]]:
    """Return the class column, and a finding if only its place and values suggest it."""
    if source.label_column:
        return (sheet.require if source.need_labels else sheet.find)(source.label_column), []
    measured = set(numeric)
    text = {name: cells for name, cells in columns.items() if name not in measured}
    if not source.need_labels:
        named = headings.class_columns_by_name(text)
        return named[0] if len(named) == 1 else None, []

    def could_be_class(name: str) -> bool:
        return headings.could_be_class(name, sheet.sample[name], whole=sheet.sample_is_whole)

    taken = set(needed)
    free = {name: cells for name, cells in columns.items() if name not in taken}
    likely = headings.class_columns_by_name(free) or list(filter(could_be_class, text))
    if not likely:
        # Numbers are surely classes under "y", or alone beside numbered columns or a model's.
        features = _features(sheet, [name for name in numeric if name in free], True)
        loose = headings.find_blocks(features).get(headings.PLAIN_BLOCK, ())
        alone = [name for name in loose if name in {"y", "Y"} or len(loose) == 1]
        likely = list(filter(could_be_class, alone))
    if len(likely) == 1:
        return likely[0], []
    filled = [name for name, cells in columns.items() if any(map(str.strip, cells))]
    few = [name for name, cells in free.items() if headings.has_few_values(name, cells)]
    if likely or len(few) != 1 or few[0] not in (filled[0], filled[-1]):
        raise sheet.unclear_class(likely)
    return few[0], [sheet.guessed_class(few[0])]


def _features(sheet: Sheet, numeric: list[str], for_training: bool) -> list[str]:
    """Tell measurements from the numbers of samples, farms and the like."""

    def is_measured(name: str) -> bool:
        cells = sheet.sample[name]
        if not (headings.is_identifier_heading(name) or headings.is_group_heading(name)):
            return True
        return any(map(is_fraction, cells)) if for_training else all(map(is_number, cells))

    measured = list(filter(is_measured, numeric))
    if not for_training:
        return measured
    blocks = headings.find_blocks(measured)
    loose = set(blocks.get(headings.PLAIN_BLOCK, ())) - ({"x", "y"} if "y" in measured else set())
    return [n for n in measured if n not in loose or not _numbers_rows(sheet, n)] or measured


def _numbers_rows(sheet: Sheet, name: str) -> bool:
    cells = sheet.sample[name]
    if len(cells) < _ROWS_TO_SHOW_COUNTING and name not in sheet.unnamed:
        return False
    # Numbers with gaps, as after rows were deleted, would give a sorted table's classes away.
    leading = name == sheet.columns[0] and len(cells) >= _ROWS_TO_SHOW_RISING
    return counts_rows(cells) or (leading and always_rises(cells))


class _Reader:
    """Collects a sheet's features straight into one array, and its other columns as text."""

    def __init__(self, sheet: Sheet, features: list[str]) -> None:
        self.sheet, self.features = sheet, features
        chosen = set(features)
        self.text: dict[str, list[str]] = {n: [] for n in sheet.columns if n not in chosen}
        self.row_numbers: list[int] = []
        self.skipped: list[Skipped] = []
        self._values = array("d")
        samples = [sheet.sample[name] for name in features]
        self._marks = decimal_marks(samples, semicolons=sheet.grid.separator == ";")
        self._faults: Counter[int] = Counter()
        self._first_fault: dict[int, str] = {}

    def read(self, progress: Progress) -> None:
        """Go through the sheet."""
        position = {name: at for at, name in enumerate(self.sheet.columns)}
        text_columns = [(position[name], cells) for name, cells in self.text.items()][::-1]
        commas = "," in self._marks
        rows_per_report = _CELLS_PER_REPORT // len(position) + 1
        for count, (number, cells) in enumerate(self.sheet.rows()):
            if count % rows_per_report == 0:
                progress("Reading the table", count, 0)
            measured = cells.copy()
            for at, _ in text_columns:
                del measured[at]
            values = _read_plain(measured, commas) or self._read_each(number, measured)
            if values:
                self._values.fromlist(values)
                self.row_numbers.append(number)
                for at, column in text_columns:
                    column.append(cells[at])
            else:
                self.skipped.append(Skipped(f"row {number}", "It holds no measurements."))

    def numbers(self, keep_empty: bool) -> tuple[Floats, list[str]]:
        """Return the values and their columns, without those that turned out to hold none."""
        if not self.row_numbers:
            raise InputError(
                f"{self.sheet.path.name} has no columns of measurements. If it labels photos, "
                "open their folder and give it as the label sheet (--labels)."
            )
        values = np.frombuffer(self._values).reshape(len(self.row_numbers), -1)
        for row, column in np.argwhere(np.isinf(values))[:1]:
            where = self._place(self.row_numbers[row], column)
            raise InputError(f"{where} is infinite. Correct it or leave the cell empty.")
        counts = len(values) - np.isnan(values).sum(axis=0)
        for column, fault in self._first_fault.items():
            if self._faults[column] <= counts[column] or mostly_numbers(
                self.sheet.sample[self.features[column]]
            ):
                raise InputError(fault)
        kept = []
        for column, name in enumerate(self.features):
            nameless = name in self.sheet.unnamed
            if self._faults[column]:
                self.skipped.append(Skipped(name, "This column holds text."))
            elif counts[column] or (keep_empty and not nameless):
                kept.append(column)
            elif not nameless:
                self.skipped.append(Skipped(name, "This column is empty."))
        if len(kept) < len(self.features):
            values = values.take(kept, axis=1)
        return values, [self.features[column] for column in kept]

    def _read_each(self, number: int, cells: list[str]) -> list[float]:
        """Read a row that has odd cells. Units, footnotes and repeated headings give no values."""
        values, faults = [], {}
        for column, (cell, mark) in enumerate(zip(cells, self._marks, strict=True)):
            try:
                values.append(read_number(cell, mark))
            except ValueError as error:
                values.append(math.nan)
                faults[column] = f"{self._place(number, column)}: '{tidy(cell)[:40]}' {error}."
        if not any(map(is_number, cells)):
            return []
        self._faults.update(faults.keys())
        for column, fault in faults.items():
            self._first_fault.setdefault(column, fault)
        return values

    def _place(self, number: int, column: int) -> str:
        return f"Row {number}, column '{self.features[column]}' of {self.sheet.path.name}"


def _read_plain(cells: list[str], decimal_commas: bool) -> list[float]:
    """Read a row of ordinary numbers quickly, or return no values."""
    with suppress(ValueError):
        if not decimal_commas:
            return list(map(float, cells))
        if "." not in (joined := "\0".join(cells)):
            values = list(map(float, joined.replace(",", ".").split("\0")))
            return values if len(values) == len(cells) else []
    return []


def _groups(
    sheet: Sheet, columns: dict[str, list[str]], asked: set[str | None], *, for_model: bool
) -> tuple[dict[str, tuple[str, ...]], list[Skipped]]:
    """Turn the columns whose values repeat into groups, and list the others."""
    groups, skipped = [], []
    for heading, cells in columns.items():
        distinct = len(set(cells))
        if distinct < len(cells) * 0.8 or heading in asked or headings.is_group_heading(heading):
            group = headings.as_group(heading, cells)
            if any(group[1]):
                groups.append(group)
                continue
        numbered = mostly_numbers(sheet.sample[heading]) or headings.is_identifier_heading(heading)
        reason = "This column names the rows." if numbered else "This column holds text."
        skipped.append(Skipped(heading, "The model does not read it." if for_model else reason))
    names = made_unique(name for name, _ in groups)
    return dict(zip(names, (values for _, values in groups), strict=True)), skipped


def _empty_cells(values: Floats, names: tuple[str, ...], columns: list[str]) -> list[Finding]:
    empty = np.isnan(values)
    rows = np.flatnonzero(empty.any(axis=1))
    if not len(rows):
        return []
    message = (
        f"No value is given in {counted(int(empty.sum()), 'cell')}, first in row {names[rows[0]]}, "
        f"column '{columns[empty[rows[0]].argmax()]}'."
    )
    return [Finding("missing-values", message, tuple(names[row] for row in rows))]


def _units(reader: _Reader) -> list[Finding]:
    columns = [
        f"'{name}'"
        for name in reader.text
        if 2 * sum(bool(_WITH_UNIT.fullmatch(tidy(cell))) for cell in reader.sheet.sample[name])
        > len(reader.sheet.sample[name])
    ]
    message = f"The numbers in {some_of(columns)} have units in their cells, so they are not used."
    advice = "Move each unit to the heading."
    return [Finding("units-in-cells", f"{message} {advice}")] if columns else []
