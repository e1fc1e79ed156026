"""What a report is about."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from lvqstudio.data.dataset import Dataset
from lvqstudio.data.source import Source
from lvqstudio.evaluation.runs import Run
from lvqstudio.evaluation.summary import Summary


@dataclass(frozen=True, eq=False)
class Subject:
    run: Run
    source: Source
    dataset: Dataset
    """The readable samples, before any edit."""
    some_classes: bool = False
    """True if `dataset` holds only some of the source's classes."""
    data_changed: bool = False
    """True if samples or labels have changed since the run."""
    colours: tuple[str, ...] = ()
    """All classes, in the order that gives them their colours in the window."""
    other_runs: tuple[Run, ...] = ()
    """Those made on the same data."""
    paper_runs: Mapping[str, Run | None] = field(default_factory=dict)

    @cached_property
    def summary(self) -> Summary:
        return Summary.of(self.run.validation)

    @property
    def noun(self) -> str:
        return "photo" if self.run.model.recipe.photos else "row"

    def class_index(self, name: str) -> int:
        return list(dict.fromkeys((*self.colours, *self.run.validation.classes))).index(name)
