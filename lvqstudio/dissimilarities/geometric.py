"""Distances between points: Euclidean, with or without a learned metric, Manhattan and cosine."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import get_args

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.common.errors import InputError
from lvqstudio.dissimilarities.base import Dissimilarity, Pullback, Scope

_NARROW = 32
"""Up to this many columns, a product costs more to set up than to multiply."""


def squared_norms(rows: Floats) -> Floats:
    """Return each row's squared length."""
    return np.einsum("ij,ij->i", rows, rows)


def inner_products(X: Floats, W: Floats) -> Floats:
    """Return XWᵀ stored column by column: numpy is quick only along the long side of an array."""
    return (W @ X.T).T


def euclidean(Z: Floats, V: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
    """Return ‖z − v‖ for all pairs, and a map from weights on them to weights on ‖z − v‖²/2."""
    d = inner_products(Z, -2 * V)
    d += squared_norms(Z)[:, None]
    # Taking off the size of the rounding error leaves equal points at exactly zero.
    d += squared_norms(V) * (1 - 16 * np.finfo(d.dtype).eps)
    touching = d <= 0 if d.min(initial=1) <= 0 else None
    if touching is not None:
        d[touching] = 0
    np.sqrt(d, out=d)
    return d, lambda weights: weights / (d if touching is None else np.where(touching, np.inf, d))


def pull_on_rows(weights: Floats, rows: Floats, others: Floats) -> Floats:
    """Return the gradient of Σ weights·‖row − other‖²/2 for the rows."""
    gradient = rows * (weights @ np.ones(len(others), weights.dtype))[:, None]
    gradient -= np.matmul(weights, others, out=np.empty_like(gradient))
    return gradient


@dataclass(frozen=True)
class Euclidean(Dissimilarity):
    """‖x − w‖, the distance of GLVQ."""

    name = "euclidean"
    title = "Euclidean"
    standardisable = True

    def compare(self, X: Floats, W: Floats, metric: Floats | None) -> tuple[Floats, Pullback]:
        d, on_squares = euclidean(X, W)
        return d, lambda weights: (pull_on_rows(on_squares(weights).T, W, X), None)


@dataclass(frozen=True)
class _LearnedMetric(Dissimilarity):
    standardisable = True
    scope: Scope = "shared"

    def __post_init__(self) -> None:
        if self.scope not in get_args(Scope):
            raise InputError(f"scope must be one of {', '.join(get_args(Scope))}.")


@dataclass(frozen=True)
class WeightedEuclidean(_LearnedMetric):
    """‖diag(r)(x − w)‖ with learned r, the distance of GRLVQ."""

    name = "weighted"
    title = "Weighted Euclidean"

    def metric_shape(self, width: int) -> tuple[int, ...]:
        return (width,)

    def embed(self, X: Floats, metric: Floats | None) -> Floats:
        assert metric is not None
        return X * metric

    def compare(self, X: Floats, W: Floats, metric: Floats | None) -> tuple[Floats, Pullback]:
        Z, V = self.embed(X, metric), self.embed(W, metric)
        d, on_squares = euclidean(Z, V)

        def pullback(weights: Floats) -> tuple[Floats, Floats]:
            pulls = on_squares(weights)
            on_Z, on_V = pull_on_rows(pulls, Z, V), pull_on_rows(pulls.T, V, Z)
            on_metric = np.einsum("ij,ij->j", on_Z, X) + np.einsum("ij,ij->j", on_V, W)
            return self.embed(on_V, metric), on_metric

        return d, pullback


@dataclass(frozen=True)
class LearnedMatrix(_LearnedMetric):
    """‖P(x − w)‖ with a learned P of full or limited rank, the distance of GMLVQ and LGMLVQ."""

    name = "matrix"
    title = "Learned matrix"
    rank: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.rank is not None and not (isinstance(self.rank, Integral) and self.rank >= 1):
            raise InputError("rank must be a whole number of at least 1.")

    def metric_shape(self, width: int) -> tuple[int, ...]:
        return (min(self.rank or width, width), width)

    def embed(self, X: Floats, metric: Floats | None) -> Floats:
        assert metric is not None
        return inner_products(X, metric)

    def compare(self, X: Floats, W: Floats, metric: Floats | None) -> tuple[Floats, Pullback]:
        Z, V = self.embed(X, metric), self.embed(W, metric)
        d, on_squares = euclidean(Z, V)

        def pullback(weights: Floats) -> tuple[Floats, Floats]:
            assert metric is not None
            pulls = on_squares(weights)
            if X.shape[1] <= min(_NARROW, 2 * len(metric)):
                on_V, on_metric = _pull_in_one_product(pulls, X, Z, V, metric)
            else:
                on_V, on_metric = pull_on_rows(pulls.T, V, Z), pull_on_rows(pulls, Z, V).T @ X
            on_metric += on_V.T @ W
            return on_V @ metric, on_metric

        return d, pullback


def _pull_in_one_product(
    pulls: Floats, X: Floats, Z: Floats, V: Floats, P: Floats
) -> tuple[Floats, Floats]:
    """Return the gradients for V and, through Z = XPᵀ, for P, in one pass over the samples."""
    stacked = np.empty((len(P) + len(V), len(X)), X.dtype)
    np.multiply(Z.T, pulls.sum(axis=1), out=stacked[: len(P)])
    stacked[len(P) :] = pulls.T
    product = stacked @ X
    on_metric, pulled = product[: len(P)], product[len(P) :]
    on_metric -= V.T @ pulled
    return V * pulls.sum(axis=0)[:, None] - pulled @ P.T, on_metric


@dataclass(frozen=True)
class Manhattan(Dissimilarity):
    """Σ|x − w|."""

    name = "manhattan"
    title = "Manhattan"
    standardisable = True

    def compare(self, X: Floats, W: Floats, metric: Floats | None) -> tuple[Floats, Pullback]:
        from scipy.spatial.distance import cdist

        def pullback(weights: Floats) -> tuple[Floats, None]:
            gradient = np.empty_like(W)
            for index, column in enumerate(weights.T):
                rows = np.flatnonzero(column)
                gradient[index] = column[rows] @ np.sign(W[index] - X[rows])
            return gradient, None

        return cdist(X, W, "cityblock").astype(X.dtype), pullback


@dataclass(frozen=True)
class Cosine(Dissimilarity):
    """1 − cos of the angle between x and w. A row of zeros is at 1 from everything."""

    name = "cosine"
    title = "Cosine"

    def prepare(self, X: Floats) -> Floats:
        return X / self._lengths(X)

    def constrain(self, W: Floats) -> Floats:
        return self.prepare(W)

    def embed(self, X: Floats, metric: Floats | None) -> Floats:
        return self.prepare(X)

    def compare(self, X: Floats, W: Floats, metric: Floats | None) -> tuple[Floats, Pullback]:
        lengths = self._lengths(W)
        directions = W / lengths

        def pullback(weights: Floats) -> tuple[Floats, None]:
            pull = weights.T @ X
            along = np.einsum("ij,ij->i", pull, directions)[:, None]
            return (along * directions - pull) / lengths, None

        return np.maximum(1 - inner_products(X, directions), 0), pullback

    @staticmethod
    def _lengths(rows: Floats) -> Floats:
        lengths = np.sqrt(squared_norms(rows))[:, None]
        return np.where(lengths > 0, lengths, 1)
