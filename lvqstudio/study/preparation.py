"""A study's samples as numbers, with its edits applied."""

from dataclasses import dataclass, replace
from functools import cached_property

from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.dataset import Finding
from lvqstudio.evaluation.gathering import findings_of, gather
from lvqstudio.evaluation.runs import Run, data_key
from lvqstudio.model.samples import Samples
from lvqstudio.study.study import Study


@dataclass(frozen=True, eq=False)
class Prepared:
    study: Study
    measured: Samples
    """Every readable sample, before any edit."""
    samples: Samples
    """The samples to learn from."""
    findings: tuple[Finding, ...]
    data_key: str

    @cached_property
    def rows(self) -> dict[str, int]:
        """The position of each name in `samples`."""
        return {name: row for row, name in enumerate(self.samples.dataset.names)}

    @property
    def digests(self) -> dict[str, str]:
        """The content of each readable photo."""
        digests = self.measured.facts.get("digest")
        names = self.measured.dataset.names
        return {} if digests is None else dict(zip(names, digests.tolist(), strict=True))

    def why_stale(self, run: Run, study: Study) -> str | None:
        """Say what has changed since a run was made, if anything."""
        if run.data_key != self.data_key:
            return "the data has changed"
        recipe = replace(run.origin or run.model.recipe, selection=study.recipe.selection)
        return (
            "the settings have changed"
            if (recipe, run.plan) != (study.recipe, study.plan)
            else None
        )


def prepare(study: Study, earlier: Prepared | None, progress: Progress = no_progress) -> Prepared:
    """Measure the samples, unless `earlier` has done so, then apply the edits and check them."""
    if earlier is not None and earlier.study.has_features_of(study):
        measured = earlier.measured
    else:
        measured = gather(study.loaded, study.recipe.photos, progress)
    samples = replace(measured, dataset=study.edits.relabelled(measured.dataset))
    if len(rows := study.edits.rows_in_use(samples.dataset)) < len(samples):
        samples = samples.take(rows)
    return Prepared(study, measured, samples, findings_of(samples, progress), data_key(samples))
