"""Which pixels of a photo count as leaf."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lvqstudio.common.arrays import Floats, Mask, Pixels

_WORKING_SIZE = 128
_CENTRE_DIAMETER = 0.8
_LEAST_COLOUR_DIFFERENCE = 5.0
"""In CIELAB units; JPEG noise and uneven light stay below it."""
_LEAST_LEAF_SHARE = 0.005
_FOLIAGE_GREEN = -5.0
_MOST_FOLIAGE_DIFFERENCE = 25.0
"""Between leaves in the middle of a photo and leaves at its rim."""


@dataclass(frozen=True)
class MaskKind:
    """One way to find the leaf."""

    title: str
    sentence: str
    find: Callable[[Pixels], Mask]


def leaf_mask(pixels: Pixels, kind: str) -> Mask:
    """Return True for the pixels that count. Where no leaf is found, all of them do."""
    mask = MASKS[kind].find(pixels)
    return mask if mask.mean() >= _LEAST_LEAF_SHARE else _whole_photo(pixels)


def to_lab(pixels: Pixels) -> Floats:
    """Return CIELAB: lightness from 0 to 100, then green to magenta and blue to yellow."""
    import cv2

    lab = cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab).astype(np.float32)
    lab[..., 0] *= 100 / 255
    lab[..., 1:] -= 128
    return lab


def _whole_photo(pixels: Pixels) -> Mask:
    return np.ones(pixels.shape[:2], dtype=bool)


def _centre(pixels: Pixels | Floats) -> Mask:
    down, across = ((2 * np.arange(side) + 1) / side - 1 for side in pixels.shape[:2])
    return across**2 <= _CENTRE_DIAMETER**2 - down[:, None] ** 2


def _on_plain_background(pixels: Pixels) -> Mask:
    import cv2

    height, width = pixels.shape[:2]
    scale = min(1.0, _WORKING_SIZE / max(height, width))
    working = (max(1, round(width * scale)), max(1, round(height * scale)))
    small = cv2.resize(pixels, working, interpolation=cv2.INTER_AREA)
    lab = to_lab(np.asarray(cv2.GaussianBlur(small, (3, 3), 0), dtype=np.uint8))
    rim = np.concatenate([lab[0], lab[-1], lab[:, 0], lab[:, -1]])
    background = np.median(rim, axis=0)
    difference = np.linalg.norm(np.median(lab[_centre(lab)], axis=0) - background)
    if background[1] < _FOLIAGE_GREEN and difference < _MOST_FOLIAGE_DIFFERENCE:
        # Leaves fill the frame. What differs from them is soil and lesions, not a leaf.
        return _whole_photo(pixels)
    coloured = _differs_in_colour(lab, background).astype(np.uint8)

    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (3, 3))
    solid = cv2.morphologyEx(coloured, cv2.MORPH_OPEN, disc)
    solid = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, disc, iterations=2)
    outlines, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    areas = [cv2.contourArea(outline) for outline in outlines]
    least_area = max(areas, default=0) / 10
    leaves = [outline for outline, area in zip(outlines, areas, strict=True) if area >= least_area]
    # Filling the outlines keeps grey and black lesions, which have no colour to be told by.
    leaf = np.zeros_like(solid)
    cv2.drawContours(leaf, leaves, -1, 255, cv2.FILLED)
    bare = np.linalg.norm(lab - background, axis=2) < _LEAST_COLOUR_DIFFERENCE
    leaf[cv2.morphologyEx(bare.astype(np.uint8), cv2.MORPH_OPEN, disc, iterations=2) > 0] = 0
    return cv2.resize(cv2.GaussianBlur(leaf, (3, 3), 0), (width, height)) > 160


def _differs_in_colour(lab: Floats, background: Floats) -> Mask:
    """Find what is neither the background nor the background in shadow."""
    # Dimming a colour scales its a and b as it scales L + 16.
    light = (lab[..., 0] + 16) / (background[0] + 16)
    shift = lab[..., 1:] - np.minimum(light, 1)[..., None] * background[1:]
    distance = np.hypot(shift[..., 0], shift[..., 1])
    # Glare washes the background's colour out, so bright pixels have to differ by more.
    glare = np.clip(4 * (light - 1), 0, 1) * np.linalg.norm(background[1:])
    distinct = distance > _LEAST_COLOUR_DIFFERENCE + glare / 2
    if not distinct.any():
        return distinct
    # Skylight tints shadows away from the leaf's colour; lesions are never opposite to it.
    leaf_shift = shift[distinct].mean(axis=0)
    strength = np.linalg.norm(leaf_shift)
    towards_leaf = shift @ leaf_shift > -0.1 * distance * strength
    return distinct & towards_leaf & (distance > 0.3 * strength)


MASKS = {
    "none": MaskKind("Whole photo", "Every pixel counts, background included.", _whole_photo),
    "plain": MaskKind(
        "Leaf on a plain background",
        "Only the leaf counts, without the paper, cloth or bench behind it and without its shadow.",
        _on_plain_background,
    ),
    "centre": MaskKind(
        "Centre of a field photo",
        "Only an oval in the middle counts, which leaves out most soil, sky and other plants.",
        _centre,
    ),
}
