"""Adam on mini-batches, with optional noise on the inputs."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.learning.discriminant import shrinkage, spread_within
from lvqstudio.learning.groups import group_ranges, thin
from lvqstudio.learning.objective import Batch, Objective, Point
from lvqstudio.learning.settings import Settings

_ADAM_STEP = 0.02
_LONGEST_STRIDE = 3
_SPREAD_SAMPLES = 5000


def adam(objective: Objective, settings: Settings, rng: np.random.Generator) -> Iterator[Point]:
    """Adam (Kingma and Ba 2015) on shuffled mini-batches, with a step that fades to nothing.

    A point's cost and error are means over the batches of its epoch, noise included.
    Prototypes stay within the range of their class, so that each could be a member of it.
    """
    space, samples = objective.space, objective.samples
    # Few samples are best served near the start; many can tell where to go from there.
    # Ω keeps its pace, or one of two useful blocks would soon take all the importance.
    stride = min(max(math.sqrt(samples.effective_size) / 10, 1), _LONGEST_STRIDE)
    paces = {"prototypes": stride, "metric": stride, "omega": 1}
    rates = space.per_entry(
        [
            settings.step * _ADAM_STEP * paces[s.kind] * s.reach / math.sqrt(math.prod(s.shape))
            for s in space.segments
        ]
    )
    count = len(samples.labels)
    batches = -(-count // settings.batch_size)
    disturb = _noise_source(objective, settings, min(count, settings.batch_size), rng)
    lowest, highest = _limits(objective)
    vector = space.origin
    yield objective(vector, disturb(samples) if batches == 1 else None, slope=False)
    mean, square = np.zeros_like(vector), np.zeros_like(vector)
    steps = 0
    while True:
        cost = error = 0.0
        for rows in np.array_split(rng.permutation(count), batches):
            point = objective(vector, disturb(samples if batches == 1 else samples.take(rows)))
            cost += point.cost / batches
            error += point.error / batches
            fade = 0.5 + 0.5 * math.cos(math.pi * steps / (settings.epochs * batches))
            steps += 1
            mean += 0.1 * (point.gradient - mean)
            square += 0.01 * (np.square(point.gradient) - square)
            correction = math.sqrt(1 - 0.99**steps) / (1 - 0.9**steps)
            move = mean / (np.sqrt(square) + 1e-12) * rates * (fade * correction)
            vector = space.constrain((vector - move).clip(lowest, highest))
        yield Point(vector, cost, error, point.gradient)


def _limits(objective: Objective) -> Floats:
    """Return the least and the greatest value for each entry of the vector."""
    space, samples = objective.space, objective.samples
    network = space.view(space.origin)
    limits = np.repeat(np.array([[-np.inf], [np.inf]], space.origin.dtype), len(space.origin), 1)
    ranges = {
        block: group_ranges(X, samples.labels)
        for block, X in enumerate(samples.prepared)
        if network.dissimilarities[block].standardisable
    }
    for segment in space.segments:
        if segment.kind == "omega" or (own := ranges.get(segment.block)) is None:
            continue
        if segment.kind == "prototypes":
            limits[:, segment.span] = own[:, network.labels].reshape(2, -1)
        else:
            # Noise alone would give weight to a constant column.
            constant = (own == own[0, 0]).all(axis=(0, 1))
            for limit in limits:
                np.copyto(segment.of(limit), segment.of(space.origin), where=constant)
    return limits


def _noise_source(
    objective: Objective, settings: Settings, rows: int, rng: np.random.Generator
) -> Callable[[Batch], Batch]:
    """Return a function that adds noise to a batch of at most this many rows.

    Noise does in training what shrinkage does in a discriminant, so both have the same variance.
    """
    if not settings.noise:
        return lambda batch: batch
    network, samples = objective.space.view(objective.space.origin), objective.samples
    noisy = {
        block: X
        for block, X in enumerate(samples.prepared)
        if network.dissimilarities[block].standardisable and network.omega[..., block].any()
    }
    columns = sum(X.shape[1] for X in noisy.values())
    level = settings.noise * shrinkage(columns, samples.effective_size) ** 0.5
    some = thin(samples.labels, _SPREAD_SAMPLES, rng)
    # Windows into a pool drawn once cost a tenth of fresh noise and regularise as well.
    pools = {
        block: rng.standard_normal(2 * rows * X.shape[1], np.float32).astype(X.dtype, copy=False)
        * (level * spread_within(X[some], samples.labels[some]))
        for block, X in noisy.items()
    }

    def disturb(batch: Batch) -> Batch:
        blocks = list(batch.prepared)
        for block, pool in pools.items():
            X = blocks[block]
            first = rng.integers(len(pool) - X.size + 1)
            blocks[block] = X + pool[first : first + X.size].reshape(X.shape)
        return replace(batch, prepared=blocks)

    return disturb
