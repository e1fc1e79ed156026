"""Samples as they were loaded: photos or table rows, with their labels and groups."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.data.spelling import in_natural_order

UNLABELLED = ""


@dataclass(frozen=True)
class Skipped:
    """A file, row or column that was left out, and why."""

    path: str
    reason: str


@dataclass(frozen=True)
class Finding:
    """Something about the data that the user should know, with the samples that show it."""

    code: str
    message: str
    samples: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True, eq=False)
class Dataset:
    """What photos and rows have in common. `names`, `labels` and each group run in parallel."""

    title: str
    names: tuple[str, ...]
    """Unique: a photo's relative path with forward slashes, or a row's number in its file."""
    labels: tuple[str, ...]
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Farm, plant, date, split and the like; "" where a sample has no value."""
    skipped: tuple[Skipped, ...] = ()
    findings: tuple[Finding, ...] = ()
    synthetic: bool = False

    def __len__(self) -> int:
        return len(self.names)

    @property
    def class_counts(self) -> dict[str, int]:
        """The number of samples in each class, sorted by class name."""
        counts = Counter(self.labels)
        del counts[UNLABELLED]
        return {name: counts[name] for name in in_natural_order(counts)}

    def take(self, rows: Sequence[int] | Ints) -> Self:
        """Return the samples at these positions."""
        return replace(
            self,
            names=tuple(self.names[row] for row in rows),
            labels=tuple(self.labels[row] for row in rows),
            groups={name: tuple(group[row] for row in rows) for name, group in self.groups.items()},
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class PhotoSet(Dataset):
    """Photos that have been listed but not yet opened."""

    paths: tuple[Path, ...]

    def take(self, rows: Sequence[int] | Ints) -> Self:
        return replace(super().take(rows), paths=tuple(self.paths[row] for row in rows))


@dataclass(frozen=True, kw_only=True, eq=False)
class Table(Dataset):
    """Rows of numbers."""

    columns: tuple[str, ...]
    values: Floats
    """Shape (rows, columns); NaN marks an empty cell."""
    blocks: Mapping[str, tuple[str, ...]]
    """The columns of each block, as their names suggest."""
    label_column: str | None = None

    def take(self, rows: Sequence[int] | Ints) -> Self:
        return replace(super().take(rows), values=self.values[list(rows)])
