"""Local contrast, binary patterns and Gabor energies. None changes when the photo is turned."""

from functools import cache

import cv2
import numpy as np

from lvqstudio.common.arrays import Floats, Ints, Pixels
from lvqstudio.features.mask import to_lab
from lvqstudio.features.scene import Scene, resized

_RING = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))
_PATTERN_TOLERANCE = (0.5, 0.25, 0.25)
"""Smaller differences in L, a and b are the noise of sensors and of JPEG."""
_CONTRAST_UNIT = (0.5, 0.2, 0.3)
_GABOR_TURNS = 4
_GABOR_WAVELENGTH = 4.0


def lab(scene: Scene, shrink: int) -> Floats:
    """Return the photo in CIELAB with each side divided by `shrink`."""
    if shrink == 1:
        return to_lab(scene.pixels)
    # Even sides let a grid with a step of two lie alike on the photo and on its turned copy.
    height, width = (2 * max(1, round(side / shrink / 2)) for side in scene.shape)
    return resized(scene.shared(lab, shrink // 2), height, width)


def _planes(scene: Scene, shrink: int) -> list[np.ndarray]:
    return list(cv2.split(scene.shared(lab, shrink)))


def _doublings(values: np.ndarray, steps: float, count: int) -> Pixels:
    """Bin sizes from zero up, with `steps` bins for each doubling."""
    return np.minimum(np.log2(1 + values) * np.float32(steps), count - 1).astype(np.uint8)


def contrast_bins(scene: Scene, shrink: int, channel: int, count: int) -> Ints:
    """Bin how far each pixel lies below (first half) or above its surroundings."""
    plane = scene.shared(_planes, shrink)[channel]
    excess = (plane - cv2.GaussianBlur(plane, (0, 0), 2)) / _CONTRAST_UNIT[channel]
    half = count // 2
    size = _doublings(np.abs(excess), 1, half)
    # The margin keeps rounding errors from splitting a flat area between two bins.
    return np.where(excess > -1e-3, half + size, half - 1 - size)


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
    return aligned * np.uint8(strengths) + _doublings(strongest * 6, 1.5, strengths)
