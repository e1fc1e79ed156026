"""A plane that the user edits: its points, its prototypes and the run that moves them."""

from dataclasses import replace
from typing import Any

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.lessons.board import Board
from lvqstudio.lessons.point_sets import as_rows, points_of
from lvqstudio.lessons.runs import Moment, Run, learn, lvq1_turn, with_every_class
from lvqstudio.lessons.scenes import FARTHEST, MOST_POINTS, Method, Plane

Solved = list[Ints | Moment]
"""For the main method and each one beside it: the rows chosen, or the end of learning."""


class Playground:
    """Every edit is quick. The solvers' slower part is `solve`, whose result goes to `accept`."""

    board: Board
    run: Run[Moment]
    unsolved: bool

    def __init__(self, scene: Plane) -> None:
        self.picked = scene.picked
        self.by_hand = bool(scene.chosen)
        """Whether the user, and not the solver, chooses the prototypes of a selection."""
        self._chosen = np.unique(np.array(scene.chosen, int))
        self._beside: Solved = []
        self._numbering = 0
        self._restart(Board.of(scene))

    @property
    def scene(self) -> Plane:
        return self.board.scene

    @property
    def boards(self) -> list[Board]:
        """The main board, then those beside it."""
        boards = [self.board]
        for at, method in enumerate(self.scene.beside):
            board = _for_method(self.board, method)
            if method == "nearest-neighbour":
                board = board.with_rows(np.arange(len(board.points)))
            elif self._beside:
                found = self._beside[at]
                board = found.on(board) if isinstance(found, Moment) else board.with_rows(found)
            boards.append(board)
        return boards

    @property
    def in_focus(self) -> int | None:
        """The point whose numbers are shown: the picked one, or the next that LVQ1 will take."""
        if self.picked is None and self.scene.method == "lvq1" and self.board.classifies:
            return lvq1_turn(self.board, self.run.position)
        return self.picked

    def saved(self) -> Plane:
        """Return the scene that opens as this playground stands now."""
        board, points = self.board, self.scene.points
        rows = as_rows(board.points, board.labels)
        if rows != points_of(points).rows:
            points = replace(points_of(points), rows=rows)
        return replace(
            self.scene,
            points=points,
            prototypes=as_rows(board.prototypes, board.prototype_labels) if board.learns else (),
            metric=tuple(map(tuple, board.metric.round(4).tolist())),
            chosen=tuple(self._chosen.tolist()) if board.selects and self.by_hand else (),
            picked=self.picked,
        )

    def follow_run(self) -> None:
        """Show the moment at which the run stands."""
        board = self.run.current.on(self.board)
        if self.board.learns and self.run.position == 0:
            # The points may have changed since this start was first left.
            self._branch(board)
        elif self.board.learns:
            self.board = board

    def change(self, **fields: Any) -> None:
        """Change the method, a parameter or what is shown."""
        board = replace(self.board, scene=replace(self.scene, **fields))
        if fields.keys() & {"method", "per_class", "seed"}:
            keeps_start = board.learns and self.board.learns and fields.keys() == {"method"}
            first = replace(self.run.states[0].on(board), metric=np.eye(2))
            self._restart(first if keeps_start else _for_method(board, board.scene.method))
        else:
            self.board = board
        self.unsolved |= fields.keys() != {"show"}

    def pick(self, point: int | None) -> None:
        self.picked = point

    def new_start(self) -> None:
        self.change(seed=(self.scene.seed + 1) % int(FARTHEST))

    def move_point(self, point: int, place: Floats) -> None:
        points = self.board.points.copy()
        points[point] = _tidy(place)
        self._set_points(points, self.board.labels)

    def add_point(self, place: Floats, label: int) -> None:
        if len(self.board.points) < MOST_POINTS:
            points = np.vstack([self.board.points, _tidy(place)])
            self._set_points(points, np.append(self.board.labels, label))

    def erase(self, rows: Ints) -> None:
        kept = np.delete(np.arange(len(self.board.points)), rows)

        def renumbered(old: Any) -> Ints:
            return np.flatnonzero(np.isin(kept, old))

        self.picked = next(iter(renumbered(self.picked).tolist()), None)
        self._chosen = renumbered(self._chosen)
        self.by_hand &= len(self._chosen) > 0
        self._beside = [renumbered(b) if isinstance(b, np.ndarray) else b for b in self._beside]
        self._numbering += 1
        self._set_points(self.board.points[kept], self.board.labels[kept])

    def move_prototype(self, prototype: int, place: Floats) -> None:
        """Move a learned prototype freely, or a selected one to the nearest point of its class."""
        board = self.board
        if board.learns:
            prototypes = board.prototypes.copy()
            prototypes[prototype] = _tidy(place)
            self._branch(replace(board, prototypes=prototypes))
            return
        free = board.labels == board.prototype_labels[prototype]
        free[np.delete(self._chosen, prototype)] = False
        chosen = self._chosen.copy()
        chosen[prototype] = np.where(free, np.hypot(*(board.points - place).T), np.inf).argmin()
        self._choose(chosen, by_hand=True)

    def toggle(self, point: int) -> None:
        """Make a point a prototype of the selection, or an ordinary point again."""
        if self.board.selects:
            self._choose(np.setxor1d(self._chosen, [point]), by_hand=True)

    def leave_to_solver(self) -> None:
        self.by_hand, self.unsolved = False, True

    @property
    def needs_solving(self) -> bool:
        slow = set(self.scene.beside) - {"nearest-neighbour"}
        return self.unsolved and bool(slow or (self.board.selects and not self.by_hand))

    def problem(self) -> "Problem":
        """Hand over what the solvers need, as a copy that a thread can work on."""
        self.unsolved = False
        return Problem(self.board, self.by_hand, self._numbering)

    def accept(self, problem: "Problem", solved: Solved) -> None:
        """Take a solution, even for points that have moved on since, unless rows were erased."""
        if problem.numbering != self._numbering or problem.board.scene.method != self.scene.method:
            return
        main, *self._beside = solved
        if self.board.selects and not (self.by_hand or problem.by_hand):
            assert isinstance(main, np.ndarray)
            self._choose(main, by_hand=False)

    def _choose(self, rows: Ints, *, by_hand: bool) -> None:
        self._chosen, self.by_hand = rows, by_hand and len(rows) > 0
        self.unsolved |= by_hand and not self.by_hand
        self.board = self.board.with_rows(rows)

    def _placed(self, board: Board) -> Board:
        if board.learns:
            return with_every_class(board)
        return board.with_rows(self._chosen if board.selects else np.arange(len(board.points)))

    def _restart(self, board: Board) -> None:
        self.board = self._placed(board)
        self.run = Run(Moment.of(self.board), learn(self.board))
        self.unsolved = True

    def _branch(self, board: Board) -> None:
        self.board = board
        self.run.branch(Moment.of(board), learn(board, self.run.position))

    def _set_points(self, points: Floats, labels: Ints) -> None:
        board = replace(self.board, points=points, labels=labels)
        if board.learns and set(labels.tolist()) == set(board.prototype_labels.tolist()):
            self._branch(board)
            self.unsolved = True
        else:
            self._restart(board)


class Problem:
    """The slow work that a playground asks for."""

    def __init__(self, board: Board, by_hand: bool, numbering: int) -> None:
        self.board, self.by_hand, self.numbering = board, by_hand, numbering

    def solve(self, progress: Progress = no_progress) -> Solved:
        board, nothing = self.board, np.empty(0, int)
        solved: Solved = [
            board.best_rows(progress) if board.selects and not self.by_hand else nothing
        ]
        for method in board.scene.beside:
            other = _for_method(board, method)
            if other.learns:
                other = with_every_class(other)
                solved.append([Moment.of(other), *learn(other)][-1])
            else:
                solved.append(other.best_rows(progress) if other.selects else nothing)
        return solved


def _for_method(board: Board, method: Method) -> Board:
    """Return the same points under another method, with no prototypes yet."""
    fresh = replace(board, scene=replace(board.scene, method=method), metric=np.eye(2))
    return fresh.with_rows(np.empty(0, int))


def _tidy(place: Floats) -> Floats:
    return np.clip(np.round(place, 2), -FARTHEST, FARTHEST)
