"""One model from several that were trained apart, with no samples exchanged."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.errors import InputError
from lvqstudio.learning.network import Network, at_unit_trace, owners_of
from lvqstudio.model.compatibility import arranged_like, require_same_recipe
from lvqstudio.model.doubt import Familiarity
from lvqstudio.model.model import Model, load_model
from lvqstudio.model.pooling import Pool
from lvqstudio.model.scaling import Scaler

_COLUMNS_PER_DIRECTION = 20

MatrixMean = Callable[[Sequence[Floats], Floats], Floats]
"""From matrices P and their weights to a matrix with any number of rows whose PᵀP is the mean."""


def plain_mean(matrices: Sequence[Floats], weights: Floats) -> Floats:
    """The weighted mean of PᵀP."""
    return np.vstack([P * weight**0.5 for P, weight in zip(matrices, weights, strict=True)])


def merge(models: Sequence[Model], names: Sequence[str], mean: MatrixMean = plain_mean) -> Model:
    """Average prototypes, metrics and Λ, each site counting by its samples."""
    if len(models) < 2:
        raise InputError("Merging needs at least two models.")
    models = [arranged_like(model, models[0]) for model in models]
    require_same_recipe(models, names)
    pool, first = Pool(models), models[0]
    blocks = range(len(first.recipe.blocks))
    scalers = tuple(pool.scaler(block) for block in blocks)
    prototypes, labels, counts = _match_prototypes(pool, scalers)
    metrics = tuple(_mean_metric(pool, block, labels, mean) for block in blocks)
    learned = np.array([P is not None for P in metrics])
    # Learned metrics are now in units of their typical distance; the others keep theirs.
    typical = np.where(learned, 1, pool.mean([model.typical_distances for model in models]))
    omega = at_unit_trace(_mean_omega(pool) / np.where(typical > 0, typical, 1))
    keys = [model.training_keys for model in models if model.training_keys is not None]
    return Model(
        recipe=replace(first.recipe, selection=None, start=None, correct_for=None),
        classes=pool.classes,
        scalers=scalers,
        network=Network(first.network.dissimilarities, prototypes, labels, metrics, omega),
        typical_distances=typical,
        prototype_counts=counts,
        familiarity=_widest_familiarity(models, learned),
        history={"cost": np.zeros(0), "error": np.zeros(0)},
        unsure_below=float(pool.mean([model.unsure_below for model in models])),
        cautions=tuple(dict.fromkeys(c for m in models for c in m.cautions if "shortcut" in c)),
        synthetic=any(model.synthetic for model in models),
        training_keys=np.unique(np.concatenate(keys)) if keys else None,
        profile=pool.profile(scalers),
    )


def merge_files(paths: Sequence[Path]) -> Model:
    """Merge saved models."""
    names = [path.name for path in paths]
    distinct = len(set(names)) == len(names)
    return merge([load_model(path) for path in paths], names if distinct else [*map(str, paths)])


def _match_prototypes(
    pool: Pool, scalers: Sequence[Scaler]
) -> tuple[tuple[Floats, ...], Ints, Ints]:
    """Pair each site's prototypes with those of the site that has most, and average the pairs."""
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    per_block = [pool.prototypes(block, scaler) for block, scaler in enumerate(scalers)]
    views = [np.hstack([W[site] for W in per_block]) for site in range(len(pool.models))]
    merged, labels, counts = [], [], []
    for label in range(len(pool.classes)):
        members = [
            (view[own], model.prototype_counts[own] + 1e-6)
            for view, model, numbers in zip(views, pool.models, pool.numbers, strict=True)
            if (own := numbers[model.network.labels] == label).any()
        ]
        (anchors, weights), *others = sorted(members, key=lambda m: (-len(m[1]), -m[1].sum()))
        totals = anchors * weights[:, None]
        for W, weight in others:
            rows, places = linear_sum_assignment(cdist(W, anchors, "sqeuclidean"))
            totals[places] += W[rows] * weight[rows, None]
            weights[places] += weight[rows]
        merged.append(totals / weights[:, None])
        labels += [label] * len(anchors)
        counts += np.rint(weights).astype(int).tolist()
    ends = np.cumsum([W[0].shape[1] for W in per_block])[:-1]
    parts = zip(
        pool.models[0].network.dissimilarities, np.hsplit(np.vstack(merged), ends), strict=True
    )
    return tuple(each.constrain(W) for each, W in parts), np.array(labels), np.array(counts)


def _mean_metric(pool: Pool, block: int, labels: Ints, mean: MatrixMean) -> Floats | None:
    """Average each site's metric in that site's own units, and cut back to the rank."""
    network = pool.models[0].network
    if (first := network.metrics[block]) is None:
        return None
    scope = network.dissimilarities[block].scope
    stack = []
    for owner in np.unique(owners_of(scope, labels)):
        metrics, weights = [], []
        for model, own, weight in pool.sites_of(None if scope == "shared" else owner):
            P = model.network.metrics[block]
            assert P is not None
            metrics.append(P[own] / (model.typical_distances[block] or 1))
            # A site that switched the block off has learned nothing about it.
            weights.append(weight * (model.scaled_relevance[:, block, block].mean() + 1e-9))
        shares = np.array(weights) / sum(weights)
        if first.ndim == 2:
            stack.append(np.sqrt(shares @ np.square(metrics)))
        else:
            P = _blind_to(pool.site_directions(block), mean(metrics, shares))
            _, strengths, directions = np.linalg.svd(P, full_matrices=False)
            cut = (strengths[:, None] * directions)[: first.shape[1]]
            stack.append(np.pad(cut, ((0, first.shape[1] - len(cut)), (0, 0))))
    return np.array(stack)


def _blind_to(directions: Floats, P: Floats) -> Floats:
    """Return P(I − Σvvᵀ), unless the block is so narrow that this would cost it the classes too."""
    roomy = P.shape[1] >= _COLUMNS_PER_DIRECTION * len(directions)
    return P - P @ directions.T @ directions if roomy else P


def _mean_omega(pool: Pool) -> Floats:
    """Average Ω for blocks on one scale. Unlike a root of the mean Λ, that keeps Ω ≥ 0."""
    per_class = pool.models[0].recipe.training.relevance_per_class
    stack = []
    for owner in range(len(pool.classes)) if per_class else [None]:
        total = np.zeros_like(pool.models[0].network.omega[0])
        for model, own, weight in pool.sites_of(owner):
            total += weight * at_unit_trace(model.network.omega * model.typical_distances)[own]
        stack.append(total)
    return np.array(stack)


def _widest_familiarity(models: Sequence[Model], learned: np.ndarray) -> Familiarity:
    """Return a familiarity that takes in the samples of every site."""
    units = np.array(
        [
            np.cbrt([*np.where(learned, model.typical_distances, 1), *np.ones(learned.sum())])
            for model in models
        ]
    )
    units[units == 0] = 1
    centre = np.array([model.familiarity.centre for model in models]) / units
    spread = np.array([model.familiarity.spread for model in models]) / units
    limit = max(model.familiarity.limit for model in models)
    return Familiarity(centre.max(axis=0), spread.max(axis=0), limit)
