"""Predictions for samples that the model never saw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from lvqstudio.common.arrays import Floats, Ints, Mask
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.common.threads import run_together
from lvqstudio.data.dataset import Finding
from lvqstudio.evaluation.folds import Division
from lvqstudio.evaluation.scores import Scores, balanced_accuracy, score
from lvqstudio.learning.network import Blocks, take_rows
from lvqstudio.model.adapting import in_classes_of
from lvqstudio.model.fitting import Training
from lvqstudio.model.model import Model
from lvqstudio.model.recipe import Recipe
from lvqstudio.model.samples import Samples, class_numbers

_MOST_SHUFFLED = 2000


@dataclass(frozen=True, eq=False)
class Validation:
    """What held-out models said of each sample."""

    description: str
    classes: tuple[str, ...]
    names: tuple[str, ...]
    truth: Ints
    units: Ints
    class_scores: Floats
    """(repeats, n, classes); NaN where a sample was not tested."""
    strangeness: Floats
    """(repeats, n)"""
    relevance: Floats
    """(folds, K, K): each fold's Λ with the blocks on one scale."""
    shuffle_loss: Floats
    """(folds, K): the balanced accuracy lost when one block is shuffled among the samples."""
    findings: tuple[Finding, ...] = ()

    @cached_property
    def scores(self) -> Scores:
        return score(self.class_scores, self.truth, self.units, self.classes)

    @property
    def tested(self) -> Mask:
        """(repeats, n)"""
        return ~np.isnan(self.class_scores[..., 0])

    def pooled(self) -> tuple[Floats, Ints]:
        """Return the class scores and the true class of every test of every repeat."""
        return self.class_scores[self.tested], self.truth[np.nonzero(self.tested)[1]]

    def confused(self, true: int, predicted: int) -> list[str]:
        """Return the samples of one class that were taken for another in some repeat."""
        taken = ((self.class_scores.argmax(axis=2) == predicted) & self.tested).any(axis=0)
        return [self.names[row] for row in np.flatnonzero(taken & (self.truth == true))]


@dataclass(frozen=True, eq=False)
class FoldResult:
    """One model's answers for the rows that it was tested on."""

    repeat: int
    rows: Ints
    class_scores: Floats
    strangeness: Floats
    relevance: Floats
    shuffle_loss: Floats


def cross_validate(
    samples: Samples, recipe: Recipe, division: Division, progress: Progress = no_progress
) -> Validation:
    """Fit the whole recipe inside each fold, on all cores."""
    results = run_together(fold_jobs(samples, recipe, division), "Cross-validating", progress)
    return gather_folds(samples, division, results)


def fold_jobs(
    samples: Samples, recipe: Recipe, division: Division
) -> list[Callable[[Progress], FoldResult]]:
    """Return a job for each fold that has two classes to learn and something to test."""

    def job(repeat: int, learned: Ints, held_out: Ints, progress: Progress) -> FoldResult:
        model = Training.of(samples, recipe, learned).run(progress)
        return try_model(model, samples, held_out, samples.classes, repeat)

    return [partial(job, *part) for part in testable_parts(samples, division)]


def testable_parts(samples: Samples, division: Division) -> list[tuple[int, Ints, Ints]]:
    """Return the repeat, the training rows and the held-out rows of a class that was learned."""
    labels = samples.labels
    parts = [
        (repeat, learned, testable)
        for repeat, learned, held_out in division.parts()
        if len(np.unique(labels[learned])) > 1
        and len(testable := held_out[np.isin(labels[held_out], labels[learned])])
    ]
    if not parts:
        apart = f"{division.group}s" if division.group else "samples that are not copies"
        raise InputError(
            f"Nothing can be tested by {division.description}: each class needs at least two "
            f"different {apart}, one to learn from and one to hold out."
        )
    return parts


def try_model(
    model: Model, samples: Samples, rows: Ints, classes: tuple[str, ...], repeat: int = 0
) -> FoldResult:
    """Test a model on these rows; `classes` holds all of its classes."""
    held_out = samples.take(rows)
    blocks = model.scale(held_out)
    answers = model.answer(blocks)
    class_scores = np.full((len(rows), len(classes)), -1.0)
    class_scores[:, class_numbers(model.classes, classes)] = answers.class_scores
    truth = class_numbers(held_out.dataset.labels, model.classes)
    relevance = model.scaled_relevance.mean(axis=0)
    loss = _shuffle_loss(model, blocks, truth)
    return FoldResult(repeat, rows, class_scores, answers.strangeness, relevance, loss)


def _shuffle_loss(model: Model, blocks: Blocks, truth: Ints) -> Floats:
    rng, network = np.random.default_rng(0), model.network
    rows = rng.permutation(len(truth))[:_MOST_SHUFFLED]
    d = network.block_distances(take_rows(blocks, rows))

    def accuracy(d: Floats) -> float:
        return balanced_accuracy(network.labels[network.combine(d).argmin(axis=1)], truth[rows])

    def with_shuffled(block: int) -> Floats:
        shuffled = d.copy()
        shuffled[block] = np.roll(d[block], 1, axis=0)
        return shuffled

    return accuracy(d) - np.array([accuracy(with_shuffled(block)) for block in range(len(d))])


def gather_folds(
    samples: Samples,
    division: Division,
    results: Sequence[FoldResult],
    classes: tuple[str, ...] | None = None,
) -> Validation:
    """Put the folds' answers together."""
    classes = classes or samples.classes
    class_scores = np.full((*division.folds.shape, len(classes)), np.nan, np.float32)
    strangeness = np.full(division.folds.shape, np.nan, np.float32)
    for result in results:
        class_scores[result.repeat, result.rows] = result.class_scores
        strangeness[result.repeat, result.rows] = result.strangeness
    names, labels = samples.dataset.names, samples.dataset.labels
    findings = []
    if len(rows := np.flatnonzero((division.folds[0] >= 0) & np.isnan(strangeness).all(axis=0))):
        message = (
            f"{len(rows)} of the samples are not in the score, because the model that would "
            f"test them never learned their class: {', '.join(sorted({labels[r] for r in rows}))}."
        )
        findings.append(Finding("untested-class", message, tuple(names[row] for row in rows)))
    return Validation(
        description=division.description,
        classes=classes,
        names=names,
        truth=class_numbers(labels, classes),
        units=division.units,
        class_scores=class_scores,
        strangeness=strangeness,
        relevance=np.array([result.relevance for result in results]),
        shuffle_loss=np.array([result.shuffle_loss for result in results]),
        findings=tuple(findings),
    )


def validate_model(model: Model, samples: Samples) -> Validation:
    """Score a finished model on a separate test set."""
    samples = in_classes_of(model, samples)
    rows = np.flatnonzero(class_numbers(samples.dataset.labels, model.classes) >= 0)
    if not len(rows):
        raise InputError(f"No sample has one of the model's classes: {', '.join(model.classes)}.")
    units = np.arange(len(samples)) if samples.copies is None else samples.copies
    seen = rows[model.has_seen(samples)[rows]]
    description = "samples that include its training data" if len(seen) else "a separate test set"
    division = Division(np.zeros((1, len(samples)), np.intp), units, description)
    result = try_model(model, samples, rows, model.classes)
    validation = gather_folds(samples, division, [result], model.classes)
    if not len(seen):
        return validation
    message = (
        f"The model was trained on {len(seen)} of these {len(rows)} samples, so this score is "
        "too high. Test it on new samples."
    )
    finding = Finding("seen-in-training", message, tuple(validation.names[row] for row in seen))
    return replace(validation, findings=(*validation.findings, finding))
