"""Finding samples that are copies of one another, so that no model is tested on what it learned."""

from collections.abc import Iterator, Mapping

import numpy as np

from lvqstudio.common.arrays import Floats, Ints, Pixels
from lvqstudio.common.progress import Progress, no_progress

_STAGE = "Looking for copies"
_POSES = 8
_FREQUENCIES = 7
_BATCH = 64
_CANDIDATES = 2
_LEAST_COARSE_LIKENESS = 0.7
_LEAST_FINE_LIKENESS = 0.8


def find_equal_rows(values: Floats) -> Ints:
    """Return one number per row, equal for equal rows. Empty cells equal each other."""
    # Rows are compared as bytes, so there must be one NaN and one zero.
    plain = np.where(np.isnan(values), np.nan, values + 0.0)
    numbers: dict[bytes, int] = {}
    return np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in plain], np.intp)


def find_copies(facts: Mapping[str, np.ndarray], progress: Progress = no_progress) -> Ints:
    """Return one number per photo, equal for copies, counted from 0 in order of appearance.

    A copy may be saved again, resized, turned, mirrored, or slightly recoloured or cropped.
    """
    from scipy.cluster.hierarchy import DisjointSet

    digests = facts["digest"].tolist()
    if not digests:
        return np.empty(0, np.intp)
    sets = DisjointSet(digests)
    prints = facts["fingerprint"]
    for photo, earlier, pose in _candidates(prints, progress):
        pair = digests[photo], digests[earlier]
        if not sets.connected(*pair) and (
            _fine_likeness(_posed(prints[photo], pose), prints[earlier]) >= _LEAST_FINE_LIKENESS
        ):
            sets.merge(*pair)
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(sets[digest], len(numbers)) for digest in digests], np.intp)


def _posed(squares: np.ndarray, pose: int) -> np.ndarray:
    """Return one of the eight ways to turn and mirror squares."""
    return np.rot90(squares.swapaxes(-1, -2) if pose >= 4 else squares, pose, axes=(-2, -1))


def _candidates(prints: Pixels, progress: Progress) -> Iterator[tuple[int, int, int]]:
    """Yield each photo with the earlier ones whose light and shade are most alike, and its pose."""
    layouts = np.empty((len(prints), _FREQUENCIES**2), np.float32)
    for start in range(0, len(prints), _BATCH):
        progress(_STAGE, start, len(prints))
        batch = prints[start : start + _BATCH]
        end = start + len(batch)
        posed = np.stack([_layout(_posed(batch, pose)) for pose in range(_POSES)], axis=1)
        layouts[start:end] = posed[:, 0]
        likeness = (posed.reshape(-1, posed.shape[2]) @ layouts[:end].T).reshape(-1, _POSES, end)
        likeness[:, :, start:] *= np.tri(len(batch), k=-1, dtype=np.float32)[:, None]
        best = likeness.max(axis=1)
        for row in range(len(batch)):
            for _ in range(_CANDIDATES):
                earlier = int(best[row].argmax())
                if best[row, earlier] < _LEAST_COARSE_LIKENESS:
                    break
                best[row, earlier] = 0
                yield start + row, earlier, int(likeness[row, :, earlier].argmax())


def _layout(prints: Pixels) -> Floats:
    """Return the lowest cosine frequencies as unit vectors; they hardly notice a slight crop."""
    side = prints.shape[-1]
    frequencies = np.arange(_FREQUENCIES, dtype=np.float32)
    waves = np.cos(np.outer(frequencies, np.arange(side, dtype=np.float32) + 0.5) * np.pi / side)
    # Amplitudes in photos fall with frequency; this evens them out and drops the brightness.
    weights = np.hypot(frequencies, frequencies[:, None])
    layouts = (waves @ prints.astype(np.float32) @ waves.T * weights).reshape(len(prints), -1)
    return layouts / (np.linalg.norm(layouts, axis=1, keepdims=True) + side)


def _fine_likeness(first: Pixels, second: Pixels) -> float:
    one, other = _detail(first), _detail(second)
    return float((one * other).sum() / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-6))


def _detail(square: Pixels) -> Floats:
    import cv2

    grey = square.astype(np.float32)
    fine = grey - cv2.blur(grey, (3, 3))
    return fine / np.sqrt(cv2.blur(fine * fine, (3, 3)) + 2)
