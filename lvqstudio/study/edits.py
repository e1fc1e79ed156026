"""What the user changed about the samples. Their files and sheets stay as they are."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from lvqstudio.common.arrays import Ints
from lvqstudio.data.dataset import UNLABELLED, Dataset
from lvqstudio.data.spelling import class_key, tidy

Data = TypeVar("Data", bound=Dataset)


@dataclass(frozen=True)
class Edits:
    """Samples are known by their names in the data set."""

    labels: Mapping[str, str] = field(default_factory=dict)
    excluded: frozenset[str] = frozenset()
    unused_classes: frozenset[str] = frozenset()

    def relabelled(self, dataset: Data) -> Data:
        """Return all samples with the labels that the user gave."""
        if not self.labels:
            return dataset
        return replace(dataset, labels=tuple(map(self.labels.get, dataset.names, dataset.labels)))

    def rows_in_use(self, relabelled: Dataset) -> Ints:
        """Return the samples to learn from: labelled, not excluded, and of a class in use."""
        unused = self.unused_classes | {UNLABELLED}
        pairs = zip(relabelled.names, relabelled.labels, strict=True)
        return np.flatnonzero([n not in self.excluded and c not in unused for n, c in pairs])

    def with_label(self, names: Iterable[str], label: str) -> "Edits":
        return replace(self, labels={**self.labels, **dict.fromkeys(names, label)})

    def with_excluded(self, names: Iterable[str], excluded: bool) -> "Edits":
        return replace(self, excluded=_toggled(self.excluded, names, excluded))

    def with_classes_used(self, classes: Iterable[str], used: bool) -> "Edits":
        return replace(self, unused_classes=_toggled(self.unused_classes, classes, not used))

    def with_classes_renamed(self, relabelled: Dataset, old: Collection[str], new: str) -> "Edits":
        """Rename a class, or merge several. The result is in use if any part of it was."""
        parts = {*old, new} & set(relabelled.labels)
        pairs = zip(relabelled.names, relabelled.labels, strict=True)
        edits = self.with_label((name for name, label in pairs if label in old), new)
        used = not parts <= self.unused_classes
        return edits.with_classes_used(old, True).with_classes_used([new], used)

    def carried_over(self, before: Dataset, after: Dataset) -> "Edits":
        """Return the edits for data that was read again: a renamed class stays renamed."""
        given: dict[str, set[str | None]] = defaultdict(set)
        for name, label in zip(before.names, before.labels, strict=True):
            given[label].add(self.labels.get(name))
        given.pop(UNLABELLED, None)
        renamed = {old: new for old, news in given.items() if len(news) == 1 for new in news if new}
        was = dict(zip(before.names, before.labels, strict=True))
        pairs = zip(after.names, after.labels, strict=True)
        by_class = {name: renamed[label] for name, label in pairs if label in renamed}
        by_hand = {name: new for name, new in self.labels.items() if was[name] not in renamed}
        return replace(self, labels=by_class | by_hand)


def class_named(text: str, classes: Iterable[str]) -> str:
    """Return the class that the user means: "cmd " is the class "CMD" if there is one."""
    return next((name for name in classes if class_key(name) == class_key(text)), tidy(text))


def _toggled(members: frozenset[str], names: Iterable[str], inside: bool) -> frozenset[str]:
    return members.union(names) if inside else members.difference(names)
