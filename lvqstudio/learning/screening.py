"""Which blocks hold more than noise.

A wide block of noise can be fitted to any labels, so training alone would find it important.
"""

from collections.abc import Callable

import numpy as np

from lvqstudio.common.arrays import Floats, Ints, Mask
from lvqstudio.dissimilarities.geometric import euclidean, squared_norms
from lvqstudio.learning.groups import group_means, thin
from lvqstudio.learning.network import Blocks

_BEYOND_CHANCE = 3.5
"""In standard deviations of what shuffled labels give."""
_LIKELY = 2.5
"""Enough where no block is beyond chance."""
_PAIRED_SAMPLES = 500
_SMALL_SET = 100
_LEAST_SAMPLES = 8


def informative_blocks(
    blocks: Blocks, labels: Ints, rng: np.random.Generator, tick: Callable[[], None]
) -> Mask:
    """Say which blocks depend on the class, or on other blocks that do.

    In a small set the labels prove little, so there dependence on any other block will do.
    """
    if len(blocks) == 1 or len(labels) < _LEAST_SAMPLES:
        return np.ones(len(blocks), bool)
    rows = thin(labels, _PAIRED_SAMPLES, rng)[: 2 * _PAIRED_SAMPLES]
    some = labels[rows]
    apart = _pattern((some[:, None] == some) / -np.bincount(some)[some].astype(np.float32))

    def layout(X: Floats) -> Floats:
        tick()
        points = X[rows] - X[rows].mean(axis=0)
        return _pattern(euclidean(points, points)[0])

    scores = np.zeros(len(blocks))
    proven, everything = np.zeros_like(apart), np.zeros_like(apart)
    for block, X in enumerate(blocks):
        own = layout(X)
        scores[block] = max(_dependence(own, apart), _mean_gap(X, labels, rows))
        if scores[block] <= _BEYOND_CHANCE:
            scores[block] = max(scores[block], _dependence(_whitened_layout(X[rows]), apart))
        everything += own
        if scores[block] > _BEYOND_CHANCE:
            proven += own
    best = scores.max()
    kept = scores > _BEYOND_CHANCE if best > _BEYOND_CHANCE else scores >= min(_LIKELY, best)
    # Among very few samples not even the closest dependence reaches a high score.
    needed = min(_BEYOND_CHANCE, 0.7 * len(rows) ** 0.5)
    for block in np.flatnonzero(~kept).tolist():
        own = layout(blocks[block])
        witnesses = [proven, everything - own] if len(labels) < _SMALL_SET else [proven]
        kept[block] = any(_dependence(own, _pattern(each)) > needed for each in witnesses)
    return kept


def _pattern(distances: Floats) -> Floats:
    """Return the U-centred matrix (Székely and Rizzo 2014), at length 1 or else all zero."""
    count = len(distances)
    np.fill_diagonal(distances, 0)
    means = distances.sum(axis=1) / (count - 2)
    centred = distances - means - (means[:, None] - means.sum() / (count - 1))
    np.fill_diagonal(centred, 0)
    length = np.linalg.norm(centred)
    return centred / length if length > 1e-5 * np.linalg.norm(distances) else 0 * centred


def _whitened_layout(X: Floats) -> Floats:
    """Return a pattern in which faint directions count as much as those that drown them."""
    centred = X - X.mean(axis=0, dtype=float)
    products = centred @ centred.T
    ridge = 0.01 * products.diagonal().mean() or 1
    return _pattern(np.linalg.inv(products / ridge + np.eye(len(X))))


def _dependence(first: Floats, second: Floats) -> float:
    """Return the distance correlation as a z-score. It sees dependence of any shape."""
    count = len(first)
    return float(np.vdot(first, second)) * (count * (count - 3) / 2) ** 0.5


def _mean_gap(X: Floats, labels: Ints, rows: Ints) -> float:
    """Return how far the class means differ, as a z-score. It uses all samples, however many."""
    sizes = np.bincount(labels)
    centred = X - X.mean(axis=0)
    variance = squared_norms(centred).sum(dtype=float) / (len(X) - 1)
    if not variance:
        return 0.0
    between = sizes @ squared_norms(group_means(centred, labels, len(sizes))) / variance
    products = centred[rows] @ centred[rows].T / np.float32(variance)
    np.fill_diagonal(products, 0)
    # Under chance `between` is nearly χ², with fewer degrees of freedom where columns correlate.
    spread = 2 / 9 * max(float(np.square(products).mean()), 1 / X.shape[1]) / (len(sizes) - 1)
    return float((np.cbrt(between / (len(sizes) - 1)) - 1 + spread) / spread**0.5)
