"""Scores of held-out predictions, with 95 % confidence intervals."""

from dataclasses import dataclass

import numpy as np

from lvqstudio.common.arrays import Floats, Ints


@dataclass(frozen=True)
class Estimate:
    """A share with its 95 % confidence interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class ClassScores:
    samples: int
    sensitivity: Estimate
    specificity: Estimate | None
    auc: Estimate | None


@dataclass(frozen=True, eq=False)
class Scores:
    """Means over the repeats. What needs two classes is None where only one was tested."""

    accuracy: Estimate
    balanced_accuracy: Estimate
    auc: Estimate | None
    chance: float
    """The balanced accuracy of guessing."""
    per_class: dict[str, ClassScores]
    confusion: Floats
    """(true class, predicted class): the mean count in a repeat."""


@dataclass(frozen=True, eq=False)
class _Mean:
    """A weighted mean of per-sample outcomes, as its value and each sample's part in its error."""

    value: float
    influence: Floats
    most_samples: float
    """How many independent samples it is worth at best."""


def score(class_scores: Floats, truth: Ints, units: Ints, classes: tuple[str, ...]) -> Scores:
    """Score (repeats, n, classes) predictions. A row of NaN was not tested in that repeat."""
    tested = ~np.isnan(class_scores[..., 0])
    seen = tested.any(axis=0)
    class_scores, tested, truth = class_scores[:, seen], tested[:, seen], truth[seen]
    units = np.unique(units[seen], return_inverse=True)[1]
    predicted = class_scores.argmax(axis=2)
    share = tested / tested.sum(axis=0)
    votes = np.zeros((len(truth), len(classes)))
    for answers, weights in zip(predicted, share, strict=True):
        votes[np.arange(len(truth)), answers] += weights
    confusion = np.zeros((len(classes), len(classes)))
    np.add.at(confusion, truth, votes)

    present = np.unique(truth)
    per_class, sensitivities, aucs = {}, [], []
    for label in present:
        own = truth == label
        sensitivities.append(_mean(votes[:, label], own))
        specificity = auc = None
        if len(present) > 1:
            aucs.append(_auc(class_scores[..., label], own, share))
            specificity = _estimate(_mean(1 - votes[:, label], ~own), units)
            auc = _estimate(aucs[-1], units)
        sensitivity = _estimate(sensitivities[-1], units)
        per_class[classes[label]] = ClassScores(int(own.sum()), sensitivity, specificity, auc)
    return Scores(
        accuracy=_estimate(_mean(votes[np.arange(len(truth)), truth], truth >= 0), units),
        balanced_accuracy=_estimate(_average(sensitivities), units),
        auc=_estimate(_average(aucs), units) if aucs else None,
        chance=1 / len(classes),
        per_class=per_class,
        confusion=confusion,
    )


def balanced_accuracy(predicted: Ints, truth: Ints) -> float:
    """Return the mean share of right answers over the classes that occur."""
    sizes = np.bincount(truth)
    return float((np.bincount(truth, predicted == truth)[sizes > 0] / sizes[sizes > 0]).mean())


def roc_curve(scores: Floats, positive: np.ndarray) -> tuple[Floats, Floats]:
    """Return the rates of false and of true positives as the threshold falls."""
    order = np.argsort(-scores, kind="stable")
    ends = np.flatnonzero(np.diff(scores[order], append=-np.inf))
    false, true = (np.append(0, kind[order].cumsum()[ends]) for kind in (~positive, positive))
    return false / max(false[-1], 1), true / max(true[-1], 1)


def _mean(outcomes: Floats, among: np.ndarray) -> _Mean:
    value, count = float(outcomes[among].mean()), int(among.sum())
    return _Mean(value, np.where(among, outcomes - value, 0) / count, count)


def _average(means: list[_Mean]) -> _Mean:
    return _Mean(
        float(np.mean([mean.value for mean in means])),
        np.mean([mean.influence for mean in means], axis=0),
        len(means) ** 2 / sum(1 / mean.most_samples for mean in means),
    )


def _auc(scores: Floats, positive: np.ndarray, share: Floats) -> _Mean:
    """The AUC with DeLong's placement values: the share of the other side that a sample beats."""
    placements = np.zeros(len(positive))
    for repeat, weights in zip(scores, share, strict=True):
        for side, sign in ((positive, 1), (~positive, -1)):
            own, others = side & (weights > 0), np.sort(sign * repeat[~side & (weights > 0)])
            beaten = sum(np.searchsorted(others, sign * repeat[own], s) for s in ("left", "right"))
            placements[own] += weights[own] * (beaten / (2 * len(others)) if len(others) else 0.5)
    of_positives, of_negatives = _mean(placements, positive), _mean(placements, ~positive)
    influence = of_positives.influence + of_negatives.influence
    # The variance of an AUC is at least that of a share among three times the smaller side.
    most = 3 * min(of_positives.most_samples, of_negatives.most_samples)
    return _Mean(of_positives.value, influence, most)


def _estimate(mean: _Mean, units: Ints) -> Estimate:
    """Wilson's interval, for as many independent samples as would give the variance over units."""
    from scipy.special import stdtrit

    errors = np.bincount(units, mean.influence)
    p, count = min(max(mean.value, 0.0), 1.0), len(errors)
    variance = float(errors @ errors) * count / max(count - 1, 1)
    n = min(mean.most_samples, p * (1 - p) / variance if variance > 1e-15 else np.inf)
    z = float(stdtrit(max(count - 1, 1), 0.975))
    half = z * (p * (1 - p) * n + z * z / 4) ** 0.5
    low, high = ((p * n + z * z / 2 + sign * half) / (n + z * z) for sign in (-1, 1))
    return Estimate(p, min(max(low, 0.0), p), max(min(high, 1.0), p))
