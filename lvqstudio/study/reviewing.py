"""New samples to diagnose, and the classes that the user has confirmed for them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.dataset import UNLABELLED, Dataset, PhotoSet
from lvqstudio.data.source import Source
from lvqstudio.model.inputs import read_files
from lvqstudio.model.recipe import Recipe
from lvqstudio.study.edits import class_named
from lvqstudio.study.extending import add_photos
from lvqstudio.study.study import Study

Key = Path | tuple[Dataset | str, str]
"""A photo, or a `Batch.origin` and one of its rows."""


@dataclass(frozen=True, eq=False)
class Batch:
    dataset: Dataset
    source: Source
    origin: Dataset | str = ""
    """What the rows' numbers refer to: a study's own table, or a file as it was last saved."""

    @classmethod
    def read(cls, paths: Sequence[Path], recipe: Recipe, progress: Progress) -> "Batch":
        dataset = read_files(paths, recipe, progress)
        saved = 0 if isinstance(dataset, PhotoSet) else paths[0].stat().st_mtime_ns
        return cls(dataset, Source(tuple(paths)), f"{paths[0]} {saved}")

    @classmethod
    def unlabelled(cls, study: Study) -> "Batch":
        """Return the study's own samples that have no class and are not excluded."""
        data, excluded = study.dataset, study.edits.excluded
        pairs = enumerate(zip(data.names, data.labels, strict=True))
        rows = [row for row, (name, label) in pairs if label == UNLABELLED and name not in excluded]
        if not rows:
            raise InputError("All the samples without a class are excluded. Include them first.")
        return cls(replace(data.take(rows), skipped=(), findings=()), study.source, study.loaded)

    @cached_property
    def keys(self) -> Sequence[Key]:
        if isinstance(self.dataset, PhotoSet):
            return self.dataset.paths
        return [(self.origin, name) for name in self.dataset.names]


class Reviews:
    """Only what the user has accepted or corrected. It outlives the batch that it was given in."""

    def __init__(self) -> None:
        self.labels: dict[Key, str] = {}
        self.not_added: dict[Key, str] = {}
        self.at_risk: set[Key] = set()
        """In neither a project nor a sheet of results."""

    def give(self, labels: Mapping[Key, str]) -> None:
        self.labels |= labels
        self.not_added |= labels
        self.at_risk.update(labels)

    def take_back(self, keys: Iterable[Key]) -> None:
        for key in keys:
            self.labels.pop(key, None)
            self.not_added.pop(key, None)
            self.at_risk.discard(key)

    def mark_kept(self, labels: Mapping[Key, str], *, added: bool) -> None:
        """Note that these were saved in a sheet, or added to the study."""
        for key, label in labels.items():
            if self.labels.get(key) == label:
                self.at_risk.discard(key)
                if added:
                    self.not_added.pop(key, None)

    def for_study(self, study: Study) -> dict[Key, str]:
        """Return the reviews that the study can take: any photos, but only its own rows."""
        own, photos = study.loaded, isinstance(study.loaded, PhotoSet)
        return {
            key: label
            for key, label in self.not_added.items()
            if (key[0] is own if isinstance(key, tuple) else photos)
        }


def with_reviews(
    study: Study, labels: Mapping[Key, str], progress: Progress = no_progress
) -> Study:
    """Return the study with the samples of `Reviews.for_study` under their reviewed classes."""
    if photos := {key: label for key, label in labels.items() if isinstance(key, Path)}:
        return add_photos(study, list(photos), photos, progress)
    classes = {label: class_named(label, study.classes) for label in set(labels.values())}
    rows = {key[1]: classes[label] for key, label in labels.items() if isinstance(key, tuple)}
    return replace(study, edits=replace(study.edits, labels={**study.edits.labels, **rows}))
