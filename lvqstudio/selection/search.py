"""Tabu search in one neighbourhood after another, for a number of moves fixed in advance."""

from collections.abc import Callable, Iterator

import numpy as np

from lvqstudio.common.arrays import Ints, Mask
from lvqstudio.common.progress import Progress
from lvqstudio.selection.moves import STAND_INS, Window, open_window
from lvqstudio.selection.problem import Problem

WINDOW_PROTOTYPES = 10
WINDOW_CANDIDATES = 64
# A walk ends after this many moves without a better set.
PATIENCE = 8
# Work is counted in array entries; a move costs this many more, however small its arrays.
MOVE_OVERHEAD = 25_000
ROUNDING = 1e-10


def improvements(problem: Problem, start: Mask, progress: Progress) -> Iterator[Mask]:
    """Yield sets that are each at least as good as the last."""
    candidates, settings = problem.candidates, problem.loss.settings
    rng = np.random.default_rng(settings.seed)
    movable = np.flatnonzero(~candidates.pinned)
    size = len(problem.classes)
    budget = int(settings.effort * min(7e7 + 1e6 * size, 4e7 * np.sqrt(size)))
    work = 0

    def spend(entries: int) -> None:
        nonlocal work
        work += entries + MOVE_OVERHEAD
        progress("Searching", min(100 * work // budget, 100), 100)

    chosen, fruitless = start, 0
    while work < budget and len(movable) and fruitless < settings.effort * (150 + size / 5):
        if len(movable) <= WINDOW_CANDIDATES + WINDOW_PROTOTYPES:
            free = rng.permutation(movable)
            kicks = rng.integers(1, 3 + chosen.sum()) if fruitless else 0
        else:
            free = _neighbourhood(problem, movable, chosen, rng)
            kicks = rng.integers(4) if fruitless else 0
        window = open_window(problem, free, chosen)
        spend(4 * (window.entries + MOVE_OVERHEAD) + _cost_of_fixed(problem, chosen))
        on, better = _walk(problem, window, free, int(kicks), rng, spend)
        chosen = chosen.copy()
        chosen[free] = on[:-STAND_INS]
        fruitless = 0 if better else fruitless + 1
        yield chosen


def _cost_of_fixed(problem: Problem, chosen: Mask) -> int:
    lines = int(chosen.sum()) + WINDOW_CANDIDATES
    return lines * problem.table[0].nbytes // (32 if problem.loss.coupled else 64)


def _neighbourhood(problem: Problem, movable: Ints, chosen: Mask, rng: np.random.Generator) -> Ints:
    """Return the prototypes around a random place, and some of the candidates among them."""
    roles = problem.candidates.classes
    # With their number fixed, prototypes must be able to travel between distant places.
    centres = rng.choice(movable, 2 if problem.candidates.count else 1)
    pool = rng.permutation(movable)
    if not problem.loss.coupled:
        pool = pool[np.isin(roles[pool], roles[centres])]
    away = problem.distances(centres).min(axis=0)[problem.position[pool]]
    pool = pool[np.argsort(away, kind="stable")]
    ranks = np.flatnonzero(chosen[pool])
    reach = ranks[WINDOW_PROTOTYPES] if len(ranks) > WINDOW_PROTOTYPES else len(pool)
    near = pool[: max(reach, WINDOW_CANDIDATES)]
    spare = rng.permutation(near[~chosen[near]])[:WINDOW_CANDIDATES]
    return rng.permutation(np.append(near[chosen[near]], spare))


def _walk(
    problem: Problem,
    window: Window,
    free: Ints,
    kicks: int,
    rng: np.random.Generator,
    spend: Callable[[int], None],
) -> tuple[Mask, bool]:
    """Make some random moves, then always the best that undoes no recent one, even uphill.

    Returns the best state seen, and whether it beats the first.
    """
    rules = _Rules(problem, window, free)
    blocked_until = np.zeros(len(window.on), dtype=int)
    best, best_loss, first_loss, walk_loss = window.on.copy(), np.inf, np.inf, np.inf
    step, last_gain, slack = 0, kicks, 0.0
    while step <= last_gain + PATIENCE:
        spend(window.entries)
        active = np.flatnonzero(window.on)[:-1]
        loss, change = window.changes(np.append(active, len(window.on) - 1))
        if step == 0:
            first_loss, slack = loss, ROUNDING * abs(loss)
        if loss <= best_loss + slack:
            best, best_loss = window.on.copy(), min(loss, best_loss)
        if step >= kicks and loss < walk_loss - slack:
            walk_loss, last_gain = loss, step

        change = change[:-1]
        blocked = blocked_until > step
        undoes = blocked[active, None] | blocked
        if step < kicks:
            change = rng.random(change.shape)
        else:
            undoes &= change >= best_loss - loss - slack
        change[undoes | rules.forbidden(active)] = np.inf
        out, into = divmod(int(change.argmin()), change.shape[1])
        if change[out, into] == np.inf:
            break
        step += 1
        for line in (active[out], into):
            if line < len(free):
                rules.counts[rules.classes[line]] += -1 if window.on[line] else 1
                window.flip(line)
                blocked_until[line] = step + rng.integers(2, 6)
    return best, best_loss < first_loss - slack


class _Rules:
    """Which moves keep the number of prototypes, in each class and in all, within bounds."""

    def __init__(self, problem: Problem, window: Window, free: Ints) -> None:
        candidates = problem.candidates
        self.on = window.on
        # The stand-ins get a class of their own, which may change size unless the count is fixed.
        self.classes = np.append(candidates.classes[free], [len(candidates.least)] * STAND_INS)
        leeway = 0 if candidates.count else 1
        self.least = np.append(candidates.least, -leeway)
        self.most = np.append(candidates.most, leeway)
        self.counts = np.append(candidates.per_class(window.fixed), 0)
        np.add.at(self.counts, self.classes[:-STAND_INS], self.on[:-STAND_INS])
        self.differ = self.classes[:, None] != self.classes
        self.never = np.zeros_like(self.differ)
        self.never[-STAND_INS:, -STAND_INS:] = True
        if problem.loss.coupled and not candidates.count:
            # Their change is only an estimate, and a drop and an add do the same.
            self.never[:-STAND_INS, :-STAND_INS] = self.differ[:-STAND_INS, :-STAND_INS]

    def forbidden(self, active: Ints) -> Mask:
        """Return for each active line and each line whether the second may not replace it."""
        scarce = (self.counts <= self.least)[self.classes[active], None]
        full = (self.counts >= self.most)[self.classes]
        taken = self.on.copy()
        taken[-1] = False
        return (self.differ[active] & (scarce | full)) | self.never[active] | taken
