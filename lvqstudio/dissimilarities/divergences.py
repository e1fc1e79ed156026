"""Divergences between histograms. The sample is always the first argument."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.common.errors import InputError
from lvqstudio.dissimilarities.base import Dissimilarity, Pullback
from lvqstudio.dissimilarities.geometric import euclidean, inner_products, pull_on_rows

LARGEST_GAMMA = 4.0
"""Beyond this, powers of small shares vanish in single precision."""


def shares(rows: Floats) -> Floats:
    """Scale each row to sum to 1. A row of zeros says nothing, so it becomes uniform."""
    totals = rows.sum(axis=1, keepdims=True)
    return np.where(totals > 0, rows / np.where(totals > 0, totals, 1), 1 / rows.shape[1])


class _OnHistograms(Dissimilarity):
    non_negative = True

    @property
    def floor(self) -> float:
        """The smallest bin of a prototype, as a share of the mean bin."""
        return 1e-3

    def constrain(self, W: Floats) -> Floats:
        return shares(np.maximum(shares(np.maximum(W, 0)), self.floor / W.shape[1]))

    def embed(self, X: Floats, metric: Floats | None) -> Floats:
        return np.sqrt(shares(X))


@dataclass(frozen=True)
class GammaDivergence(_OnHistograms):
    """The γ-divergence: Kullback-Leibler at γ = 0 and Cauchy-Schwarz at γ = 1."""

    name = "gamma"
    title = "γ-divergence"
    gamma: float = 1.5

    def __post_init__(self) -> None:
        if not 0 <= self.gamma <= LARGEST_GAMMA:
            raise InputError(f"γ must be between 0 and {LARGEST_GAMMA:g}.")

    @property
    def floor(self) -> float:
        # Below γ = 1 the gradient grows without bound as a bin empties.
        return 1e-6 if self.gamma >= 1 else super().floor

    @property
    def _at_limit(self) -> bool:
        # Dividing by a smaller γ loses more to rounding than the limit differs by.
        return self.gamma < 1e-4

    def prepare(self, X: Floats) -> Floats:
        X = shares(X)
        if self._at_limit:
            negative_entropy = np.einsum("ij,ij->i", X, np.log(np.where(X > 0, X, 1)))
            return np.column_stack([X, negative_entropy])
        # The divergence ignores scale, and at this scale its first term is zero.
        return X / (X ** (self.gamma + 1)).sum(axis=1, keepdims=True) ** (1 / (self.gamma + 1))

    def compare(self, X: Floats, W: Floats, metric: Floats | None) -> tuple[Floats, Pullback]:
        if self._at_limit:
            return _kullback_leibler(X[:, :-1], X[:, -1:], W)
        powers = W**self.gamma
        masses = np.einsum("ij,ij->i", powers, W)
        overlaps = np.maximum(inner_products(X, powers), 1e-30)
        d = np.log(masses) / (self.gamma + 1) - np.log(overlaps) / self.gamma

        def pullback(weights: Floats) -> tuple[Floats, None]:
            push = (weights.sum(axis=0) / masses)[:, None]
            return powers * (push - (weights / overlaps).T @ X / W), None

        return np.maximum(d, 0), pullback


def _kullback_leibler(X: Floats, negative_entropy: Floats, W: Floats) -> tuple[Floats, Pullback]:
    totals = W.sum(axis=1, keepdims=True)

    def pullback(weights: Floats) -> tuple[Floats, None]:
        return weights.sum(axis=0)[:, None] / totals - weights.T @ X / W, None

    return np.maximum(negative_entropy - inner_products(X, np.log(W / totals)), 0), pullback


@dataclass(frozen=True)
class _FixedGamma(GammaDivergence):
    def to_parts(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return {"name": self.name}, {}


@dataclass(frozen=True)
class KullbackLeibler(_FixedGamma):
    """The γ-divergence in the limit γ → 0."""

    name = "kullback-leibler"
    title = "Kullback-Leibler"
    gamma: float = field(default=0.0, init=False, repr=False)


@dataclass(frozen=True)
class CauchySchwarz(_FixedGamma):
    """The γ-divergence at γ = 1."""

    name = "cauchy-schwarz"
    title = "Cauchy-Schwarz"
    gamma: float = field(default=1.0, init=False, repr=False)


@dataclass(frozen=True)
class Hellinger(_OnHistograms):
    """‖√x − √w‖ / √2 between rows that sum to 1."""

    name = "hellinger"
    title = "Hellinger"

    def prepare(self, X: Floats) -> Floats:
        return np.sqrt(shares(X) / 2)

    def compare(self, X: Floats, W: Floats, metric: Floats | None) -> tuple[Floats, Pullback]:
        roots = self.prepare(W)
        d, on_squares = euclidean(X, roots)

        def pullback(weights: Floats) -> tuple[Floats, None]:
            on_logs = pull_on_rows(on_squares(weights).T, roots, X) * roots / 2
            through_total = on_logs.sum(axis=1, keepdims=True) / W.sum(axis=1, keepdims=True)
            return on_logs / W - through_total, None

        return d, pullback
