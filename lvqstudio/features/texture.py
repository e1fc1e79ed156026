"""Local contrast, binary patterns and Gabor energies. None changes when the photo is turned."""

from functools import cache

import cv2
import numpy as np

from lvqstudio.common.arrays import Floats, Ints, Pixels
from lvqstudio.features.mask import to_lab
from lvqstudio.features.scene import Scene, resized

COLOUR_UNIT = np.array([25, 10, 14], np.float32)
"""Differences in L, a and b that count alike."""
_RING = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))
_PATTERN_TOLERANCE = (0.5, 0.25, 0.25)
"""Smaller differences in L, a and b are the noise of sensors and of JPEG."""
_CONTRAST_STEPS = ((2.0, 1.0, -2, 2), (0.7, 1.2, -2, 3), (1.0, 0.5, -1, 1))
"""For L, a and b: the unit, the levels for each e-fold, and the lowest and highest level."""
_GABOR_TURNS = 4
_GABOR_WAVELENGTH = 4.0


def lab(scene: Scene, shrink: int) -> Floats:
    """Return the photo in CIELAB with each side divided by `shrink`."""
    if shrink == 1:
        return to_lab(scene.pixels)
    # Even sides let a grid with a step of two lie alike on the photo and on its turned copy.
    height, width = (2 * max(1, round(side / shrink / 2)) for side in scene.shape)
    return resized(scene.shared(lab, shrink // 2), height, width)


def blurred(image: np.ndarray, softness: float) -> np.ndarray:
    return cv2.GaussianBlur(image, (0, 0), softness)


def _planes(scene: Scene, shrink: int) -> list[np.ndarray]:
    return list(cv2.split(scene.shared(lab, shrink)))


def contrast_bins(scene: Scene, shrink: int) -> Ints:
    """Bin how each pixel differs from its surroundings in L, a and b together: 5 × 6 × 3 bins."""
    bins: np.ndarray = np.zeros((), np.float32)
    for plane, steps in zip(scene.shared(_planes, shrink), _CONTRAST_STEPS, strict=True):
        unit, density, lowest, highest = steps
        excess = (blurred(plane, 0.7) - blurred(plane, 3)) / unit
        levels = np.rint(np.arcsinh(excess) * density).clip(lowest, highest)
        bins = bins * (highest - lowest + 1) + (levels - lowest)
    return bins.astype(np.uint8)


@cache
def _pattern_classes() -> Pixels:
    """Class the 256 rings: 0 to 8 brighter neighbours in one arc, or 9 for several arcs."""
    bits = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
    changes = (bits != np.roll(bits, 1, axis=1)).sum(axis=1)
    return np.where(changes <= 2, bits.sum(axis=1), 9).astype(np.uint8)


def pattern_bins(scene: Scene, shrink: int, channel: int) -> Ints:
    """Return the uniform local binary patterns (Ojala, Pietikäinen and Mäenpää 2002)."""
    plane = scene.shared(_planes, shrink)[channel]
    height, width = plane.shape
    padded = cv2.copyMakeBorder(plane, 1, 1, 1, 1, cv2.BORDER_REFLECT)
    threshold = plane + np.float32(_PATTERN_TOLERANCE[channel] + 1e-3)
    rings = np.zeros(plane.shape, np.uint8)
    for row, column in _RING:
        rings += rings
        rings += padded[row : row + height, column : column + width] > threshold
    return np.asarray(cv2.LUT(rings, _pattern_classes()), np.uint8)


@cache
def _gabor_kernels() -> list[np.ndarray]:
    kernels = []
    for turn in range(_GABOR_TURNS):
        angle = np.pi * turn / _GABOR_TURNS
        for phase in (0, np.pi / 2):
            kernel = cv2.getGaborKernel((7, 7), 1.6, angle, _GABOR_WAVELENGTH, 1, phase)
            kernel -= kernel.mean()
            kernels.append((kernel / np.abs(kernel).sum()).astype(np.float32))
    return kernels


def gabor_bins(scene: Scene, shrink: int, strengths: int, alignments: int) -> Ints:
    """Bin the strongest stripe in lightness, and how far one direction outdoes the others."""
    plane = scene.shared(_planes, shrink)[0]
    answers = [cv2.filter2D(plane, -1, kernel) for kernel in _gabor_kernels()]
    energies = np.array(list(map(cv2.magnitude, answers[::2], answers[1::2])))
    strongest = energies.max(axis=0)
    alignment = (strongest - energies.min(axis=0)) / (strongest + 0.01)
    aligned = (alignment**2 * alignments).astype(np.uint8)
    strength = np.minimum(1.5 * np.log2(1 + 6 * strongest), strengths - 1).astype(np.uint8)
    return aligned * np.uint8(strengths) + strength
