"""Finding the table in a sheet: its headings, and the rows between title and totals."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise, zip_longest
from pathlib import Path
from statistics import median_high

from lvqstudio.common.errors import InputError
from lvqstudio.data.cells import MAX_CELLS, Grid, Row, read_grids
from lvqstudio.data.dataset import Finding, Skipped
from lvqstudio.data.headings import is_usual_heading, names_photo
from lvqstudio.data.numerals import is_number, mostly_numbers, read_number
from lvqstudio.data.source import Preview
from lvqstudio.data.spelling import class_key, made_unique, some_of, tidy, unshield

MAX_COLUMNS = 50_000

_TOP_ROWS = 60
_SAMPLE_CELLS = 40_000
_PREVIEW_ROWS = 20
_FOOT_ROWS = 6
_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average", "median", "sd"}


class Sheet:
    """A table with a name for each column. `sample` holds its first rows, column by column."""

    def __init__(self, path: Path, grid: Grid) -> None:
        self.path, self.grid = path, grid
        filled = (row for row in grid.rows if any(map(str.strip, row[1])))
        top = list(islice(filled, _TOP_ROWS))
        if any(len(cells) > MAX_COLUMNS for _, cells in top):
            raise InputError(f"{path.name} has more than {MAX_COLUMNS:,} columns. Remove some.")
        start, header = _find_header([cells for _, cells in top])
        self.skipped = [
            Skipped(f"row {number}", "It stands above the table.")
            for number, _ in top[: start - any(header)]
        ]
        self.columns = made_unique(
            tidy(unshield(cell)) or f"column {_letters(at)}" for at, cell in enumerate(header)
        )
        self.unnamed = {
            name for name, cell in zip(self.columns, header, strict=True) if not cell.strip()
        }
        self._rest = self._without_totals(chain(top[start:], filled))
        sampled = max(_TOP_ROWS, _SAMPLE_CELLS // (len(header) or 1))
        self._first = list(islice(self._rest, sampled))
        self.sample_is_whole = len(self._first) < sampled
        self.sample = {
            name: [cells[at] if at < len(cells) else "" for _, cells in self._first]
            for at, name in enumerate(self.columns)
        }

    def __bool__(self) -> bool:
        return bool(self._first)

    def rows(self) -> Iterator[Row]:
        """Go once through all rows, each with one cell per column."""
        width = len(self.columns)
        for count, (number, cells) in enumerate(chain(self._first, self._rest), 1):
            if count * width > MAX_CELLS:
                raise InputError(f"{self.path.name} has over {MAX_CELLS:,} cells. Open a part.")
            if len(cells) != width:
                if any(map(str.strip, cells[width:])):
                    raise InputError(
                        f"Row {number} of {self.path.name} has {len(cells)} cells under {width} "
                        "headings. Add the heading, or put quotes around cells with a separator."
                    )
                cells = (cells + [""] * width)[:width]
            yield number, cells

    def find(self, name: str) -> str | None:
        """Return the column with this name, whatever its letter case."""
        alike = (column for column in self.columns if class_key(column) == class_key(name))
        return name if name in self.sample else next(alike, None)

    def require(self, name: str) -> str:
        """Return the column with this name, or say which there are."""
        if column := self.find(name):
            return column
        raise InputError(
            f"{self.path.name} has no column '{name}'. It has: {some_of(self.columns, 20)}."
        )

    def unclear_class(self, likely: Sequence[str]) -> InputError:
        """Return the error that asks for the class column."""
        return InputError(
            f"Cannot tell which column of {self.path.name} holds the class. Pick the label column "
            f"(--label-column) from: {some_of(likely or self.columns, 20)}."
        )

    def guessed_class(self, column: str) -> Finding:
        """Return the finding that names a class column whose heading does not say so."""
        return Finding(
            "class-column",
            f"Column '{column}' of {self.path.name} is taken for the class. If another holds it, "
            "pick that as the label column (--label-column).",
        )

    def show_in(self, preview: Preview) -> None:
        """Put the worksheets, the columns and the first rows into a preview."""
        preview.sheet, preview.columns = self.path, self.columns
        preview.worksheet, preview.worksheets = self.grid.worksheet, self.grid.worksheets
        preview.rows = tuple(islice(zip(*self.sample.values(), strict=True), _PREVIEW_ROWS))

    def passed_over(self, usable: Sequence["Sheet"]) -> list[Finding]:
        """Return a finding if other worksheets could have been read in place of this one."""
        others = some_of(f"'{sheet.grid.worksheet}'" for sheet in usable if sheet is not self)
        message = f"Of {self.path.name}, worksheet '{self.grid.worksheet}' is read, not {others}."
        return [Finding("other-worksheets", message)] if others else []

    def _without_totals(self, rows: Iterator[Row]) -> Iterator[Row]:
        foot: deque[tuple[str, Row]] = deque()
        # A word that opens several rows, such as "average", is a class.
        seen: Counter[str] = Counter()
        for row in rows:
            word = next(filter(str.strip, row[1])).strip(" :").casefold()
            if word in _SUMMARIES:
                seen[word] += 1
            foot.append((word, row))
            if len(foot) > _FOOT_ROWS:
                yield foot.popleft()[1]
        while len(foot) > 1 and seen[foot[-1][0]] == 1:
            self.skipped.append(Skipped(f"row {foot.pop()[1][0]}", "It sums up the rows above."))
        yield from (row for _, row in foot)


def read_sheets(path: Path, worksheet: str | None = None) -> list[Sheet]:
    """Open a CSV file, the named worksheet, or else each worksheet that has rows."""
    sheets = [sheet for grid in read_grids(path, worksheet) if (sheet := Sheet(path, grid))]
    if not sheets:
        raise InputError(f"{path.name} has no rows of data. It needs headings and rows below them.")
    return sheets


def counts_rows(cells: Sequence[str]) -> bool:
    """Say whether a column counts up in ones."""
    numbers = [int(text) for text in map(tidy, cells) if text.isdecimal() and len(text) < 20]
    return len(numbers) > 0.8 * len(cells) and all(b == a + 1 for a, b in pairwise(numbers))


def always_rises(cells: Sequence[str]) -> bool:
    """Say whether a column holds whole numbers, each larger than the one above."""
    whole = all(text.isdecimal() and len(text) < 20 for text in map(tidy, cells))
    return whole and all(a < b for a, b in pairwise(map(int, map(tidy, cells))))


def _find_header(rows: list[list[str]]) -> tuple[int, list[str]]:
    """Return where the data starts, and the headings: all empty if the table has none."""
    if not rows:
        return 0, []
    filled = [sum(map(bool, map(str.strip, cells))) for cells in rows]
    width = median_high(filled[len(rows) // 2 :])
    wide = [at for at, count in enumerate(filled) if 2 * count > width] or [0]
    columns = list(zip_longest(*(rows[at] for at in wide), fillvalue=""))
    numeric = [at for at, column in enumerate(columns) if mostly_numbers(column[1:][-10:])]
    candidates: list[int] = []
    run = 0
    for at in wide:
        run = run + 1 if _is_data(rows[at], rows[at + 1 :], numeric) else 0
        if run == 0:
            candidates.append(at)
        elif run == 2:
            break
    if not candidates:
        return wide[0], [""] * max(map(len, rows))
    usual = [at for at in candidates if any(map(is_usual_heading, rows[at]))]
    # A row of numbers must be clearly fuller than a row of words to be the headings.
    best = max(usual or candidates, key=lambda at: filled[at] - 1.5 * mostly_numbers(rows[at]))
    header, body = rows[best], rows[best + 1 :]
    if body and all(len(cells) == len(header) + 1 and cells[-1].strip() for cells in body):
        # R writes no heading over the names of the rows.
        named_rows = not usual and 0 not in numeric and len(header) in numeric
        if named_rows or counts_rows([cells[0] for cells in body]):
            header = ["", *header]
    return best + 1, header


def _is_data(cells: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    if any(map(names_photo, cells)):
        return True
    measured = [cells[at] for at in numeric if at < len(cells)]
    if mostly_numbers(measured):
        # Wavelengths and the like make headings that are numbers.
        rising = bool(below) and _rises(cells) and not any(map(_rises, below[:5]))
        return not (rising or _has_lone_heading(cells, below))
    if any(map(str.strip, measured)) or any(map(is_usual_heading, cells)):
        return False
    return any(_recurs(cells, at, below) for at in range(len(cells)))


def _has_lone_heading(cells: list[str], below: list[list[str]]) -> bool:
    text = (at for at, cell in enumerate(cells) if not is_number(cell))
    return any(is_usual_heading(cells[at]) and not _recurs(cells, at, below) for at in text)


def _recurs(cells: list[str], at: int, below: list[list[str]]) -> bool:
    return bool(cells[at].strip()) and any(row[at : at + 1] == [cells[at]] for row in below)


def _rises(cells: list[str]) -> bool:
    numbers = [read_number(cell, ".") for cell in cells if is_number(cell)]
    return len(numbers) > 2 and all(a < b for a, b in pairwise(numbers))


def _letters(column: int) -> str:
    """Return "A" for the first column and "AA" for the 27th."""
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
