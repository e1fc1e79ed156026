"""Named recipes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from lvqstudio.common.errors import InputError
from lvqstudio.data.dataset import Dataset, Table
from lvqstudio.dissimilarities import (
    Dissimilarity,
    Euclidean,
    GammaDivergence,
    LearnedMatrix,
    WeightedEuclidean,
)
from lvqstudio.features.blocks import BLOCKS, DEEP_BLOCKS, DEFAULT_BLOCKS, PAPER_BLOCKS
from lvqstudio.features.recipe import PhotoRecipe
from lvqstudio.learning.settings import Settings
from lvqstudio.model.recipe import BlockRecipe, Recipe, photo_columns

Columns = Mapping[str, tuple[str, ...]]
"""The columns of each block."""

DEFAULT_RANK = 20
_INSPECTED_ROWS = 1000
_NARROW_TABLE = 100
"""Up to this many columns, one matrix for all classes leaves too little freedom."""


@dataclass(frozen=True)
class Preset:
    title: str
    description: str
    photo_blocks: tuple[str, ...]
    arrange: Callable[[Columns], tuple[BlockRecipe, ...]]
    training: Settings
    for_tables: bool = True


def _learned_blocks(columns: Columns) -> tuple[BlockRecipe, ...]:
    def is_histogram(name: str) -> bool:
        return name in BLOCKS and BLOCKS[name].histogram and columns[name] == photo_columns([name])

    return tuple(
        BlockRecipe(
            name,
            own,
            LearnedMatrix(rank=DEFAULT_RANK),
            "root" if is_histogram(name) else "standard",
        )
        for name, own in columns.items()
    )


def _suited_to(table: Table, blocks: tuple[BlockRecipe, ...]) -> tuple[BlockRecipe, ...]:
    """Give a narrow table a matrix for each class, and take roots of shares, as in a histogram."""
    if sum(len(block.columns) for block in blocks) <= _NARROW_TABLE:
        local = LearnedMatrix("class", DEFAULT_RANK)
        blocks = tuple(replace(block, dissimilarity=local) for block in blocks)
    places = {name: place for place, name in enumerate(table.columns)}
    some = table.values[:: max(1, len(table.values) // _INSPECTED_ROWS)]

    def holds_shares(block: BlockRecipe) -> bool:
        X = some[:, [places[name] for name in block.columns]]
        X = X[np.isfinite(X).all(axis=1)]
        totals = X.sum(axis=1)
        return bool(len(X) and X.min() >= 0 and totals.std() < 0.1 * X.std(axis=0).max())

    return tuple(replace(b, scaling="root") if holds_shares(b) else b for b in blocks)


def _paper_blocks(columns: Columns) -> tuple[BlockRecipe, ...]:
    return tuple(
        BlockRecipe(name, own, GammaDivergence(1.0 if name == "sift" else 1.5))
        for name, own in columns.items()
    )


def _classic(title: str, description: str, dissimilarity: Dissimilarity) -> Preset:
    def one_block(columns: Columns) -> tuple[BlockRecipe, ...]:
        joined = tuple(name for own in columns.values() for name in own)
        return (BlockRecipe("all features", joined, dissimilarity, "standard"),)

    return Preset(title, description, PAPER_BLOCKS, one_block, _CLASSIC_TRAINING)


_DEFAULT_TRAINING = Settings(
    prototypes_per_class=None,
    activation="sigmoid",
    slope=None,
    class_weights="balanced",
    start="informed",
    solver="adam",
    noise=1.0,
)
_PAPER_TRAINING = Settings(relevance="signed")
_CLASSIC_TRAINING = Settings(activation="sigmoid", solver="lbfgs")

PRESETS = {
    "default": Preset(
        "Default",
        "Learns what matters within each block and between them. Needs no tuning.",
        DEFAULT_BLOCKS,
        _learned_blocks,
        _DEFAULT_TRAINING,
    ),
    "deep": Preset(
        "Default with a deep block",
        "Adds what the DINOv2 network sees. More accurate, slower, and needs its weights.",
        DEEP_BLOCKS,
        _learned_blocks,
        _DEFAULT_TRAINING,
        for_tables=False,
    ),
    "paper": Preset(
        "Paper: HSV with SIFT",
        "Divergences between histograms, as Mwebaze and colleagues published it.",
        PAPER_BLOCKS,
        _paper_blocks,
        _PAPER_TRAINING,
    ),
    "paper-hsv": Preset(
        "Paper: HSV in mb-GLVQ",
        "The paper's recipe with colour alone.",
        ("hue", "saturation", "value"),
        _paper_blocks,
        _PAPER_TRAINING,
        for_tables=False,
    ),
    "paper-joined": Preset(
        "Paper: HSV without combination",
        "The paper's baseline: the three colour histograms as one block.",
        ("hsv",),
        _paper_blocks,
        _PAPER_TRAINING,
        for_tables=False,
    ),
    "glvq": _classic("GLVQ", "Plain Euclidean distance.", Euclidean()),
    "grlvq": _classic("GRLVQ", "Learns a weight for each feature.", WeightedEuclidean()),
    "gmlvq": _classic("GMLVQ", "Learns one matrix over all features.", LearnedMatrix()),
    "lgmlvq": _classic("LGMLVQ", "Learns a matrix for each class.", LearnedMatrix("class")),
}


def preset_recipe(name: str, dataset: Dataset, seed: int = 0) -> Recipe:
    """Return a preset's recipe for these photos or this table."""
    if name not in PRESETS:
        raise InputError(f"There is no preset {name!r}. Choose from {', '.join(PRESETS)}.")
    preset = PRESETS[name]
    training = replace(preset.training, seed=seed)
    if not isinstance(dataset, Table):
        return _for_photos(name, training, PhotoRecipe(preset.photo_blocks))
    if not preset.for_tables:
        raise InputError(f"The preset {name} measures photos, so it cannot be used on a table.")
    blocks = preset.arrange(dataset.blocks)
    if preset.arrange is _learned_blocks:
        blocks = _suited_to(dataset, blocks)
    return Recipe(name, blocks, training, layout=dataset.columns)


def with_photo_recipe(recipe: Recipe, photos: PhotoRecipe) -> Recipe:
    """Return the recipe with other feature blocks or another mask. Blocks that stay keep theirs."""
    fresh = _for_photos(recipe.preset, recipe.training, photos)
    kept = {block.columns: block for block in recipe.blocks}
    return replace(
        recipe, photos=photos, blocks=tuple(kept.get(b.columns, b) for b in fresh.blocks)
    )


def _for_photos(preset: str, training: Settings, photos: PhotoRecipe) -> Recipe:
    columns = {block: photo_columns([block]) for block in photos.blocks}
    return Recipe(preset, PRESETS[preset].arrange(columns), training, photos)
