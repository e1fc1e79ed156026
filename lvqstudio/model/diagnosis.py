"""A class, a margin and a status for each new photo or row."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from lvqstudio.common.arrays import Mask
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.dataset import Dataset, Table
from lvqstudio.data.headings import RESULT_COLUMNS
from lvqstudio.features.facts import APPEARANCE
from lvqstudio.model.drift import Drift
from lvqstudio.model.model import Answers, Model
from lvqstudio.model.samples import Samples, measure

Status = Literal["ok", "unsure", "unfamiliar", "unreadable"]

_BLANK_CONTRAST = 0.1
"""As a share of the contrast of the plainest class."""


@dataclass(frozen=True, slots=True)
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
    drift: Drift | None = None

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """One for each sample of the data set, in its order."""
        model, answers = self.model, self.answers
        sure = np.where(answers.margins < model.unsure_below, "unsure", "ok")
        strange = answers.strangeness > model.familiarity.limit
        statuses = np.where(strange | self._blank(), "unfamiliar", sure)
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

    def _blank(self) -> Mask:
        """Find empty frames. After training on very unlike farms, distances alone can miss them."""
        profile, facts = self.model.profile, self.samples.facts
        if not (profile and profile.appearance and "appearance" in facts):
            return np.zeros(len(self.samples), bool)
        contrast = list(APPEARANCE).index("contrast")
        usual = profile.appearance[contrast].means.min()
        return facts["appearance"][:, contrast] < _BLANK_CONTRAST * usual

    @property
    def seen_in_training(self) -> int:
        """How many of the samples the model has learned from."""
        return int(self.model.has_seen(self.samples).sum())

    def under(self, model: Model, progress: Progress = no_progress) -> "Diagnosis":
        """Return what another model says of the batch, redoing no more than it must."""
        old = self.model
        if model.recipe.photos != old.recipe.photos:
            return diagnose(model, self.dataset, progress)
        if model.network is old.network and model.familiarity is old.familiarity:
            return replace(self, model=model)
        return _answered(model, self.dataset, self.samples, progress)

    @property
    def header(self) -> list[str]:
        return ["row" if isinstance(self.dataset, Table) else "file", *RESULT_COLUMNS]

    def rows(self) -> Iterator[list[str | int | float | None]]:
        """Yield the lines of the results sheet."""
        for each in self.verdicts:
            name = int(each.name) if isinstance(self.dataset, Table) else each.name
            margin = None if each.margin is None else round(each.margin, 6)
            yield [name, each.predicted, margin, each.status]


def diagnose(model: Model, dataset: Dataset, progress: Progress = no_progress) -> Diagnosis:
    """Classify every sample that can be read."""
    return _answered(model, dataset, measure(dataset, model.recipe.photos, progress), progress)


def _answered(model: Model, dataset: Dataset, samples: Samples, progress: Progress) -> Diagnosis:
    blocks = model.scale(samples)
    answers = model.answer(blocks, progress)
    drift = model.drift(blocks, samples.facts, answers)
    return Diagnosis(model, dataset, samples, answers, drift)
