"""Where training starts: prototypes, metrics and Λ."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from lvqstudio.common.arrays import Floats, Ints, Mask
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.dissimilarities import Dissimilarity
from lvqstudio.learning.discriminant import discriminant_matrices
from lvqstudio.learning.factorising import factorise
from lvqstudio.learning.groups import group_means, k_means, thin
from lvqstudio.learning.network import Blocks, Network, owners_of, take_rows
from lvqstudio.learning.screening import informative_blocks
from lvqstudio.learning.settings import Settings

_MOST_SAMPLES = 20_000
"""A start is only a guess, so larger sets are thinned for it."""
_SAMPLES_PER_PROTOTYPE = 10
_READABLE_PER_CLASS = (3, 8)
_READABLE_IN_ALL = 30


@dataclass(frozen=True, eq=False)
class Start:
    """What the user gives instead of the usual start."""

    prototypes: tuple[Floats, ...] | None = None
    labels: Ints | None = None
    """The class of each given prototype; by default they follow `prototypes_per_class`."""
    metrics: tuple[Floats | None, ...] | None = None
    relevance: Floats | None = None
    """Λ, shape (K, K) or (classes, K, K)."""


def initial_network(
    blocks: Blocks,
    labels: Ints,
    dissimilarities: tuple[Dissimilarity, ...],
    settings: Settings,
    given: Start,
    rng: np.random.Generator,
    progress: Progress = no_progress,
) -> Network:
    """Return the network of epoch 0."""

    def tick() -> None:
        progress("Preparing to train", 0, 0)

    if len(labels) > _MOST_SAMPLES:
        rows = thin(labels, _MOST_SAMPLES, rng)
        blocks, labels = take_rows(blocks, rows), labels[rows]
    informed = settings.start == "informed"
    used = np.ones(len(blocks), bool)
    if informed and given.relevance is None:
        views = [
            X if each.metric_shape(X.shape[1]) else each.embed(X, None)
            for each, X in zip(dissimilarities, blocks, strict=True)
        ]
        used = informative_blocks(views, labels, rng, tick)
    network = _plain_network(blocks, labels, dissimilarities, settings, given, used, rng, tick)
    if informed:
        network = _informed(network, blocks, labels, given, used, rng, tick)
    if given.relevance is not None:
        return replace(network, omega=factorise(given.relevance, network.omega.shape, settings))
    return network


def _plain_network(
    blocks: Blocks,
    labels: Ints,
    dissimilarities: tuple[Dissimilarity, ...],
    settings: Settings,
    given: Start,
    used: Mask,
    rng: np.random.Generator,
    tick: Callable[[], None],
) -> Network:
    """Return means of clusters as prototypes, under metrics that know nothing of the classes."""
    sizes = np.bincount(labels)
    shared = []
    for each, X in zip(dissimilarities, blocks, strict=True):
        tick()
        metric = _first_metric(each, X, rng)
        # No gradient would take the weight off a constant column, so it would look relevant.
        if metric is not None and (varies := (X[0] != X).any(axis=0)).any():
            metric = metric * varies
        shared.append(metric)

    kept = np.flatnonzero(used).tolist()
    counts = _prototype_counts(settings, sizes, sum(blocks[block].shape[1] for block in kept))
    if given.prototypes is None:
        counts = np.minimum(counts, sizes)
        owners: Ints = np.repeat(np.arange(len(sizes)), counts)
        views = (dissimilarities[block].embed(blocks[block], shared[block]) for block in kept)
        clusters = _clusters(views, labels, counts, settings.start == "informed", rng)
        prototypes = tuple(group_means(X, clusters, len(owners)) for X in blocks)
    else:
        prototypes = given.prototypes
        if settings.prototypes_per_class is None:
            counts = np.full(len(sizes), max(len(prototypes[0]) // len(sizes), 1))
        owners = np.repeat(np.arange(len(sizes)), counts) if given.labels is None else given.labels
        if len(prototypes[0]) != len(owners) or len(np.unique(owners)) != len(sizes):
            raise InputError(
                f"{len(prototypes[0])} starting prototypes were given, but the settings ask for "
                f"{len(owners)}, at least one for each of the {len(sizes)} classes."
            )

    metrics = given.metrics or tuple(
        None if P is None else np.repeat(P[None], owners_of(each.scope, owners).max() + 1, axis=0)
        for each, P in zip(dissimilarities, shared, strict=True)
    )
    omegas = len(sizes) if settings.relevance_per_class else 1
    return Network(
        dissimilarities=dissimilarities,
        prototypes=tuple(e.constrain(W) for e, W in zip(dissimilarities, prototypes, strict=True)),
        labels=owners,
        metrics=metrics,
        omega=np.tile(np.eye(len(blocks)), (omegas, 1, 1)),
    )


def _informed(
    network: Network,
    blocks: Blocks,
    labels: Ints,
    given: Start,
    used: Mask,
    rng: np.random.Generator,
    tick: Callable[[], None],
) -> Network:
    """Give blocks with a matrix their part of the discriminant, and the rest an average weight."""
    plain = {
        block: P[0]
        for block, P in enumerate(network.metrics)
        if used[block] and P is not None and P.ndim == 3 and given.metrics is None
    }
    metrics = list(network.metrics)
    weights = np.zeros(len(blocks))
    if plain:
        chosen = [blocks[block] for block in plain]
        matrices = discriminant_matrices(chosen, labels, list(plain.values()), rng, tick)
        for block, P in zip(plain, matrices, strict=True):
            weights[block] = np.linalg.norm(P)
            metrics[block] = np.full_like(metrics[block], P / weights[block])
        network = replace(network, metrics=tuple(metrics))
    if (rest := used & (weights == 0)).any():
        tick()
        typical = network.typical_distances(blocks, labels)
        level = (weights * typical)[list(plain)].mean() if plain else 0
        weights[rest] = (level or 1) / np.where(typical > 0, typical, 1)[rest]
    return replace(network, omega=network.omega * weights)


def _prototype_counts(settings: Settings, sizes: Ints, columns: int) -> Ints:
    counts = settings.prototypes_per_class
    if counts is None:
        # Among many columns a second prototype is fitted to chance, unless samples are many too.
        most = np.clip(_READABLE_IN_ALL // len(sizes), *_READABLE_PER_CLASS)
        return np.minimum(sizes // _SAMPLES_PER_PROTOTYPE, sizes.sum() // columns).clip(1, most)
    if isinstance(counts, tuple) and len(counts) != len(sizes):
        raise InputError(f"prototypes_per_class needs one number for each of {len(sizes)} classes.")
    return np.broadcast_to(counts, len(sizes))


def _first_metric(each: Dissimilarity, X: Floats, rng: np.random.Generator) -> Floats | None:
    """Return the identity or, at a limited rank, the main directions of the data."""
    shape = each.metric_shape(X.shape[1])
    if shape is None:
        return None
    if len(shape) == 1:
        return np.full(shape, shape[0] ** -0.5, X.dtype)
    rank, width = shape
    if rank == width:
        return np.eye(width, dtype=X.dtype) / width**0.5
    centred = X - X.mean(axis=0)
    directions = rng.standard_normal((width, rank)).astype(X.dtype)
    for _ in range(4):
        directions = np.linalg.qr(centred.T @ (centred @ directions))[0]
    return directions.T / rank**0.5


def _clusters(
    views: Iterable[Floats], labels: Ints, counts: Ints, by_rank: bool, rng: np.random.Generator
) -> Ints:
    """Assign each sample to one of its class's prototypes, by k-means within the class."""
    clusters = (counts.cumsum() - counts)[labels]
    if counts.max() > 1:
        points = np.hstack([view / (np.sqrt(view.var(axis=0).sum()) or 1) for view in views])
        for label in np.flatnonzero(counts > 1):
            rows = np.flatnonzero(labels == label)
            own = _ranks(points[rows]) if by_rank else points[rows]
            clusters[rows] += k_means(own, counts[label], rng)
    return clusters


def _ranks(X: Floats) -> Floats:
    """Return mid-ranks within each column, among which no outlier can claim a cluster."""
    ranks = np.empty_like(X)
    for column, values in enumerate(X.T):
        _, places, ties = np.unique(values, return_inverse=True, return_counts=True)
        ranks[:, column] = (ties.cumsum() - ties / 2)[places]
    return ranks
