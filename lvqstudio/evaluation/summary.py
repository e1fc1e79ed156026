"""All that is shown of one validation, worked out once and away from the window."""

from dataclasses import dataclass

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.evaluation.scores import Scores, roc_curve
from lvqstudio.evaluation.validation import Validation

MOST_CURVES = 10
_MOST_POINTS = 300
_MOST_MISTAKES = 100


@dataclass(frozen=True)
class Mistake:
    true: int
    predicted: int
    count: float
    """The mean over the repeats."""
    share: float
    """Of the true class."""


@dataclass(frozen=True, eq=False)
class Summary:
    validation: Validation
    scores: Scores
    curves: dict[str, tuple[Floats, Floats]]
    """The ROC curve of each class, or of the `MOST_CURVES` weakest."""
    mistakes: tuple[Mistake, ...]
    """The commonest first."""

    @classmethod
    def of(cls, validation: Validation) -> "Summary":
        scores = validation.scores
        return cls(validation, scores, _curves(validation), _mistakes(scores.confusion))

    @property
    def tested(self) -> int:
        return sum(each.samples for each in self.scores.per_class.values())

    def samples_in(self, true: int, predicted: int | None) -> list[str]:
        """Return the samples of a cell of the confusion matrix; with None, all those missed."""
        validation = self.validation
        if predicted is not None:
            return validation.confused(true, predicted)
        wrong = (validation.class_scores.argmax(axis=2) != true) & validation.tested
        rows = np.flatnonzero(wrong.any(axis=0) & (validation.truth == true))
        return [validation.names[row] for row in rows]


def _curves(validation: Validation) -> dict[str, tuple[Floats, Floats]]:
    aucs = {name: each.auc.value for name, each in validation.scores.per_class.items() if each.auc}
    weakest = sorted(aucs, key=aucs.__getitem__)[:MOST_CURVES]
    class_scores, truth = validation.pooled()
    return {
        name: _thinned(*roc_curve(class_scores[:, label], truth == label))
        for label, name in enumerate(validation.classes)
        if name in weakest
    }


def _thinned(false: Floats, true: Floats) -> tuple[Floats, Floats]:
    """Keep the points on both sides of evenly spaced places along the curve."""
    after = np.searchsorted(false + true, np.linspace(0, 2, _MOST_POINTS // 2))
    kept = np.unique(np.clip([after - 1, after], 0, len(false) - 1))
    return false[kept], true[kept]


def _mistakes(confusion: Floats) -> tuple[Mistake, ...]:
    wrong = confusion - np.diag(confusion.diagonal())
    cells = np.argwhere(wrong > 0)
    cells = cells[np.argsort(-wrong[wrong > 0], kind="stable")[:_MOST_MISTAKES]]
    return tuple(
        Mistake(true, said, float(count), float(count / confusion[true].sum()))
        for true, said in cells.tolist()
        for count in [wrong[true, said]]
    )
