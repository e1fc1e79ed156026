"""Prototypes among the samples, prepared so that any ε can be shown at once."""

from dataclasses import replace

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.errors import InputError
from lvqstudio.data.spelling import class_key
from lvqstudio.learning.network import Network, take_rows
from lvqstudio.learning.projection import project
from lvqstudio.model.model import Model
from lvqstudio.model.samples import class_numbers
from lvqstudio.selection import LossTerms, SelectionSettings, loss_terms, resolve
from lvqstudio.selection.coverage import coverage_curve, default_epsilon, nearest, same_class
from lvqstudio.study.picks import Picks
from lvqstudio.study.yardstick import Yardstick

MOST_DRAWN = 10_000
_MOST_DISTANCES = 50_000_000
_MOST_SUMMED_AT_ONCE = 1_000_000
_LENGTHS = ("epsilon", "cost", "margin", "softness")


class Balls:
    """`d[i, j]` is the distance from sample i to prototype j, which `names[j]` stands for."""

    def __init__(
        self,
        yardstick: Yardstick,
        network: Network,
        classes: list[str],
        d: Floats,
        rows: Ints | None,
        asked: SelectionSettings,
    ) -> None:
        samples = yardstick.samples
        self.yardstick, self.classes, self.d = yardstick, classes, d
        self.labels = class_numbers(classes, samples.classes)
        self.lacking = [name for name in samples.classes if name not in classes]
        """The classes without a prototype."""
        same = same_class(samples.labels, self.labels)
        if rows is None:
            rows = np.where(same | ~same.any(axis=0), d, np.inf).argmin(axis=0)
        self.names = [samples.dataset.names[row] for row in rows]
        self.farthest = float(d.max(initial=0))

        own, other = nearest(d, same), nearest(d, ~same)
        self._by_own, self._by_other = np.argsort(own), np.argsort(other)
        self._own, self._other = own[self._by_own], other[self._by_other]
        self._columns = [
            (np.sort(column[mine]), np.sort(column[~mine]))
            for column, mine in zip(d.T, same.T, strict=True)
        ]
        bare = SelectionSettings(asked.loss, count=asked.count)
        self.automatic = resolve(bare, yardstick.distances, samples.labels)
        """What each length is while the user leaves it unset."""
        ends = [np.quantile(x[np.isfinite(x)], 0.98) for x in (own, other) if np.isfinite(x).any()]
        self.reach = float(np.max([*ends, 1.5 * (self.automatic.epsilon or 1)]))
        """The largest ε that is worth a slider's room."""
        self.epsilons = np.linspace(0, self.reach, 200)
        self.curves = coverage_curve(d, samples.labels, self.labels, self.epsilons)

        self.drawn = np.sort(np.random.default_rng(0).permutation(len(samples))[:MOST_DRAWN])
        blocks = take_rows(yardstick.chooser.training.blocks, self.drawn)
        self.projection = project(network, blocks) if classes else None

    @classmethod
    def of_model(cls, yardstick: Yardstick, model: Model, asked: SelectionSettings) -> "Balls":
        """Look at a model's own prototypes, under a yardstick made from that model."""
        samples = yardstick.samples
        spelling = {class_key(name): name for name in samples.classes}
        classes = [spelling.get(class_key(name), name) for name in model.prototype_classes]
        d = np.sqrt(model.network.distances(yardstick.chooser.training.blocks), dtype=float)
        balls = cls(yardstick, model.network, classes, d, None, asked)
        epsilon = default_epsilon(d, samples.labels, balls.labels)
        balls.automatic = replace(balls.automatic, epsilon=epsilon)
        return balls

    @classmethod
    def of_picks(cls, yardstick: Yardstick, picks: Picks) -> "Balls":
        """Look at the chosen samples, class by class."""
        samples, chooser = yardstick.samples, yardstick.chooser
        rows = yardstick.rows_of(picks.chosen)
        if len(rows) > (most := _MOST_DISTANCES // len(samples)):
            raise InputError(
                f"{len(rows):,} prototypes are too many to show among {len(samples):,} samples. "
                f"Undo, or select at most {most:,}."
            )
        rows = rows[np.argsort(samples.labels[rows], kind="stable")]
        network, labels = chooser.network, samples.labels[rows]
        if len(rows):
            network = network.with_prototypes(take_rows(chooser.training.blocks, rows), labels)
        classes = [samples.classes[label] for label in labels]
        return cls(yardstick, network, classes, yardstick.distances(rows), rows, picks.settings)

    def settings(self, picks: Picks) -> SelectionSettings:
        """Return the user's settings, with the automatic value of each length that is unset."""
        given = picks.settings_in(self.yardstick.units)
        lengths = {name: x for name in _LENGTHS if (x := getattr(given, name)) is not None}
        return replace(self.automatic, **lengths)

    def counts(self, epsilon: float) -> list[tuple[int, int]]:
        """Return how many samples of its own class, and of others, each ball holds."""
        return [
            (int(own.searchsorted(epsilon, "right")), int(other.searchsorted(epsilon, "right")))
            for own, other in self._columns
        ]

    def uncovered(self, epsilon: float) -> Ints:
        """Return the samples in no ball of their class, the farthest first."""
        return self._by_own[self._own.searchsorted(epsilon, "right") :][::-1]

    def intruders(self, epsilon: float) -> Ints:
        """Return the samples in a ball of another class, the deepest first."""
        return self._by_other[: self._other.searchsorted(epsilon, "right")]

    @property
    def is_quick_to_sum(self) -> bool:
        """Whether `terms` can keep up with a slider."""
        return self.automatic.loss == "cover" or self.d.size <= _MOST_SUMMED_AT_ONCE

    def terms(self, settings: SelectionSettings) -> LossTerms:
        """Return the loss under settings of the method that was asked for."""
        if settings.loss != "cover":
            return loss_terms(self.d, self.yardstick.samples.labels, self.labels, settings)
        # The default loss only counts, and the counts are at hand for any number of samples.
        epsilon, size = settings.epsilon or 0, (settings.cost or 0) * len(self.names)
        pull, push = len(self.uncovered(epsilon)), sum(other for _, other in self.counts(epsilon))
        return LossTerms(pull, push, size, pull + push + size)
