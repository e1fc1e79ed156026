"""Learning on the plane as a run that can be stepped both ways."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Generic, TypeVar

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.dissimilarities import Euclidean, LearnedMatrix
from lvqstudio.learning.settings import Settings
from lvqstudio.learning.start import Start
from lvqstudio.learning.training import train
from lvqstudio.lessons.board import Board, unit_metric

LVQ1_RATE = 0.1
_LVQ1_STEPS = 200
# Steps far smaller than usual, so that the eye can follow.
_SETTINGS = Settings(step=0.2, epochs=60)

State = TypeVar("State")


class Run(Generic[State]):
    """The states so far, the one in view, and a source of those to come."""

    def __init__(self, first: State, following: Iterator[State]) -> None:
        self.states, self.position = [first], 0
        self._following = following

    @property
    def current(self) -> State:
        return self.states[self.position]

    @property
    def past(self) -> list[State]:
        return self.states[: self.position + 1]

    @property
    def at_end(self) -> bool:
        if self.position + 1 == len(self.states):
            self.states.extend(islice(self._following, 1))
        return self.position + 1 == len(self.states)

    def step(self) -> None:
        self.position += not self.at_end

    def back(self) -> None:
        self.position = max(self.position - 1, 0)

    def reset(self) -> None:
        self.position = 0

    def whole(self) -> list[State]:
        """Return every state, those still to come included."""
        self.states.extend(self._following)
        return list(self.states)

    def finish(self) -> None:
        self.position = len(self.whole()) - 1

    def branch(self, state: State, following: Iterator[State]) -> None:
        """Replace the state in view, and all that came after it."""
        self.states[self.position :] = [state]
        self._following = following


@dataclass(frozen=True, eq=False)
class Moment:
    """What a run remembers of a board: all but the points, which the user may move meanwhile."""

    prototypes: Floats
    labels: Ints
    metric: Floats
    cost: float
    error: float

    @classmethod
    def of(cls, board: Board) -> "Moment":
        scores = (board.mu.mean(), board.wrong.mean()) if board.classifies else (np.nan, np.nan)
        return cls(board.prototypes, board.prototype_labels, board.metric, *map(float, scores))

    def on(self, board: Board) -> Board:
        return replace(
            board, prototypes=self.prototypes, prototype_labels=self.labels, metric=self.metric
        )


def with_every_class(board: Board) -> Board:
    """Drop the prototypes of classes that have no points, and draw some for those that lack any."""
    rng = np.random.default_rng(board.scene.seed)
    kept = np.isin(board.prototype_labels, board.labels)
    places, labels = [board.prototypes[kept]], [board.prototype_labels[kept]]
    for label in np.setdiff1d(board.labels, board.prototype_labels):
        own = rng.choice(board.points[board.labels == label], board.scene.per_class)
        # Off its points, so that there is something to learn.
        places.append(rng.normal(own, 0.3 * board.points.std(axis=0) + 0.05).round(2))
        labels.append(np.full(len(own), label))
    return replace(
        board, prototypes=np.concatenate(places), prototype_labels=np.concatenate(labels)
    )


def lvq1_turn(board: Board, step: int) -> int:
    """Return the point that LVQ1 looks at in this step; each pass has an order of its own."""
    rounds, turn = divmod(step, len(board.points))
    return int(
        np.random.default_rng([board.scene.seed, rounds]).permutation(len(board.points))[turn]
    )


def lvq1_move(board: Board, point: int) -> tuple[int, Floats]:
    """Return the prototype nearest to a point, and its move: towards its own class, else away."""
    winner = int(board.d[point].argmin())
    rate = LVQ1_RATE if board.same[point, winner] else -LVQ1_RATE
    return winner, rate * (board.points[point] - board.prototypes[winner])


def learn(board: Board, step: int = 0) -> Iterator[Moment]:
    """Yield what follows a board, which a run has reached in this many steps."""
    if board.learns and board.classifies:
        boards = _lvq1(board, step) if board.scene.method == "lvq1" else _descend(board)
        yield from map(Moment.of, boards)


def _lvq1(board: Board, first: int) -> Iterator[Board]:
    for step in range(first, first + _LVQ1_STEPS):
        winner, move = lvq1_move(board, lvq1_turn(board, step))
        prototypes = board.prototypes.copy()
        prototypes[winner] += move
        yield (board := replace(board, prototypes=prototypes))


def _descend(board: Board) -> Iterator[Board]:
    classes, labels = np.unique(board.labels, return_inverse=True)
    adapts = board.scene.method == "gmlvq"
    start = Start(
        (board.prototypes,),
        np.searchsorted(classes, board.prototype_labels),
        (board.metric[None] if adapts else None,),
    )
    dissimilarity = LearnedMatrix() if adapts else Euclidean()
    snapshots = train([board.points], labels, (dissimilarity,), _SETTINGS, start)
    for snapshot in islice(snapshots, 1, None):
        (prototypes,), (metrics,) = snapshot.network.prototypes, snapshot.network.metrics
        metric = board.metric if metrics is None else unit_metric(metrics[0])
        yield replace(board, prototypes=prototypes, metric=metric)
