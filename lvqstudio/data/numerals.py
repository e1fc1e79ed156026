"""Numbers as spreadsheets of different countries write them."""

import math
import re
from collections.abc import Iterable, Sequence

from lvqstudio.data.spelling import is_missing, tidy

_NUMBER = r"[+-]?((\d+|[1-9]\d?\d?([{other} '’]\d\d\d)+)([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?"
_WITH_MARK = {
    mark: re.compile(_NUMBER.format(mark=mark, other=other))
    for mark, other in ((".", ","), (",", "."))
}
_PLAIN = re.compile(r"-?\d+(\.\d+)?")
_NEGATIVE = re.compile(r"\(([\d., ]+)\)|([\d., ]+)-")
_LOOKALIKES = str.maketrans("−–\xa0\u202f\u2009．，", "--   .,")
_LONGEST = 64


class StoredNumber(str):
    """The text of a cell that a workbook holds as a number, so its point is a decimal point."""


def has_no_number(cell: str) -> bool:
    """Say whether a cell in a column of numbers stands for a missing value."""
    return is_missing(cell) or cell.strip().casefold() in {"none", "missing"}


def is_number(cell: str) -> bool:
    """Say whether a cell is a number, with either decimal mark."""
    return bool(_PLAIN.fullmatch(cell) or _possible_marks(_plain(cell)))


def is_fraction(cell: str) -> bool:
    """Say whether a cell is a number with decimals."""
    return is_number(cell) and bool(re.search(r"[.,]\d", tidy(cell)))


def mostly_numbers(cells: Iterable[str]) -> bool:
    """Say whether there are numbers, and at least as many as other values."""
    numbers = [is_number(cell) for cell in cells if not has_no_number(cell)]
    return 2 * sum(numbers) >= len(numbers) > 0


def decimal_marks(columns: Sequence[Sequence[str]], *, semicolons: bool) -> list[str | None]:
    """Return the mark that each column shows, or else the one that the whole table shows."""
    shown = [_marks_shown(column) for column in columns]
    overall = set().union(*shown)
    if semicolons and not overall and any("," in cell for column in columns for cell in column):
        overall = {","}
    return [
        next(iter(marks)) if len(marks) == 1 else None for marks in (s or overall for s in shown)
    ]


def read_number(cell: str, mark: str | None) -> float:
    """Read a cell; `mark` settles what "1,234" and "1.234" mean. ValueError says what is wrong."""
    if has_no_number(cell):
        return math.nan
    if isinstance(cell, StoredNumber) or (mark != "," and _PLAIN.fullmatch(cell)):
        return float(cell)
    text = _plain(cell)
    marks = _possible_marks(text)
    if not marks:
        raise ValueError("is not a number. Correct it or leave the cell empty")
    if mark is None and len(marks) == 2 and "," in text:
        raise ValueError("may have a decimal or a thousands comma. Save it without the comma")
    mark = mark if mark and mark in marks else marks[0]
    return float(re.sub(r"[ '’,]" if mark == "." else r"[ '’.]", "", text).replace(",", "."))


def _plain(cell: str) -> str:
    text = cell.strip().translate(_LOOKALIKES)
    negative = _NEGATIVE.fullmatch(text)
    return f"-{negative[1] or negative[2]}" if negative else text


def _possible_marks(text: str) -> str:
    if len(text) > _LONGEST:
        return ""
    return "".join(mark for mark, form in _WITH_MARK.items() if form.fullmatch(text))


def _marks_shown(cells: Sequence[str]) -> set[str]:
    texts = (_plain(cell) for cell in set(cells) if not isinstance(cell, StoredNumber))
    return {marks for marks in map(_possible_marks, texts) if len(marks) == 1}
