"""A flat map of samples and prototypes under a learned dissimilarity."""

from dataclasses import dataclass

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.learning.network import Blocks, Network, take_rows

_MOST_FITTED = 500
_SAMPLE_SHARE = 0.1
"""How much the samples' spread counts, beside the classes', in choosing the plane."""
_FIRST_TURNS, _LATER_TURNS = 20, 1


@dataclass(frozen=True, eq=False)
class Projection:
    """Places on a plane, scaled so that the samples' root mean square radius is 1."""

    samples: Floats
    """(n, 2)"""
    prototypes: Floats
    """(p, 2)"""

    def angles(self, prototype: int) -> Floats:
        """Return the direction from one prototype to each sample, in radians."""
        x, y = (self.samples - self.prototypes[prototype]).T
        return np.arctan2(y, x)


def project(network: Network, blocks: Blocks, previous: Projection | None = None) -> Projection:
    """Return the plane that best tells the classes apart, with blocks weighted as Λ says.

    Given the `previous` map of the same samples, the new one follows on from it: it neither
    flips nor jumps, even where two directions swap rank.
    """
    some = slice(None, None, -(-len(blocks[0]) // _MOST_FITTED))
    Z, V = _coordinates(network, blocks, some)
    centres = np.array(
        [V[network.labels == label].mean(axis=0) for label in np.unique(network.labels)]
    )
    spread = np.concatenate([_balanced(centres), _SAMPLE_SHARE**0.5 * _balanced(Z[some])])
    if previous is None:
        plane = np.random.default_rng(0).standard_normal((Z.shape[1], 2))
    else:
        plane = Z[some].T @ previous.samples[some]
    for _ in range(_FIRST_TURNS if previous is None else _LATER_TURNS):
        plane = np.linalg.qr(spread.T @ (spread @ plane.astype(Z.dtype)))[0]
    samples, prototypes = Z @ plane, V @ plane
    turn = np.diag(np.where(prototypes[0] > 0, -1, 1))
    if previous is not None:
        left, _, right = np.linalg.svd(samples.T @ previous.samples)
        turn = left @ right
    turn = turn / (np.sqrt(np.square(samples).sum(axis=1).mean()) or 1)
    return Projection((samples @ turn).astype(np.float32), (prototypes @ turn).astype(np.float32))


def shared_metric(metrics: Floats | None) -> Floats | None:
    """Return one metric whose squared distances are the mean of those of a block's metrics."""
    if metrics is None or len(metrics) == 1:
        return None if metrics is None else metrics[0]
    if metrics.ndim == 2:
        return np.sqrt(np.square(metrics).mean(axis=0))
    stacked = metrics.reshape(-1, metrics.shape[2]) / len(metrics) ** 0.5
    if len(stacked) <= stacked.shape[1]:
        return stacked
    values, vectors = np.linalg.eigh(stacked.T @ stacked)
    return (vectors * np.sqrt(np.maximum(values, 0))).T


def _coordinates(network: Network, blocks: Blocks, some: slice) -> tuple[Floats, Floats]:
    """Return samples and prototypes where each block spreads as far as it counts in D."""
    network, blocks = network.astype(blocks[0].dtype).projected(blocks)
    d = network.block_distances(take_rows(blocks, some))
    shares = network.relevance.mean(axis=0).diagonal() * np.square(d, dtype=float).mean(axis=(1, 2))
    parts = []
    for each, X, W, metrics, share in zip(
        network.dissimilarities, blocks, network.prototypes, network.metrics, shares, strict=True
    ):
        metric = shared_metric(metrics)
        Z, V = each.embed(X, metric), each.embed(W, metric)
        centre = Z[some].mean(axis=0)
        both = np.concatenate([Z, V]) - centre
        apart = Z[some].var(axis=0).sum() + np.square(both[len(Z) :]).sum(axis=1).mean()
        parts.append(both * float(np.sqrt(share / (shares.sum() or 1) / (apart or 1))))
    # A single column still needs a second direction.
    joined = np.column_stack([*parts, np.zeros_like(parts[0][:, :1])])
    return joined[: len(blocks[0])], joined[len(blocks[0]) :]


def _balanced(rows: Floats) -> Floats:
    """Centre the rows and give them a total square of 1."""
    centred = rows - rows.mean(axis=0)
    return centred / (float(np.linalg.norm(centred)) or 1)
