"""Held-out accuracy of smaller models: fewer prototypes, real samples, or fewer blocks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from lvqstudio.common.arrays import Ints
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.common.threads import run_together
from lvqstudio.evaluation.folds import Plan, divide
from lvqstudio.evaluation.scores import balanced_accuracy
from lvqstudio.evaluation.validation import testable_parts
from lvqstudio.learning.groups import thin
from lvqstudio.learning.network import take_rows
from lvqstudio.model.fitting import Training, require_two_classes, sample_distances
from lvqstudio.model.model import Model
from lvqstudio.model.recipe import Recipe
from lvqstudio.model.samples import Samples, class_numbers
from lvqstudio.selection import LOSSES, SelectionSettings, select

_MOST_FOLDS = 4
_MOST_LEARNED = 2000
_MOST_PROTOTYPES = 200
_EFFORT = 0.05
"""A curve needs many selections, and a longer search hardly moves their accuracy."""
_SUGGESTED_PER_CLASS = (1, 1.5, 2, 3, 4, 6, 10, 16)


@dataclass(frozen=True)
class Candidate:
    """A way to make a recipe smaller."""

    blocks: int
    """How many of the most important blocks stay."""
    per_class: int | None = None
    """Learned prototypes in each class; None leaves that to the recipe."""
    selection: SelectionSettings | None = None

    def recipe(self, whole: Recipe, ranking: Sequence[int]) -> Recipe:
        """Return the smaller recipe, given the blocks from the most important down."""
        blocks = tuple(whole.blocks[at] for at in sorted(ranking[: self.blocks]))
        training = whole.training
        if self.per_class is not None:
            training = replace(training, prototypes_per_class=self.per_class)
        return replace(whole, blocks=blocks, training=training, selection=self.selection)


@dataclass(frozen=True)
class Point:
    candidate: Candidate
    prototypes: int
    accuracy: float
    """Balanced, on held-out samples."""

    @property
    def size(self) -> int:
        """How many curves a person must read to know the model."""
        return self.prototypes * self.candidate.blocks


@dataclass(frozen=True)
class Curve:
    points: tuple[Point, ...]
    whole: float
    """The accuracy of the recipe as it is."""
    description: str

    def front(self) -> list[int]:
        """Return the points that no other point of their size or less beats, smallest first."""
        points = self.points
        front: list[int] = []
        for at in sorted(range(len(points)), key=lambda i: (points[i].size, -points[i].accuracy)):
            if not front or points[at].accuracy > points[front[-1]].accuracy:
                front.append(at)
        return front

    def knee(self) -> int:
        """Return the smallest point within one percentage point of the best."""
        best = max(point.accuracy for point in self.points)
        return next(at for at in self.front() if self.points[at].accuracy >= best - 0.01)


def suggest(
    samples: Samples,
    recipe: Recipe,
    plan: Plan,
    settings: SelectionSettings,
    progress: Progress = no_progress,
) -> Curve:
    """Try one method of selection with more and more prototypes, each with the ε that suits it."""
    loss = settings.loss if "count" in LOSSES[settings.loss].parameters else SelectionSettings.loss
    # Pins were chosen with all samples in view, so they stay out.
    settings = SelectionSettings(loss, margin=settings.margin, softness=settings.softness)
    candidates = [
        Candidate(len(recipe.blocks), selection=replace(settings, count=count))
        for count in prototype_counts(samples, _SUGGESTED_PER_CLASS)
    ]
    return size_curve(samples, recipe, plan, candidates, progress)


def prototype_counts(samples: Samples, per_class: Sequence[float]) -> list[int]:
    """Return the totals that leave most samples to be stood for, and always one for each class."""
    classes = len(samples.classes)
    most = max(min(len(samples) // 3, max(_MOST_PROTOTYPES, 3 * classes)), classes)
    return sorted({round(each * classes) for each in per_class if each * classes <= most})


def size_curve(
    samples: Samples,
    recipe: Recipe,
    plan: Plan,
    candidates: Sequence[Candidate],
    progress: Progress = no_progress,
) -> Curve:
    """Cross-validate candidates. Ranking, metric and selection are all fitted inside each fold."""
    require_two_classes(samples.classes)
    plan = replace(plan, folds=min(plan.folds, _MOST_FOLDS), repeats=1, use_test_split=False)
    division = divide(samples, plan, recipe.training.seed)
    folds = [(learned, held_out) for _, learned, held_out in testable_parts(samples, division)]
    tried = [Candidate(len(recipe.blocks)), *candidates]
    jobs = [partial(_try_fold, samples, recipe, tried, *fold) for fold in folds]
    answers = np.hstack(run_together(jobs, "Trying smaller models", progress))
    truth = samples.labels[np.concatenate([held_out for _, held_out in folds])]
    whole, *accuracies = (balanced_accuracy(own, truth) for own in answers)
    sizes = np.bincount(samples.labels)

    def prototypes(candidate: Candidate) -> int:
        count = candidate.selection and candidate.selection.count
        return count or int(np.minimum(sizes, candidate.per_class or 1).sum())

    points = map(Point, candidates, map(prototypes, candidates), accuracies)
    fewer = any(len(learned) > _MOST_LEARNED for learned, _ in folds)
    note = f", learning from about {_MOST_LEARNED:,} samples" if fewer else ""
    return Curve(tuple(points), whole, division.description + note)


def thinned(samples: Samples, rows: Ints) -> Ints:
    """Return as many of these rows as a curve can afford to learn from."""
    labels = np.unique(samples.labels[rows], return_inverse=True)[1]
    return rows[np.sort(thin(labels, _MOST_LEARNED, np.random.default_rng(0)))]


def block_ranking(model: Model) -> tuple[int, ...]:
    """Return the positions of a model's blocks, from the most important down."""
    importance = np.array(list(model.importance.values()))
    return tuple(np.argsort(-importance, kind="stable").tolist())


def _try_fold(
    samples: Samples,
    recipe: Recipe,
    candidates: Sequence[Candidate],
    learned: Ints,
    held_out: Ints,
    progress: Progress,
) -> Ints:
    """Return each candidate's classes for the held-out rows. The first candidate is the whole."""
    learned, tested = thinned(samples, learned), samples.take(held_out)
    ranking = tuple(range(len(recipe.blocks)))
    answers: list[Ints] = []

    def report(*_: object) -> None:
        progress("", len(answers), len(candidates))

    trained = None
    for candidate in candidates:
        # Neighbours that differ only in their selection share one training.
        if (learner := replace(candidate, selection=None)) != trained:
            training = Training.of(samples, learner.recipe(recipe, ranking), learned)
            trained, model = learner, training.run(report)
            blocks = model.scale(tested, np.float32)
            distances = cache(partial(_all_distances, training, model))
        network = model.network
        if not answers:
            ranking = block_ranking(model)
        if settings := candidate.selection:
            count = min(settings.count or 0, len(learned)) or None
            settings = replace(settings, count=count, exact=False, effort=_EFFORT)
            found = select(distances(report), training.labels, settings, report)
            report()
            chosen = take_rows(training.blocks, found.prototypes)
            network = network.with_prototypes(chosen, found.prototype_labels)
        nearest = network.labels[network.distances(blocks).argmin(axis=1)]
        answers.append(class_numbers(model.classes, samples.classes)[nearest])
    return np.array(answers)


def _all_distances(training: Training, model: Model, progress: Progress) -> np.ndarray:
    columns = sample_distances(model.network, training.blocks, training.labels)
    parts = []
    for rows in np.array_split(np.arange(len(training.labels)), len(training.labels) // 128 + 1):
        progress("", 0, 0)
        parts.append(columns(rows))
    return np.hstack(parts)
