"""The cost Σ L(μ) and its analytic gradient."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.learning.network import Blocks, Network, take_rows
from lvqstudio.learning.settings import Activation, Settings
from lvqstudio.learning.space import ParameterSpace

_Measured = tuple[float, int, Floats]

_NO_DISTANCE = 1e-19
_SLOPES = (4.0, 10.0)
_SIGNS = np.array([[1], [-1]], np.float32)
_WORTH_TWO_CORES = 3e7
"""Multiplications for each block, below which a second thread costs more than it saves."""

# Once it has freed a block this large, glibc keeps the memory of our temporary arrays instead of
# asking the system for it at every step, which takes a quarter of the time of a fit.
np.empty(30 << 20, np.uint8)


@dataclass(frozen=True)
class Batch:
    """Prepared samples, with weights that have a mean of 1 over the training set."""

    prepared: Blocks
    labels: Ints
    weights: Floats

    def take(self, rows: Ints | slice) -> "Batch":
        return Batch(take_rows(self.prepared, rows), self.labels[rows], self.weights[rows])

    @property
    def effective_size(self) -> float:
        """Weights that lean on a few rare samples make a set as good as a smaller one."""
        return len(self.labels) / float(np.square(self.weights).mean())


@dataclass(frozen=True)
class Point:
    """A position in the parameter space and what the objective found there."""

    vector: Floats
    cost: float
    error: float
    gradient: Floats
    """All zero when it was not asked for."""


def relative_distance(own: Floats, other: Floats) -> tuple[Floats, Floats]:
    """Return μ from D⁺ and D⁻, and its derivatives by each of them, shape (2, n)."""
    total = own + other
    total[total < _NO_DISTANCE] = np.inf
    mu = (own - other) / total
    return mu, (_SIGNS - mu) / total


def activate(mu: Floats, activation: Activation, slope: float) -> tuple[Floats, Floats]:
    """Return L(μ) and its derivative."""
    if activation == "identity":
        return mu, np.ones_like(mu)
    half = 0.5 * np.tanh(mu * (slope / 2))
    return half + 0.5, slope * (0.25 - half * half)


def _fitting_slope(samples: Batch) -> float:
    """Return a slope at which the border between classes rests on more than a few samples.

    A steep sigmoid heeds only μ near 0. More samples lie there in a large set, and in a wide one.
    """
    columns = sum(X.shape[1] for X in samples.prepared)
    return float(np.clip(np.sqrt(samples.effective_size + columns) / 4, *_SLOPES))


class Objective:
    """The weighted mean of L(μ) over a batch, plus the penalty on the metrics."""

    def __init__(
        self,
        space: ParameterSpace,
        samples: Batch,
        settings: Settings,
        helper: Executor | None = None,
    ) -> None:
        """A `helper` measures every other part of a large batch."""
        self._helper = helper
        self.space = space
        self.samples = samples
        self._settings = settings
        self._slope = _fitting_slope(samples) if settings.slope is None else float(settings.slope)
        self._all_parts = self._parts(samples)
        if len(self._all_parts) <= 2:
            # Products with few columns are quickest when each column lies in one piece.
            self._all_parts = [
                replace(part, prepared=list(map(np.asfortranarray, part.prepared)))
                for part in self._all_parts
            ]

    def __call__(self, vector: Floats, batch: Batch | None = None, slope: bool = True) -> Point:
        count = len((batch or self.samples).labels)
        parts = self._parts(batch) if batch else self._all_parts
        job = partial(self._measure, self.space.view(vector), count, slope)
        helper = self._helper
        results = _in_pairs(job, parts, helper) if helper and len(parts) > 1 else map(job, parts)
        cost, errors, gradient = next(results)
        for more_cost, more_errors, more_gradient in results:
            cost, errors = cost + more_cost, errors + more_errors
            gradient += more_gradient
        if self._settings.regularisation:
            cost += self._penalise(vector, gradient)
        if slope:
            self.space.restrict(gradient, vector)
        return Point(vector, cost, errors / count, gradient)

    def _parts(self, batch: Batch) -> list[Batch]:
        """Cut a batch by its size alone, so that the number of cores changes no rounding."""
        rows, origin = len(batch.labels), self.space.origin
        count = len(list(self.space.start.chunks(batch.prepared)))
        if rows > 1 and rows * origin.size > _WORTH_TWO_CORES * len(batch.prepared):
            count += count % 2
        if count == 1:
            return [batch]
        size = -(-rows // count)
        return [batch.take(slice(first, first + size)) for first in range(0, rows, size)]

    def _measure(self, network: Network, total: int, slope: bool, batch: Batch) -> _Measured:
        """Return this part's share of the cost, its mistakes and its share of the gradient."""
        d, pullbacks = network.compare(batch.prepared)
        D = network.combine(d)
        winners = network.winners(D, batch.labels)
        cells = winners * len(D) + np.arange(len(D))
        own, other = D.T.take(cells)
        mu, by_distance = relative_distance(own, other)
        losses, by_mu = activate(mu, self._settings.activation, self._slope)
        cost = float(np.add.reduce(losses * batch.weights, dtype=float)) / total
        mistakes = int(np.count_nonzero(mu >= 0))
        if not slope:
            return cost, mistakes, np.zeros_like(self.space.origin)

        cells = cells.ravel()
        on_D = (by_distance * (by_mu * batch.weights * (2 / total))).ravel()
        won = d.mT.reshape(len(d), -1).take(cells, axis=1)
        on_d, on_omega = _through_omega(network, won, on_D, winners.ravel())
        weights = np.zeros(D.shape, D.dtype, order="F")
        pulls = []
        for pullback, on_block in zip(pullbacks, on_d, strict=True):
            weights.ravel("F")[cells] = on_block
            pulls.append(pullback(weights))
        on_prototypes, on_metrics = zip(*pulls, strict=True)
        return cost, mistakes, self.space.gradient(on_prototypes, on_metrics, on_omega)

    def _penalise(self, vector: Floats, gradient: Floats) -> float:
        """Add the gradient of −ln det(PPᵀ)/2 for each row of P, and return that penalty."""
        penalty = 0.0
        for segment in self.space.matrices:
            metric = segment.of(vector).astype(float)
            rank = metric.shape[1]
            weight = self._settings.regularisation / (rank * len(metric))
            # Column weights are a diagonal matrix, whose determinant is that of 1×1 matrices.
            matrices = metric.reshape(-1, 1, 1) if metric.ndim == 2 else metric
            gram = matrices @ matrices.transpose(0, 2, 1) + 1e-9 * np.eye(matrices.shape[1])
            penalty -= weight / 2 * float(np.linalg.slogdet(gram * rank)[1].sum())
            gradient[segment.span] -= weight * np.linalg.solve(gram, matrices).ravel()
        return penalty


def _in_pairs(
    job: Callable[[Batch], _Measured], parts: list[Batch], helper: Executor
) -> Iterator[_Measured]:
    for first in range(0, len(parts), 2):
        second = [helper.submit(job, part) for part in parts[first + 1 : first + 2]]
        yield job(parts[first])
        yield from (future.result() for future in second)


def _through_omega(
    network: Network, d: Floats, on_D: Floats, winners: Ints
) -> tuple[Floats, Floats]:
    """Return the gradients of Σ on_D·D/2 for d, shape (K, m), and for Ω."""
    if network.omega.size == 1:
        # μ does not change with the scale of D.
        return d * on_D * network.omega.item() ** 2, 0 * network.omega
    on_d, on_omega = np.empty_like(d), np.empty_like(network.omega)
    for owner, omega in enumerate(network.omega):
        own = slice(None) if len(network.omega) == 1 else network.labels[winners] == owner
        mixed = np.dot(omega, d[:, own]) * on_D[own]
        on_d[:, own] = np.dot(omega.T, mixed)
        on_omega[owner] = mixed @ d[:, own].T
    return on_d, on_omega
