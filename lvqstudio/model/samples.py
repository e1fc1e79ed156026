"""Photos or rows as numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.dataset import UNLABELLED, Dataset, PhotoSet, Skipped, Table
from lvqstudio.data.writing import write_sheet
from lvqstudio.features.recipe import PhotoRecipe
from lvqstudio.learning.network import row_chunks
from lvqstudio.model.recipe import photo_columns


@dataclass(frozen=True, eq=False)
class Samples:
    """A data set with one row of `values`, and of each fact, for each of its samples."""

    dataset: Dataset
    columns: tuple[str, ...]
    values: Floats
    facts: Mapping[str, np.ndarray] = field(default_factory=dict)
    """What was measured on each photo besides its features; empty for a table."""
    copies: Ints | None = None
    """A number that samples share when they are copies of each other."""

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.dataset.class_counts)

    @cached_property
    def labels(self) -> Ints:
        """Each sample's position in `classes`; -1 where it has no label."""
        return class_numbers(self.dataset.labels, self.classes)

    @cached_property
    def groups(self) -> dict[str, tuple[str, ...]]:
        """The data set's groups, and the camera where there is more than one."""
        cameras = tuple(map(str, self.facts.get("camera", ())))
        return ({"camera": cameras} if len(set(cameras)) > 1 else {}) | dict(self.dataset.groups)

    def group(self, name: str) -> tuple[str, ...]:
        """Return the group of this name, whatever its letter case."""
        for known, values in self.groups.items():
            if known.casefold() == name.strip().casefold():
                return values
        choices = f"Choose from {', '.join(self.groups)}." if self.groups else "The data has none."
        raise InputError(f"There is no group or column named {name!r}. {choices}")

    def take(self, rows: Ints) -> "Samples":
        """Return the samples at these positions."""
        dataset = self.dataset.take(rows)
        return Samples(
            dataset,
            self.columns,
            dataset.values if isinstance(dataset, Table) else self.values[rows],
            {name: fact[rows] for name, fact in self.facts.items()},
            None if self.copies is None else self.copies[rows],
        )

    def labelled(self) -> "Samples":
        """Return the samples that have a class."""
        unlabelled = UNLABELLED in self.dataset.labels
        return self.take(np.flatnonzero(self.labels >= 0)) if unlabelled else self

    @cached_property
    def keys(self) -> Ints:
        """A 64-bit hash of each sample's values, which tells nothing of where it came from."""
        return row_keys(self.values, range(len(self.columns)))


def row_keys(values: Floats, places: Sequence[int]) -> Ints:
    """Return a 64-bit hash of each row's values at these places, in this order."""
    factors = np.zeros(values.shape[1], "u8")
    factors[list(places)] = (
        2 * np.random.default_rng(0).integers(1 << 63, size=len(places), dtype="u8") + 1
    )
    parts = (values[rows].astype("f4").view("u4") for rows in row_chunks(*values.shape))
    return np.concatenate([np.einsum("ij,j->i", part, factors) for part in parts])


def class_numbers(labels: Sequence[str], classes: Sequence[str]) -> Ints:
    """Return each label's position among the classes; -1 for any other."""
    numbers = {name: number for number, name in enumerate(classes)}
    return np.array([numbers.get(label, -1) for label in labels], np.intp)


def measure(
    dataset: Dataset,
    photos: PhotoRecipe | None,
    progress: Progress = no_progress,
    *,
    likeness: bool = False,
) -> Samples:
    """Return a table's numbers or the photos' features. Unreadable photos move to `skipped`."""
    if isinstance(dataset, Table):
        if photos is not None:
            raise InputError("This model reads photos, but it was given a table.")
        return Samples(dataset, dataset.columns, dataset.values)
    if photos is None or not isinstance(dataset, PhotoSet):
        raise InputError("This model reads the rows of a table, but it was given photos.")
    from lvqstudio.features.extraction import extract  # The image decoders are slow to import.

    found = extract(dataset.paths, photos, progress, likeness=likeness)
    unreadable = (Skipped(dataset.names[row], reason) for row, reason in found.problems.items())
    readable = replace(dataset.take(found.rows), skipped=(*dataset.skipped, *unreadable))
    return Samples(readable, photo_columns(photos.blocks), found.values, found.facts)


def write_features(samples: Samples, path: Path) -> None:
    """Write the features as a sheet that opens as a table with the same blocks."""
    dataset = samples.dataset
    # Nine digits give back the very same single-precision number.
    digits = 9 if samples.values.dtype == np.float32 else 17
    rows = (
        [name, label, *(float(f"{value:.{digits}g}") for value in values.tolist())]
        for name, label, values in zip(dataset.names, dataset.labels, samples.values, strict=True)
    )
    write_sheet(path, ["file", "class", *samples.columns], rows)
