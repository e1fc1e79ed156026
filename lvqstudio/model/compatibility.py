"""Whether models were made in the same way, so that they can be merged."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from lvqstudio.common.errors import InputError
from lvqstudio.data.spelling import some_of
from lvqstudio.model.model import Model
from lvqstudio.model.recipe import BlockRecipe, Recipe
from lvqstudio.model.scaling import Scaler, column_key, find_columns


def arranged_like(model: Model, first: Model) -> Model:
    """Return the same classifier with its blocks and columns in another's order and spelling."""

    def content(block: BlockRecipe) -> list[str]:
        return sorted(map(column_key, block.columns))

    wanted, own = (list(map(content, each.recipe.blocks)) for each in (first, model))
    if model.profile is None or sorted(wanted) != sorted(own):
        return model
    order = [0] * len(own)
    # Stable sorts pair the blocks that read the same columns in their own order.
    for to, at in zip(
        *(sorted(range(len(own)), key=k.__getitem__) for k in (wanted, own)), strict=True
    ):
        order[to] = at
    network = model.network
    blocks, scalers, prototypes, metrics, habits = [], [], [], [], []
    for at, like in zip(order, first.recipe.blocks, strict=True):
        block, s, P = model.recipe.blocks[at], model.scalers[at], network.metrics[at]
        places, habit = find_columns(like.columns, block.columns), model.profile.blocks[at]
        blocks.append(replace(block, columns=like.columns))
        scalers.append(Scaler(s.root, s.mean[places], s.centre[places], s.spread[places]))
        prototypes.append(network.prototypes[at][:, places])
        metrics.append(None if P is None else P[..., places])
        habits.append(replace(habit, means=habit.means[:, places]))
    learned = [at for at, P in enumerate(network.metrics) if P is not None]
    measures = order + [len(order) + learned.index(at) for at in order if at in learned]
    usual = model.familiarity
    return replace(
        model,
        recipe=replace(model.recipe, blocks=tuple(blocks)),
        scalers=tuple(scalers),
        network=replace(
            network,
            dissimilarities=tuple(block.dissimilarity for block in blocks),
            prototypes=tuple(prototypes),
            metrics=tuple(metrics),
            omega=network.omega[:, order][:, :, order],
        ),
        typical_distances=model.typical_distances[order],
        familiarity=replace(usual, centre=usual.centre[measures], spread=usual.spread[measures]),
        profile=replace(model.profile, blocks=tuple(habits)),
    )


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
        raise InputError(f"{name} holds no class averages of its training data. Train it again.")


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
    for first, second in zip(one.blocks, other.blocks, strict=True):
        if _method(first) != _method(second):
            yield f"different blocks {first.name} ({_method(first)} against {_method(second)})"


def _method(block: BlockRecipe) -> str:
    options = block.dissimilarity.to_parts()[0] | {"scaling": block.scaling}
    return ", ".join(f"{key} {value}" for key, value in options.items()).removeprefix("name ")
