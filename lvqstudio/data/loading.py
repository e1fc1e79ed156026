"""Opening what the user points at: folders of photos, or a table."""

import os
from pathlib import Path

from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.cells import SHEET_SUFFIXES
from lvqstudio.data.dataset import UNLABELLED, PhotoSet, Table
from lvqstudio.data.examples import EXAMPLE_TABLES, example_table
from lvqstudio.data.headings import names_photo
from lvqstudio.data.photos import list_photos, load_photos
from lvqstudio.data.source import Preview, Source
from lvqstudio.data.spelling import class_key
from lvqstudio.data.tables import read_table

__all__ = [
    "EXAMPLE_TABLES",
    "Preview",
    "Source",
    "class_key",
    "example_table",
    "is_table",
    "list_photos",
    "load",
    "preview",
]

_TABLE_SUFFIXES = {*SHEET_SUFFIXES, ".txt", ".tab", ".dat", ".data", ".test"}


def is_table(path: Path) -> bool:
    """Say whether this path names a table rather than a photo or a folder."""
    return path.suffix.lower() in _TABLE_SUFFIXES and not path.is_dir()


def load(source: Source, progress: Progress = no_progress) -> PhotoSet | Table:
    """Read a table, or list the photos of one or more folders with their labels."""
    return _load(source, progress, Preview())


def preview(source: Source, progress: Progress = no_progress) -> Preview:
    """Say what can be picked and what the picks give. Bad input is its `problem`, not raised."""
    seen = Preview()
    try:
        data = _load(source, progress, seen)
    except InputError as error:
        seen.problem = str(error)
    else:
        seen.unlabelled = data.labels.count(UNLABELLED)
        seen.matched = len(data) - seen.unlabelled
    return seen


def _load(source: Source, progress: Progress, seen: Preview) -> PhotoSet | Table:
    if source.example:
        return example_table(source.example)
    for path in source.paths:
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises where it may not look
            raise InputError(f"There is no file or folder {path}.")
        if not (path.is_dir() or is_table(path) or names_photo(path.name)):
            raise InputError(f"{path.name} is no folder of photos and no CSV, TSV or xlsx table.")
    if not any(map(is_table, source.paths)):
        return load_photos(source, progress, seen)
    if len(source.paths) > 1 or source.labels:
        raise InputError(
            "A table is opened alone and holds its own classes. To label photos with a sheet, "
            "open their folder and give it as the label sheet (--labels)."
        )
    return read_table(source.paths[0], source, progress, seen)
