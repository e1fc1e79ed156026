"""Distances as a matrix, or as a function that computes some of its columns."""

from collections.abc import Callable, Iterator

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.errors import InputError
from lvqstudio.dissimilarities.geometric import euclidean

Columns = Callable[[Ints], Floats]
"""Returns the distances from all n samples to the samples `j`, shape (n, len(j))."""

Distances = Floats | Columns
"""d[i, j] is the distance from sample i to sample j as a prototype. It need not be symmetric."""

BLOCK_ENTRIES = 250_000
_MOST_COMPARED_DIRECTLY = 500_000
"""A matrix product is many times faster on more values, but may round ties apart."""


def euclidean_columns(X: Floats) -> Columns:
    """Return the Euclidean distances between the rows of X, exactly 0 between equal rows."""
    from scipy.spatial.distance import cdist

    points = np.ascontiguousarray(X, dtype=np.float64)
    if points.size > _MOST_COMPARED_DIRECTLY:
        moved = points - points[0]
        return lambda j: euclidean(moved[j], moved)[0].T
    return lambda j: cdist(points[j], points).T


def blocks(count: int, width: int) -> Iterator[slice]:
    """Cut `count` lines of `width` entries into pieces that are quick to work on."""
    step = max(16, BLOCK_ENTRIES // max(width, 1))
    return (slice(start, start + step) for start in range(0, count, step))


def read_columns(distances: Distances, samples: Ints, n: int) -> Floats:
    """Return the checked distances from all n samples to `samples`."""
    if not callable(distances) and np.shape(distances) != (n, n):
        raise InputError(f"{n} labels need {n} × {n} distances, not {np.shape(distances)}.")
    found = distances(samples) if callable(distances) else np.asarray(distances)[:, samples]
    d = np.asarray(found, dtype=np.float64)
    if d.shape != (n, len(samples)):
        raise InputError(f"Expected {n} × {len(samples)} distances, not {d.shape}.")
    if not (d.min() >= 0 and d.max() < np.inf):
        raise InputError("Some distances are negative, infinite or missing; check the data.")
    return d
