"""Telling whether two photos show the same thing, from a few kilobytes kept of each."""

import cv2
import numpy as np

from lvqstudio.common.arrays import Floats, Pixels

FINGERPRINT_SIDE = 64

_LANDMARKS = 180
_LANDMARK_SIDE = 144
_PLACES = 256
"""A landmark's x and y take a byte each."""
_TILES = 8
_SLACK = 2
"""How many pixels each tile may move on its own, as leaves do between two shots."""
_NOISE = 1.0
"""The mean squared detail, in grey levels, that saving a photo again can add."""

_LEAST_CORRELATION = 0.9
_MOST_LOCAL_DIFFERENCE = 0.25
_LEAST_AGREEMENT = 0.55
_MATCHES_IN_CLUTTER = 7
_MATCHES_ON_PLAIN = 40
_MOST_PLAIN_DETAIL = 20
"""The mean squared detail of even soil, wood or cloth."""


def find_landmarks(grey: Pixels) -> Pixels:
    """Return a row for each corner: x, y and its ORB descriptor. Unused rows are zero."""
    scale = _LANDMARK_SIDE / max(grey.shape)
    size = [max(1, round(side * scale)) for side in grey.shape[::-1]]
    landmarks = np.zeros((_LANDMARKS, 34), np.uint8)
    margin = 16
    if min(size) <= 2 * margin:
        return landmarks
    orb = cv2.ORB.create(_LANDMARKS, 1.25, 2, margin, scoreType=cv2.ORB_FAST_SCORE, fastThreshold=8)
    small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
    corners, descriptors = orb.detectAndCompute(small, None)
    if corners:
        places = (np.asarray(cv2.KeyPoint.convert(corners)) + 0.5) * _PLACES / size
        landmarks[: len(corners)] = np.hstack([places, descriptors])[:_LANDMARKS]
    return landmarks


def same_frame(first: Pixels, second: Pixels) -> bool:
    """Say whether two fingerprints have the same detail in the same places."""
    one, other = _detail(first), _detail(second)
    energy, other_energy = (np.vdot(x, x) + x.size * _NOISE / 10 for x in (one, other))
    if np.vdot(one, other) < _LEAST_CORRELATION * np.sqrt(energy * other_energy):
        return False
    other *= np.sqrt(energy / other_energy)
    differences = _tile_means((one - other) ** 2) / (_tile_means(one**2 + other**2) + 10 * _NOISE)
    # Two tiles may differ, as under a date stamp; more would be another leaf on the same bench.
    return bool(np.sort(differences, axis=None)[-3] < _MOST_LOCAL_DIFFERENCE)


def same_scene(fingerprints: Pixels, landmarks: Pixels) -> bool:
    """Say whether one photo of a pair is a crop of the other, or a second shot of its leaf."""
    # Two lone leaves of one species match well by their outlines; two thickets never do.
    cluttered = all(map(_is_cluttered, fingerprints))
    warp = _alignment(landmarks, _MATCHES_IN_CLUTTER if cluttered else _MATCHES_ON_PLAIN)
    if warp is None:
        return False
    if np.abs((warp - np.eye(2, 3)) * [FINGERPRINT_SIDE, FINGERPRINT_SIDE, 1]).max() < 0.5:
        # A camera on a stand matches its own bench, whatever lies on it.
        return same_frame(*fingerprints)
    return _agreement(fingerprints, warp) >= _LEAST_AGREEMENT


def _alignment(landmarks: Pixels, least_matches: int) -> Floats | None:
    """Return the affine map from the first fingerprint to the second, if landmarks agree on one."""
    one, other = (rows[rows[:, 0] > 0] for rows in landmarks)
    if min(len(one), len(other)) < least_matches:
        return None
    distances, nearest = cv2.batchDistance(
        one[:, 2:], other[:, 2:], cv2.CV_32S, normType=cv2.NORM_HAMMING, K=2
    )
    clear = distances[:, 0] < 0.9 * distances[:, 1]
    matches = np.hstack([one[clear, :2], other[nearest[clear, 0], :2]]).astype(np.float32)
    # One corner may be found at several scales, and counts once.
    matches = matches[np.unique(matches[:, 2:] // 5 @ [1, _PLACES], return_index=True)[1]]
    if len(matches) < least_matches:
        return None
    start, end = np.hsplit((matches + 0.5) * FINGERPRINT_SIDE / _PLACES - 0.5, 2)
    warp, agreeing = cv2.estimateAffine2D(
        start.copy(), end.copy(), ransacReprojThreshold=1.5, maxIters=300
    )
    return np.asarray(warp, float) if agreeing.sum() >= least_matches else None


def _agreement(fingerprints: Pixels, warp: Floats) -> float:
    """Return the mean correlation of tiles where the photos overlap, or in the middle if less."""
    moved, covered = (
        np.asarray(cv2.warpAffine(image, warp, image.shape), np.float32)
        for image in (_detail(fingerprints[0]), np.ones(fingerprints[0].shape, np.float32))
    )
    still = _detail(fingerprints[1])
    energy = _tile_means(still**2)
    shifts = np.lib.stride_tricks.sliding_window_view(np.pad(moved, _SLACK), still.shape)
    correlations = [
        _tile_means(shifted * still) / np.sqrt(_tile_means(shifted**2) * energy + 1e-3)
        for row in shifts
        for shifted in row
    ]
    best = np.max(correlations, axis=0)
    counts = (_tile_means(covered) > 0.9) & (np.maximum(energy, _tile_means(moved**2)) > _NOISE)
    middle = np.s_[_TILES // 4 : -_TILES // 4, _TILES // 4 : -_TILES // 4]
    if counts[middle].sum() < counts[middle].size / 2:
        return 0.0
    return float(min(best[counts].mean(), best[middle][counts[middle]].mean()))


def _is_cluttered(fingerprint: Pixels) -> bool:
    """Say whether even the calm parts of a photo are full of detail."""
    energies = np.sort(_tile_means(_detail(fingerprint) ** 2), axis=None)
    calm, busy = energies[len(energies) // 4], energies[-len(energies) // 4]
    return bool(calm > _MOST_PLAIN_DETAIL + busy / 20)


def _detail(fingerprint: Pixels) -> Floats:
    grey = fingerprint.astype(np.float32, order="C")
    return np.asarray(cv2.GaussianBlur(grey, (3, 3), 0.6) - cv2.blur(grey, (5, 5)), np.float32)


def _tile_means(values: Floats) -> Floats:
    means = cv2.resize(values, (_TILES, _TILES), interpolation=cv2.INTER_AREA)
    return np.asarray(means, np.float32)
