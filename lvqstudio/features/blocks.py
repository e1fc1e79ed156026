"""The table of feature blocks.

The window reads this table at start-up, so a block imports OpenCV only when it measures.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

import numpy as np

from lvqstudio.common.arrays import Floats, Ints

if TYPE_CHECKING:
    from lvqstudio.features.scene import Scene

PAPER_BINS = 50


class FeatureBlock(ABC):
    """A named group of features that depend on one photo alone."""

    name: str
    title: str
    description: str
    width: int
    x_label: str
    version = 1
    """Goes up whenever the block's values change, which retires caches and models."""
    histogram = True
    """The values are never negative, so they have square roots and divergences."""
    display = "curve"
    """How to draw the values: "curve", "hue" (a curve over a strip of hues) or "words"."""
    vocabulary: tuple[tuple[str, tuple[int, ...]], ...] = ()
    """The names and shapes of the fixed arrays that the block needs."""

    @abstractmethod
    def measure(self, scene: Scene) -> Floats:
        """Return the block's `width` values."""

    @abstractmethod
    def respond(self, scene: Scene, weights: Floats) -> Floats:
        """Return each pixel's part in `weights @ measure(scene)`."""


class CountingBlock(FeatureBlock):
    """Histograms of one or more maps that put each place in the photo into a bin."""

    @abstractmethod
    def bins(self, scene: Scene) -> list[Ints]:
        """Return the maps, each on its own grid, with values below `width`."""

    def measure(self, scene: Scene) -> Floats:
        counts = [
            np.bincount(bins.ravel(), scene.shares(bins.shape).ravel(), self.width)
            for bins in scene.shared(self.bins)
        ]
        return np.mean(counts, axis=0)

    def respond(self, scene: Scene, weights: Floats) -> Floats:
        maps = scene.shared(self.bins)
        return np.mean([scene.spread(weights[m] * scene.shares(m.shape)) for m in maps], axis=0)


class _Channel(CountingBlock):
    width = PAPER_BINS
    channels: tuple[int, ...]

    def bins(self, scene: Scene) -> list[Ints]:
        from lvqstudio.features.colour import hsv_bins

        return [
            hsv_bins(scene, channel, PAPER_BINS) + np.uint8(place * PAPER_BINS)
            for place, channel in enumerate(self.channels)
        ]


class Hue(_Channel):
    name = "hue"
    title = "Hue"
    description = "How much of the photo has each hue, from red through yellow and green to blue."
    x_label = "Hue"
    display = "hue"
    channels = (0,)


class Saturation(_Channel):
    name = "saturation"
    title = "Saturation"
    description = "How much of the photo is pale or grey, and how much is vividly coloured."
    x_label = "Grey to vivid"
    channels = (1,)


class Value(_Channel):
    name = "value"
    title = "Brightness"
    description = "How much of the photo is dark and how much is light (the V of HSV)."
    x_label = "Dark to light"
    channels = (2,)


class JoinedHSV(_Channel):
    name = "hsv"
    title = "HSV"
    description = "The histograms of hue, saturation and brightness, joined into one."
    x_label = "Hue, then saturation, then brightness"
    width = 3 * PAPER_BINS
    channels = (0, 1, 2)


class Sift(FeatureBlock):
    name = "sift"
    title = "SIFT"
    description = "The average pattern of edges around spots, corners and other keypoints."
    x_label = "Place and direction of the edge"
    width = 128

    def measure(self, scene: Scene) -> Floats:
        from lvqstudio.features.sift import find_keypoints

        total = scene.shared(find_keypoints).descriptors.sum(axis=0, dtype=float)
        return total / total.sum() if total.any() else np.full(self.width, 1 / self.width)

    def respond(self, scene: Scene, weights: Floats) -> Floats:
        from lvqstudio.features.sift import find_keypoints, paint_keypoints

        descriptors = scene.shared(find_keypoints).descriptors
        return paint_keypoints(scene, descriptors @ weights / max(descriptors.sum(), 1))


BLOCKS: dict[str, FeatureBlock] = {
    block.name: block for block in (Hue(), Saturation(), Value(), JoinedHSV(), Sift())
}
PAPER_BLOCKS = ("hue", "saturation", "value", "sift")
DEFAULT_BLOCKS = PAPER_BLOCKS
DEEP_BLOCKS = DEFAULT_BLOCKS
