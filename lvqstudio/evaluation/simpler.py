"""Finding a simpler model, and scoring it on samples that had no say in the choice.

One part of the samples is held back before anything is tried. The curve and the ranking of the
blocks come from the rest, so however a point is picked, the held-back score owes nothing to it.
"""

from dataclasses import dataclass, replace

import numpy as np

from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.common.threads import one_blas_thread
from lvqstudio.data.dataset import Finding
from lvqstudio.evaluation.folds import ALWAYS_TRAINED, Division, Plan, divide
from lvqstudio.evaluation.runs import Run, build
from lvqstudio.evaluation.sizes import (
    Candidate,
    Curve,
    Point,
    block_ranking,
    prototype_counts,
    size_curve,
    thinned,
)
from lvqstudio.model.fitting import Training, require_two_classes
from lvqstudio.model.recipe import Recipe
from lvqstudio.model.samples import Samples
from lvqstudio.selection import SelectionSettings

_PARTS = 4
_BLOCK_COUNTS = (1, 2, 3, 5, 8)
_LEARNED_PER_CLASS = (1, 2, 4)
_SELECTED_PER_CLASS = (1, 2, 4, 8)


@dataclass(frozen=True, eq=False)
class Search:
    """Smaller forms of a recipe, tried on all samples but the held-back ones."""

    samples: Samples
    recipe: Recipe
    plan: Plan
    held_back: Division | None
    """None where the data's own test split serves."""
    held_back_count: int
    ranking: tuple[int, ...]
    curve: Curve

    def recipe_of(self, point: int) -> Recipe:
        return self.curve.points[point].candidate.recipe(self.recipe, self.ranking)

    def name_of(self, point: int) -> str:
        """Describe a point in a few words."""
        return self._name(self.curve.points[point])

    def _name(self, own: Point) -> str:
        kind = "selected" if own.candidate.selection else "learned"
        blocks = own.candidate.blocks
        where = f", {blocks} block{'s' * (blocks > 1)}" if len(self.ranking) > 1 else ""
        return f"{own.prototypes} {kind} prototypes{where}"

    def run_of(
        self, point: int, findings: tuple[Finding, ...] = (), progress: Progress = no_progress
    ) -> Run:
        """Score one point's recipe on the held-back samples, and fit it as any other run."""
        recipe, held_back = self.recipe_of(point), self.held_back
        run = build(self.samples, recipe, self.plan, findings, progress, held_back=held_back)
        # A small class can have more prototypes now than it had on the curve.
        fitted = replace(self.curve.points[point], prototypes=len(run.model.network.labels))
        return replace(run, name=f"Simpler: {self._name(fitted)}", origin=self.recipe)


def find_simpler(
    samples: Samples, recipe: Recipe, plan: Plan, progress: Progress = no_progress
) -> Search:
    """Try fewer blocks with learned prototypes and with real samples."""
    samples = samples.labelled()
    require_two_classes(samples.classes)
    division = divide(samples, replace(plan, folds=_PARTS, repeats=1), recipe.training.seed)
    held_back = None if division.is_test_split else _first_fold(division)
    ((_, learned, tested),) = (held_back or division).parts()
    rest = samples.take(learned)
    if len(rest.classes) < 2 or len(np.unique(division.units[learned])) < 2:
        raise InputError(
            "Too few independent samples are left to compare models on, once some are held back "
            "to score the choice. Add samples, or keep smaller groups together."
        )
    progress("Ranking the blocks", 0, 0)
    with one_blas_thread:
        whole = Training.of(samples, recipe, thinned(samples, learned)).run(progress)
    curve = size_curve(rest, recipe, plan, _candidates(samples, len(recipe.blocks)), progress)
    return Search(samples, recipe, plan, held_back, len(tested), block_ranking(whole), curve)


def _first_fold(division: Division) -> Division:
    folds = np.where(division.folds == 0, 0, ALWAYS_TRAINED)
    apart = f", by {division.group}," if division.group else ""
    description = f"{(folds == 0).sum():,} samples held back{apart} while the model was picked"
    return replace(division, folds=folds, description=description)


def _candidates(samples: Samples, blocks: int) -> list[Candidate]:
    selections = [
        SelectionSettings("lmnn", count=count)
        for count in prototype_counts(samples, _SELECTED_PER_CLASS)
    ]
    learned = _LEARNED_PER_CLASS[: len(prototype_counts(samples, _LEARNED_PER_CLASS))]
    candidates = []
    for kept in (*(count for count in _BLOCK_COUNTS if count < blocks), blocks):
        candidates += [Candidate(kept, 1, selection) for selection in selections]
        candidates += [Candidate(kept, per_class) for per_class in learned]
    return candidates
