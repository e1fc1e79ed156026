"""Which samples are held out together, so that a score says what will happen on new ones."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lvqstudio.common.arrays import Ints
from lvqstudio.common.errors import InputError
from lvqstudio.model.samples import Samples, class_numbers

MOST_FOLDS = 100
MOST_REPEATS = 100
NO_GROUP = "none"
ALWAYS_TRAINED = -1

_PLACES = {"farm", "site", "field", "village", "location", "garden", "plot", "orchard"}
_INDIVIDUALS = {"plant", "tree", "specimen", "subject", "patient", "leaf"}
_FILLERS = {"id", "no", "number", "name", "code"}
_FOLDERS = {"folder", "subfolder"}


@dataclass(frozen=True)
class Plan:
    """How to measure a score. The defaults follow the data: see `divide`."""

    folds: int = 4
    repeats: int = 2
    group_by: str | None = None
    """None picks the farm or the plant where the data has one; `NO_GROUP` picks none."""
    keep_copies_together: bool = True
    use_test_split: bool = True
    """Where the data comes with a test split, test on that instead of cross-validating."""

    def __post_init__(self) -> None:
        if not 2 <= self.folds <= MOST_FOLDS:
            raise InputError(f"The number of folds must be between 2 and {MOST_FOLDS}.")
        if not 1 <= self.repeats <= MOST_REPEATS:
            raise InputError(f"The number of repeats must be between 1 and {MOST_REPEATS}.")


@dataclass(frozen=True, eq=False)
class Division:
    """For each repeat, the fold in which each sample is held out."""

    folds: Ints
    """(repeats, n); `ALWAYS_TRAINED` marks a sample that is never held out."""
    units: Ints
    """A number that samples share when they are not independent: copies, or one farm's."""
    description: str
    group: str | None = None
    copies: Ints | None = None
    """Copies that cross units. Joining those units could chain all farms into one."""

    @property
    def is_test_split(self) -> bool:
        return bool((self.folds == ALWAYS_TRAINED).any())

    def parts(self) -> list[tuple[int, Ints, Ints]]:
        """Return the repeat, the training rows and the held-out rows of each fold."""
        links = [self.units] if self.copies is None else [self.units, self.copies]

        def unrelated(rows: Ints) -> Ints:
            return np.flatnonzero(~np.any([np.isin(link, link[rows]) for link in links], axis=0))

        return [
            (repeat, unrelated(rows), rows)
            for repeat, folds in enumerate(self.folds)
            for fold in np.unique(folds[folds != ALWAYS_TRAINED])
            for rows in [np.flatnonzero(folds == fold)]
        ]


def own_test_split(samples: Samples, plan: Plan) -> Division | None:
    """Return the test split that came with the data, if the plan uses one."""
    split = np.array(samples.groups.get("split", ()), object)
    if plan.use_test_split and plan.group_by is None:
        for name in ("test", "validation"):
            if 0 < (held_out := split == name).sum() < len(samples):
                folds = np.where(held_out, 0, ALWAYS_TRAINED)[None]
                return Division(folds, copies_under(samples, plan), f"the data's own {name} split")
    return None


def copies_under(samples: Samples, plan: Plan) -> Ints:
    """Return a number that samples share when the plan keeps them together as copies."""
    if plan.keep_copies_together and samples.copies is not None:
        return samples.copies
    return np.arange(len(samples))


def divide(samples: Samples, plan: Plan, seed: int = 0) -> Division:
    """Use the data's own test split, or else stratified folds that keep groups whole."""
    if split := own_test_split(samples, plan):
        return split
    copies = copies_under(samples, plan)
    group = natural_group(samples, copies) if plan.group_by is None else plan.group_by
    grouped = group is not None and group.casefold() != NO_GROUP
    units = group_units(copies, samples.group(group)) if group and grouped else copies
    count = min(plan.folds, len(np.unique(units)))
    if count < 2:
        cause = f"share one {group}" if grouped else "are copies of one another"
        raise InputError(f"All samples {cause}, so none can be held out.")
    rng = np.random.default_rng(seed)
    # With one unit in each fold, a repeat would only repeat.
    repeats = plan.repeats if count < len(np.unique(units)) else 1
    folds = np.array([stratify(samples.labels, units, count, rng) for _ in range(repeats)])
    times = {1: "", 2: ", twice"}.get(repeats, f", {repeats} times")
    description = f"{count}-fold cross-validation{f' by {group}' if grouped else ''}{times}"
    return Division(folds, units, description, group if grouped else None, copies)


def natural_group(samples: Samples, copies: Ints) -> str | None:
    """Return the widest group, farms before plants, that leaves every class something to learn."""
    for words in (_PLACES, _INDIVIDUALS, _FOLDERS):
        for name, values in samples.dataset.groups.items():
            named = set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
            named = {word.removesuffix("s") for word in named - _FILLERS}
            if named and named <= words and _testable(samples.labels, copies, values):
                return name
    return None


def _testable(labels: Ints, copies: Ints, group: Sequence[str]) -> bool:
    def classes_in_several(units: Ints) -> int:
        return int((np.bincount(np.unique([labels, units], axis=1)[0]) > 1).sum())

    return classes_in_several(group_units(copies, group)) >= classes_in_several(copies)


def group_units(copies: Ints, group: Sequence[str]) -> Ints:
    """Number a group's values. A sample with none forms a unit with its copies."""
    values = [value.strip().casefold() for value in group]
    numbers = class_numbers(values, sorted(set(values) - {""}))
    return np.where(numbers >= 0, numbers, len(values) + copies)


def stratify(labels: Ints, units: Ints, count: int, rng: np.random.Generator) -> Ints:
    """Deal whole units to folds so that each fold gets its share of each class."""
    units = np.unique(units, return_inverse=True)[1]
    sizes, totals = np.bincount(units), np.bincount(labels)
    members = np.split(labels[np.argsort(units, kind="stable")], sizes.cumsum()[:-1])
    filled = np.zeros((count, len(totals)))
    loads = np.zeros(count)
    fold_of_unit = np.zeros(len(sizes), np.intp)
    # Large units go first, roughly, so that repeats still differ.
    for unit in np.argsort(-sizes * rng.uniform(1, 2, len(sizes))).tolist():
        own = members[unit]
        crowding = filled[:, own] @ (1 / totals[own] ** 2)
        fold = fold_of_unit[unit] = np.lexsort((loads, crowding))[0]
        np.add.at(filled[fold], own, 1)
        loads[fold] += len(own)
    return fold_of_unit[units]
