"""What the name of a column or folder says about its role."""

import re
from collections.abc import Mapping, Sequence

from lvqstudio.data.numerals import is_fraction, is_number
from lvqstudio.data.spelling import as_categories, class_key, iso_dates, split_name, words

PHOTO_SUFFIXES = (
    ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".heic", ".heif", ".hif",
    ".tif", ".tiff", ".webp", ".bmp", ".gif",
)  # fmt: skip
GROUP_WORDS = (
    "farm", "plant", "tree", "plot", "site", "field", "village", "district", "region", "location",
    "batch", "block", "replicate", "rep", "subject", "patient", "camera", "visit", "season",
    "date", "year", "split", "fold", "observer", "enumerator", "recorder", "photographer",
)  # fmt: skip
PLAIN_BLOCK = "features"
RESULT_COLUMNS = ("class", "margin", "status")

# The earlier a set, the surer that its words name the class.
_CLASS_WORDS = (
    {"class", "classes", "label", "labels", "target", "classe", "clase", "klasse"},
    {"diagnosis", "disease", "condition", "health"},
    {"species", "category", "digit", "outcome", "result", "status", "symptom", "symptoms"},
)
_FILE_WORDS = {"file", "filename", "filepath", "path", "photo", "image", "img", "picture"}
_SAMPLE_WORDS = {"sample", "specimen", "row", "record", "serial", "case", "observation", "obs"}
_NUMBER_WORDS = {"id", "no", "nr", "num", "number", "index", "idx", "code", "name", "#"}
_REMARK_WORDS = {"note", "notes", "comment", "comments", "remark", "remarks", "description"}
_LEAST_CLASS_SIZE = 4
_NUMBERED = re.compile(r"(.*[^\d._ -])([._ -]?)(\d{1,9})|(.+)(\.)(\d{1,9})")


def names_photo(text: str) -> bool:
    """Say whether a file's name is that of a photo."""
    return text.rstrip().lower().endswith(PHOTO_SUFFIXES)


def _subject(heading: str) -> str:
    """Return what a heading is about: "plant" for "Plant no." and for "plant_id"."""
    return " ".join(word for word in words(heading) if word not in _NUMBER_WORDS)


def is_usual_heading(text: str) -> bool:
    """Say whether a cell reads like the heading of a class or file column."""
    subject = _subject(text)
    return not text.endswith(":") and any(
        subject in known for known in (*_CLASS_WORDS, _FILE_WORDS)
    )


def is_file_heading(heading: str) -> bool:
    """Say whether a heading announces the names of files."""
    return not _FILE_WORDS.isdisjoint(words(heading))


def is_group_heading(heading: str) -> bool:
    """Say whether a heading announces farms, plants, dates or the like."""
    return _subject(heading) in GROUP_WORDS or "date" in words(heading)[-1:]


def is_identifier_heading(heading: str) -> bool:
    """Say whether a heading announces the names or numbers of samples."""
    parts = words(heading)
    return bool(parts) and (
        _subject(heading) in {"", "unnamed 0", "uuid", *_SAMPLE_WORDS, *_FILE_WORDS}
        or parts[-1] == "id"
    )


def is_surely_class(heading: str) -> bool:
    """Say whether a heading can hardly mean anything but the class."""
    return any(_subject(heading) in known for known in _CLASS_WORDS[:2])


def class_columns_by_name(columns: Mapping[str, Sequence[str]]) -> list[str]:
    """Return the columns whose headings are the likeliest to mean the class."""
    ranks = {}
    for name, cells in columns.items():
        for rank, known in enumerate(_CLASS_WORDS):
            if known.isdisjoint(words(name)) or not _holds_categories(cells):
                continue
            numeric = any(map(is_number, cells))
            if _subject(name) in known:
                ranks[name] = (rank, class_key(name) not in known, numeric)
            elif not numeric:
                ranks.setdefault(name, (len(_CLASS_WORDS) + rank, False, False))
    return [name for name, rank in ranks.items() if rank == min(ranks.values())]


def has_few_values(heading: str, cells: Sequence[str]) -> bool:
    """Say whether a column repeats as classes do, even under a heading such as "Name"."""
    return (
        _LEAST_CLASS_SIZE * len(set(cells)) <= len(cells)
        and not is_group_heading(heading)
        and could_be_class("" if class_key(heading) == "name" else heading, cells, whole=False)
    )


def could_be_class(heading: str, cells: Sequence[str], *, whole: bool = True) -> bool:
    """Say whether a column's values repeat as classes do, under a heading with no other role.

    Cells that are not the `whole` column may all come from its first class.
    """
    values = [value for value in as_categories(cells) if value]
    return (
        (2 if whole else 1) <= len(set(values)) < len(values)
        and 2 * len(values) > len(cells)
        and _holds_categories(values)
        and not (is_group_heading(heading) or is_identifier_heading(heading))
        and _REMARK_WORDS.isdisjoint(words(heading))
        and not all(map(split_name, values))
        and not iso_dates(values)
    )


def _holds_categories(cells: Sequence[str]) -> bool:
    return not any(map(is_fraction, set(cells)))


def as_group(heading: str, cells: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    """Return a column's name and values as a group, with dates and splits in one spelling."""
    values = as_categories(cells)
    distinct = set(values) - {""}
    if distinct and all(map(split_name, distinct)):
        splits = {value: split_name(value) for value in distinct}
        return "split", tuple(splits.get(value) or "" for value in values)
    dates = iso_dates(distinct, serials="date" in words(heading)) or {}
    return heading, tuple(dates.get(value, value) for value in values)


def find_blocks(columns: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Group `margin.1`, `margin.2` and the like; the other columns form one block."""
    series: dict[tuple[str, str], list[tuple[int, str, str]]] = {}
    for column in columns:
        if match := _NUMBERED.fullmatch(column):
            stem, mark, number = (part for part in match.groups() if part is not None)
            series.setdefault((stem.casefold(), mark), []).append((int(number), stem, column))
    blocks: dict[str, tuple[str, ...]] = {}
    for (_, mark), members in series.items():
        numbers, stems, names = zip(*sorted(members), strict=True)
        if len(members) > 1:
            clear = mark == "." or (numbers[0] <= 1 and numbers[-1] - numbers[0] < 2 * len(members))
        else:
            clear = mark == "." and numbers == (1,) and stems[0] not in columns
        if clear:
            blocks[stems[0]] = blocks.get(stems[0], ()) + names
    taken = {column for block in blocks.values() for column in block}
    if rest := tuple(column for column in columns if column not in taken):
        name = f"other {PLAIN_BLOCK}" if PLAIN_BLOCK in blocks else PLAIN_BLOCK
        blocks[name] = blocks.get(name, ()) + rest
    return blocks
