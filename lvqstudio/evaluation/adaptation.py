"""Adapting a model to a new site, and what that gains on samples that it was not adapted with."""

from dataclasses import dataclass, replace

from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.evaluation.folds import NO_GROUP, Plan, divide
from lvqstudio.evaluation.runs import named_scores
from lvqstudio.evaluation.scores import Estimate
from lvqstudio.evaluation.validation import gather_folds, try_model, validate_model
from lvqstudio.model.adapting import adapt, in_classes_of
from lvqstudio.model.model import Model
from lvqstudio.model.samples import Samples

_PLAN = Plan(folds=5, repeats=1, group_by=NO_GROUP)


@dataclass(frozen=True)
class Adaptation:
    """The adapted model, and the balanced accuracy at the new site without and with adapting."""

    model: Model
    samples: int
    before: Estimate
    after: Estimate
    seen: int
    """How many of the samples the model had already learned from."""

    @property
    def message(self) -> str:
        before, after = (f"{100 * each.value:.0f} %" for each in (self.before, self.after))
        caution = f" The model was trained on {self.seen} of them, so both scores are too high."
        return (
            f"Balanced accuracy on the {self.samples} new samples: {before} before adapting, and "
            f"{after} after ({100 * self.after.low:.0f} to {100 * self.after.high:.0f} %), each "
            f"sample tested by a model that was adapted without it.{caution if self.seen else ''}"
        )


def adapt_and_test(model: Model, samples: Samples, progress: Progress = no_progress) -> Adaptation:
    """Adapt with all labelled samples, and cross-validate the adapting."""
    adapted = adapt(model, samples)
    samples = in_classes_of(model, samples)
    if len(samples) < 2:
        raise InputError("One sample is too few to adapt with. Give about ten of each class.")
    division, results = divide(samples, _PLAN), []
    for done, (_, learned, held_out) in enumerate(parts := division.parts()):
        progress("Adapting", done, len(parts))
        fold_model = adapt(model, samples.take(learned))
        results.append(try_model(fold_model, samples, held_out, model.classes))
    validation = gather_folds(samples, division, results, model.classes)
    seen = int(model.has_seen(samples).sum())
    adapted = replace(
        adapted,
        scores=named_scores(validation.scores),
        validation=f"{division.description} of the adapting, on {len(samples)} samples",
        cautions=tuple(dict.fromkeys(adapted.cautions + ("seen-in-training",) * bool(seen))),
    )
    before = validate_model(model, samples).scores.balanced_accuracy
    return Adaptation(adapted, len(samples), before, validation.scores.balanced_accuracy, seen)
