"""What a user has open. It is immutable, so that undo and background work need no locks."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.dataset import Dataset
from lvqstudio.data.source import Source
from lvqstudio.evaluation.folds import Plan
from lvqstudio.evaluation.runs import Run
from lvqstudio.model.presets import PRESETS, preset_recipe
from lvqstudio.model.recipe import Recipe
from lvqstudio.study.edits import Edits
from lvqstudio.study.picks import Picks


@dataclass(frozen=True, eq=False)
class Study:
    source: Source
    loaded: Dataset
    """The samples as the source gave them, before any edit."""
    recipe: Recipe
    plan: Plan = field(default_factory=Plan)
    edits: Edits = field(default_factory=Edits)
    picks: Picks = field(default_factory=Picks)
    runs: tuple[Run, ...] = ()
    current: int | None = None
    """The position of the run whose model Save and Diagnose use."""

    @classmethod
    def open(cls, source: Source, progress: Progress = no_progress) -> "Study":
        """Load a source and give it the default recipe."""
        from lvqstudio.data.loading import load

        dataset = load(source, progress)
        return cls(source, dataset, preset_recipe("default", dataset))

    @cached_property
    def dataset(self) -> Dataset:
        """All samples, used or not, with the user's labels."""
        return self.edits.relabelled(self.loaded)

    @property
    def run(self) -> Run | None:
        return None if self.current is None else self.runs[self.current]

    def with_run(self, run: Run, make_current: bool = True) -> "Study":
        """Keep a run under a numbered name."""
        numbers = (int(n) for each in self.runs if (n := each.name.partition(".")[0]).isdecimal())
        title = run.name or PRESETS[run.model.recipe.preset].title
        run = replace(run, name=f"{max(numbers, default=0) + 1}. {title}")
        current = len(self.runs) if make_current or self.current is None else self.current
        return replace(self, runs=(*self.runs, run), current=current)

    def with_model_of_run(self, run: Run) -> "Study":
        """Put a changed run, such as one with another threshold, in place of the current one."""
        runs = tuple(run if at == self.current else each for at, each in enumerate(self.runs))
        return replace(self, runs=runs)
