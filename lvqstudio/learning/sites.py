"""What sites, such as farms or cameras, add to samples of the same class."""

import numpy as np

from lvqstudio.common.arrays import Floats, Ints, Mask
from lvqstudio.learning.groups import group_means, thin

_LEAST_OVERLAP = 0.18
"""A class that shares less of its sites with the other classes cannot be told from its site."""
_MOST_SAMPLES = 5000
_SHUFFLES = 20
_ABOVE_CHANCE = 1.3
_RANDOM_SHARE = 0.2
"""Offsets are estimates, so adding them in full would also blind the metric to their errors."""


def confounded_classes(labels: Ints, sites: Ints) -> Mask:
    """Say of each class whether it comes almost wholly from sites that hold little else."""
    counts = np.zeros((labels.max() + 1, sites.max() + 1))
    np.add.at(counts, (labels, sites), 1)
    own = counts / counts.sum(axis=1, keepdims=True)
    others = (own.sum(axis=0) - own) / (len(own) - 1)
    return np.minimum(own, others).sum(axis=1) < _LEAST_OVERLAP


class Untying:
    """Takes its site's offset from each sample, and adds some of a random site's instead.

    The offsets then say nothing of the class, so training learns to ignore their directions.
    Samples of a confounded class stay as they are.
    """

    def __init__(self, labels: Ints, sites: Ints, rng: np.random.Generator) -> None:
        self._rows = np.flatnonzero(~confounded_classes(labels, sites)[labels])
        self._sites = sites[self._rows]
        self._random_sites = rng.permutation(self._sites)
        if not len(self._rows):
            return
        self._some = self._rows[thin(labels[self._rows], _MOST_SAMPLES, rng)]
        self._labels = labels[self._some]
        design = self._within(np.eye(sites.max() + 1)[sites[self._some]])
        self._basis, strengths, directions = np.linalg.svd(design, full_matrices=False)
        real = strengths > 1e-6
        self._basis, self._inverse = self._basis[:, real], directions[real].T / strengths[real]
        # `thin` sorts by class, so these shuffle the sites within each class.
        draws = rng.random((_SHUFFLES, len(self._some)))
        self._shuffles = [np.lexsort((draw, self._labels)) for draw in draws]

    def apply(self, X: Floats) -> tuple[Floats, float]:
        """Return a block untied, and the sites' share of its variance within classes.

        A block in which the sites differ no more than shuffled ones comes back as it is, with 0.
        """
        if not len(self._rows):
            return X, 0.0
        within = self._within(X[self._some].astype(float))
        effects = self._basis.T @ within
        chance = [np.square(self._basis[order].T @ within).sum() for order in self._shuffles]
        if np.square(effects).sum() <= _ABOVE_CHANCE * max(chance):
            return X, 0.0
        offsets = self._inverse @ effects
        offsets -= np.bincount(self._sites, minlength=len(offsets)) @ offsets / len(self._rows)
        offsets = offsets.astype(X.dtype)
        untied = X.copy()
        untied[self._rows] += _RANDOM_SHARE * offsets[self._random_sites] - offsets[self._sites]
        return untied, float((np.square(effects).sum() - np.mean(chance)) / np.square(within).sum())

    def _within(self, X: Floats) -> Floats:
        return X - group_means(X, self._labels, self._labels.max() + 1)[self._labels]
