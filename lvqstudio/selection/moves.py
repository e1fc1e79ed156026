"""What every add, drop and swap among a few candidates would do to the loss.

A window holds some candidates and the samples that they can affect; all other prototypes stay
fixed. Its last two lines stand for those fixed prototypes and are always on, so that an add is
a swap that takes one of them out, a drop is a swap that puts one in, and every sample has a
second nearest prototype.
"""

from abc import ABC, abstractmethod

import numpy as np

from lvqstudio.common.arrays import Floats, Ints, Mask
from lvqstudio.selection.losses import MedianGlvq, Values
from lvqstudio.selection.problem import Problem

STAND_INS = 2


class Window(ABC):
    """The candidates `free`, of which those marked in `on` are chosen."""

    def __init__(self, free: Ints, chosen: Mask) -> None:
        self.on = np.append(chosen[free], [True] * STAND_INS)
        self.fixed = chosen.copy()
        self.fixed[free] = False
        self.entries = 0
        """How many numbers one call of `changes` works through."""

    @abstractmethod
    def changes(self, active: Ints) -> tuple[float, Floats]:
        """Return the loss up to a constant, and its change if line k replaces `active[j]`."""

    def flip(self, line: int) -> None:
        """Choose a candidate, or let go of it."""
        self.on[line] = not self.on[line]


class PullPushWindow(Window):
    """For one class, with the others fixed, these losses are a facility location problem.

    So all changes are exact, except that of a swap across classes under a coupled loss.
    """

    def __init__(self, problem: Problem, free: Ints, chosen: Mask) -> None:
        super().__init__(free, chosen)
        self.loss = loss = problem.loss
        roles = problem.candidates.classes
        inside, outside, rival = _nearest_by_class(problem, free, self.fixed)
        if loss.coupled:
            # Where `outside` is infinite the class is all in the window, and `inside` is less.
            pushed = loss.push(np.where(np.isinf(outside), 0.0, outside), rival) > 0
            rows = np.flatnonzero((inside < outside) | pushed)
        else:
            rows = np.flatnonzero(loss.pull(inside) < loss.pull(outside))
        d = problem.distances(free, rows).astype(np.float64)
        same = roles[free, None] == problem.classes[rows]
        cap = np.where(np.isinf(outside[rows]), d.max(axis=0), outside[rows])
        self.own = _with_stand_ins(np.where(same, np.minimum(d, cap), cap), cap)
        self.opening = np.append(problem.opening[free], [0.0] * STAND_INS)
        self.paid = loss.pull(self.own).astype(np.float64)
        """What sample i pays if line k is its nearest prototype."""
        self.entries = self.own.size
        if loss.coupled:
            self.entries *= 2
            self.other = _with_stand_ins(np.where(same, np.inf, d), np.inf)
            others = problem.distances(self.fixed, rows)
            others[roles[self.fixed, None] == problem.classes[rows]] = np.inf
            self._pay_for(np.vstack([others, self.other[self.on]]), cap)

    def _pay_for(self, others: Floats, cap: Floats) -> None:
        """Add the push of many prototypes, nearest first, while any sample feels it."""
        rows = np.arange(len(cap))
        for other in np.sort(others, axis=0):
            rows = rows[self.loss.push(cap[rows], other[rows]) > 0]
            if not len(rows):
                break
            self.paid[:, rows] += self.loss.push(self.own[:, rows], other[rows])

    def flip(self, line: int) -> None:
        super().flip(line)
        if self.loss.coupled:
            update = np.add if self.on[line] else np.subtract
            update(self.paid, self.loss.push(self.own, self.other[line]), out=self.paid)

    def changes(self, active: Ints) -> tuple[float, Floats]:
        served_by, first, second = _two_least(self.paid[active])
        opening = self.opening
        if self.loss.coupled:
            pushed = self.loss.push(self.own[active].min(axis=0), self.other)
            opening = opening + pushed.sum(axis=1)
        kept = np.minimum(self.paid, first)
        orphaned = np.minimum(self.paid, second)
        orphaned -= kept
        total = first.sum()
        added = kept.sum(axis=1) - total + opening
        change = served_by @ orphaned.T + added - opening[active, None]
        return float(total + self.opening[active].sum()), change


class GlvqWindow(Window):
    """The GLVQ cost needs only the two nearest prototypes of a sample's class and of others."""

    def __init__(self, problem: Problem, free: Ints, chosen: Mask) -> None:
        super().__init__(free, chosen)
        roles = problem.candidates.classes
        inside, own_cap, rival = _nearest_by_class(problem, free, self.fixed)
        others = problem.distances(self.fixed)
        foreign = roles[self.fixed, None] != problem.classes
        other_cap = others.min(axis=0, where=foreign, initial=np.inf)
        rows = np.flatnonzero((inside < own_cap) | (rival < other_cap))
        d = problem.distances(free, rows)
        same = roles[free, None] == problem.classes[rows]
        self.own = self._squared(d, same, own_cap[rows])
        self.other = self._squared(d, ~same, other_cap[rows])
        self.entries = 5 * self.own.size

    @staticmethod
    def _squared(d: Floats, among: Mask, cap: Floats) -> Floats:
        cap = np.where(np.isinf(cap), d.max(axis=0), cap)
        return _with_stand_ins(np.where(among, np.minimum(d, cap), cap), cap) ** 2

    def changes(self, active: Ints) -> tuple[float, Floats]:
        mu = MedianGlvq.mu
        served_by, own, own_second = _two_least(self.own[active])
        rivalled_by, other, other_second = _two_least(self.other[active])
        total = mu(own, other).sum()
        new_own, new_other = np.minimum(self.own, own), np.minimum(self.other, other)
        kept = mu(new_own, new_other)
        change = served_by @ (mu(np.minimum(self.own, own_second), new_other) - kept).T
        change += rivalled_by @ (mu(new_own, np.minimum(self.other, other_second)) - kept).T
        return float(total), change + (kept.sum(axis=1) - total)


def open_window(problem: Problem, free: Ints, chosen: Mask) -> Window:
    """Return the window that suits the problem's loss."""
    kind = GlvqWindow if isinstance(problem.loss, MedianGlvq) else PullPushWindow
    return kind(problem, free, chosen)


def _nearest_by_class(problem: Problem, free: Ints, fixed: Mask) -> Floats:
    """Return the distances to the nearest own free, own fixed and foreign free candidate."""
    roles = problem.candidates.classes
    found = np.full((3, len(problem.classes)), np.inf)
    inside, outside, rival = found
    present = np.unique(roles[free])
    for label in present:
        members = problem.members[label]
        if problem.loss.coupled:
            least = problem.distances(free[roles[free] == label]).min(axis=0)
            inside[members], least[members] = least[members], np.inf
            np.minimum(rival, least, out=rival)
        else:
            inside[members] = problem.distances(free[roles[free] == label], members).min(axis=0)
    kept = np.flatnonzero(fixed)
    for label in np.unique(roles[kept]):
        if problem.loss.coupled or label in present:
            members = problem.members[label]
            outside[members] = problem.distances(kept[roles[kept] == label], members).min(axis=0)
    return found


def _with_stand_ins(lines: Floats, value: Floats | float) -> Floats:
    return np.vstack([lines, np.broadcast_to(value, (STAND_INS, lines.shape[1]))])


def _two_least(values: Values) -> tuple[Floats, Floats, Floats]:
    """Return which line is least in each column (as ones), its value and the next; overwrites."""
    least = values.argmin(axis=0), np.arange(values.shape[1])
    first = values[least]
    values[least] = np.inf
    which = np.zeros(values.shape)
    which[least] = 1.0
    return which, first, values.min(axis=0)
