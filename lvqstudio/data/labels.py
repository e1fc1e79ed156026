"""Giving photos their classes and groups from a label sheet."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress
from lvqstudio.data import headings
from lvqstudio.data.dataset import Finding, Skipped
from lvqstudio.data.matching import PhotoIndex
from lvqstudio.data.sheets import Sheet, read_sheets
from lvqstudio.data.source import Preview, Source
from lvqstudio.data.spelling import class_key, counted, some_of, tidy

_ROWS_PER_REPORT = 500
_ROWS_TO_FIND_FILES = 2000


@dataclass
class Match:
    """The rows of a label sheet, and the photos that each one names."""

    sheet: Sheet
    file_column: str
    row_numbers: list[int]
    cells: dict[str, list[str]]
    rows_of: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """For each photo's name, the positions of the rows that name it."""
    unmatched: list[int] = field(default_factory=list)
    ambiguous: dict[int, list[str]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    @property
    def failed(self) -> int:
        """The number of rows that name no photo, or several."""
        return len(self.unmatched) + len(self.ambiguous)

    @property
    def names_folders(self) -> bool:
        """Whether rows stand for several photos each."""
        return len(self.rows_of) > len(self.row_numbers) - self.failed

    @property
    def others(self) -> dict[str, list[str]]:
        """The columns that do not name the photos."""
        return {
            name: cells
            for name, cells in self.cells.items()
            if name != self.file_column and any(map(str.strip, cells))
        }

    def describe(self, rows: Sequence[int]) -> list[str]:
        """Name rows as the user sees them."""
        files = self.cells[self.file_column]
        return [f"row {self.row_numbers[row]} ({tidy(files[row]) or 'empty'})" for row in rows]

    def per_photo(self, values: Sequence[str]) -> tuple[dict[str, str], list[str]]:
        """Return each photo's value, and the photos whose rows disagree and so give none."""
        agreed, disputed = {}, []
        for photo, rows in self.rows_of.items():
            given = {values[row] for row in rows} - {""}
            if len(given) > 1:
                disputed.append(photo)
            elif given:
                agreed[photo] = given.pop()
        return agreed, disputed

    def problems(self) -> tuple[list[Finding], list[Skipped]]:
        """List the rows that could not be used."""
        name, findings = self.sheet.path.name, list(self.findings)
        if rows := self.describe(self.unmatched):
            message = f"No photo was found for {counted(len(rows), 'row')} of {name}"
            findings.append(Finding("unmatched-labels", f"{message}: {some_of(rows)}."))
        if unclear := self.describe(list(self.ambiguous)):
            photos = dict.fromkeys(photo for fits in self.ambiguous.values() for photo in fits)
            message = (
                f"Several photos or folders fit {counted(len(unclear), 'row')} of {name}: "
                f"{some_of(unclear)}. Give the folder too, in the name or in its own column."
            )
            findings.append(Finding("ambiguous-labels", message, tuple(photos)))
        return findings, [
            *(Skipped(f"{name}, {row}", "It names no photo.") for row in rows),
            *(Skipped(f"{name}, {row}", "It fits several photos or folders.") for row in unclear),
        ]


def match_sheet(
    path: Path,
    index: PhotoIndex,
    names: Sequence[str],
    source: Source,
    progress: Progress,
    preview: Preview,
) -> list[Match]:
    """Match the worksheet that names the most photos, and those like it that name other photos.

    `names` are those of the index's photos.
    """
    sheets = read_sheets(path, source.worksheet)
    sheets[0].show_in(preview)
    if source.file_column and not any(sheet.find(source.file_column) for sheet in sheets):
        sheets[0].require(source.file_column)
    # Where each farm has a worksheet, its title says which IMG_1 is meant.
    titles = [sheet.grid.worksheet or "" for sheet in sheets]
    farms = (len(sheets) > 1 and index.folders_named("", titles)) or {}
    matches = []
    for sheet in sheets:
        column = sheet.find(source.file_column) if source.file_column else None
        if column or not source.file_column:
            farm = farms.get(sheet.grid.worksheet or "", set())
            matches.append(_match(sheet, column, farm, index, names, progress))
    best = max(matches, key=_worth)
    best.sheet.show_in(preview)
    preview.file_column, preview.unmatched = best.file_column, best.failed
    if not (best.rows_of or best.ambiguous):
        raise InputError(
            f"No row of {path.name} names one of the photos, such as {names[0]}. Pick the column "
            f"with their names from: {some_of(best.sheet.columns, 20)}."
        )
    used, passed, named = [best], [], set(best.rows_of)
    for match in matches:
        if match is best or not (match.rows_of or match.ambiguous):
            continue
        alike = {*map(class_key, match.sheet.columns)} == {*map(class_key, best.sheet.columns)}
        if alike and match.rows_of and named.isdisjoint(match.rows_of):
            used.append(match)
            named.update(match.rows_of)
        else:
            passed.append(match.sheet)
    best.findings += best.sheet.passed_over(passed)
    return used


def _worth(match: Match) -> tuple[bool, int]:
    classes = match.rows_of and headings.class_columns_by_name(match.others)
    return bool(classes), len(match.rows_of)


def _match(
    sheet: Sheet,
    column: str | None,
    farm: set[int],
    index: PhotoIndex,
    names: Sequence[str],
    progress: Progress,
) -> Match:
    rows = list(sheet.rows())
    cells = {name: [row[at] for _, row in rows] for at, name in enumerate(sheet.columns)}
    column = column or max(cells, key=lambda name: _file_likeness(name, cells[name], index))
    match = Match(sheet, column, [number for number, _ in rows], cells)
    folders = {
        name: under
        for name, values in match.others.items()
        if (under := index.folders_named(name, values))
    }
    # A row may correct a photo's class, so a class folder only settles a tie.
    classes = headings.class_columns_by_name({name: cells[name] for name in folders})
    # Rows that repeat an ambiguous name need not each list its photos.
    listed: set[str] = set()
    for row, cell in enumerate(cells[column]):
        if row % _ROWS_PER_REPORT == 0:
            progress("Matching labels to photos", row, len(rows))
        given = {n: under[cells[n][row]] for n, under in folders.items() if cells[n][row] in under}
        places = index.named(cell, (under for name, under in given.items() if name not in classes))
        if len(places) > 1:
            places = index.named(cell, given.values()) or places
        if len(places) > 1:
            places = places & farm or places
        if len(places) == 1:
            for photo in index.photos_in(*places):
                match.rows_of[names[photo]].append(row)
        elif places:
            fits = () if cell in listed else sorted(places)
            match.ambiguous[row] = [names[at] for place in fits for at in index.photos_in(place)]
            listed.add(cell)
        else:
            match.unmatched.append(row)
    return match


def _file_likeness(heading: str, cells: list[str], index: PhotoIndex) -> tuple[bool, bool, int]:
    distinct = list(dict.fromkeys(cells))
    step = len(distinct) // _ROWS_TO_FIND_FILES + 1
    found = [places for cell in distinct[::step] if (places := index.named(cell))]
    photos = any(index.is_photo(next(iter(places))) for places in found)
    return photos and headings.is_file_heading(heading), photos, step * sum(map(len, found))
