"""Selecting samples under a plain, a learned or a saved dissimilarity, and the model of that."""

from dataclasses import dataclass, replace

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.common.threads import one_blas_thread
from lvqstudio.data.spelling import class_key
from lvqstudio.dissimilarities import Dissimilarity, Euclidean
from lvqstudio.learning.network import Blocks, Network, take_rows
from lvqstudio.learning.settings import Settings
from lvqstudio.model.fitting import Training, sample_distances
from lvqstudio.model.model import Model
from lvqstudio.model.recipe import BlockRecipe, Recipe
from lvqstudio.model.scaling import split_blocks
from lvqstudio.selection import Distances, Selection, SelectionSettings, euclidean_columns, select


@dataclass(frozen=True, eq=False)
class Chooser:
    """Labelled samples, and the distances between them."""

    training: Training
    network: Network
    distances: Distances
    metric_keys: Ints | None = None
    """The `training_keys` of the model that lends its metric."""

    @classmethod
    def plain(
        cls,
        values: Floats,
        columns: tuple[str, ...],
        labels: Ints,
        classes: tuple[str, ...],
        dissimilarity: Dissimilarity,
    ) -> "Chooser":
        """Compare the columns as they are."""
        block = BlockRecipe("all features", columns, dissimilarity)
        recipe = Recipe("glvq", (block,), Settings(epochs=0), layout=columns)
        training = Training(split_blocks(values, columns, [block]), labels, classes, recipe)
        network = training.run().network
        # Centred columns in single precision would round ties apart.
        exact = np.where(np.isnan(values), training.scalers[0].mean, values)
        if type(dissimilarity) is Euclidean:
            return cls(training, network, euclidean_columns(exact))
        return cls(training, network, sample_distances(network, [exact], labels))

    @classmethod
    def under(cls, model: Model, raw: Blocks, labels: Ints, classes: tuple[str, ...]) -> "Chooser":
        """Compare samples, which the model need not have seen, as the model does."""
        training = Training(raw, labels, classes, model.recipe, model.scalers)
        network = _for_classes(model, classes)
        with one_blas_thread:
            distances = sample_distances(network, training.blocks, labels)
        return cls(training, network, distances, model.training_keys)

    def select(self, settings: SelectionSettings, progress: Progress = no_progress) -> Selection:
        """Choose prototypes. If cancelled, return the best set so far."""
        with one_blas_thread:
            return select(self.distances, self.training.labels, settings, progress)

    def model(self, selection: Selection) -> Model:
        """Return the classifier whose prototypes are the chosen samples."""
        rows, labels = selection.prototypes, selection.prototype_labels
        model = self.training.selected_model(self.network, rows, labels)
        recipe = replace(model.recipe, selection=selection.settings)
        return replace(model, recipe=recipe, training_keys=self.metric_keys)


def _for_classes(model: Model, classes: tuple[str, ...]) -> Network:
    """Return the model's network, with whatever belongs to a class renumbered for these."""
    network = model.network
    if len(network.omega) == 1 and all(each.scope == "shared" for each in network.dissimilarities):
        return network
    known = {class_key(name): number for number, name in enumerate(model.classes)}
    if unknown := [name for name in classes if class_key(name) not in known]:
        raise InputError(
            f"This model has a metric for each of its classes, and none for {', '.join(unknown)}. "
            "Leave those samples out, or use another model."
        )
    numbers = np.array([known[class_key(name)] for name in classes])
    labels, kept = np.nonzero(numbers[:, None] == network.labels)
    owners = {"shared": np.array([0]), "class": numbers, "prototype": kept}
    return replace(
        network,
        prototypes=tuple(take_rows(network.prototypes, kept)),
        labels=labels,
        metrics=tuple(
            None if metric is None else metric[owners[each.scope]]
            for each, metric in zip(network.dissimilarities, network.metrics, strict=True)
        ),
        omega=network.omega if len(network.omega) == 1 else network.omega[numbers],
    )
