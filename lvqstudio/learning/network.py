"""Prototypes with their metrics and Λ, and the dissimilarity D = dᵀΛd that they define."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.dissimilarities.base import Dissimilarity, Pullback, Scope
from lvqstudio.dissimilarities.geometric import Euclidean, LearnedMatrix

Blocks = Sequence[Floats]
"""Samples as one (n, width) array for each block."""

_CHUNK_VALUES = 1 << 20


def row_chunks(rows: int, width: int) -> Iterator[slice]:
    """Cut rows into runs small enough that working on one needs little memory."""
    size = max(64, _CHUNK_VALUES // max(width, 1))
    return (slice(start, start + size) for start in range(0, max(rows, 1), size))


def take_rows(blocks: Blocks, rows: Ints | slice) -> list[Floats]:
    """Return these rows of every block."""
    return [block[rows] for block in blocks]


def at_unit_trace(omega: Floats) -> Floats:
    """Return a stack of Ω scaled so that the mean trace(Λ) is 1; zeros stay zeros."""
    return omega / (np.sqrt(np.square(omega).sum() / len(omega)) or 1)


def owners_of(scope: Scope, labels: Ints) -> Ints:
    """Return, for each prototype, the position of the metric that it uses."""
    if scope == "shared":
        return np.zeros_like(labels)
    return labels if scope == "class" else np.arange(len(labels))


@dataclass(frozen=True, eq=False)
class Network:
    """An mb-GLVQ classifier on numbered classes. It computes in the precision of its input."""

    dissimilarities: tuple[Dissimilarity, ...]
    prototypes: tuple[Floats, ...]
    """For each block, shape (p, width)."""
    labels: Ints
    """The class of each prototype; every class from 0 up has at least one."""
    metrics: tuple[Floats | None, ...]
    """For each block that learns one: (owners, width) weights or (owners, rank, width) matrices."""
    omega: Floats
    """Shape (1, K, K), or (classes, K, K) for one Λ per class."""

    @cached_property
    def class_count(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def relevance(self) -> Floats:
        """Λ = ΩᵀΩ, in the shape of `omega`."""
        return self.omega.transpose(0, 2, 1) @ self.omega

    @property
    def omega_owners(self) -> Ints:
        """For each prototype, the position of its Ω."""
        return owners_of("shared" if len(self.omega) == 1 else "class", self.labels)

    def astype(self, dtype: np.dtype) -> "Network":
        """Return the same network in another precision."""
        return replace(
            self,
            prototypes=tuple(W.astype(dtype, copy=False) for W in self.prototypes),
            metrics=tuple(M if M is None else M.astype(dtype, copy=False) for M in self.metrics),
            omega=self.omega.astype(dtype, copy=False),
        )

    def prepare(self, blocks: Blocks) -> list[Floats]:
        """Return the samples as `compare` takes them."""
        return [each.prepare(X) for each, X in zip(self.dissimilarities, blocks, strict=True)]

    def constrain(self, blocks: Blocks) -> list[Floats]:
        """Return the samples as prototypes would be, such as histograms that sum to 1."""
        return [each.constrain(X) for each, X in zip(self.dissimilarities, blocks, strict=True)]

    def chunks(self, blocks: Blocks) -> Iterator[slice]:
        """Cut the samples into runs that can each be compared with all prototypes at once."""
        width = max(*(X.shape[1] for X in blocks), len(blocks) * len(self.labels))
        return row_chunks(len(blocks[0]), width)

    def compare(self, prepared: Blocks) -> tuple[Floats, list[Pullback]]:
        """Return every d_k, shape (K, n, p), and each block's pullback."""
        results = [
            _compare_block(each, X, W, metric, self.labels)
            for each, X, W, metric in zip(
                self.dissimilarities, prepared, self.prototypes, self.metrics, strict=True
            )
        ]
        # In memory the samples run fastest, which every later step relies on for its speed.
        parts = [np.ascontiguousarray(d.T) for d, _ in results]
        d = parts[0][None] if len(parts) == 1 else np.stack(parts)
        return d.mT, [pullback for _, pullback in results]

    def combine(self, d: Floats) -> Floats:
        """Return D, shape (n, p), from d of shape (K, n, p)."""
        if len(d) == 1:
            D = d[0] * (
                self.omega[0, 0, 0] if len(self.omega) == 1 else self.omega[self.labels, 0, 0]
            )
            return np.square(D, out=D)
        if len(self.omega) == 1:
            mixed = (self.omega[0] @ d.mT.reshape(len(d), -1)).reshape(d.mT.shape)
            return np.einsum("kpn,kpn->pn", mixed, mixed).T
        mixed = self.omega[self.labels] @ d.transpose(2, 0, 1)
        return np.einsum("pkn,pkn->pn", mixed, mixed).T

    def block_distances(self, blocks: Blocks) -> Floats:
        """Return every d_k, shape (K, n, p)."""
        return np.concatenate(list(self._measure(blocks)), axis=1)

    def distances(self, blocks: Blocks) -> Floats:
        """Return D, shape (n, p)."""
        return np.concatenate([self.combine(d) for d in self._measure(blocks)])

    def _measure(self, blocks: Blocks) -> Iterator[Floats]:
        network = self.astype(blocks[0].dtype)
        for rows in self.chunks(blocks):
            yield network.compare(network.prepare(take_rows(blocks, rows)))[0]

    def class_distances(self, D: Floats) -> Floats:
        """Return D to the nearest prototype of each class, shape (n, classes)."""
        return D[:, self._members].min(axis=1)

    def class_scores(self, D: Floats) -> Floats:
        """Return (D_other − D_c)/(D_other + D_c) for each class c; the largest is the margin."""
        own = self.class_distances(D)
        nearest, second = np.partition(own, 1, axis=1)[:, :2].T[:, :, None]
        other = np.where(own == nearest, second, nearest)
        total = other + own
        return (other - own) / np.where(total > 0, total, 1)

    def winners(self, D: Floats, labels: Ints) -> Ints:
        """Return each sample's nearest prototype of its own class and of another, shape (2, n)."""
        count, own = len(D), self._members.take(labels, axis=1)
        cells = own * count + np.arange(count)
        others = D.T.copy()
        nearest_own = own[0]
        if len(own) > 1:
            nearest_own = self._members[_first_minimum(others.take(cells)), labels]
        others.ravel()[cells] = np.inf
        return np.array([nearest_own, _first_minimum(others)])

    @property
    def _members(self) -> Ints:
        return _members_of(tuple(self.labels.tolist()))

    def typical_distances(self, blocks: Blocks, labels: Ints) -> Floats:
        """Return the root mean square of each d_k over the samples and their two winners."""
        total = np.zeros(len(blocks))
        for rows, d in zip(self.chunks(blocks), self._measure(blocks), strict=True):
            winners = self.winners(self.combine(d), labels[rows])
            total += np.square(d[:, np.arange(d.shape[1]), winners], dtype=float).sum(axis=(1, 2))
        return np.sqrt(total / (2 * len(labels)))

    def scaled_relevance(self, typical_distances: Floats) -> Floats:
        """Return Λ with the blocks on one scale and trace 1, whose diagonal is their importance."""
        scaled = self.relevance * np.outer(typical_distances, typical_distances)
        traces = np.trace(scaled, axis1=1, axis2=2)[:, None, None]
        return scaled / np.where(traces > 0, traces, 1)

    def projected(self, blocks: Blocks) -> tuple["Network", list[Floats]]:
        """Apply each shared matrix once: the same distances, from narrower blocks."""
        parts = [
            (Euclidean(), each.embed(W, P[0]), None, each.embed(X, P[0]))
            if P is not None and type(each) is LearnedMatrix and each.scope == "shared"
            else (each, W, P, X)
            for each, W, P, X in zip(
                self.dissimilarities, self.prototypes, self.metrics, blocks, strict=True
            )
        ]
        dissimilarities, prototypes, metrics, narrow = zip(*parts, strict=True)
        return Network(dissimilarities, prototypes, self.labels, metrics, self.omega), list(narrow)

    def with_prototypes(self, blocks: Blocks, labels: Ints) -> "Network":
        """Return a network with the same metrics and Λ whose prototypes are these samples."""
        metrics = list(self.metrics)
        for index, (each, metric) in enumerate(zip(self.dissimilarities, metrics, strict=True)):
            if metric is not None and each.scope == "prototype":
                metrics[index] = metric[self.winners(self.distances(blocks), labels)[0]]
        prototypes = tuple(self.constrain(blocks))
        return replace(self, prototypes=prototypes, labels=labels, metrics=tuple(metrics))


@lru_cache(maxsize=32)
def _members_of(labels: tuple[int, ...]) -> Ints:
    """Return a column for each class with its prototypes, padded with repeats to one length."""
    counts = np.bincount(labels)
    steps = np.minimum(np.arange(counts.max())[:, None], counts - 1)
    return np.argsort(labels, kind="stable")[counts.cumsum() - counts + steps]


def _first_minimum(values: Floats) -> Ints:
    """Return `values.argmin(axis=0)`, in a fraction of its time."""
    last = len(values) - 1
    countdown = np.arange(last, -1, -1, dtype=np.min_scalar_type(last))[:, None]
    return last - ((values == values.min(axis=0)) * countdown).max(axis=0)


def _compare_block(
    dissimilarity: Dissimilarity, X: Floats, W: Floats, metrics: Floats | None, labels: Ints
) -> tuple[Floats, Pullback]:
    if metrics is None or dissimilarity.scope == "shared":
        return dissimilarity.compare(X, W, None if metrics is None else metrics[0])

    owners = owners_of(dissimilarity.scope, labels)
    members = {int(owner): np.flatnonzero(owners == owner) for owner in np.unique(owners)}
    d = np.empty((len(X), len(W)), X.dtype, order="F")
    for owner, own in members.items():
        d[:, own] = dissimilarity.compare(X, W[own], metrics[owner])[0]

    def pullback(weights: Floats) -> tuple[Floats, Floats]:
        on_prototypes, on_metrics = np.zeros_like(W), np.zeros_like(metrics)
        for owner, own in members.items():
            # Few samples pull on one owner, so comparing them again beats keeping everything.
            pulls = weights.T[own]
            rows = np.flatnonzero(pulls.any(axis=0))
            _, pull = dissimilarity.compare(X[rows], W[own], metrics[owner])
            on_prototypes[own], on_metrics[owner] = pull(pulls.take(rows, axis=1).T)
        return on_prototypes, on_metrics

    return d, pullback
