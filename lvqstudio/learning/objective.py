"""The cost Σ L(μ) and its analytic gradient."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.learning.network import Blocks, Network, take_rows
from lvqstudio.learning.settings import Settings
from lvqstudio.learning.space import ParameterSpace


@dataclass(frozen=True)
class Batch:
    """Prepared samples, with weights that have a mean of 1 over the training set."""

    prepared: Blocks
    labels: Ints
    weights: Floats

    def take(self, rows: Ints | slice) -> "Batch":
        return Batch(take_rows(self.prepared, rows), self.labels[rows], self.weights[rows])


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
    total = np.where(total > np.finfo(total.dtype).tiny ** 0.5, total, np.inf)
    return (own - other) / total, np.array([other, -own]) / total * (2 / total)


def activate(mu: Floats, settings: Settings) -> tuple[Floats, Floats]:
    """Return L(μ) and its derivative."""
    if settings.activation == "identity":
        return mu, np.ones_like(mu)
    sigmoid = 0.5 + 0.5 * np.tanh(mu * (settings.slope / 2))
    return sigmoid, settings.slope * sigmoid * (1 - sigmoid)


class Objective:
    """The weighted mean of L(μ) over a batch, plus the penalty on the metrics."""

    def __init__(self, space: ParameterSpace, samples: Batch, settings: Settings) -> None:
        self.space = space
        self.samples = samples
        self._settings = settings

    def __call__(self, vector: Floats, batch: Batch | None = None, slope: bool = True) -> Point:
        batch = batch or self.samples
        network = self.space.view(vector)
        gradient = np.zeros_like(vector)
        cost = errors = 0.0
        for rows in network.chunks(batch.prepared):
            part = batch.take(rows)
            losses, mistakes, pulls = self._measure(network, part, len(batch.labels))
            cost += float(np.dot(losses.astype(float), part.weights))
            errors += mistakes
            if slope:
                self._accumulate(gradient, pulls)
        cost /= len(batch.labels)
        if self._settings.regularisation:
            cost += self._penalise(vector, gradient)
        if slope:
            self.space.restrict(gradient, vector)
        return Point(vector, cost, errors / len(batch.labels), gradient)

    def _measure(
        self, network: Network, batch: Batch, total: int
    ) -> tuple[Floats, int, Iterator[Floats]]:
        """Return L(μ), the number of mistakes and, lazily, the gradient segment by segment."""
        d, pullbacks = network.compare(batch.prepared)
        D = network.combine(d)
        winners = network.winners(D, batch.labels)
        cells = (winners + np.arange(0, D.size, D.shape[1])).ravel()
        mu, by_distance = relative_distance(*D.take(cells).reshape(2, -1))
        losses, by_mu = activate(mu, self._settings)

        def pulls() -> Iterator[Floats]:
            on_D = (by_distance * (by_mu * batch.weights * (2 / total))).ravel()
            won = d.reshape(len(d), -1).take(cells, axis=1)
            on_d, on_omega = _through_omega(network, won, on_D, winners.ravel())
            on_metrics = []
            weights = np.zeros(D.size, D.dtype)
            for pullback, on_block in zip(pullbacks, on_d, strict=True):
                weights[cells] = on_block
                on_prototypes, on_metric = pullback(weights.reshape(D.shape))
                yield on_prototypes
                if on_metric is not None:
                    on_metrics.append(on_metric)
            yield from on_metrics
            yield on_omega * self.space.block_weights

        return losses, int(np.count_nonzero(mu >= 0)), pulls()

    def _accumulate(self, gradient: Floats, pulls: Iterable[Floats]) -> None:
        for segment, pull in zip(self.space.segments, pulls, strict=True):
            gradient[segment.span] += pull.ravel()

    def _penalise(self, vector: Floats, gradient: Floats) -> float:
        """Add the gradient of −ln det(PPᵀ)/2 for each row of P, and return that penalty."""
        penalty = 0.0
        for segment in self.space.segments:
            if segment.kind == "prototypes":
                continue
            metric = segment.of(vector).astype(float)
            rank = metric.shape[1]
            weight = self._settings.regularisation / (rank * len(metric))
            # Column weights are a diagonal matrix, whose determinant is that of 1×1 matrices.
            matrices = metric.reshape(-1, 1, 1) if metric.ndim == 2 else metric
            gram = matrices @ matrices.transpose(0, 2, 1) + 1e-9 * np.eye(matrices.shape[1])
            penalty -= weight / 2 * float(np.linalg.slogdet(gram * rank)[1].sum())
            gradient[segment.span] -= weight * np.linalg.solve(gram, matrices).ravel()
        return penalty


def _through_omega(
    network: Network, d: Floats, on_D: Floats, winners: Ints
) -> tuple[Floats, Floats]:
    """Return the gradients of Σ on_D·D/2 for d, shape (K, m), and for Ω."""
    on_d, on_omega = np.empty_like(d), np.empty_like(network.omega)
    for owner, omega in enumerate(network.omega):
        own = slice(None) if len(network.omega) == 1 else network.labels[winners] == owner
        mixed = np.dot(omega, d[:, own]) * on_D[own]
        on_d[:, own] = np.dot(omega.T, mixed)
        on_omega[owner] = mixed @ d[:, own].T
    return on_d, on_omega
