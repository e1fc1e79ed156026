"""Where training starts: prototypes, metrics and Λ."""

from dataclasses import dataclass, replace

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.errors import InputError
from lvqstudio.dissimilarities import Dissimilarity
from lvqstudio.dissimilarities.geometric import euclidean
from lvqstudio.learning.factorising import factorise
from lvqstudio.learning.network import Blocks, Network, owners_of, take_rows
from lvqstudio.learning.settings import Settings

_MOST_SAMPLES = 20_000
"""A start is only a guess, so larger sets are thinned for it."""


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
) -> Network:
    """Return the network of epoch 0."""
    if len(labels) > _MOST_SAMPLES:
        rows = _thin(labels, rng)
        blocks, labels = take_rows(blocks, rows), labels[rows]
    class_count = int(labels.max()) + 1
    shared = [_first_metric(each, X, rng) for each, X in zip(dissimilarities, blocks, strict=True)]

    counts = _prototype_counts(settings, class_count)
    if given.prototypes is None:
        counts = np.minimum(counts, np.bincount(labels))
        owners = np.repeat(np.arange(class_count), counts)
        clusters = _clusters(blocks, labels, dissimilarities, shared, counts, rng)
        prototypes = tuple(group_means(X, clusters, len(owners)) for X in blocks)
    else:
        owners = np.repeat(np.arange(class_count), counts) if given.labels is None else given.labels
        prototypes = given.prototypes
        if len(prototypes[0]) != len(owners) or len(np.unique(owners)) != class_count:
            raise InputError(
                f"{len(prototypes[0])} starting prototypes were given, but the settings ask for "
                f"{len(owners)}, at least one for each of the {class_count} classes."
            )

    metrics = given.metrics or tuple(
        None if P is None else np.repeat(P[None], owners_of(each.scope, owners).max() + 1, axis=0)
        for each, P in zip(dissimilarities, shared, strict=True)
    )
    omegas = class_count if settings.relevance_per_class else 1
    network = Network(
        dissimilarities=dissimilarities,
        prototypes=tuple(e.constrain(W) for e, W in zip(dissimilarities, prototypes, strict=True)),
        labels=owners,
        metrics=metrics,
        omega=np.tile(np.eye(len(blocks)), (omegas, 1, 1)),
    )
    if given.relevance is not None:
        omega = factorise(given.relevance, network.omega.shape, settings)
        return replace(network, omega=omega)
    if settings.start == "informed" and len(blocks) > 1:
        typical = network.typical_distances(blocks, labels)
        return replace(network, omega=network.omega / np.where(typical > 0, typical, 1))
    return network


def group_means(X: Floats, groups: Ints, count: int) -> Floats:
    """Return the mean row of each group; an empty group's is zero."""
    members = (groups == np.arange(count)[:, None]).astype(X.dtype)
    return members @ X / np.maximum(members.sum(axis=1, keepdims=True), 1)


def _thin(labels: Ints, rng: np.random.Generator) -> Ints:
    sizes = np.bincount(labels)
    return np.flatnonzero(rng.random(len(labels)) * sizes[labels] < _MOST_SAMPLES / len(sizes))


def _prototype_counts(settings: Settings, class_count: int) -> Ints:
    counts = settings.prototypes_per_class
    if isinstance(counts, tuple) and len(counts) != class_count:
        raise InputError(
            f"prototypes_per_class needs one number for each of {class_count} classes."
        )
    return np.broadcast_to(counts, class_count)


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
    blocks: Blocks,
    labels: Ints,
    dissimilarities: tuple[Dissimilarity, ...],
    metrics: list[Floats | None],
    counts: Ints,
    rng: np.random.Generator,
) -> Ints:
    """Assign each sample to one of its class's prototypes, by k-means within the class."""
    clusters = (counts.cumsum() - counts)[labels]
    if counts.max() > 1:
        views = [e.embed(X, P) for e, X, P in zip(dissimilarities, blocks, metrics, strict=True)]
        points = np.hstack([view / (np.sqrt(view.var(axis=0).sum()) or 1) for view in views])
        for label in np.flatnonzero(counts > 1):
            rows = np.flatnonzero(labels == label)
            clusters[rows] += _k_means(points[rows], counts[label], rng)
    return clusters


def _k_means(points: Floats, count: int, rng: np.random.Generator) -> Ints:
    seeds = [rng.integers(len(points))]
    gaps = np.full(len(points), np.inf)
    while len(seeds) < count:
        gaps = np.minimum(gaps, np.square(points - points[seeds[-1]]).sum(axis=1) + 1e-30)
        gaps[seeds] = 0
        seeds.append(rng.choice(len(points), p=gaps / gaps.sum()))
    clusters = euclidean(points, points[seeds])[0].argmin(axis=1)
    # Equal points would otherwise leave a cluster empty.
    clusters[seeds] = np.arange(count)
    for _ in range(10):
        moved = euclidean(points, group_means(points, clusters, count))[0].argmin(axis=1)
        if len(np.unique(moved)) < count:
            break
        clusters = moved
    return clusters
