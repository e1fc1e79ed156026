"""A network as one vector that solvers can move, with its constraints and natural sizes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.learning.network import Blocks, Network, at_unit_trace
from lvqstudio.learning.settings import Relevance

_SPREAD_SAMPLES = 500


@dataclass(frozen=True)
class Segment:
    """One of a network's arrays within the vector."""

    kind: Literal["prototypes", "metric", "omega"]
    block: int
    span: slice
    shape: tuple[int, ...]
    reach: float
    """The length of a move that would change this array thoroughly."""

    def of(self, vector: Floats) -> Floats:
        """Return a view of this array."""
        return vector[self.span].reshape(self.shape)

    def rows_of(self, vector: Floats) -> Floats:
        """Return a view with one row for each owner."""
        return vector[self.span].reshape(self.shape[0], -1)


class ParameterSpace:
    """Ω is held for blocks divided by their starting scale, so units do not affect a solver."""

    def __init__(self, start: Network, blocks: Blocks, relevance: Relevance) -> None:
        self.start = start
        self._signed = relevance in ("signed", "fixed")
        weights = np.sqrt(np.square(start.omega).sum(axis=1).mean(axis=0))
        self.block_weights = np.where(weights > 0, weights / weights.max(), 1).astype(
            blocks[0].dtype
        )
        count = len(blocks)
        free = {"fixed": np.zeros((count, count)), "diagonal": np.eye(count)}
        # A block that starts with no weight has been switched off, and stays so.
        self._free_omega = (free.get(relevance, np.ones((count, count))) * weights) > 0

        self.segments: list[Segment] = []
        arrays: list[Floats] = []

        def add(
            kind: Literal["prototypes", "metric", "omega"], block: int, array: Floats, reach: float
        ) -> None:
            first = self.segments[-1].span.stop if self.segments else 0
            span = slice(first, first + array.size)
            self.segments.append(Segment(kind, block, span, array.shape, reach))
            arrays.append(array.ravel())

        for block, (each, W) in enumerate(
            zip(start.dissimilarities, start.prototypes, strict=True)
        ):
            some = each.constrain(blocks[block][:: max(1, len(blocks[block]) // _SPREAD_SAMPLES)])
            add("prototypes", block, W, float(np.sqrt(len(W) * some.var(axis=0).sum())) or 1.0)
        for block, metric in enumerate(start.metrics):
            if metric is not None:
                add("metric", block, metric, len(metric) ** 0.5)
        add("omega", 0, start.omega / self.block_weights, len(start.omega) ** 0.5)
        self.omega = self.segments[-1]
        # A lone Ω only scales D, so it stays at 1.
        self.matrices = self.segments[count : -1 if start.omega.size == 1 else None]
        self.origin = self.constrain(np.concatenate(arrays, dtype=blocks[0].dtype))

    def view(self, vector: Floats) -> Network:
        """Return the network at this point, sharing its memory and with Λ not yet at trace 1."""
        start = self.start
        arrays = (segment.of(vector) for segment in self.segments)
        prototypes = tuple(islice(arrays, len(start.prototypes)))
        metrics = tuple([None if metric is None else next(arrays) for metric in start.metrics])
        omega = next(arrays) * self.block_weights
        return Network(start.dissimilarities, prototypes, start.labels, metrics, omega)

    def gradient(
        self, on_prototypes: Blocks, on_metrics: Sequence[Floats | None], on_omega: Floats
    ) -> Floats:
        """Return the gradients for the arrays of a `view` as one for the vector."""
        learned = [each for each in on_metrics if each is not None]
        arrays = (*on_prototypes, *learned, on_omega * self.block_weights)
        return np.concatenate(arrays, axis=None, dtype=self.origin.dtype)

    def network(self, vector: Floats) -> Network:
        """Return the network at this point, with a mean trace(Λ) of 1."""
        network = self.view(vector)
        return replace(network, omega=at_unit_trace(network.omega.astype(float)))

    def constrain(self, vector: Floats) -> Floats:
        """Move a vector, in place, to the nearest valid network."""
        for each, segment in zip(self.start.dissimilarities, self.segments, strict=False):
            prototypes = segment.of(vector)
            prototypes[:] = each.constrain(prototypes)
        for segment in self.matrices:
            rows = segment.rows_of(vector)
            if segment.kind == "omega" and not self._signed:
                np.maximum(rows, 0, out=rows)
            rows /= np.sqrt(np.vecdot(rows, rows) + 1e-30)[:, None]
        return vector

    def restrict(self, gradient: Floats, vector: Floats) -> Floats:
        """Take from a gradient, in place, the parts that the constraints would undo."""
        for segment in self.matrices:
            rows, slopes = segment.rows_of(vector), segment.rows_of(gradient)
            slopes -= np.vecdot(slopes, rows)[:, None] * rows
            if segment.kind == "omega":
                slopes *= self._free_omega.ravel()
                if not self._signed:
                    slopes[(rows <= 0) & (slopes > 0)] = 0
        return gradient

    def per_entry(self, values: list[float]) -> Floats:
        """Spread one value for each segment over the whole vector."""
        sizes = [segment.span.stop - segment.span.start for segment in self.segments]
        return np.repeat(np.array(values, self.origin.dtype), sizes)
