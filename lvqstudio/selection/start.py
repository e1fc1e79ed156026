"""A first set of prototypes for the search to improve."""

import heapq

import numpy as np

from lvqstudio.common.arrays import Mask
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress
from lvqstudio.selection.losses import Consistent, MedianGlvq
from lvqstudio.selection.problem import Problem

STAGE = "Choosing first prototypes"


def first_set(problem: Problem, progress: Progress) -> Mask:
    """Return a set that keeps the problem's rules."""
    if isinstance(problem.loss, Consistent):
        return _condense(problem, progress)
    return _greedy(problem, progress)


def _greedy(problem: Problem, progress: Progress) -> Mask:
    """Keep adding the candidate that saves most pull for its opening cost."""
    candidates, loss = problem.candidates, problem.loss
    pull = np.asarray if isinstance(loss, MedianGlvq) else loss.pull
    chosen = np.zeros(len(candidates), dtype=bool)
    counts = np.zeros_like(candidates.least)
    paid = pull(np.full(len(problem.classes), problem.farthest)).astype(np.float64)

    def paid_with(k: int) -> tuple[slice, np.ndarray]:
        members = problem.members[candidates.classes[k]]
        return members, np.minimum(paid[members], pull(problem.table[problem.lines[k], members]))

    def add(k: int) -> None:
        members, lower = paid_with(k)
        paid[members], chosen[k] = lower, True
        counts[candidates.classes[k]] += 1

    for pin in np.flatnonzero(candidates.pinned).tolist():
        add(pin)
    # Savings only shrink, so a stale one is a bound and most are never computed again.
    queue = [(-np.inf, k) for k in np.flatnonzero(~chosen).tolist()]
    spare = (candidates.count or len(candidates)) - candidates.least.sum()
    looked_at = 0
    while queue:
        if looked_at % 64 == 0:
            progress(STAGE, 0, 0)
        looked_at += 1
        bound, k = heapq.heappop(queue)
        label = candidates.classes[k]
        needed = counts[label] < candidates.least[label]
        wanted = spare and counts[label] < candidates.most[label]
        if not (needed or (wanted and (bound < 0 or candidates.count))):
            continue
        members, lower = paid_with(k)
        change = float(problem.opening[k] + (lower - paid[members]).sum())
        if queue and change > queue[0][0]:
            heapq.heappush(queue, (change, k))
        elif needed or change < 0 or candidates.count:
            spare -= not needed
            add(k)
    return chosen


def _condense(problem: Problem, progress: Progress) -> Mask:
    """Hart's rule: give a misclassified sample its nearest candidate, until none is left."""
    candidates, classes = problem.candidates, problem.classes
    chosen = np.zeros(len(candidates), dtype=bool)
    own, other = np.full((2, len(classes)), np.inf)
    stuck = np.zeros(len(classes), dtype=bool)

    def add(k: int) -> None:
        d, same = problem.table[problem.lines[k]], classes == candidates.classes[k]
        np.minimum(own, d, out=own, where=same)
        np.minimum(other, d, out=other, where=~same)
        chosen[k] = True

    for k in np.flatnonzero(candidates.any_valid_set()).tolist():
        add(k)
    while len(wrong := np.flatnonzero((other <= own) & ~stuck)):
        progress(STAGE, 0, 0)
        sample = wrong[np.argmax(own[wrong])]
        helpers = np.flatnonzero(candidates.classes == classes[sample])
        d = problem.table[problem.lines[helpers], sample]
        if d.min() < own[sample]:
            add(int(helpers[d.argmin()]))
        else:
            _refuse_twins(problem, int(sample))
            stuck[sample] = True
    return chosen


def _refuse_twins(problem: Problem, sample: int) -> None:
    """Raise if a sample of another class is as far from every candidate as this one is."""
    twins = np.flatnonzero(problem.classes != problem.classes[sample])
    for line in problem.table:
        twins = twins[line[twins] == line[sample]]
        if not len(twins):
            return
    first, second = sorted(problem.order[[sample, twins[0]]])
    raise InputError(
        f"Samples {first} and {second} (counting from 0) are equal but have different labels, so "
        "no set classifies both correctly. Correct one label or choose another method."
    )
