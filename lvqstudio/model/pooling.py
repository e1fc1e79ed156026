"""What several sites' models say about all their samples together."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.data.spelling import class_key, in_natural_order
from lvqstudio.model.drift import Habit, Profile
from lvqstudio.model.model import Model
from lvqstudio.model.scaling import Scaler


class Pool:
    """Models of one recipe, with their classes numbered alike."""

    def __init__(self, models: Sequence[Model]) -> None:
        self.models = models
        spelling = {class_key(name): name for model in models[::-1] for name in model.classes}
        self.classes = tuple(in_natural_order(spelling.values()))
        self.numbers = [
            np.array([self.classes.index(spelling[class_key(name)]) for name in model.classes])
            for model in models
        ]
        """For each model, the positions of its classes among all."""
        self._profiles = [model.profile for model in models if model.profile]
        self.sizes = np.zeros((len(models), len(self.classes)))
        for sizes, numbers, profile in zip(self.sizes, self.numbers, self._profiles, strict=True):
            np.add.at(sizes, numbers, profile.sizes)
        self.shares = self.sizes.sum(axis=1) / self.sizes.sum()
        solved = [self._split(self._class_means(at)) for at in range(len(models[0].scalers))]
        self._means, self._offsets = zip(*solved, strict=True)

    def mean(self, values: Sequence[Any]) -> Floats:
        """Return the mean of one value for each site, weighted by the sites' samples."""
        return np.average(values, axis=0, weights=self.shares)

    def sites_of(self, label: int | None) -> Iterator[tuple[Model, int, float]]:
        """Yield each model that knows a class, its own number for it, and its share of it."""
        weights = (
            self.shares if label is None else self.sizes[:, label] / self.sizes[:, label].sum()
        )
        for model, numbers, weight in zip(self.models, self.numbers, weights, strict=True):
            if weight:
                yield model, 0 if label is None else numbers.tolist().index(label), weight

    def scaler(self, block: int) -> Scaler:
        """Return the scaler of the pooled samples."""
        own = [model.scalers[block] for model in self.models]
        mean, centre = self.mean([s.mean for s in own]), self.mean([s.centre for s in own])
        spread = np.sqrt(self.mean([s.spread**2 for s in own]))
        return Scaler(own[0].root, mean, centre, spread)

    def site_directions(self, block: int) -> Floats:
        """Return orthonormal rows, in pooled units, along which the sites lie apart."""
        offsets = self._offsets[block] / self.scaler(block).spread
        _, strengths, directions = np.linalg.svd(offsets, full_matrices=False)
        return directions[strengths > 1e-6 * strengths[0]]

    def prototypes(self, block: int, pooled: Scaler) -> list[Floats]:
        """Return each site's prototypes in pooled units, less that site's offset."""
        return [
            _rescale(
                _unscale(model.network.prototypes[block], model.scalers[block]) - offset, pooled
            )
            for model, offset in zip(self.models, self._offsets[block], strict=True)
        ]

    def profile(self, scalers: Sequence[Scaler]) -> Profile:
        """Return the profile of the pooled samples."""

        def habit(habits: list[Habit], means: Floats) -> Habit:
            variance, freedom = self.mean([(each.variance, each.freedom) for each in habits])
            return Habit(means, float(variance), float(freedom))

        blocks = (
            habit(
                [profile.blocks[block] for profile in self._profiles],
                _rescale(self._means[block], scaler),
            )
            for block, scaler in enumerate(scalers)
        )
        appearance = (
            habit(list(habits), self._split([each.means for each in habits])[0])
            for habits in zip(*(profile.appearance for profile in self._profiles), strict=True)
        )
        return Profile(self.sizes.sum(axis=0).astype(int), tuple(blocks), tuple(appearance))

    def _class_means(self, block: int) -> list[Floats]:
        pairs = zip(self.models, self._profiles, strict=True)
        return [_unscale(own.blocks[block].means, model.scalers[block]) for model, own in pairs]

    def _split(self, means: Sequence[Floats]) -> tuple[Floats, Floats]:
        """Split each site's class means into pooled class means and one offset for each site.

        A site's plain mean would not do: it also says which classes are common there.
        """
        sites = np.repeat(np.arange(len(means)), [len(numbers) for numbers in self.numbers])
        labels = np.concatenate(self.numbers)
        cells, weights = np.vstack(means), self.sizes[sites, labels]
        of_class = np.eye(len(self.classes))[labels]
        averaging = (of_class * weights[:, None] / self.sizes.sum(axis=0)).T
        design = np.eye(len(means))[sites]
        within = np.sqrt(weights)[:, None] * (np.eye(len(cells)) - of_class @ averaging)
        offsets = np.linalg.lstsq(within @ design, within @ cells, rcond=1e-9)[0]
        offsets -= self.shares @ offsets
        return averaging @ (cells - offsets[sites]), offsets


def _unscale(W: Floats, scaler: Scaler) -> Floats:
    return W * scaler.spread + scaler.centre


def _rescale(W: Floats, scaler: Scaler) -> Floats:
    return (W - scaler.centre) / scaler.spread
