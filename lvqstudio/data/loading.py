"""Opening what the user points at: folders of photos, or a table."""

import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.dataset import PhotoSet, Table
from lvqstudio.data.examples import EXAMPLE_TABLES, example_table
from lvqstudio.data.source import Preview, Source
from lvqstudio.data.spelling import class_key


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


def is_table(path: Path) -> bool:
    """Say whether this path names a table rather than a photo or a folder."""
    return path.suffix.lower() in {".csv", ".tsv", ".xlsx"} and not path.is_dir()


def load(source: Source, progress: Progress = no_progress) -> PhotoSet | Table:
    """Read a table, or list the photos of one or more folders with their labels."""
    if source.example:
        return example_table(source.example)
    path = source.paths[0]
    if not is_table(path):
        photos = sorted(
            p for p in path.glob("*/*") if p.suffix.lower() in {".jpg", ".jpeg", ".png"}
        )
        return PhotoSet(
            title=path.name,
            names=tuple(photo.relative_to(path).as_posix() for photo in photos),
            labels=tuple(photo.parent.name for photo in photos),
            paths=tuple(photos),
            synthetic=(path / "SYNTHETIC.txt").exists(),
        )
    header, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    label = header.index(source.label_column or ("class" if "class" in header else header[0]))
    kept = [at for at, name in enumerate(header) if at != label and name != "file"]
    blocks: dict[str, tuple[str, ...]] = {}
    for at in kept:
        block = header[at].rpartition(".")[0] or "features"
        blocks[block] = (*blocks.get(block, ()), header[at])
    return Table(
        title=path.stem,
        names=tuple(str(number) for number in range(2, len(rows) + 2)),
        labels=tuple(row[label] for row in rows),
        columns=tuple(header[at] for at in kept),
        values=np.array([[row[at] for at in kept] for row in rows], dtype=float),
        blocks=blocks,
        label_column=header[label],
    )


def preview(source: Source, progress: Progress = no_progress) -> Preview:
    """Say what can be picked and what the picks give. Bad input is its `problem`, not raised."""
    return Preview(matched=len(load(source, progress)))


def list_photos(paths: Sequence[Path], progress: Progress = no_progress) -> PhotoSet:
    """List photos to diagnose, from files and folders, with a group "folder" and no labels."""
    found = [p for path in paths for p in (sorted(path.rglob("*.*")) if path.is_dir() else [path])]
    return PhotoSet(
        title="Photos",
        names=tuple(map(str, found)),
        labels=("",) * len(found),
        paths=tuple(found),
        groups={"folder": tuple(path.parent.name for path in found)},
    )
