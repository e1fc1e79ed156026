"""A class, a margin and a status for each new photo or row."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.dataset import Dataset, Table
from lvqstudio.model.model import Answers, Model
from lvqstudio.model.samples import Samples, measure

Status = Literal["ok", "unsure", "unfamiliar", "unreadable"]


@dataclass(frozen=True)
class Verdict:
    """The class is the nearest one whatever the status; an unreadable photo has none."""

    name: str
    predicted: str
    margin: float | None
    status: Status
    reason: str = ""
    """Why a photo is unreadable."""
    row: int | None = None
    """The position among the readable samples."""


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """What a model says of a batch."""

    model: Model
    dataset: Dataset
    samples: Samples
    """The readable part of the data set."""
    answers: Answers

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """One for each sample of the data set, in its order."""
        model, answers = self.model, self.answers
        sure = np.where(answers.margins < model.unsure_below, "unsure", "ok")
        statuses = np.where(answers.strangeness > model.familiarity.limit, "unfamiliar", sure)
        found = {
            skipped.path: Verdict(skipped.path, "", None, "unreadable", skipped.reason)
            for skipped in self.samples.dataset.skipped
        }
        parts = (answers.labels.tolist(), answers.margins.tolist(), statuses.tolist())
        for row, (name, label, margin, status) in enumerate(
            zip(self.samples.dataset.names, *parts, strict=True)
        ):
            found[name] = Verdict(name, model.classes[label], margin, status, row=row)
        return [found[name] for name in self.dataset.names]

    def with_unsure_below(self, margin: float) -> "Diagnosis":
        """Return the same answers under another threshold."""
        return replace(self, model=replace(self.model, unsure_below=margin))

    @property
    def header(self) -> list[str]:
        return ["row" if isinstance(self.dataset, Table) else "file", "class", "margin", "status"]

    def rows(self) -> Iterator[list[str | int | float | None]]:
        """Yield the lines of the results sheet."""
        for each in self.verdicts:
            name = int(each.name) if isinstance(self.dataset, Table) else each.name
            margin = None if each.margin is None else round(each.margin, 6)
            yield [name, each.predicted, margin, each.status]


def diagnose(model: Model, dataset: Dataset, progress: Progress = no_progress) -> Diagnosis:
    """Classify every sample that can be read."""
    samples = measure(dataset, model.recipe.photos, progress)
    return Diagnosis(model, dataset, samples, model.answer(model.scale(samples), progress))
