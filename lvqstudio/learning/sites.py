"""The directions in which sites, such as farms or cameras, differ within the same class."""

import numpy as np

from lvqstudio.common.arrays import Floats, Ints, Mask
from lvqstudio.learning.groups import group_means, thin

LEAST_OVERLAP = 0.18
"""A class that shares less of its sites with the other classes cannot be told from its site."""
_MOST_SAMPLES = 5000
_MOST_DIRECTIONS = 8
_SHUFFLES = 10
_ABOVE_CHANCE = 1.2


def confounded_classes(labels: Ints, sites: Ints) -> Mask:
    """Say of each class whether it comes almost wholly from sites that hold little else."""
    counts = np.zeros((labels.max() + 1, sites.max() + 1))
    np.add.at(counts, (labels, sites), 1)
    own = counts / counts.sum(axis=1, keepdims=True)
    others = (own.sum(axis=0) - own) / (len(own) - 1)
    return np.minimum(own, others).sum(axis=1) < LEAST_OVERLAP


def site_directions(
    X: Floats, labels: Ints, sites: Ints, rng: np.random.Generator
) -> tuple[Floats, float]:
    """Return orthonormal rows that separate the sites, and the sites' share of the variance.

    Only directions that beat shuffled sites count, and none takes from a confounded class.
    """
    confounded = confounded_classes(labels, sites)
    rows = thin(labels, _MOST_SAMPLES, rng)
    X, labels, sites = X[rows].astype(float), labels[rows], sites[rows]
    means = group_means(X, labels, labels.max() + 1)
    within = X - means[labels]
    protected = orthonormal((means - means.mean(axis=0))[confounded])
    within -= within @ protected.T @ protected
    cells = np.unique(labels * (sites.max() + 1) + sites, return_inverse=True)[1]

    def offsets(cells: Ints) -> Floats:
        """Return each site's offset within each class, weighted by its number of samples."""
        return group_means(within, cells, cells.max() + 1) * np.sqrt(np.bincount(cells))[:, None]

    # `thin` sorts by class, so this shuffles the sites within each class.
    shuffled = (cells[np.lexsort((rng.random(len(cells)), labels))] for _ in range(_SHUFFLES))
    chance = np.array([np.linalg.svd(offsets(each), compute_uv=False) for each in shuffled])
    _, strengths, directions = np.linalg.svd(offsets(cells), full_matrices=False)
    real = int((strengths > _ABOVE_CHANCE * chance.max() + 1e-9 * np.abs(X).max()).sum())
    explained = np.square(strengths).sum() - np.square(chance).sum(axis=1).mean()
    share = max(float(explained / (np.square(within).sum() or 1)), 0.0)
    return directions[: min(real, _MOST_DIRECTIONS)], share


def orthonormal(rows: Floats) -> Floats:
    """Return orthonormal rows that span the same directions."""
    if not len(rows):
        return rows
    _, strengths, directions = np.linalg.svd(rows, full_matrices=False)
    return directions[strengths > 1e-6 * strengths[0]]
