"""What the user changed about the samples. Their files and sheets stay as they are."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from lvqstudio.common.arrays import Ints
from lvqstudio.data.dataset import UNLABELLED, Dataset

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
