"""The mean of the surface's traits, and how they vary together.

A region covariance (Tuzel, Porikli and Meer 2006) is taken through the matrix logarithm, after
which plain distances between covariances make sense (Arsigny et al. 2007).
"""

import numpy as np

from lvqstudio.common.arrays import Floats

_LEAST_VARIANCE = 1e-3


class Profile:
    """Of traits (rows, columns, n) whose cells count by shares (rows, columns)."""

    def __init__(self, traits: Floats, shares: Floats) -> None:
        self.shares = shares
        mean = np.tensordot(shares, traits)
        self._centred = traits - mean
        covariance = np.tensordot(
            self._centred * shares[..., None], self._centred, ((0, 1), (0, 1))
        )
        variances, self._axes = np.linalg.eigh(covariance.astype(float))
        self._variances = variances + _LEAST_VARIANCE
        self._pairs = np.triu_indices(len(mean))
        logarithm = (self._axes * np.log(self._variances)) @ self._axes.T
        self.values: Floats = np.concatenate([mean, logarithm[self._pairs]])

    def parts(self, weights: Floats) -> Floats:
        """Split `weights @ values` among the cells by what more of each would do to it."""
        count = len(self._axes)
        of_pairs = np.zeros((count, count))
        of_pairs[self._pairs] = weights[count:]
        # The slope of the logarithm between each two variances, which may be equal.
        gap = self._variances[:, None] / self._variances - 1
        slopes = np.divide(np.log1p(gap), gap, np.ones_like(gap), where=gap != 0) / self._variances
        gradient = (self._axes.T @ of_pairs @ self._axes) * slopes
        along = self._centred @ self._axes
        effects = self._centred @ weights[:count] + ((along @ gradient) * along).sum(axis=2)
        return self.shares * (effects - np.vdot(self.shares, effects) + weights @ self.values)

    def surprise(self) -> Floats:
        """Return each cell's share times its squared Mahalanobis distance from the mean."""
        return self.shares * (np.square(self._centred @ self._axes) / self._variances).sum(axis=2)
