"""What every feature block offers, and the kinds that most of them are.

The window reads the blocks at start-up, so a block imports OpenCV only when it measures.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lvqstudio.common.arrays import Floats, Ints, Pixels
from lvqstudio.features.profiles import Profile

if TYPE_CHECKING:
    from lvqstudio.features.scene import Scene

TRAITS = 19
"""How many numbers `surface.traits` gives for each place."""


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
    focus = "photo"
    """What counts most within the leaf mask: "photo" (all alike), "foliage" or "lesions"."""

    def shares(self, scene: Scene, shape: tuple[int, ...]) -> Floats:
        """Return how much each cell of a grid over the photo counts for this block."""
        from lvqstudio.features.surface import SHARES

        return scene.shared(SHARES[self.focus], shape[:2])

    @abstractmethod
    def measure(self, scene: Scene) -> Floats:
        """Return the block's `width` values."""

    @abstractmethod
    def respond(self, scene: Scene, weights: Floats) -> Floats:
        """Return each pixel's part in `weights @ measure(scene)`."""

    def footprint(self, scene: Scene) -> Floats:
        """Return a map in proportion to how much each pixel counts in `respond`."""
        return self.respond(scene, np.ones(self.width, np.float32))

    def salience(self, scene: Scene) -> Floats:
        """Return a map, never negative, of what the block finds unusual within this photo."""
        rarity = -np.log(np.clip(self.measure(scene), 1e-6, 1))
        return np.maximum(self.respond(scene, rarity**2), 0)


class CountingBlock(FeatureBlock):
    """Histograms of one or more maps that put each place in the photo into a bin."""

    @abstractmethod
    def bins(self, scene: Scene) -> list[Ints]:
        """Return the maps, each on its own grid, with values below `width`."""

    def measure(self, scene: Scene) -> Floats:
        counts = [
            np.bincount(bins.ravel(), self.shares(scene, bins.shape).ravel(), self.width)
            for bins in scene.shared(self.bins)
        ]
        return np.mean(counts, axis=0)

    def respond(self, scene: Scene, weights: Floats) -> Floats:
        maps = scene.shared(self.bins)
        parts = [scene.spread(weights[bins] * self.shares(scene, bins.shape)) for bins in maps]
        return np.mean(parts, axis=0)


class Pieces(NamedTuple):
    """Small parts of a photo."""

    descriptors: Floats
    """(n, d)."""
    places: Floats
    """(n, 3): the centre's x and y and the side, in working pixels."""
    shares: Floats
    """(n,): how much each counts. They sum to one."""

    @classmethod
    def on_grid(cls, scene: Scene, descriptors: Floats, side: float) -> Pieces:
        """Place descriptors (rows, columns, d) evenly over the photo."""
        grid = descriptors.shape[:2]
        y, x = (np.indices(grid).reshape(2, -1) + 0.5) * np.divide(scene.shape, grid)[:, None]
        places = np.column_stack([x, y, np.full_like(x, side)])
        return cls(descriptors.reshape(len(x), -1), places, scene.shares(grid).ravel())


class WordBlock(FeatureBlock):
    """How much of the photo resembles each word of a fixed vocabulary of small pictures."""

    display = "words"
    x_label = "Word"
    descriptor_width: int
    picture_side: int

    def __init__(self) -> None:
        side = self.picture_side
        self.vocabulary = (
            ("words", (self.width, self.descriptor_width)),
            ("pictures", (self.width, side, side, 3)),
        )

    @abstractmethod
    def describe(self, scene: Scene) -> Pieces:
        """Cut the photo into the pieces that are compared with the words."""

    def measure(self, scene: Scene) -> Floats:
        shares = scene.shared(self.describe).shares
        counts = np.bincount(scene.shared(self._nearest), shares, self.width)
        return counts.astype(float) if counts.any() else np.full(self.width, 1 / self.width)

    def respond(self, scene: Scene, weights: Floats) -> Floats:
        pieces = scene.shared(self.describe)
        return scene.paint(pieces.places, weights[scene.shared(self._nearest)] * pieces.shares)

    def best_patches(self, scene: Scene, words: list[int]) -> list[Pixels]:
        """Cut out the piece most like each word, or the whole photo if it has no pieces."""
        pieces = scene.shared(self.describe)
        counted = pieces.shares > 0
        if not counted.any():
            return [scene.pixels.copy() for _ in words]
        distances = squared_distances(pieces.descriptors[counted], self._words(scene)[words])
        best = pieces.places[counted][distances.argmin(axis=0)]
        return [scene.cut(x, y, 2 * side) for x, y, side in best]

    def _words(self, scene: Scene) -> Floats:
        return scene.vocabularies[f"{self.name}.words"].astype(np.float32)

    def _nearest(self, scene: Scene) -> Ints:
        descriptors = scene.shared(self.describe).descriptors
        return squared_distances(descriptors, self._words(scene)).argmin(axis=1)


class ProfileBlock(FeatureBlock):
    """The average colour and texture of some part of the photo, and how they vary together."""

    x_label = "Colour and texture, then their pairs"
    histogram = False
    width = TRAITS + TRAITS * (TRAITS + 1) // 2

    def measure(self, scene: Scene) -> Floats:
        return self._profile(scene).values

    def respond(self, scene: Scene, weights: Floats) -> Floats:
        return scene.spread(self._profile(scene).parts(weights))

    def footprint(self, scene: Scene) -> Floats:
        return scene.spread(self._profile(scene).shares)

    def salience(self, scene: Scene) -> Floats:
        return scene.spread(self._profile(scene).surprise())

    def _profile(self, scene: Scene) -> Profile:
        from lvqstudio.features.surface import traits

        cells = scene.shared(traits)
        return Profile(cells, self.shares(scene, cells.shape))


def squared_distances(descriptors: Floats, words: Floats) -> Floats:
    """Return the squared distance from each descriptor to each word, as one matrix product."""
    left = [descriptors, np.square(descriptors).sum(axis=1), np.ones(len(descriptors), np.float32)]
    right = [-2 * words, np.ones(len(words), np.float32), np.square(words).sum(axis=1)]
    return np.column_stack(left) @ np.column_stack(right).T
