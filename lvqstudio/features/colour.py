"""The colour bin of each pixel."""

import cv2
import numpy as np

from lvqstudio.common.arrays import Pixels
from lvqstudio.features.scene import Scene

# With 8 bits OpenCV has 180 hues, which would fall unevenly into 50 bins and draw a comb.
_HSV_RANGES = (360.0, 1.0, 1.0)


def _hsv(scene: Scene) -> np.ndarray:
    return cv2.cvtColor(scene.pixels * np.float32(1 / 255), cv2.COLOR_RGB2HSV)


def hsv_bins(scene: Scene, channel: int, count: int) -> Pixels:
    """Return each pixel's bin among `count` equal bins of hue (0), saturation (1) or value (2)."""
    scaled = scene.shared(_hsv)[..., channel] * np.float32(count / _HSV_RANGES[channel])
    return np.minimum(scaled, count - 1).astype(np.uint8)
