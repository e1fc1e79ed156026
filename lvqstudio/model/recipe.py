"""Everything that decides what model some data gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from lvqstudio.common.errors import InputError
from lvqstudio.data.headings import is_usual_heading
from lvqstudio.dissimilarities import Dissimilarity
from lvqstudio.features.base import FeatureBlock
from lvqstudio.features.blocks import BLOCKS
from lvqstudio.features.recipe import PhotoRecipe
from lvqstudio.learning.settings import Settings
from lvqstudio.selection.settings import SelectionSettings

Scaling = Literal["none", "standard", "root"]


@dataclass(frozen=True)
class BlockRecipe:
    """Some columns, and how they are compared. Two blocks may read the same columns."""

    name: str
    columns: tuple[str, ...]
    dissimilarity: Dissimilarity
    scaling: Scaling = "none"
    """"root" standardises square roots. Divergences and the cosine take columns as they are."""

    def __post_init__(self) -> None:
        if not self.columns:
            raise InputError(f"The block {self.name!r} has no columns.")
        if self.scaling not in get_args(Scaling):
            raise InputError(f"scaling must be one of {', '.join(get_args(Scaling))}.")


@dataclass(frozen=True)
class Recipe:
    """The way from a photo or a row to a trained classifier."""

    preset: str
    """The preset that this began as."""
    blocks: tuple[BlockRecipe, ...]
    training: Settings
    photos: PhotoRecipe | None = None
    selection: SelectionSettings | None = None
    """If given, samples chosen under the trained dissimilarity replace the learned prototypes."""
    start: "Recipe | None" = None
    """If given, the prototypes start as the samples that this other recipe selects."""
    correct_for: str | None = None
    """A group, such as the farm or the camera, whose differences the metric ignores."""
    layout: tuple[str, ...] = ()
    """The columns of a bare row of numbers, in order, if those are not just `columns`."""

    def __post_init__(self) -> None:
        if not self.blocks:
            raise InputError("Choose at least one block of features.")

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that some block reads, once."""
        return tuple(dict.fromkeys(name for block in self.blocks for name in block.columns))

    @property
    def dissimilarities(self) -> tuple[Dissimilarity, ...]:
        return tuple(block.dissimilarity for block in self.blocks)

    @property
    def block_titles(self) -> list[str]:
        """The blocks' names as the user reads them."""
        titled = BLOCKS if self.photos else {}
        return [titled[b.name].title if b.name in titled else b.name for b in self.blocks]

    def names_for(self, columns: tuple[str, ...]) -> tuple[str, ...]:
        """Return a table's column names; a model that learned none reads columns by position."""
        layout = self.layout
        if set(layout) <= set(columns) or layout != unnamed_columns(len(layout)):
            return columns
        if len(columns) == len(layout):
            return layout
        measured = [name for name in columns if not is_usual_heading(name)]
        if len(measured) != len(layout):
            raise InputError(
                f"This model knows its {len(layout)} columns only by position, but the table has "
                f"{len(measured)} columns of numbers. Keep just those, in their order."
            )
        renamed = dict(zip(measured, layout, strict=True))
        return tuple(renamed.get(name, name) for name in columns)

    def feature_block(self, position: int) -> FeatureBlock | None:
        """Return the photo features that a block reads, if it reads exactly one set of them."""
        columns = self.blocks[position].columns
        name = columns[0].rpartition(".")[0]
        return BLOCKS[name] if self.photos and columns == photo_columns([name]) else None


def unnamed_columns(count: int) -> tuple[str, ...]:
    """Return what stands for the names of an array's columns."""
    return tuple(f"column {at + 1}" for at in range(count))


def photo_columns(blocks: Sequence[str]) -> tuple[str, ...]:
    """Return the column names of these feature blocks: `hue.1`, `hue.2`, …"""
    return tuple(f"{name}.{at + 1}" for name in blocks for at in range(BLOCKS[name].width))
