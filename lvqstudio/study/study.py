"""What a user has open. It is immutable, so that undo and background work need no locks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.dataset import Dataset, PhotoSet
from lvqstudio.data.source import Source
from lvqstudio.evaluation.folds import Plan
from lvqstudio.evaluation.runs import Run
from lvqstudio.model.presets import PRESETS, preset_recipe
from lvqstudio.model.recipe import Recipe
from lvqstudio.study.edits import Edits
from lvqstudio.study.picks import Picks

# Every edit makes a new study, whose names need not be listed again.
_ROWS: WeakKeyDictionary[Dataset, dict[str, int]] = WeakKeyDictionary()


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
    digests: Mapping[str, str] = field(default_factory=dict)
    """The content of each photo that has been read, by which a lost one is found again."""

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

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """All classes, used or not."""
        return tuple(self.dataset.class_counts)

    @cached_property
    def rows(self) -> dict[str, int]:
        """The position of each name in `dataset`."""
        if self.loaded not in _ROWS:
            _ROWS[self.loaded] = {name: row for row, name in enumerate(self.loaded.names)}
        return _ROWS[self.loaded]

    def has_features_of(self, other: "Study") -> bool:
        """Say whether measuring both would give the same numbers."""
        return self.loaded is other.loaded and self.recipe.photos == other.recipe.photos

    def has_samples_of(self, other: "Study") -> bool:
        """Say whether both would also learn from the same samples with the same labels."""
        same_edits = self.edits is other.edits or self.edits == other.edits
        return same_edits and self.has_features_of(other)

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

    def with_current_run(self, run: Run) -> "Study":
        """Put a changed run, such as one with another threshold, in place of the current one."""
        runs = tuple(run if at == self.current else each for at, each in enumerate(self.runs))
        return replace(self, runs=runs)

    def with_paths(self, move: Callable[[Path], Path]) -> "Study":
        """Return the same study with every path passed through `move`."""
        source, loaded = self.source, self.loaded
        labels = source.labels and move(source.labels)
        if isinstance(loaded, PhotoSet):
            loaded = replace(loaded, paths=tuple(map(move, loaded.paths)))
        source = replace(source, paths=tuple(map(move, source.paths)), labels=labels)
        return replace(self, source=source, loaded=loaded)
