"""A few kilobytes of SIFT keypoints for each photo, and those that two photos have in common."""

import cv2
import numpy as np

from lvqstudio.common.arrays import Floats, Mask, Pixels
from lvqstudio.features.scene import resized
from lvqstudio.features.sift import run_sift

# A landmark is a row of bytes. Its place is kept twice: as shares of the photo's width and
# height, and as shares of its longer side.
_STRETCHED, _TRUE = slice(0, 2), slice(2, 4)
_SIZE, _ANGLE, _ON_LEAF, _BITS = 4, 5, 6, slice(7, 23)

_LANDMARKS = 256
_SIDE, _LEAST_CONTRAST = 112, 0.02
"""Faint keypoints of a miniature match about as well as the usual ones, in half the time."""
_STEPS = 256
_STEPS_PER_OCTAVE = 24
_CLEAR_MATCH = 0.9
"""The most that the best match may differ, as a share of what the second best does."""
_SLACK, _SLANT, _TURN = 2.5, 0.25, 0.45
"""How far matches may disagree: in steps, as a share of their distance, and in radians."""


def find_landmarks(grey: Pixels, leaf: Mask) -> Pixels:
    """Return a row for each of the largest keypoints. Unused rows are zero.

    `leaf` is a mask of any size over the photo.
    """
    small = resized(grey, *(max(1, round(side * _SIDE / max(grey.shape))) for side in grey.shape))
    places, descriptors = run_sift(small, least_contrast=_LEAST_CONTRAST)
    largest = np.argsort(-places[:, 2], kind="stable")[:_LANDMARKS]
    places, descriptors = places[largest], descriptors[largest]
    landmarks = np.zeros((_LANDMARKS, _BITS.stop), np.uint8)
    used = landmarks[: len(places)]
    shares = (places[:, :2] / small.shape[::-1]).clip(0, 0.999)
    used[:, _STRETCHED] = shares * _STEPS
    used[:, _TRUE] = shares * small.shape[::-1] / _SIDE * _STEPS
    used[:, _SIZE] = (np.log2(2 * places[:, 2]) * _STEPS_PER_OCTAVE).clip(1, _STEPS - 1)
    used[:, _ANGLE] = places[:, 3] / 360 * _STEPS % _STEPS
    across, down = (shares * leaf.shape[::-1]).astype(int).T
    used[:, _ON_LEAF] = leaf[down, across]
    # One bit for each entry: whether it is in the stronger half.
    used[:, _BITS] = np.packbits(descriptors > np.sort(descriptors)[:, 63:64], axis=1)
    return landmarks


def common_landmarks(first: Pixels, second: Pixels) -> Pixels:
    """Return the most pairs that look alike and agree on one view, shape (2, pairs, bytes)."""
    one, other = (rows[rows[:, _SIZE] > 0] for rows in (first, second))
    if min(len(one), len(other)) < 2:
        return np.zeros((2, 0, first.shape[1]), np.uint8)
    distances, nearest = cv2.batchDistance(
        one[:, _BITS], other[:, _BITS], cv2.CV_32S, normType=cv2.NORM_HAMMING, K=2
    )
    clear = np.flatnonzero(distances[:, 0] < _CLEAR_MATCH * distances[:, 1])
    clear = clear[np.argsort(distances[clear, 0], kind="stable")]
    pairs = np.stack([one[clear], other[nearest[clear, 0]]])
    # One spot may be found at several angles, and counts once.
    pairs = pairs[:, np.unique(pairs[1, :, _TRUE] @ [1, _STEPS], return_index=True)[1]]
    return pairs[:, _agreeing(pairs)] if pairs.size else pairs


def places_of(landmarks: Pixels) -> Floats:
    """Return x and y as shares of the width and the height."""
    return (landmarks[..., _STRETCHED].astype(np.float32, order="C") + 0.5) / _STEPS


def on_leaf(landmarks: Pixels) -> Mask:
    return landmarks[..., _ON_LEAF] > 0


def _agreeing(pairs: Pixels) -> Mask:
    """Each pair implies a shift, a turn and a zoom. Find the one that most others bear out."""
    values = pairs[..., : _BITS.start].astype(np.float32)
    start, end = np.ascontiguousarray(values[..., _TRUE]).view(np.complex64)[..., 0]
    change = values[1] - values[0]
    zoom, turn = change[:, _SIZE] / _STEPS_PER_OCTAVE, change[:, _ANGLE] / _STEPS
    views = (2**zoom * np.exp(2j * np.pi * turn)).astype(np.complex64)
    apart = end - end[:, None]
    fits = np.abs(apart - views[:, None] * (start - start[:, None])) < _SLACK + _SLANT * abs(apart)
    fits &= np.abs(views - views[:, None]) < _TURN * np.abs(views)
    fits = fits & fits.T
    return fits[fits.sum(axis=1).argmax()]
