"""The distance under which a study's samples are compared with prototypes."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.common.records import to_record
from lvqstudio.data.dataset import Table
from lvqstudio.dissimilarities import Euclidean
from lvqstudio.evaluation.folds import Plan, own_test_split
from lvqstudio.learning.settings import Settings
from lvqstudio.model.choosing import Chooser
from lvqstudio.model.fitting import Training, require_two_classes
from lvqstudio.model.model import Model
from lvqstudio.model.recipe import Recipe
from lvqstudio.model.samples import Samples
from lvqstudio.selection.distances import read_columns
from lvqstudio.study.preparation import Prepared
from lvqstudio.study.study import Study


@dataclass(frozen=True, eq=False)
class Yardstick:
    """The samples that may become prototypes, and how far apart they are."""

    samples: Samples
    positions: Ints
    """Where they stand among all labelled samples. The data's own test split is left out."""
    chooser: Chooser
    data_key: str

    @property
    def recipe(self) -> Recipe:
        """What makes this distance from any samples."""
        return replace(self.chooser.training.recipe, selection=None)

    @cached_property
    def units(self) -> str:
        """A text that is equal where distances have one scale."""
        record = json.dumps(to_record(self.recipe, {}), sort_keys=True)
        return hashlib.sha256(record.encode()).hexdigest()[:16]

    @property
    def basis(self) -> str:
        """A text that is equal where all distances and labels are."""
        return f"{self.units} {self.data_key} {len(self.samples)}"

    @cached_property
    def rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.samples.dataset.names)}

    def rows_of(self, names: Iterable[str]) -> Ints:
        """Return the rows of those samples that are in use, in rising order."""
        return np.array(sorted(self.rows[name] for name in names if name in self.rows), np.intp)

    def distances(self, rows: Ints) -> Floats:
        """Return the distances from all samples to these, exactly 0 between equal samples."""
        keys = self.samples.keys
        if not len(rows):
            return np.empty((len(keys), 0))
        d = read_columns(self.chooser.distances, rows, len(keys))
        d[keys[:, None] == keys[rows]] = 0
        return d


@dataclass
class Ruler:
    """What a yardstick is made from. It is quick to make and to compare; a yardstick is not."""

    prepared: Prepared
    plan: Plan
    source: Model | Recipe | None
    """A model's metric, a recipe to learn one by, or None for a table's columns as they are."""
    _made: Yardstick | None = field(default=None, compare=False, repr=False)

    @classmethod
    def for_picks(cls, study: Study, prepared: Prepared, model: Model | None) -> "Ruler":
        """Return the ruler that the picks ask for, given the current model."""
        distance, run, plan = study.picks.distance, study.run, study.plan
        if distance == "raw" and isinstance(study.loaded, Table):
            return cls(prepared, plan, None)
        if distance != "model" or model is None:
            return cls(prepared, plan, plain_recipe(study.recipe))
        # Cross-validation can vouch only for a metric that was learned from these very samples.
        fits = (
            run is not None
            and run.model is model
            and (run.data_key, run.plan) == (prepared.data_key, plan)
            and model.recipe.photos == study.recipe.photos
        )
        return cls(prepared, plan, model if fits else replace(study.recipe, selection=None))

    @property
    def method(self) -> tuple[object, ...]:
        """What is equal for two rulers whose distances are learned in the same way."""
        recipe = self.source.recipe if isinstance(self.source, Model) else self.source
        return self.prepared, self.plan, recipe and replace(recipe, selection=None)

    def yardstick(self, progress: Progress = no_progress) -> Yardstick:
        """Return the yardstick, making it on first use."""
        if self._made is None:
            labelled = self.prepared.samples.labelled()
            split = own_test_split(labelled, self.plan)
            positions = split.parts()[0][1] if split else np.arange(len(labelled))
            samples = labelled.take(positions) if split else labelled
            require_two_classes(samples.classes)
            chooser = self._chooser(samples, progress)
            self._made = Yardstick(samples, positions, chooser, self.prepared.data_key)
        return self._made

    def _chooser(self, samples: Samples, progress: Progress) -> Chooser:
        source, labels, classes = self.source, samples.labels, samples.classes
        if source is None:
            return Chooser.plain(samples.values, samples.columns, labels, classes, Euclidean())
        model = source if isinstance(source, Model) else Training.of(samples, source).run(progress)
        if model.recipe.photos != self.prepared.study.recipe.photos:
            raise InputError(
                "This model reads other features than the open data has. Train a model on this "
                "data to see what its prototypes cover."
            )
        return Chooser.under(model, model.split(samples), labels, classes)


def plain_recipe(recipe: Recipe) -> Recipe:
    """Return the recipe of the Euclidean distance between standardised features."""
    blocks = tuple(
        replace(b, dissimilarity=Euclidean(), scaling="root" if b.scaling == "root" else "standard")
        for b in recipe.blocks
    )
    return Recipe("glvq", blocks, Settings(epochs=0, seed=recipe.training.seed), recipe.photos)
