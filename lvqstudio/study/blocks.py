"""Choosing a study's blocks, and how each is compared."""

from collections.abc import Collection, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any

from lvqstudio.common.errors import InputError
from lvqstudio.data.spelling import class_key, tidy
from lvqstudio.dissimilarities import Dissimilarity
from lvqstudio.features.blocks import BLOCKS
from lvqstudio.model.presets import with_photo_recipe
from lvqstudio.model.recipe import BlockRecipe, Recipe, Scaling

_KEEP_ONE = "Keep at least one block."


def with_photo_block(recipe: Recipe, name: str, used: bool) -> Recipe:
    """Tick a block of photo features in or out."""
    assert recipe.photos is not None
    chosen = [block for block in recipe.photos.blocks if block != name]
    if used:
        earlier = list(BLOCKS)[: list(BLOCKS).index(name)]
        chosen.insert(sum(block in earlier for block in chosen), name)
    if not chosen:
        raise InputError(_KEEP_ONE)
    # The recipe that chose the starting prototypes may read a block that is gone.
    return with_photo_recipe(
        replace(recipe, start=None), replace(recipe.photos, blocks=tuple(chosen))
    )


def with_mask(recipe: Recipe, mask: str) -> Recipe:
    assert recipe.photos is not None
    return replace(recipe, photos=replace(recipe.photos, mask=mask))


def reader_of(recipe: Recipe, photo_block: str) -> int | None:
    """Return the position of the block that reads these photo features, if one does."""
    first = f"{photo_block}.1"
    return next((at for at, block in enumerate(recipe.blocks) if first in block.columns), None)


def with_columns(recipe: Recipe, position: int, name: str, columns: Sequence[str]) -> Recipe:
    """Give a table's block a name and columns. The position after the last adds a block."""
    before, after = recipe.blocks[:position], recipe.blocks[position + 1 :]
    if not tidy(name):
        raise InputError("Give the block a name.")
    if any(class_key(block.name) == class_key(name) for block in (*before, *after)):
        raise InputError(f"Another block is called {tidy(name)}.")
    if not columns:
        raise InputError("Tick at least one column.")
    if position < len(recipe.blocks):
        block = replace(recipe.blocks[position], name=tidy(name), columns=tuple(columns))
    else:
        like = next((b for b in before if columns[0] in b.columns), before[0])
        block = BlockRecipe(tidy(name), tuple(columns), like.dissimilarity, like.scaling)
    return replace(recipe, blocks=(*before, block, *after))


def without_columns(recipe: Recipe, columns: Collection[str], keep: int | None = None) -> Recipe:
    """Take columns out of every block but `keep`. A block that is left with none goes."""
    gone = set(columns)
    left = (
        (block, tuple(name for name in block.columns if at == keep or name not in gone))
        for at, block in enumerate(recipe.blocks)
    )
    return replace(recipe, blocks=tuple(replace(b, columns=own) for b, own in left if own))


def without_block(recipe: Recipe, position: int) -> Recipe:
    if len(recipe.blocks) == 1:
        raise InputError(_KEEP_ONE)
    return replace(recipe, blocks=recipe.blocks[:position] + recipe.blocks[position + 1 :])


def with_comparison(
    recipe: Recipe, positions: Collection[int], dissimilarity: Dissimilarity, scaling: Scaling
) -> Recipe:
    blocks = tuple(
        replace(block, dissimilarity=dissimilarity, scaling=scaling) if at in positions else block
        for at, block in enumerate(recipe.blocks)
    )
    return replace(recipe, blocks=blocks)


def options_of(dissimilarity: Dissimilarity) -> dict[str, Any]:
    """Return what can be set for a dissimilarity, such as its γ, with the present values."""
    kind: Any = type(dissimilarity)
    own = fields(kind) if is_dataclass(kind) else ()
    return {field.name: getattr(dissimilarity, field.name) for field in own if field.init}
