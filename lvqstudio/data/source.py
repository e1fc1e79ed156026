"""What the user points at, and how it was understood."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Source:
    """Where the samples come from, and the choices that say how to read them."""

    paths: tuple[Path, ...] = ()
    labels: Path | None = None
    worksheet: str | None = None
    label_column: str | None = None
    """The column that holds the class, or for photos a level of folders."""
    file_column: str | None = None
    need_labels: bool = True
    """False reads a table for prediction: every column of numbers stays, bar `label_column`."""
    example: str | None = None
    """One of `EXAMPLE_TABLES`, in place of paths."""
    columns: tuple[str, ...] = ()
    """What a model reads. In a table that has any of these, no other column is a measurement."""
    groups: tuple[str, ...] = ()
    """Columns of a table that are groups, whatever their headings and cells."""


@dataclass
class Preview:
    """What can be picked for a source and what the picks give, as far as reading came."""

    sheet: Path | None = None
    """The table or label sheet in use; None for photos that have only their folders."""
    worksheets: tuple[str, ...] = ()
    worksheet: str | None = None
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    """The first rows under `columns`."""
    levels: tuple[str, ...] = ()
    """The levels of folders, which can be the class as a column can."""
    file_column: str | None = None
    label_column: str | None = None
    matched: int = 0
    """Samples that have a class."""
    unlabelled: int = 0
    unmatched: int = 0
    """Rows of the label sheet that name no photo, or several."""
    problem: str | None = None
    """Why the source cannot be loaded with these picks."""

    @property
    def needs_a_choice(self) -> bool:
        """Whether reading stopped before the class column, so that other picks may help."""
        return bool(self.problem and self.columns and self.label_column is None)
