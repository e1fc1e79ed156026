"""A selection problem in the form that the solvers work on."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lvqstudio.common.arrays import Floats, Ints, Mask
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress
from lvqstudio.selection.distances import Distances, blocks, read_columns
from lvqstudio.selection.losses import Consistent, Loss, LossTerms, Values

TABLE_BYTES = 800_000_000


@dataclass(frozen=True)
class Candidates:
    """What may be chosen: candidate k is sample `samples[k]` standing for class `classes[k]`.

    Class c has between `least[c]` and `most[c]` prototypes, and all have `count` if that is set.
    `complete` is False if memory allows only a random part of the samples to be candidates.
    """

    samples: Ints
    classes: Ints
    pinned: Mask
    least: Ints
    most: Ints
    count: int | None
    complete: bool

    def __len__(self) -> int:
        return len(self.samples)

    def per_class(self, chosen: Mask) -> Ints:
        """Return the number of chosen candidates in each class."""
        return np.bincount(self.classes[chosen], minlength=len(self.least))

    def any_valid_set(self) -> Mask:
        """Return a set that keeps the rules, found without any distance."""
        chosen = self.pinned.copy()
        for label, missing in enumerate(self.least - self.per_class(chosen)):
            chosen[np.flatnonzero(~chosen & (self.classes == label))[:missing]] = True
        if self.count:
            chosen[np.flatnonzero(~chosen)[: self.count - chosen.sum()]] = True
        return chosen


def list_candidates(classes: Ints, loss: Loss) -> Candidates:
    """Return the candidates among samples of the classes 0, 1, …, or say why no set can do."""
    settings, n, class_count = loss.settings, len(classes), int(classes.max()) + 1
    for sample in settings.pinned + settings.banned:
        if not 0 <= sample < n:
            raise InputError(f"Cannot pin or ban sample {sample}: they run from 0 to {n - 1}.")
    samples = np.setdiff1d(np.arange(n), settings.banned)
    available = np.bincount(classes[samples], minlength=class_count)
    if not (available.all() or (loss.any_class and len(samples))):
        raise InputError("Every sample of one class is banned; each class needs a prototype.")
    least = np.maximum(np.bincount(classes[list(settings.pinned)], minlength=class_count), 1)
    fixed_per_class = "per_class" in loss.parameters and settings.count is None
    if fixed_per_class:
        least = np.maximum(least, np.minimum(available, settings.per_class))
    _check_count(loss, least, len(samples) * (class_count if loss.any_class else 1))

    room = max(TABLE_BYTES // (n * loss.pack(np.zeros(1)).itemsize), settings.count or 0)
    complete = len(samples) <= room
    if not complete:
        if isinstance(loss, Consistent):
            raise InputError(f"{n:,} samples are too many for consistent; choose another method.")
        samples = _draw(samples, classes, least, room, loss)
    roles = classes[samples]
    if loss.any_class:
        roles = np.tile(np.arange(class_count), len(samples))
        samples = np.repeat(samples, class_count)
    pinned = np.isin(samples, settings.pinned) & (roles == classes[samples])
    most = least if fixed_per_class else np.bincount(roles)
    return Candidates(samples, roles, pinned, least, most, settings.count, complete)


def _check_count(loss: Loss, least: Ints, available: int) -> None:
    count = loss.settings.count
    if count is None:
        return
    if "count" not in loss.parameters:
        raise InputError(f"{loss.settings.loss} finds the number of prototypes; leave it unset.")
    if count < least.sum():
        raise InputError(
            f"{count} is too few prototypes: one in each class, and all that are pinned, "
            f"make {least.sum()}."
        )
    if count > available:
        raise InputError(f"Cannot choose {count} prototypes from {available} samples.")


def _draw(samples: Ints, classes: Ints, least: Ints, room: int, loss: Loss) -> Ints:
    """Draw about `room` samples, so that small classes keep as many as large ones."""
    shuffled = np.random.default_rng(loss.settings.seed).permutation(samples)
    turn = np.empty(len(shuffled), dtype=int)
    for label, needed in enumerate(least):
        members = classes[shuffled] == label
        turn[members] = np.arange(members.sum()) - needed
    drawn = shuffled[np.argsort(turn, kind="stable")[: max(room, int(least.sum()))]]
    return np.union1d(drawn, np.array(loss.settings.pinned, dtype=int))


class Problem:
    """Candidates with their distances from all samples, which are sorted by class.

    `table[lines[k], i]` is the distance from sample `order[i]` to candidate k. `opening[k]` is
    the part of the loss that choosing k adds whatever else is chosen.
    """

    def __init__(
        self,
        distances: Distances,
        classes: Ints,
        candidates: Candidates,
        loss: Loss,
        progress: Progress,
    ) -> None:
        self.candidates = candidates
        self.loss = loss.packed()
        self.order = np.argsort(classes, kind="stable")
        self.classes = classes[self.order]
        starts = np.searchsorted(self.classes, np.arange(len(candidates.least) + 1))
        self.members = [slice(*ends) for ends in pairwise(starts)]
        self.position = np.argsort(self.order)[candidates.samples]

        n = len(classes)
        samples, self.lines = np.unique(candidates.samples, return_inverse=True)
        self.table = np.empty((len(samples), n), dtype=loss.pack(np.zeros(1)).dtype)
        self.farthest = 0.0
        pushes = np.zeros((len(samples), len(self.members)))
        for block in blocks(len(samples), n):
            progress("Measuring distances", block.start, len(samples))
            d = loss.pack(read_columns(distances, samples[block], n).T).take(self.order, axis=1)
            self.table[block] = d
            self.farthest = max(self.farthest, float(d.max()))
            if not loss.coupled:
                pushed = self.loss.push(d, d)
                pushes[block] = np.add.reduceat(pushed, starts[:-1], axis=1, dtype=np.float64)
        foreign = pushes.sum(axis=1)[self.lines] - pushes[self.lines, candidates.classes]
        self.opening: Floats = loss.cost + foreign

    def distances(self, which: Ints | Mask, samples: slice | Ints = slice(None)) -> Values:
        """Return the distances to some candidates, one line for each."""
        if isinstance(samples, slice):
            return self.table[self.lines[which], samples]
        return self.table[np.ix_(self.lines[which], samples)]

    def terms(self, chosen: Mask) -> LossTerms:
        """Return the loss of a set of candidates."""
        roles = self.candidates.classes[chosen]
        return self.loss.terms(self.distances(chosen).T, self.classes, roles)
