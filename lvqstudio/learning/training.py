"""Training, as one generator of immutable snapshots that every interface consumes."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import islice
from threading import current_thread, main_thread

import numpy as np

from lvqstudio.common.arrays import Floats, Ints, Mask
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.common.threads import core_count
from lvqstudio.dissimilarities import Dissimilarity
from lvqstudio.learning.network import Blocks, Network
from lvqstudio.learning.objective import Batch, Objective, Point
from lvqstudio.learning.settings import Settings
from lvqstudio.learning.solvers import SOLVERS
from lvqstudio.learning.space import ParameterSpace
from lvqstudio.learning.start import Start, initial_network


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The state after one epoch; epoch 0 is the start."""

    epoch: int
    cost: float
    error: float
    _space: ParameterSpace = field(repr=False)
    _vector: Floats = field(repr=False)

    @property
    def network(self) -> Network:
        return self._space.network(self._vector)


def train(
    blocks: Blocks,
    labels: Ints,
    dissimilarities: tuple[Dissimilarity, ...],
    settings: Settings,
    start: Start | None = None,
    progress: Progress = no_progress,
) -> Iterator[Snapshot]:
    """Yield a snapshot for each epoch; the last one is the result.

    `labels` numbers the classes from 0 with no gap. Work is done in the precision of `blocks`,
    so columns far from zero should be centred first. `progress` is called until epoch 0.
    """
    if labels.max() < 1:
        raise InputError("Training needs at least two classes, but the data has only one class.")
    rng = np.random.default_rng(settings.seed)
    weights = _sample_weights(labels, settings).astype(blocks[0].dtype)
    samples, held_out = Batch(blocks, labels, weights), None
    if settings.patience is not None and (mask := _hold_out(labels, rng)).any():
        held_out = samples.take(np.flatnonzero(mask))
        samples = samples.take(np.flatnonzero(~mask))

    network = initial_network(
        samples.prepared, samples.labels, dissimilarities, settings, start or Start(), rng, progress
    )
    space = ParameterSpace(network, samples.prepared, settings.relevance)
    # Off the main thread, other folds or the window need the other cores.
    alone = current_thread() is main_thread() and core_count() > 1
    with ThreadPoolExecutor(1) if alone else nullcontext() as helper:
        objective = Objective(space, _prepared(samples, network), settings, helper)
        points: Iterator[Point] = islice(
            SOLVERS[settings.solver](objective, settings, rng), settings.epochs + 1
        )
        if held_out is not None:
            points = _stop_early(points, objective, _prepared(held_out, network), settings)
        for epoch, point in enumerate(points):
            point.vector.flags.writeable = False
            yield Snapshot(epoch, point.cost, point.error, space, point.vector)


def _prepared(samples: Batch, network: Network) -> Batch:
    return Batch(network.prepare(samples.prepared), samples.labels, samples.weights)


def _sample_weights(labels: Ints, settings: Settings) -> Floats:
    sizes = np.bincount(labels)
    if settings.class_weights is None:
        return np.ones(len(labels))
    by_class = (
        1 / sizes if settings.class_weights == "balanced" else np.array(settings.class_weights)
    )
    if by_class.shape != sizes.shape or not (by_class.min() >= 0 and 0 < by_class.sum() < np.inf):
        raise InputError(f"Class weights must be {len(sizes)} numbers of at least 0, not all 0.")
    return by_class[labels] / by_class[labels].mean()


def _hold_out(labels: Ints, rng: np.random.Generator) -> Mask:
    mask = np.zeros(len(labels), bool)
    for label in range(labels.max() + 1):
        rows = rng.permutation(np.flatnonzero(labels == label))
        mask[rows[: len(rows) // 5]] = True
    return mask


def _stop_early(
    points: Iterator[Point], objective: Objective, held_out: Batch, settings: Settings
) -> Iterator[Point]:
    """Pass points on until the held-out cost stops falling; the last epoch returns to the best."""
    best, lowest, waited = None, np.inf, 0
    for epoch, point in enumerate(points):
        cost = objective(point.vector, held_out, slope=False).cost
        if best is None or cost < lowest:
            best, lowest, waited = point, cost, 0
        else:
            waited += 1
        if waited == settings.patience or epoch == settings.epochs:
            yield best
            return
        yield point
    if best is not None and waited:
        yield best
