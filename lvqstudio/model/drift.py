"""Whether a batch as a whole differs from the training samples, and in what."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.data.spelling import some_of
from lvqstudio.features.facts import APPEARANCE
from lvqstudio.learning.groups import group_means
from lvqstudio.learning.network import Blocks

LEAST_BATCH = 10
_FALSE_ALARMS = 0.002
"""Well under the 5 % that we promise, since real features have heavier tails than the test's."""
_LEAST_SHIFT = 0.2
"""In standard deviations. A large batch would otherwise report shifts that nobody can see."""
_MOST_SAMPLES = 500


@dataclass(frozen=True, eq=False)
class Habit:
    """How one block, or one measure of appearance, lies and varies within each class."""

    means: Floats
    """(classes, width)"""
    variance: float
    """Summed over the columns."""
    freedom: float
    """The number of independent directions that would vary like these columns."""

    @classmethod
    def fit(cls, X: Floats, labels: Ints) -> "Habit":
        means = group_means(X, labels, labels.max() + 1)
        some = slice(None, None, -(-len(X) // _MOST_SAMPLES))
        within = (X[some] - means[labels[some]]).astype(float)
        gram = within @ within.T
        variance = float(gram.trace()) / max(len(gram) * (1 - len(means) / len(X)), 1)
        np.fill_diagonal(gram, 0)
        squares = float(np.square(gram).mean())
        return cls(means, variance, max(variance**2 / squares, 1.0) if squares else 1.0)

    def shift(self, X: Floats, labels: Ints) -> Floats:
        """Return the mean offset of samples from their classes."""
        shares = np.bincount(labels, minlength=len(self.means)) / len(labels)
        return X.mean(axis=0) - shares @ self.means


@dataclass(frozen=True, eq=False)
class Profile:
    """What the training samples were like, in the network's units."""

    sizes: Ints
    """Of the classes."""
    blocks: tuple[Habit, ...]
    appearance: tuple[Habit, ...] = ()

    @classmethod
    def fit(cls, blocks: Blocks, facts: Mapping[str, np.ndarray], labels: Ints) -> "Profile":
        looks = (Habit.fit(X, labels) for X in appearance_columns(facts))
        return cls(np.bincount(labels), tuple(Habit.fit(X, labels) for X in blocks), tuple(looks))


@dataclass(frozen=True)
class Drift:
    """The blocks that differ and the words for how the photos look, the strongest first."""

    blocks: tuple[str, ...]
    looks: tuple[str, ...]

    @property
    def message(self) -> str:
        looks = f": the photos are {', '.join(self.looks)}" if self.looks else ""
        blocks = f" It shows most in {some_of(self.blocks)}." if self.blocks else ""
        return (
            f"This batch as a whole differs from the training data{looks}.{blocks} The model may "
            "be less accurate here; label a few samples of each class and adapt it."
        )


def find_drift(
    profile: Profile,
    titles: list[str],
    blocks: Blocks,
    facts: Mapping[str, np.ndarray],
    predicted: Ints,
) -> Drift | None:
    """Compare samples with their predicted classes, so that another mix of classes is no drift."""
    if len(predicted) < LEAST_BATCH:
        return None
    from scipy.special import chdtri

    shares = np.bincount(predicted, minlength=len(profile.sizes)) / len(predicted)
    uncertainty = 1 / len(predicted) + float((shares**2 / profile.sizes).sum())
    level = _FALSE_ALARMS / (len(profile.blocks) + len(profile.appearance))

    def excess(habit: Habit, shift: Floats) -> float:
        """Return the squared shift over the most that chance explains."""
        by_chance = uncertainty * chdtri(habit.freedom, level) / habit.freedom
        return float(shift @ shift) / (habit.variance * (by_chance + _LEAST_SHIFT**2) + 1e-12)

    moved = [
        (excess(habit, habit.shift(X, predicted)), title)
        for habit, X, title in zip(profile.blocks, blocks, titles, strict=True)
    ]
    looks = [
        (excess(habit, shift), more if shift[0] > 0 else less)
        for habit, X, (more, less) in zip(
            profile.appearance, appearance_columns(facts), APPEARANCE.values(), strict=False
        )
        for shift in [habit.shift(X, predicted)]
    ]
    drift = Drift(
        *(tuple(n for by, n in sorted(f, reverse=True) if by > 1) for f in (moved, looks))
    )
    return drift if drift.blocks or drift.looks else None


def appearance_columns(facts: Mapping[str, np.ndarray]) -> list[Floats]:
    """Return each measure of the photos' appearance, shape (n, 1); none for a table."""
    return list(facts["appearance"].T[:, :, None]) if "appearance" in facts else []
