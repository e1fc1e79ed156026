"""One photo at the working size, with the intermediate work that its blocks share."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

import cv2
import numpy as np

from lvqstudio.common.arrays import Floats, Pixels

Result = TypeVar("Result")


def resized(image: np.ndarray, height: int, width: int) -> np.ndarray:
    """Return the image at another size, averaging where it shrinks."""
    if image.shape[:2] == (height, width):
        return image
    shrinks = height * width < image.shape[0] * image.shape[1]
    method = cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC
    return cv2.resize(image, (width, height), interpolation=method)


class Scene:
    """A photo whose longer side is `size`, its leaf mask, and the vocabularies to read it with.

    Small photos are enlarged, so that the features do not depend on the camera's resolution.
    """

    def __init__(
        self,
        pixels: Pixels,
        size: int,
        mask: str = "none",
        vocabularies: Mapping[str, np.ndarray] | None = None,
    ) -> None:
        factor = size / max(pixels.shape[:2])
        height, width = (max(1, round(side * factor)) for side in pixels.shape[:2])
        self.shape = (height, width)
        self.pixels: Pixels = np.ascontiguousarray(resized(pixels, height, width))
        self.vocabularies = vocabularies or {}
        self.mask = np.ones(self.shape, bool)
        if mask != "none":
            from lvqstudio.features.mask import leaf_mask

            leaf = leaf_mask(self.pixels, mask)
            if leaf.any():
                self.mask = leaf
        self._work: dict[Hashable, Any] = {}

    def shared(self, work: Callable[..., Result], *settings: Hashable) -> Result:
        """Return `work(self, *settings)`, computed only once for this photo."""
        key = (work, settings)
        if key not in self._work:
            self._work[key] = work(self, *settings)
        return self._work[key]

    def shares(self, shape: tuple[int, ...]) -> Floats:
        """Return how much each cell of a grid over the photo counts. The shares sum to one."""
        return self.shared(_shares, shape[:2])

    def spread(self, cells: np.ndarray) -> Floats:
        """Spread the values on a grid over the photo's pixels, keeping their sum."""
        full = cv2.resize(cells.astype(np.float32), self.shape[::-1], interpolation=cv2.INTER_AREA)
        return full * np.float32(cells.size / full.size)

    def paint(self, places: Floats, values: Floats) -> Floats:
        """Spread each value softly around its x and y, keeping the sum."""
        height, width = self.shape
        rows = places[:, 1].astype(int).clip(0, height - 1)
        columns = places[:, 0].astype(int).clip(0, width - 1)
        dots = np.bincount(rows * width + columns, values, height * width).astype(np.float32)
        softness = max(self.shape) / 75
        soft = cv2.GaussianBlur(
            dots.reshape(self.shape), (0, 0), softness, borderType=cv2.BORDER_REFLECT
        )
        return np.asarray(soft, np.float32)

    def cut(self, x: float, y: float, side: float) -> Pixels:
        """Return the square around a place. Past the photo's edge its last pixels repeat."""
        size = (round(side), round(side))
        return np.asarray(cv2.getRectSubPix(self.pixels, size, (float(x), float(y))), np.uint8)


def _shares(scene: Scene, shape: tuple[int, int]) -> Floats:
    leaf = cv2.resize(scene.mask.astype(np.float32), shape[::-1], interpolation=cv2.INTER_AREA)
    return leaf / leaf.sum() if leaf.any() else np.full(shape, 1 / leaf.size, np.float32)
