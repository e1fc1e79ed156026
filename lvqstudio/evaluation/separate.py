"""Testing a finished model on other photos or another table."""

from dataclasses import dataclass, replace
from pathlib import Path

from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.dataset import Finding, PhotoSet
from lvqstudio.data.source import Source
from lvqstudio.evaluation.validation import Validation, validate_model
from lvqstudio.model.model import Model


@dataclass(frozen=True, eq=False)
class SeparateTest:
    title: str
    validation: Validation
    paths: tuple[Path, ...]
    """The photo of each of the validation's samples; empty for a table."""


def try_on_source(model: Model, source: Source, progress: Progress = no_progress) -> SeparateTest:
    """Load labelled samples and score the model on them."""
    from lvqstudio.data.loading import load
    from lvqstudio.evaluation.gathering import findings_of, gather

    source = replace(source, columns=model.recipe.columns)
    samples = gather(load(source, progress), model.recipe.photos, progress)
    validation, dataset = validate_model(model, samples), samples.labelled().dataset
    findings = [*findings_of(samples, progress, test_set=True), *validation.findings]
    left_out = [f"{each.path}: {each.reason}" for each in dataset.skipped]
    if unlabelled := len(samples) - len(dataset):
        left_out.insert(0, f"{unlabelled} with no class.")
    if left_out:
        more = f" And {len(left_out) - 3} more." if len(left_out) > 3 else ""
        findings.append(Finding("left-out", f"Left out: {' '.join(left_out[:3])}{more}"))
    paths = dataset.paths if isinstance(dataset, PhotoSet) else ()
    return SeparateTest(dataset.title, replace(validation, findings=tuple(findings)), paths)
