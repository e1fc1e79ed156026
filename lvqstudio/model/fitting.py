"""From labelled samples and a recipe to a model. Every interface trains through this."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.errors import Cancelled, InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.common.threads import one_blas_thread
from lvqstudio.learning.network import Blocks, Network, take_rows
from lvqstudio.learning.start import Start
from lvqstudio.learning.training import Snapshot, train
from lvqstudio.model.correction import untied
from lvqstudio.model.doubt import Familiarity, remoteness
from lvqstudio.model.model import Model
from lvqstudio.model.recipe import Recipe
from lvqstudio.model.samples import Samples
from lvqstudio.model.scaling import Scaler, split_blocks
from lvqstudio.selection import select
from lvqstudio.selection.distances import Columns

TRAINING_PRECISION = np.float32


class Training:
    """Scaled training data, the snapshots of learning from it, and the model of any of them."""

    def __init__(
        self,
        raw: Blocks,
        labels: Ints,
        classes: tuple[str, ...],
        recipe: Recipe,
        scalers: tuple[Scaler, ...] | None = None,
    ) -> None:
        require_two_classes(classes)
        self.recipe = recipe
        self.classes = classes
        self.labels = labels
        self.scalers = scalers or tuple(map(Scaler.fit, raw, recipe.blocks))
        self.blocks = self.scale(raw)
        self._taught = self.blocks
        self._site_shares: list[float] = []
        self.costs: list[float] = []
        self.errors: list[float] = []
        self._samples: Samples | None = None

    @classmethod
    def of(cls, samples: Samples, recipe: Recipe, rows: Ints | None = None) -> "Training":
        """Prepare to learn from samples that all have a class, or from some rows of them."""
        if rows is not None:
            samples, recipe = samples.take(rows), _for_rows(recipe, rows, samples)
        raw = split_blocks(samples.values, samples.columns, recipe.blocks, samples.dataset.names)
        training = cls(raw, samples.labels, samples.classes, recipe)
        if recipe.correct_for:
            training._taught, training._site_shares = untied(training.blocks, samples, recipe)
        training._samples = samples if recipe.start else None
        return training

    def start_at(self, rows: Ints) -> Start:
        """Return the start whose prototypes are these samples."""
        return Start(tuple(take_rows(self.blocks, rows)), self.labels[rows])

    def scale(self, raw: Blocks) -> list[Floats]:
        """Return any samples, such as held-out ones, in the units of the training data."""
        return [s.apply(X, TRAINING_PRECISION) for s, X in zip(self.scalers, raw, strict=True)]

    def snapshots(
        self, start: Start | None = None, progress: Progress = no_progress
    ) -> Iterator[Snapshot]:
        """Train, yielding the state after each epoch. `progress` can stop it before the first."""
        recipe = self.recipe
        if start is None and recipe.start is not None:
            assert self._samples is not None, "Only Training.of can follow Recipe.start."
            first = Training.of(self._samples, recipe.start).run(progress)
            assert first.selected_rows is not None, "Recipe.start needs a selection."
            start = self.start_at(first.selected_rows)
        for shot in train(
            self._taught, self.labels, recipe.dissimilarities, recipe.training, start, progress
        ):
            self.costs.append(shot.cost)
            self.errors.append(shot.error)
            yield shot

    def run(self, progress: Progress = no_progress, start: Start | None = None) -> Model:
        """Train to the end, and select prototypes if the recipe asks for that."""
        with one_blas_thread:
            for snapshot in self.snapshots(start, progress):
                progress("Training", snapshot.epoch, self.recipe.training.epochs)
            network = snapshot.network
            if self.recipe.selection is None:
                return self.model(network)
            distances = sample_distances(network, self.blocks, self.labels)
            selection = select(distances, self.labels, self.recipe.selection, progress)
            if selection.cancelled:
                raise Cancelled
            return self.selected_model(network, selection.prototypes, selection.prototype_labels)

    def selected_model(self, network: Network, rows: Ints, labels: Ints | None = None) -> Model:
        """Return the model whose prototypes are these samples, under the network's metric."""
        labels = self.labels[rows] if labels is None else labels
        selected = network.with_prototypes(take_rows(self.blocks, rows), labels)
        return replace(self.model(selected), selected_rows=rows)

    def model(self, network: Network) -> Model:
        """Return the model of a network, with what the training data says about it."""
        squares = np.zeros(len(self.blocks))
        counts = np.zeros(len(network.labels), int)
        measures = []
        for rows in network.chunks(self.blocks):
            part = take_rows(self.blocks, rows)
            d = network.block_distances(part)
            D = network.combine(d)
            winners = network.winners(D, self.labels[rows])
            squares += np.square(d[:, np.arange(len(D)), winners], dtype=float).sum(axis=(1, 2))
            counts += np.bincount(winners[0], minlength=len(counts))
            measures.append(remoteness(network, part, d, D.argmin(axis=1)))
        return Model(
            recipe=self.recipe,
            classes=self.classes,
            scalers=self.scalers,
            network=network,
            typical_distances=np.sqrt(squares / (2 * len(self.labels))),
            prototype_counts=counts,
            familiarity=Familiarity.fit(np.concatenate(measures)),
            site_shares=tuple(self._site_shares),
            history={"cost": np.array(self.costs), "error": np.array(self.errors)},
        )


def _for_rows(recipe: Recipe, rows: Ints, samples: Samples) -> Recipe:
    """Renumber the samples and classes that the settings name, dropping those that are absent."""
    training, selection = recipe.training, recipe.selection
    present = np.unique(samples.labels[rows])
    for name in ("prototypes_per_class", "class_weights"):
        values = getattr(training, name)
        if isinstance(values, tuple) and len(values) == len(samples.classes):
            training = replace(training, **{name: tuple(values[label] for label in present)})  # type: ignore[arg-type]
    if selection is not None:
        pinned, banned = (
            tuple(np.flatnonzero(np.isin(rows, named)).tolist())
            for named in (selection.pinned, selection.banned)
        )
        count = selection.count and min(selection.count, len(rows) - len(banned))
        selection = replace(selection, pinned=pinned, banned=banned, count=count)
    start = recipe.start and _for_rows(recipe.start, rows, samples)
    return replace(recipe, training=training, selection=selection, start=start)


def require_two_classes(classes: Sequence[str]) -> None:
    """Refuse data from which no classifier can be learned."""
    if len(classes) == 1:
        raise InputError(
            f"Training needs at least two classes, but there is only one class: {classes[0]}."
        )
    if not classes:
        raise InputError(
            "No readable sample has a class. Put the photos in one folder for each class, "
            "or add a label sheet."
        )


def sample_distances(network: Network, blocks: Blocks, labels: Ints) -> Columns:
    """Return √D from all samples to any of them as prototypes, under the network's metric."""
    network, blocks = network.projected(blocks)
    blocks = [X.astype(float) for X in blocks]

    def columns(rows: Ints) -> Floats:
        candidates = network.with_prototypes(take_rows(blocks, rows), labels[rows])
        d = np.sqrt(candidates.distances(blocks))
        d[rows, np.arange(len(rows))] = 0
        return d

    return columns
