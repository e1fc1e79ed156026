"""The table of feature blocks."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.features.base import (
    TRAITS,
    CountingBlock,
    FeatureBlock,
    Pieces,
    ProfileBlock,
    WordBlock,
)
from lvqstudio.features.weights import TOKEN_WIDTH

if TYPE_CHECKING:
    from lvqstudio.features.scene import Scene

PAPER_BINS = 50


class _Channel(CountingBlock):
    width = PAPER_BINS
    channels: tuple[int, ...]

    def bins(self, scene: Scene) -> list[Ints]:
        from lvqstudio.features.colour import hsv_bins

        return _side_by_side([hsv_bins(scene, c, PAPER_BINS) for c in self.channels], PAPER_BINS)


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
    version = 2
    width = 128

    def measure(self, scene: Scene) -> Floats:
        from lvqstudio.features.sift import find_keypoints

        total = scene.shared(find_keypoints).descriptors.sum(axis=0, dtype=float)
        return total / total.sum() if total.any() else np.full(self.width, 1 / self.width)

    def respond(self, scene: Scene, weights: Floats) -> Floats:
        from lvqstudio.features.sift import find_keypoints

        places, descriptors = scene.shared(find_keypoints)
        return scene.paint(places, descriptors @ weights / max(descriptors.sum(), 1))


class JointColour(CountingBlock):
    name = "colour"
    title = "Joint colour"
    description = "How much of the photo has each mix of hue and saturation, such as dull brown."
    x_label = "Hue, from grey to vivid within each"
    _hues, _saturations = 24, 6
    width = _hues * _saturations

    def bins(self, scene: Scene) -> list[Ints]:
        from lvqstudio.features.colour import hsv_bins

        hue, saturation = hsv_bins(scene, 0, self._hues), hsv_bins(scene, 1, self._saturations)
        return [hue * np.uint8(self._saturations) + saturation]


class Contrast(CountingBlock):
    name = "contrast"
    title = "Local contrast"
    description = "How often spots on the foliage are darker, browner or yellower than around them."
    x_label = "Spots, from fine to coarse"
    version = 3
    focus = "foliage"
    _shrinks = (1, 2, 4)
    _kinds = 90
    width = len(_shrinks) * _kinds

    def bins(self, scene: Scene) -> list[Ints]:
        from lvqstudio.features.texture import contrast_bins

        return _side_by_side([contrast_bins(scene, s) for s in self._shrinks], self._kinds)


class Patterns(CountingBlock):
    name = "patterns"
    title = "Fine texture"
    description = "How much foliage is flat, edged, speckled or rough (local binary patterns)."
    x_label = "Patterns, from fine to coarse"
    version = 3
    focus = "foliage"
    _maps = tuple(product((2, 4, 8), range(3)))
    _classes = 10
    width = len(_maps) * _classes

    def bins(self, scene: Scene) -> list[Ints]:
        from lvqstudio.features.texture import pattern_bins

        return _side_by_side([pattern_bins(scene, *which) for which in self._maps], self._classes)


class Gabor(CountingBlock):
    name = "gabor"
    title = "Stripes"
    description = "How strong and how straight veins, ridges and streaks are (a Gabor bank)."
    x_label = "Stripes, from fine to coarse"
    version = 3
    focus = "foliage"
    _shrinks = (2, 4, 8)
    _strengths, _alignments = 10, 3
    width = len(_shrinks) * _strengths * _alignments

    def bins(self, scene: Scene) -> list[Ints]:
        from lvqstudio.features.texture import gabor_bins

        maps = [gabor_bins(scene, s, self._strengths, self._alignments) for s in self._shrinks]
        return _side_by_side(maps, self._strengths * self._alignments)


class SiftWords(WordBlock):
    name = "sift_words"
    title = "SIFT words"
    description = "Which shapes, such as spots, corners and forks of veins, lie at the keypoints."
    version = 2
    width = 200
    descriptor_width = 128
    picture_side = 12

    def describe(self, scene: Scene) -> Pieces:
        from lvqstudio.features.sift import keypoint_pieces

        return keypoint_pieces(scene)


class Patches(WordBlock):
    name = "patches"
    title = "Colour patches"
    description = "Which small coloured patterns, such as specks and fine veins, the photo holds."
    version = 2
    width = 400
    descriptor_width = 30
    picture_side = 12

    def describe(self, scene: Scene) -> Pieces:
        from lvqstudio.features.patches import patch_pieces

        return patch_pieces(scene)


class Surfaces(WordBlock):
    name = "surfaces"
    title = "Surfaces"
    description = "Which kinds of surface, such as smooth green or mottled yellow, the photo holds."
    width = 400
    descriptor_width = TRAITS
    picture_side = 12

    def describe(self, scene: Scene) -> Pieces:
        from lvqstudio.features.surface import trait_pieces

        return trait_pieces(scene)


class PhotoProfile(ProfileBlock):
    name = "overall"
    title = "Overall look"
    description = "How colour, spots, roughness and edges go together across the whole photo."


class FoliageProfile(ProfileBlock):
    name = "foliage"
    title = "Foliage look"
    description = "How colour, spots, roughness and veins go together on the leaves in the middle."
    version = 2
    focus = "foliage"


class LesionProfile(ProfileBlock):
    name = "lesions"
    title = "Lesion look"
    description = "How colour, spots and edges go together where the leaves are least green."
    version = 2
    focus = "lesions"


class Outline(FeatureBlock):
    name = "outline"
    title = "Leaf outline"
    description = "How long, lobed and ragged the leaf is. It needs a plain background."
    x_label = "Shape, then waves in the edge"
    width = 24

    def measure(self, scene: Scene) -> Floats:
        from lvqstudio.features.outline import shape_measures

        return shape_measures(scene, self.width)

    def respond(self, scene: Scene, weights: Floats) -> Floats:
        from lvqstudio.features.outline import leaf_edge

        # A shape belongs to no one place, so the whole edge has equal parts in it.
        edge = scene.shared(leaf_edge)
        return scene.paint(edge, np.full(len(edge), weights @ self.measure(scene) / len(edge)))


class Deep(FeatureBlock):
    name = "deep"
    title = "Deep features"
    description = "What DINOv2, a neural network trained on many millions of images, sees."
    x_label = "The whole photo, then its average patch"
    width = 2 * TOKEN_WIDTH
    histogram = False

    def measure(self, scene: Scene) -> Floats:
        from lvqstudio.features.deep import tokens

        whole, patches = scene.shared(tokens)
        return np.concatenate([whole, np.tensordot(scene.shares(patches.shape), patches)])

    def respond(self, scene: Scene, weights: Floats) -> Floats:
        from lvqstudio.features.deep import tokens

        # The whole photo's token has no place, so every patch has an equal part in it.
        whole, patches = scene.shared(tokens)
        parts = patches @ weights[TOKEN_WIDTH:] + whole @ weights[:TOKEN_WIDTH]
        return scene.spread(parts * scene.shares(parts.shape))

    def footprint(self, scene: Scene) -> Floats:
        from lvqstudio.features.deep import tokens

        return scene.spread(scene.shares(scene.shared(tokens)[1].shape))

    def salience(self, scene: Scene) -> Floats:
        from lvqstudio.features.deep import tokens

        patches = scene.shared(tokens)[1]
        unusual = np.square(patches - self.measure(scene)[TOKEN_WIDTH:]).mean(axis=2)
        return scene.spread((unusual - unusual.min()) * scene.shares(unusual.shape))


def _side_by_side(maps: list[Ints], count: int) -> list[Ints]:
    """Give each map `count` bins of its own."""
    return [bins + np.uint16(place * count) for place, bins in enumerate(maps)]


_KINDS = (
    *(Hue, Saturation, Value, JoinedHSV, JointColour),
    *(Contrast, Patterns, Gabor),
    *(Sift, SiftWords, Patches, Surfaces),
    *(PhotoProfile, FoliageProfile, LesionProfile),
    *(Outline, Deep),
)
BLOCKS: dict[str, FeatureBlock] = {kind.name: kind() for kind in _KINDS}
PAPER_BLOCKS = ("hue", "saturation", "value", "sift")
DEFAULT_BLOCKS = (
    *("hue", "contrast", "patterns", "gabor", "patches", "surfaces"),
    *("overall", "foliage", "lesions"),
)
DEEP_BLOCKS = (*DEFAULT_BLOCKS, "deep")
