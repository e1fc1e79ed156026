"""What can be seen of a model at one moment: its map, its distances and its nearest samples."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lvqstudio.common.arrays import Floats, Ints, Mask
from lvqstudio.common.errors import InputError
from lvqstudio.learning.network import Blocks, Network, take_rows
from lvqstudio.learning.projection import Projection, project
from lvqstudio.model.model import Model
from lvqstudio.model.samples import Samples, class_numbers
from lvqstudio.selection.coverage import same_class
from lvqstudio.study.preparation import Prepared

_LONGEST_READABLE_CURVE = 128
MOST_SHOWN = 3000
_UNLIKE_SPREADS = 5


@dataclass(frozen=True, eq=False)
class Cast:
    """The samples that all frames of a run show."""

    names: tuple[str, ...]
    classes: tuple[str, ...]
    """The model's classes, then any that only the samples have."""
    labels: Ints
    held_out: Mask
    blocks: Blocks
    total: int
    """How many samples these were drawn from."""

    @classmethod
    def of(cls, samples: Samples, model: Model, held_out: Ints | None = None) -> "Cast":
        """Take all samples, or a random few thousand, in the model's units."""
        rows = np.sort(np.random.default_rng(0).permutation(len(samples))[:MOST_SHOWN])
        shown = samples.take(rows)
        classes = tuple(dict.fromkeys((*model.classes, *shown.classes)))
        labels = class_numbers(shown.dataset.labels, classes)
        hidden = np.isin(rows, [] if held_out is None else held_out)
        blocks = model.scale(shown, np.float32)
        return cls(shown.dataset.names, classes, labels, hidden, blocks, len(samples))

    @cached_property
    def rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}


@dataclass(frozen=True, eq=False)
class Frame:
    cast: Cast
    model: Model
    distances: Floats
    """√D from each sample to each prototype."""
    projection: Projection
    nearest: tuple[str, ...]
    """The sample nearest to each prototype; none where there are no samples."""

    @classmethod
    def of(cls, model: Model, cast: Cast, previous: Projection | None = None) -> "Frame":
        """Look at a model, with a map that follows on from the `previous` one."""
        return cls._seen(model, cast, *_narrowed(model.network, cast), previous)

    def following(self, network: Network) -> "Frame":
        """Return the frame of a later state of the same training."""
        cast, (narrow, blocks) = self.cast, _narrowed(network, self.cast)
        trained = np.flatnonzero(~cast.held_out)
        typical = narrow.typical_distances(take_rows(blocks, trained), cast.labels[trained])
        model = replace(self.model, network=network, typical_distances=typical)
        return self._seen(model, cast, narrow, blocks, self.projection)

    @classmethod
    def _seen(
        cls, model: Model, cast: Cast, network: Network, blocks: Blocks, previous: Projection | None
    ) -> "Frame":
        distances = np.sqrt(network.distances(blocks))
        own = same_class(cast.labels, network.labels) & ~cast.held_out[:, None]
        rows = np.where(own | ~own.any(axis=0), distances, np.inf).argmin(axis=0)
        nearest = tuple(cast.names[row] for row in rows)
        return cls(cast, model, distances, project(network, blocks, previous), nearest)

    @property
    def bytes(self) -> int:
        """The memory that it does not share with other frames."""
        network = self.model.network
        arrays = (*network.prototypes, *network.metrics, self.distances, self.projection.samples)
        return sum(array.nbytes for array in arrays if array is not None)

    @cached_property
    def prototype_names(self) -> list[str]:
        """Each prototype's class, with a number where the class has several."""
        classes = self.model.prototype_classes
        return [
            f"{name} {classes[: at + 1].count(name)}" if classes.count(name) > 1 else name
            for at, name in enumerate(classes)
        ]

    def error(self, *, held_out: bool) -> float:
        """Return the share that is misclassified, of held-out or of training samples."""
        cast, network = self.cast, self.model.network
        rows = (cast.held_out == held_out) & (cast.labels < network.class_count)
        wrong = network.labels[self.distances[rows].argmin(axis=1)] != cast.labels[rows]
        return float(wrong.mean()) if len(wrong) else np.nan

    def neighbours(self, prototype: int, count: int) -> list[str]:
        """Return the samples nearest to a prototype, the one that stands for it first."""
        rows = np.argsort(self.distances[:, prototype], kind="stable")[:count]
        names = (*self.nearest[prototype : prototype + 1], *(self.cast.names[r] for r in rows))
        return list(dict.fromkeys(names))[:count]

    def block_values(self, block: int) -> tuple[Floats, str]:
        """Return the prototypes in the data's units, or in named ones where those would mislead."""
        spread, recipe = self.model.scalers[block].spread, self.model.recipe
        feature = recipe.feature_block(block)
        if not (feature and feature.histogram) and spread.max() > _UNLIKE_SPREADS * spread.min():
            return self.model.network.prototypes[block], "Standard score"
        return self._prototypes[recipe.blocks[block].name], ""

    @cached_property
    def _prototypes(self) -> dict[str, Floats]:
        return self.model.prototypes


def _narrowed(network: Network, cast: Cast) -> tuple[Network, list[Floats]]:
    return network.astype(cast.blocks[0].dtype).projected(cast.blocks)


def frame_of_model(
    model: Model,
    prepared: Prepared | None,
    nearest: tuple[str, ...] = (),
    like: Projection | None = None,
) -> Frame:
    """Look at a finished model: among the study's samples if it can read them, or else alone.

    Its map is turned `like` another of the same samples.
    """
    if prepared and len(prepared.samples) and model.recipe.photos == prepared.study.recipe.photos:
        try:
            frame = Frame.of(model, Cast.of(prepared.samples, model), like)
        except InputError:
            return frame_of_model(model, None)
        return replace(frame, nearest=nearest or frame.nearest)
    network, none = model.network, np.empty(0, int)
    places = project(network, network.prototypes).prototypes
    cast = Cast((), model.classes, none, none > 0, [], 0)
    return Frame(cast, model, np.empty((0, len(places))), Projection(places[:0], places), ())


def feature_relevance(metrics: Floats, most: int) -> tuple[Floats, Ints, Floats]:
    """Return the diagonal of PᵀP at trace 1, its `most` weighty columns, and PᵀP among those.

    Where classes or prototypes each have their own P, this is their mean.
    """
    rows = metrics.reshape(-1, metrics.shape[-1])
    squares = np.einsum("ij,ij->j", rows, rows)
    total = float(squares.sum()) or 1.0
    columns = np.sort(np.argsort(-squares, kind="stable")[:most])
    kept = rows[:, columns]
    matrix = np.diag(squares[columns]) if metrics.ndim == 2 else kept.T @ kept
    return squares / total, columns, matrix / total


def relevance_note(metrics: Floats, most: int, scope: str) -> str:
    """Return, to follow a tip, what `feature_relevance` leaves out or averages."""
    some = f" The {most} most relevant are shown." * (most < metrics.shape[-1])
    return some + f" The mean of one for each {scope}." * (len(metrics) > 1)


def telling_block(model: Model) -> int:
    """Return the heaviest block among those that the eye can read: patches or a short curve."""
    recipe, weights = model.recipe, model.scaled_relevance.mean(axis=0).diagonal()

    def rank(at: int) -> tuple[bool, float]:
        feature = recipe.feature_block(at)
        patches = feature is not None and feature.display == "words"
        return patches or len(recipe.blocks[at].columns) <= _LONGEST_READABLE_CURVE, weights[at]

    return max(range(len(weights)), key=rank)
