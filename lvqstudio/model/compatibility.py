"""Whether models were made in the same way, so that they can be merged."""

from collections.abc import Iterator, Sequence

import numpy as np

from lvqstudio.common.errors import InputError
from lvqstudio.data.spelling import some_of
from lvqstudio.model.model import Model
from lvqstudio.model.recipe import BlockRecipe, Recipe


def require_same_recipe(models: Sequence[Model], names: Sequence[str]) -> None:
    """Refuse models that cannot be merged, naming the first reason."""
    for at, (model, name) in enumerate(zip(models, names, strict=True)):
        require_profile(model, name)
        if any(each.scope == "prototype" for each in model.recipe.dissimilarities):
            raise InputError(f"{name} has a metric for each prototype, which cannot be merged.")
        for difference in _differences(models[0].recipe, model.recipe):
            raise InputError(f"{names[0]} and {name} cannot be merged: they have {difference}.")
        for other, other_name in zip(models[:at], names, strict=False):
            if np.array_equal(other.network.prototypes[0], model.network.prototypes[0]):
                raise InputError(f"{other_name} and {name} are the same model. Give each once.")


def require_profile(model: Model, name: str) -> None:
    """Refuse a model that does not know what its training samples were like."""
    if model.profile is None:
        raise InputError(
            f"{name} holds no class averages of its training data. Train it in the window or "
            "with lvqstudio train."
        )


def _differences(one: Recipe, other: Recipe) -> Iterator[str]:
    """Yield what differs. The seed, the solver and the number of prototypes may."""
    if (one.photos is None) != (other.photos is None):
        yield "different inputs (photos against a table)"
    presets = f"different presets ({one.preset} against {other.preset}), and so "
    for difference in _block_differences(one, other):
        yield presets + difference if one.preset != other.preset else difference
    for name in ("relevance", "relevance_per_class"):
        if (first := getattr(one.training, name)) != (second := getattr(other.training, name)):
            yield f"different forms of Λ ({name} {first} against {second})"


def _block_differences(one: Recipe, other: Recipe) -> Iterator[str]:
    if one.photos and other.photos and (difference := one.photos.difference(other.photos)):
        yield difference
    if len(one.blocks) != len(other.blocks):
        titles = (some_of(recipe.block_titles, most=10) for recipe in (one, other))
        yield f"different blocks ({' against '.join(titles)})"
    for first, second in zip(one.blocks, other.blocks, strict=True):
        if odd := sorted(set(first.columns) ^ set(second.columns)):
            yield f"different columns in the block {first.name} ({some_of(odd)})"
        if first.columns != second.columns:
            yield f"the columns of the block {first.name} in different orders"
        if _method(first) != _method(second):
            yield f"different blocks {first.name} ({_method(first)} against {_method(second)})"


def _method(block: BlockRecipe) -> str:
    options = block.dissimilarity.to_parts()[0] | {"scaling": block.scaling}
    return ", ".join(f"{key} {value}" for key, value in options.items()).removeprefix("name ")
