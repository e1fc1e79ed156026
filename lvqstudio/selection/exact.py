"""Proven optima: one integer program for all losses of pull and push, and a list for GLVQ's."""

import itertools
import math
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from lvqstudio.common.arrays import Floats, Ints, Mask
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress
from lvqstudio.selection.distances import BLOCK_ENTRIES
from lvqstudio.selection.losses import Consistent, MedianGlvq
from lvqstudio.selection.problem import Problem
from lvqstudio.selection.program import Program, solve_fully, solve_quickly
from lvqstudio.selection.waiting import PROVING, on_thread

Proof = Callable[[], Mask]

# Entries of the program's matrix, and its variables.
QUICK_ENTRIES, MOST_ENTRIES = 600_000, 5_000_000
QUICK_VARIABLES, MOST_VARIABLES = 12_000, 500_000
# Where push depends on d⁺ the relaxation is weak, and only few candidates are quick.
QUICK_COUPLED, QUICK_CONSISTENT, MOST_COUPLED = 20, 60, 1_000
# Distances looked at while listing all sets.
QUICK_LISTING, MOST_LISTING = 3e7, 1e11


def quick_optimum(problem: Problem, greedy: Mask, progress: Progress) -> Mask | None:
    """Return a proven optimum if that takes few steps."""
    candidates, loss = problem.candidates, problem.loss
    if not candidates.complete:
        return None
    if not loss.coupled and (candidates.count or candidates.most.sum()) == len(problem.members):
        # Each class takes one prototype, whatever the others do, and greedy took the best.
        return greedy
    if isinstance(loss, MedianGlvq):
        proof = _listing(problem, QUICK_LISTING, progress)
        return proof() if proof else None
    limit = QUICK_CONSISTENT if isinstance(loss, Consistent) else QUICK_COUPLED
    if loss.coupled and len(candidates) > limit:
        return None
    program = _formulate(problem, greedy, QUICK_ENTRIES, QUICK_VARIABLES, progress)
    return solve_quickly(program, progress) if program else None


def plan_proof(problem: Problem, greedy: Mask, progress: Progress) -> Proof:
    """Return what finds an optimum however long it takes, or refuse a problem that is hopeless."""
    size, loss = len(problem.classes), problem.loss
    if problem.candidates.complete:
        if isinstance(loss, MedianGlvq):
            if proof := _listing(problem, MOST_LISTING, progress):
                return proof
        elif (size <= MOST_COUPLED or not loss.coupled) and (
            program := _formulate(problem, greedy, MOST_ENTRIES, MOST_VARIABLES, progress)
        ):
            return lambda: solve_fully(program, progress)
    raise InputError(
        f"{size:,} samples are too many to solve {loss.settings.loss} exactly with these "
        "settings; use the search, or fewer samples."
    )


class _Builder:
    """Collects variables in [0, 1] and constraints of the form Σ value · variable ≥ bound."""

    def __init__(self, opening: Floats) -> None:
        self.opening = opening.copy()
        self.costs: list[Floats] = []
        self.variables = len(opening)
        self.parts: list[list[np.ndarray]] = []
        self.bounds: list[float] = []
        self.entries = 0

    def new_variables(self, costs: Floats) -> Ints:
        self.costs.append(costs)
        self.variables += len(costs)
        return np.arange(self.variables - len(costs), self.variables)

    def new_rows(self, bounds: ArrayLike) -> Ints:
        first = len(self.bounds)
        self.bounds.extend(np.atleast_1d(bounds).tolist())
        return np.arange(first, len(self.bounds))

    def put(self, rows: Ints, columns: Ints, values: Floats | float) -> None:
        self.parts.append([part.ravel() for part in np.broadcast_arrays(rows, columns, values)])
        self.entries += len(self.parts[-1][0])

    def between(self, least: int, columns: Ints, most: int) -> None:
        self.put(self.new_rows(least), columns, 1.0)
        if most < len(columns):
            self.put(self.new_rows(-most), columns, -1.0)

    def program(self, pinned: Mask, scale: float) -> Program:
        floor = np.zeros(self.variables)
        floor[: len(pinned)] = pinned
        binary = np.arange(self.variables) < len(pinned)
        rows, columns, values = (np.concatenate(part) for part in zip(*self.parts, strict=True))
        objective = np.concatenate([self.opening, *self.costs]) * scale
        bounds = np.array(self.bounds, dtype=float)
        return Program(objective, floor, binary, rows, columns, values, bounds)


def _formulate(
    problem: Problem, known: Mask, entries: int, variables: int, progress: Progress
) -> Program | None:
    """Return the integer program, or None if it needs more entries or variables than these."""
    candidates = problem.candidates
    builder = _Builder(problem.opening)
    if candidates.count:
        builder.between(candidates.count, np.arange(len(candidates)), candidates.count)
    for label, members in enumerate(problem.members):
        own = np.flatnonzero(candidates.classes == label)
        foreign = np.flatnonzero(candidates.classes != label)
        builder.between(candidates.least[label], own, candidates.most[label])
        for sample in range(members.start, members.stop):
            progress(PROVING, 0, 0)
            _add_sample(builder, problem, sample, own, foreign)
            if builder.entries > entries or builder.variables > variables:
                return None
    # The solver's tolerances are absolute, so the loss is brought to a size that dwarfs them.
    scale = 2.0 ** (12 - math.frexp(problem.terms(known).total or 1.0)[1])
    return on_thread(lambda: builder.program(candidates.pinned, scale), progress)


def _add_sample(builder: _Builder, problem: Problem, sample: int, own: Ints, foreign: Ints) -> None:
    """Add a ladder of variables: `beyond[t]` is 1 if d⁺ is past the sample's t-th radius."""
    loss = problem.loss
    d = problem.table[problem.lines[own], sample]
    if loss.coupled:
        radii, rung = np.unique(d, return_inverse=True)
        pulls = loss.pull(radii).astype(float)
    else:
        # Radii with one pull share a rung, which leaves cover a single variable a sample.
        pulls, rung = np.unique(loss.pull(d).astype(float), return_inverse=True)
    if len(pulls) > 1:
        beyond = builder.new_variables(np.diff(pulls))
        rows = builder.new_rows(np.arange(len(beyond)) == 0)
        builder.put(rows, beyond, 1.0)
        builder.put(rows[1:], beyond[:-1], -1.0)
        builder.put(rows[rung[rung < len(rows)]], own[rung < len(rows)], 1.0)
    if not loss.coupled:
        return
    pushes = loss.push(radii, problem.table[problem.lines[foreign], sample][:, None])
    builder.opening[foreign] += pushes[:, 0]
    rise = pushes[:, -1] - pushes[:, 0]
    felt = rise > 0
    if felt.any():
        # share ≥ (push at d⁺ − least push) / rise − (1 − chosen)
        shares = builder.new_variables(rise[felt])
        rows = builder.new_rows(np.full(len(shares), -1.0))
        builder.put(rows, shares, 1.0)
        builder.put(rows, foreign[felt], -1.0)
        steps = np.diff(pushes[felt], axis=1) / rise[felt, None]
        rival, step = np.nonzero(steps)
        builder.put(rows[rival], beyond[step], -steps[rival, step])


def _listing(problem: Problem, limit: float, progress: Progress) -> Proof | None:
    """Return what tries every set for the least GLVQ cost, or None if there are too many."""
    candidates = problem.candidates
    pinned = np.flatnonzero(candidates.pinned)
    groups: list[tuple[Ints, int]]
    if candidates.count:
        groups = [(np.flatnonzero(~candidates.pinned), candidates.count - len(pinned))]
    else:
        groups = [
            (np.flatnonzero(~candidates.pinned & (candidates.classes == label)), int(missing))
            for label, missing in enumerate(
                candidates.least - candidates.per_class(candidates.pinned)
            )
        ]
    total = math.prod(math.comb(len(group), size) for group, size in groups)
    entries = len(problem.classes) * (len(pinned) + sum(size for _, size in groups))
    if total * (entries + 200) > limit:
        return None

    def best_of_all() -> Mask:
        sets = _sets(tuple(pinned), groups)
        best, best_cost, done = pinned, np.inf, 0
        while len(batch := np.array(list(itertools.islice(sets, BLOCK_ENTRIES // entries + 1)))):
            progress(PROVING, 100 * done // total, 100)
            done += len(batch)
            costs = _glvq_costs(problem, batch)
            if costs.min() < best_cost:
                best, best_cost = batch[costs.argmin()], costs.min()
        return np.isin(np.arange(len(candidates)), best)

    return best_of_all


def _glvq_costs(problem: Problem, sets: Ints) -> Floats:
    """Return the cost of each row of candidates; infinity if it lacks a class."""
    d = problem.distances(sets)
    same = problem.candidates.classes[sets, None] == problem.classes
    own, other = (np.where(among, d, np.inf).min(axis=1) for among in (same, ~same))
    with np.errstate(invalid="ignore"):
        return np.nan_to_num(MedianGlvq.mu(own**2, other**2).sum(axis=1), nan=np.inf)


def _sets(taken: tuple[int, ...], groups: list[tuple[Ints, int]]) -> Iterator[tuple[int, ...]]:
    """Yield each way to take so many from each group; `product` would hold them all in memory."""
    if not groups:
        yield taken
        return
    for more in itertools.combinations(groups[0][0].tolist(), groups[0][1]):
        yield from _sets(taken + more, groups[1:])
