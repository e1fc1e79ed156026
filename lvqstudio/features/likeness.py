"""Telling whether two photos show the same thing, from a few kilobytes kept of each."""

import cv2
import numpy as np

from lvqstudio.common.arrays import Floats, Pixels
from lvqstudio.features.landmarks import common_landmarks, on_leaf, places_of

FINGERPRINT_SIDE = 64

_TILES = 8
_SLACK = 2
"""How many pixels each tile may move on its own, as leaves do between two shots."""
_NOISE = 1.0
"""The mean squared detail, in grey levels, that saving a photo again can add."""

_LEAST_CORRELATION = 0.9
_MOST_LOCAL_DIFFERENCE = 0.25
_LEAST_AGREEMENT = 0.55
_MATCHES_IN_CLUTTER = 7
_MATCHES_ON_PLAIN = 21
_MATCHES_IN_MIDDLE, _MIDDLE_RADIUS = 3, 0.25
_MOST_PLAIN_DETAIL = 20
"""The mean squared detail of even soil, wood or cloth."""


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
    pairs = common_landmarks(*landmarks)
    if pairs.shape[1] < _MATCHES_IN_CLUTTER:
        return False
    # Two lone leaves of one species match by their outlines and veins; two thickets never do.
    needed = _MATCHES_IN_CLUTTER
    if not all(map(_is_cluttered, fingerprints)):
        found = max(int(rows.any(axis=1).sum()) for rows in landmarks)
        needed = min(max(found // 2, needed), _MATCHES_ON_PLAIN)
    if pairs.shape[1] < needed:
        return False
    start, end = places_of(pairs) * FINGERPRINT_SIDE - 0.5
    warp = cv2.estimateAffine2D(start, end, ransacReprojThreshold=1.5, maxIters=300)[0]
    if warp is None:
        return False
    if np.abs((warp - np.eye(2, 3)) * [FINGERPRINT_SIDE, FINGERPRINT_SIDE, 1]).max() < 0.5:
        # A camera on a stand matches its own bench, whatever lies on it.
        return same_frame(*fingerprints)
    # From another angle the pixels no longer line up, but the leaf keeps its spots and veins.
    spots = places_of(pairs[:, on_leaf(pairs).all(axis=0)])
    # Leaves held up in turn before one field match only around the middle.
    central = np.linalg.norm(spots - 0.5, axis=2).min(axis=0) < _MIDDLE_RADIUS
    if len(central) >= needed and central.sum() >= _MATCHES_IN_MIDDLE:
        return True
    return _agreement(fingerprints, np.asarray(warp, float)) >= _LEAST_AGREEMENT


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
