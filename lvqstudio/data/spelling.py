"""The many ways in which people spell one class, date or split."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta

_DIGITS = re.compile(r"\d+")
_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")
_PLAIN_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_WHOLE_NUMBER = re.compile(r"(-?\d+)(\.0+|,00?)")
_SCIENTIFIC = re.compile(r"-?\d(\.\d+)?[eE][+-]\d\d")
_INVISIBLE = re.compile("[\x00\u200b\ufeff]")
_MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "?", "-", "--", "–", "—", "."}
_SPLIT = re.compile(r"(train|val|dev|test)(?:ing|id|idation)?[ _-]?(?:set|data|images|photos)?")
_DATE_FORMATS = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y")
_SPREADSHEET_EPOCH = date(1899, 12, 30)


def class_key(text: str) -> str:
    """Return what all spellings of a class share: "CMD", "cmd " and "Cmd" give one key."""
    key = tidy(unicodedata.normalize("NFKC", text)).casefold()
    return key.rstrip(".") or key


def tidy(text: str) -> str:
    """Return text with plain spaces, composed accents, and "1" for "1.0"."""
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())
    if _SCIENTIFIC.fullmatch(text):
        text = repr(float(text))
    whole = _WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole else text


def words(text: str) -> list[str]:
    """Split a name such as "plantID", "Plant_id" or "plant12" into words in lower case."""
    return re.findall(r"[^\W\d_]+|\d+|#", class_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)))


def is_missing(cell: str) -> bool:
    """Say whether a cell is empty or says that it has no value."""
    return cell.strip().casefold() in _MISSING


def in_one_spelling(values: Sequence[str]) -> tuple[str, ...]:
    """Replace each value with its commonest spelling."""
    counts = Counter(values)
    commonest: dict[str, str] = {}
    spelling = {
        value: commonest.setdefault(class_key(value), tidy(value))
        for value, _ in counts.most_common()
    }
    return tuple(spelling[value] for value in values)


def as_categories(cells: Sequence[str]) -> tuple[str, ...]:
    """Read a column as classes or groups, with "" where a cell has no value."""
    text = {cell: unshield(cell.strip()) for cell in set(cells)}
    # Beside "+", a dash is a test result.
    kept = "-" if "+" in text.values() else None
    text = {cell: "" if is_missing(word) and word != kept else word for cell, word in text.items()}
    return in_one_spelling([text[cell] for cell in cells])


def split_name(text: str) -> str | None:
    """Return "train", "validation" or "test" if the text is a spelling of one of them."""
    match = _SPLIT.fullmatch(class_key(text))
    return match and {"val": "validation", "dev": "validation"}.get(match[1], match[1])


def iso_dates(values: Iterable[str], *, serials: bool = False) -> dict[str, str] | None:
    """Map each value to its date as 2024-01-31, or return None unless all are dates.

    A date stays as it is written if the values do not show which of day and month comes first.
    """
    distinct = set(values) - {""}
    readings = []
    for order in (_DAY_FIRST, _MONTH_FIRST):
        with suppress(ValueError):
            readings.append({text: _iso_date(text, order, serials) for text in distinct})
    if not (readings and distinct):
        return None
    return {text: day if day == readings[-1][text] else text for text, day in readings[0].items()}


def _iso_date(text: str, order: tuple[str, ...], serials: bool) -> str:
    if serials and re.fullmatch(r"\d{5}", text):
        return (_SPREADSHEET_EPOCH + timedelta(int(text))).isoformat()
    spaced = re.sub(r"[-/._, ]+", " ", text)
    for form in (*_DATE_FORMATS, *order):
        with suppress(ValueError):
            return datetime.strptime(spaced, form).date().isoformat()
    raise ValueError(text)


def made_unique(names: Iterable[str]) -> tuple[str, ...]:
    """Number the names that repeat: "width", "width (2)"."""
    taken: dict[str, int] = {}
    for name in names:
        unique = name
        while unique in taken:
            taken[name] += 1
            unique = f"{name} ({taken[name]})"
        taken[unique] = 1
    return tuple(taken)


def natural_key(text: str) -> tuple[str, str]:
    """Return what sorts "farm 2" before "farm 10"."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), text.casefold()), text


def in_natural_order(texts: Iterable[str]) -> list[str]:
    """Return the distinct texts, sorted as people expect."""
    return sorted(dict.fromkeys(texts), key=natural_key)


def some_of(items: Iterable[str], most: int = 5) -> str:
    """List the first items for a message, and count the rest."""
    listed = list(items)
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest


def counted(count: int, noun: str) -> str:
    """Return "1 photo" or "2 photos"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def printable(text: str) -> str:
    """Replace the bytes of a file's name that are in no encoding."""
    return text.encode(errors="replace").decode()


def shield(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def unshield(text: str) -> str:
    """Undo `shield`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
