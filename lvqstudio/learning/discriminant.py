"""One shrinkage discriminant analysis over all blocks, cut into a matrix P for each.

The discriminant scores class c by Σ_k x_k·β_kc, less a constant. So does Σ_k ‖P_k(x_k − w_kc)‖²
with prototypes at the class means m_kc, if P_kᵀP_k·m_kc = β_kc. A P of low rank comes close.
A block is thereby used for what it adds to the others, and not for what they already say.
"""

from collections.abc import Callable

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.dissimilarities.geometric import squared_norms
from lvqstudio.learning.groups import group_means, thin
from lvqstudio.learning.network import Blocks, row_chunks, take_rows

_SHRINKAGE = 0.1
_NARROW_SHRINKAGE = 0.5
_MOST_NARROW_SHRINKAGE = 0.2
_LARGEST_SYSTEM = 3000
_SAMPLES_PER_FREE_COLUMN = 10


def shrinkage(columns: int, samples: float) -> float:
    """Return the variance to add to each column, as a share of that within classes.

    The best ridge grows with the columns per sample (Dobriban and Wager 2018). Tables with
    more samples than columns do best with a steeper rise than the wide features of photos.
    """
    ratio = columns / samples
    return max(_SHRINKAGE * ratio, min(_NARROW_SHRINKAGE * ratio, _MOST_NARROW_SHRINKAGE))


def spread_within(X: Floats, labels: Ints) -> float:
    """Return the root mean variance of the columns within classes; 1 for a constant block."""
    sizes = np.bincount(labels)
    centred = X - X.mean(axis=0)
    total = squared_norms(centred).sum(dtype=float)
    between = sizes @ squared_norms(group_means(centred, labels, len(sizes)))
    # Classes of one sample have no variance of their own.
    return float(np.sqrt(max(total - between, 0.01 * total) / X.size)) or 1.0


def discriminant_matrices(
    blocks: Blocks,
    labels: Ints,
    plain: list[Floats],
    rng: np.random.Generator,
    tick: Callable[[], None],
) -> list[Floats]:
    """Return a P for each block, on one scale. Directions of its `plain` P fill up the rank."""
    widths = [X.shape[1] for X in blocks]
    if min(sum(widths), len(labels)) > _LARGEST_SYSTEM:
        rows = thin(labels, _LARGEST_SYSTEM, rng)
        blocks, labels = take_rows(blocks, rows), labels[rows]
    spreads = [spread_within(X, labels) for X in blocks]
    residuals = np.hstack(blocks)
    residuals /= np.repeat(spreads, widths).astype(residuals.dtype)
    means = group_means(residuals, labels, labels.max() + 1)
    residuals -= means[labels]
    means -= means.mean(axis=0)
    count, columns = residuals.shape
    ridge = shrinkage(columns, count)
    coefficients = _solve(residuals, means.T, ridge, tick)
    # Other directions matter where classes bend, but only many samples can tell which.
    freedom = 1 / (1 + _SAMPLES_PER_FREE_COLUMN * columns / count)

    matrices = []
    for end, width, spread, other in zip(np.cumsum(widths), widths, spreads, plain, strict=True):
        tick()
        own = slice(end - width, end)
        P = _factor(means[:, own], coefficients[own], len(other))
        sizes = [_mean_square(residuals[:, own], each, ridge) for each in (P, other)]
        filled = np.vstack([P, other * (freedom * np.sqrt((sizes[0] or 1) / sizes[1]))])
        strongest = np.linalg.eigh(filled @ filled.T)[1][:, ::-1][:, : len(other)]
        matrices.append(strongest.T @ filled / spread)
    return matrices


def _solve(residuals: Floats, targets: Floats, ridge: float, tick: Callable[[], None]) -> Floats:
    """Return (covariance + ridge·I)⁻¹·targets, by a system as small as the rows or the columns."""
    count, columns = residuals.shape
    tall = residuals if count >= columns else residuals.T
    system = np.eye(tall.shape[1]) * (ridge * count)
    for rows in row_chunks(*tall.shape):
        tick()
        system += tall[rows].T @ tall[rows]
    tick()
    if count >= columns:
        return np.linalg.solve(system, targets) * count
    explained = np.linalg.solve(system, residuals @ targets).astype(residuals.dtype)
    return (targets - residuals.T @ explained).astype(float) / ridge


def _factor(means: Floats, coefficients: Floats, rank: int) -> Floats:
    """Return a P of at most this rank for which PᵀP·means is near the coefficients."""
    scores = means @ coefficients
    values, vectors = np.linalg.eigh((scores + scores.T) / 2)
    strongest = np.argsort(-np.abs(values))[: min(rank, len(means) - 1)]
    values, vectors = np.abs(values[strongest]), vectors[:, strongest]
    roots = np.sqrt(np.maximum(values, 0.02 * values.mean() + 1e-12))
    return (coefficients @ vectors / roots).T


def _mean_square(residuals: Floats, P: Floats, ridge: float) -> float:
    """Return the mean shrunk variance along the rows of P."""
    projected = residuals @ P.T.astype(residuals.dtype)
    return float(np.square(projected).mean() + ridge * squared_norms(P).mean())
