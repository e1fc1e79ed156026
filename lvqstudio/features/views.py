"""What the window shows of one photo's features."""

from functools import lru_cache
from pathlib import Path
from typing import cast

import numpy as np

from lvqstudio.common.arrays import Floats, Mask, Pixels
from lvqstudio.data.images import read_photo
from lvqstudio.features.base import WordBlock
from lvqstudio.features.blocks import BLOCKS
from lvqstudio.features.extraction import file_digest
from lvqstudio.features.recipe import PhotoRecipe
from lvqstudio.features.scene import Scene
from lvqstudio.features.sift import find_keypoints


def working_mask(path: Path, recipe: PhotoRecipe) -> Mask:
    """Return which pixels count, at the working size. All maps and places refer to that size."""
    return _scene(path, recipe).mask.copy()


def keypoints(path: Path, recipe: PhotoRecipe) -> Floats:
    """Return the SIFT keypoints, (n, 4): x, y, diameter, and the clockwise angle in degrees."""
    return _scene(path, recipe).shared(find_keypoints).places.copy()


def response_map(
    path: Path, recipe: PhotoRecipe, block: str, weights: Floats | None = None
) -> Floats:
    """Return where in the photo a block responds, at the size of the working pixels.

    With one weight for each of the block's features, a pixel holds its signed part in
    `weights @ features`. Without, the map is never negative and is highest where the block
    finds most to say.
    """
    if block == "deep":
        recipe.check_weights()
    scene = _scene(path, recipe)
    if weights is None:
        return BLOCKS[block].salience(scene)
    return BLOCKS[block].respond(scene, np.asarray(weights, np.float32))


def sway_map(path: Path, recipe: PhotoRecipe, block: str, weights: Floats) -> Floats:
    """Return what more of each place, and less of the rest, would add to `weights @ features`."""
    response = response_map(path, recipe, block, weights)
    footprint = BLOCKS[block].footprint(_scene(path, recipe))
    return response - footprint * (response.sum() / (footprint.sum() or 1))


def best_patches(path: Path, recipe: PhotoRecipe, block: str, words: list[int]) -> list[Pixels]:
    """Cut out, for each word, the piece of the photo that matches it best."""
    return cast(WordBlock, BLOCKS[block]).best_patches(_scene(path, recipe), words)


def _scene(path: Path, recipe: PhotoRecipe) -> Scene:
    return _remembered_scene(Path(path), file_digest(path), recipe)


@lru_cache(maxsize=4)
def _remembered_scene(path: Path, _digest: str, recipe: PhotoRecipe) -> Scene:
    return recipe.scene(read_photo(path, recipe.size).pixels)
