"""Samples in groups: their means and ranges, a fair subset, and clusters."""

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.dissimilarities.geometric import euclidean

_LEAST_PER_CLASS = 4


def group_means(X: Floats, groups: Ints, count: int) -> Floats:
    """Return the mean row of each group; an empty group's is zero."""
    members = (groups == np.arange(count)[:, None]).astype(X.dtype)
    return members @ X / np.maximum(members.sum(axis=1, keepdims=True), 1)


def group_ranges(X: Floats, groups: Ints) -> Floats:
    """Return each group's least and greatest value in each column, shape (2, groups, width)."""
    members = (X[groups == group] for group in range(groups.max() + 1))
    return np.stack([(rows.min(axis=0), rows.max(axis=0)) for rows in members], axis=1)


def thin(labels: Ints, most: int, rng: np.random.Generator) -> Ints:
    """Return about this many rows at most, class by class. Small classes stay whole."""
    sizes = np.bincount(labels)
    order = np.lexsort((rng.random(len(labels)), labels))
    if len(labels) <= most:
        return order
    places = np.arange(len(labels)) - np.repeat(sizes.cumsum() - sizes, sizes)
    return order[places < max(most // len(sizes), _LEAST_PER_CLASS)]


def k_means(points: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Return each point's cluster. No cluster is empty."""
    seeds = [int(rng.integers(len(points)))]
    gaps = np.full(len(points), np.inf)
    while len(seeds) < count:
        gaps = np.minimum(gaps, np.square(points - points[seeds[-1]]).sum(axis=1) + 1e-30)
        gaps[seeds] = 0
        seeds.append(rng.choice(len(points), p=gaps / gaps.sum()))
    clusters = euclidean(points, points[seeds])[0].argmin(axis=1)
    # Equal points would otherwise leave a cluster empty.
    clusters[seeds] = np.arange(count)
    for _ in range(10):
        moved = euclidean(points, group_means(points, clusters, count))[0].argmin(axis=1)
        if len(np.unique(moved)) < count:
            break
        clusters = moved
    return clusters
