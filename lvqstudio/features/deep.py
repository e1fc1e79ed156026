"""The DINOv2-small embedding (Oquab et al. 2024) of a photo."""

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.features.scene import Scene, resized
from lvqstudio.features.weights import INPUT_SIDE, network

_GRID = INPUT_SIDE // 14
_TRAINING_MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255
_TRAINING_SPREAD = np.array([0.229, 0.224, 0.225], np.float32) * 255


def tokens(scene: Scene) -> tuple[Floats, Floats]:
    """Return the token of the whole photo, (n,), and those of its patches, (rows, columns, n)."""
    square = (resized(scene.pixels, INPUT_SIDE, INPUT_SIDE) - _TRAINING_MEAN) / _TRAINING_SPREAD
    batch = np.ascontiguousarray(square.transpose(2, 0, 1)[None])
    found = network().run(["tokens"], {"pixels": batch})[0][0]
    return found[0], found[1:].reshape(_GRID, _GRID, -1)
