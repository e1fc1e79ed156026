"""The one way from samples to a model: validate, refit, and set the thresholds."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lvqstudio.common.arrays import Ints
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.common.threads import run_together
from lvqstudio.data.dataset import Finding
from lvqstudio.evaluation.folds import Division, Plan, divide
from lvqstudio.evaluation.scores import Scores
from lvqstudio.evaluation.separate import SeparateTest
from lvqstudio.evaluation.sites import SiteTest
from lvqstudio.evaluation.validation import Validation, fold_jobs, gather_folds, try_model
from lvqstudio.model.correction import correction_findings
from lvqstudio.model.doubt import AnswerCurve
from lvqstudio.model.fitting import Training, require_two_classes
from lvqstudio.model.model import Model
from lvqstudio.model.recipe import Recipe
from lvqstudio.model.samples import Samples, class_numbers

_MOST_SUSPECTS = 50


@dataclass(frozen=True, eq=False)
class Run:
    """A model with the evidence for it."""

    model: Model
    validation: Validation
    plan: Plan
    data_key: str
    """Differs when the samples, their labels or their groups do."""
    findings: tuple[Finding, ...] = ()
    """About the data, and about the score."""
    prototype_names: tuple[str, ...] = ()
    """The sample that each prototype is, or is nearest to."""
    name: str = ""
    site_test: SiteTest | None = None
    separate_test: SeparateTest | None = None
    origin: Recipe | None = None
    """The study's recipe, where the model's own was derived from it."""

    @property
    def cautions(self) -> tuple[Finding, ...]:
        """The findings that must stand beside the score."""
        return tuple(finding for finding in self.findings if affects_score(finding))


def affects_score(finding: Finding) -> bool:
    """Say whether a score means less than it seems because of this finding."""
    return finding.code.endswith("-shortcut") or finding.code in {
        "untested-class",
        "seen-in-training",
        "unknown-site",
        "left-out",
        "site-confounded",
        "hand-picked",
    }


def build(
    samples: Samples,
    recipe: Recipe,
    plan: Plan,
    findings: tuple[Finding, ...] = (),
    progress: Progress = no_progress,
    *,
    fit: Callable[[Progress], Model] | None = None,
    held_back: Division | None = None,
) -> Run:
    """Cross-validate, refit on all labelled samples, and set thresholds from held-out answers.

    Where the data has its own test split, the model is fitted without it. `fit` makes the final
    model in the recipe's place, and `held_back` replaces the plan's folds.
    """
    samples = samples.labelled()
    require_two_classes(samples.classes)
    division = held_back or divide(samples, plan, recipe.training.seed)
    jobs: list[Any] = fold_jobs(samples, recipe, division)
    learned: Ints = np.arange(len(samples))
    if division.is_test_split and not held_back:
        ((_, learned, held_out),) = division.parts()
        model = (fit or Training.of(samples, recipe, learned).run)(progress)
        known = np.isin(samples.labels[held_out], samples.labels[learned])
        results = [try_model(model, samples, held_out[known], samples.classes)]
    else:
        jobs.insert(0, fit or (lambda report: Training.of(samples, recipe).run(report)))
        model, *results = run_together(jobs, "Cross-validating", progress)
    validation = gather_folds(samples, division, results)
    corrections = correction_findings(samples, recipe, model.site_shares)
    findings += (*validation.findings, *corrections, *suspect_labels(validation))
    taught = samples if len(learned) == len(samples) else samples.take(learned)
    model = replace(
        with_evidence(model.profiled(taught), validation),
        recipe=recipe,
        cautions=tuple(finding.code for finding in findings if affects_score(finding)),
    )
    selected = model.selected_rows
    nearest = nearest_samples(model, samples) if selected is None else learned[selected]
    names = tuple(samples.dataset.names[row] for row in nearest)
    return Run(model, validation, plan, data_key(samples), findings, names)


def with_evidence(model: Model, validation: Validation) -> Model:
    """Return the model with its scores, and with thresholds from the held-out answers."""
    class_scores, truth = validation.pooled()
    curve = AnswerCurve.fit(class_scores.max(axis=1), class_scores.argmax(axis=1) == truth)
    return replace(
        model,
        familiarity=model.familiarity.limited_by(validation.strangeness[validation.tested]),
        answer_curve=curve,
        unsure_below=curve.margin_for(),
        scores=named_scores(validation.scores),
        validation=validation.description,
    )


def named_scores(scores: Scores) -> dict[str, float]:
    """Return the scores that a model file records."""
    named = {name: getattr(scores, name) for name in ("accuracy", "balanced_accuracy", "auc")}
    return {name: estimate.value for name, estimate in named.items() if estimate}


def nearest_samples(model: Model, samples: Samples) -> Ints:
    """Return the row nearest to each prototype, of its own class where there is one."""
    D = model.network.distances(model.scale(samples, np.float32))
    foreign = class_numbers(samples.dataset.labels, model.classes)[:, None] != model.network.labels
    return np.where(foreign & ~foreign.all(axis=0), np.inf, D).argmin(axis=0)


def suspect_labels(validation: Validation) -> list[Finding]:
    """Find the samples that held-out models gave another class more surely than most right ones."""
    tested = validation.tested
    rows = np.flatnonzero(tested.any(axis=0))
    own = np.nanmean(validation.class_scores[:, rows, validation.truth[rows]], axis=0)
    if not (own > 0).any():
        return []
    order = np.argsort(own, kind="stable")
    suspects = rows[order[own[order] < -np.median(own[own > 0]) / 2]][:_MOST_SUSPECTS]
    if not len(suspects):
        return []
    message = (
        f"{len(suspects)} of the samples may be mislabelled: models that had not seen them were "
        "sure of another class. The likeliest come first."
    )
    return [Finding("likely-mislabelled", message, tuple(validation.names[r] for r in suspects))]


def data_key(samples: Samples) -> str:
    """Return a text that is equal for equal labelled samples, whatever their features."""
    dataset = samples.dataset
    content = samples.facts["digest"] if samples.facts else samples.keys
    labelled = np.flatnonzero(samples.labels >= 0)
    digest = hashlib.sha256(content[labelled].tobytes())
    for texts in (dataset.names, dataset.labels, *dataset.groups.values()):
        digest.update("\0".join(texts[row] for row in labelled).encode(errors="replace"))
    return digest.hexdigest()[:32]
