"""Finding samples that are copies of one another, so that no model is tested on what it learned."""

from collections.abc import Hashable, Iterable, Iterator, Mapping

import numpy as np

from lvqstudio.common.arrays import Floats, Ints, Pixels
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.common.threads import map_on_all_cores
from lvqstudio.features.facts import APPEARANCE

COPIES_VERSION = 1
"""Part of the cache key: raise it when other photos would count as copies."""

_POSES = 8
_FREQUENCIES = 7
_BATCH = 64
_LAYOUT_NEIGHBOURS = 2
_PALETTE_NEIGHBOURS = (2, 10)
_PALETTE_PAIRS = 40_000
"""A large set gets fewer neighbours for each photo, so that about this many pairs are tried."""
_LEAST_LAYOUT_LIKENESS = 0.6
_MOST_RECOLOURING = 15
"""The distance between two mean colours in CIELAB, lightness aside."""
# Past these sizes a set is more likely a chain of look-alikes, which no fold could hold.
_MOST_OF_ONE_FRAME = 64
_MOST_OF_ONE_SCENE = 12


def find_equal_rows(values: Floats) -> Ints:
    """Return one number per row, equal for equal rows. Empty cells equal each other."""
    # Rows are compared as bytes, so there must be one NaN and one zero.
    return _numbered(row.tobytes() for row in np.where(np.isnan(values), np.nan, values + 0.0))


def find_copies(facts: Mapping[str, np.ndarray], progress: Progress = no_progress) -> Ints:
    """Return one number per photo, equal for copies, counted from 0 in order of appearance.

    A copy may be saved again, resized, turned, mirrored, slightly recoloured or cropped, or be a
    second shot of the same leaf.
    """
    files = _numbered(facts["digest"].tolist())
    if not len(files):
        return files
    rows = np.unique(files, return_index=True)[1]
    frames, look_alikes = _same_frames(facts, rows, progress)
    scenes = _same_scenes(
        facts, rows[np.unique(frames, return_index=True)[1]], look_alikes, progress
    )
    return scenes[frames[files]]


def _numbered(keys: Iterable[Hashable]) -> Ints:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)


def _same_frames(
    facts: Mapping[str, np.ndarray], rows: Ints, progress: Progress
) -> tuple[Ints, set[tuple[int, int]]]:
    """Number these photos by frame, and return the pairs of frames that only look alike."""
    from scipy.cluster.hierarchy import DisjointSet

    from lvqstudio.features.likeness import same_frame

    prints = facts["fingerprint"][rows]
    colours = facts["appearance"][rows][:, [list(APPEARANCE).index(x) for x in ("warmth", "tint")]]
    sets = DisjointSet(range(len(rows)))
    closest: dict[int, int] = {}
    for photo, earlier, pose in _alike_in_layout(prints, progress):
        closest.setdefault(photo, earlier)
        if (
            sets.subset_size(photo) + sets.subset_size(earlier) <= _MOST_OF_ONE_FRAME
            and np.linalg.norm(colours[photo] - colours[earlier]) <= _MOST_RECOLOURING
            and same_frame(_posed(prints[photo], pose), prints[earlier])
        ):
            sets.merge(photo, earlier)
    frames = _numbered(sets[photo] for photo in range(len(rows)))
    pairs = ((frames[photo], frames[earlier]) for photo, earlier in closest.items())
    return frames, {(one, other) for one, other in pairs if one != other}


def _same_scenes(
    facts: Mapping[str, np.ndarray],
    rows: Ints,
    look_alikes: set[tuple[int, int]],
    progress: Progress,
) -> Ints:
    """Number these photos by scene, trying the look-alikes and those that are alike in colour."""
    from scipy.cluster.hierarchy import DisjointSet

    from lvqstudio.features.likeness import same_scene

    pairs = sorted(look_alikes | _alike_in_colour(facts["palette"][rows], progress))
    sets = DisjointSet(range(len(rows)))

    def matching(start: int) -> list[tuple[int, int]]:
        return [
            pair
            for pair in pairs[start : start + _BATCH]
            if same_scene(*(facts[name][rows[list(pair)]] for name in ("fingerprint", "landmarks")))
        ]

    starts = range(0, len(pairs), _BATCH)
    for start, matches in zip(starts, map_on_all_cores(matching, starts), strict=True):
        progress("Comparing similar photos", start, len(pairs))
        for one, other in matches:
            if sets.subset_size(one) + sets.subset_size(other) <= _MOST_OF_ONE_SCENE:
                sets.merge(one, other)
    return _numbered(sets[photo] for photo in range(len(rows)))


def _alike_in_colour(palettes: Floats, progress: Progress) -> set[tuple[int, int]]:
    """Pair each photo with its nearest in colour."""
    palettes = palettes.astype(np.float32)
    count = int(np.clip(_PALETTE_PAIRS // len(palettes), *_PALETTE_NEIGHBOURS))
    pairs = set()
    for start in range(0, len(palettes), _BATCH):
        progress("Comparing colours", start, len(palettes))
        for photo, likeness in enumerate(palettes[start : start + _BATCH] @ palettes.T, start):
            likeness[photo] = 0
            for other in _greatest(likeness, count, above=0):
                pairs.add((max(photo, other), min(photo, other)))
    return pairs


def _greatest(likeness: Floats, count: int, above: float) -> Iterator[int]:
    """Yield the positions of the greatest values, and wipe them. For a few, this beats sorting."""
    for _ in range(count):
        position = int(likeness.argmax())
        if likeness[position] <= above:
            return
        likeness[position] = above
        yield position


def _posed(squares: np.ndarray, pose: int) -> np.ndarray:
    """Return one of the eight ways to turn and mirror squares."""
    return np.rot90(squares.swapaxes(-1, -2) if pose >= 4 else squares, pose, axes=(-2, -1))


def _alike_in_layout(prints: Pixels, progress: Progress) -> Iterator[tuple[int, int, int]]:
    """Yield each photo with the earlier ones whose light and shade are most alike, and its pose."""
    layouts = np.empty((len(prints), _FREQUENCIES**2), np.float32)
    for start in range(0, len(prints), _BATCH):
        progress("Looking for copies", start, len(prints))
        batch = prints[start : start + _BATCH]
        end = start + len(batch)
        posed = np.stack([_layout(_posed(batch, pose)) for pose in range(_POSES)], axis=1)
        layouts[start:end] = posed[:, 0]
        likeness = (posed.reshape(-1, posed.shape[2]) @ layouts[:end].T).reshape(-1, _POSES, end)
        likeness[:, :, start:] *= np.tri(len(batch), k=-1, dtype=np.float32)[:, None]
        for row, best in enumerate(likeness.max(axis=1)):
            for earlier in _greatest(best, _LAYOUT_NEIGHBOURS, above=_LEAST_LAYOUT_LIKENESS):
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
