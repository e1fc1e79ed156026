"""How well something that is no symptom, such as the camera, predicts the class on its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.model.samples import class_numbers

Voter = Callable[[Floats], Floats]
"""Takes one-hot classes (n, c) and counts, for each sample, the classes of the others like it."""

_NEIGHBOURS = 7
_LEAST_GAIN = 0.4
"""The part of the way from chance to a perfect score at which a shortcut is worth a warning."""
_LEAST_GAIN_FOR_ONE_CLASS = 0.55
_SHUFFLES = 300


@dataclass(frozen=True, eq=False)
class Shortcut:
    """What leave-one-out predictions from the shortcut alone achieve."""

    accuracy: float
    """Balanced, so that chance is one over the number of classes."""
    clearest_class: int
    clearest_accuracy: float
    """Balanced, for telling the clearest class from the rest; chance is a half."""
    examples: Ints
    """The samples whose class it gives away, class by class and the plainest first."""


def by_value(values: Sequence[str]) -> Voter:
    """Let the samples that have the same value vote."""
    codes = class_numbers(values, sorted(set(values)))

    def vote(members: Floats) -> Floats:
        counts = np.column_stack([np.bincount(codes, column) for column in members.T])
        return counts[codes] - members

    return vote


def by_nearness(points: Floats) -> Voter:
    """Let the nearest samples vote."""
    from scipy.spatial import KDTree

    # In a fixed random order, or equal points would find the neighbours in their own folder.
    order = np.random.default_rng(0).permutation(len(points))
    nearest = order[KDTree(points[order]).query(points, _NEIGHBOURS + 1)[1]]
    is_other = (nearest != np.arange(len(points))[:, None]).astype(float)
    return lambda members: np.einsum("nk,nkc->nc", is_other, members[nearest])


def find_shortcut(vote: Voter, classes: Ints) -> Shortcut | None:
    """Return the shortcut if it is strong, and stronger than with any shuffle of the classes."""
    members = np.eye(classes.max() + 1)[classes]
    strength, shortcut = _try(vote, members)
    if strength < 1:
        return None
    rng = np.random.default_rng(0)
    # Luck fades as samples grow, so large sets need few shuffles.
    shuffles = min(_SHUFFLES, 10 + 1_000 * _SHUFFLES // members.size)
    if any(_try(vote, rng.permutation(members))[0] >= strength for _ in range(shuffles)):
        return None
    return shortcut


def _try(vote: Voter, members: Floats) -> tuple[float, Shortcut]:
    """Predict each sample from the others. A strength of 1 is just worth a warning."""
    sizes, classes = members.sum(axis=0), members.argmax(axis=1)
    votes = vote(members) / (sizes - members)
    winners = votes == votes.max(axis=1, keepdims=True)
    guesses = winners / winners.sum(axis=1, keepdims=True)
    confusion = members.T @ guesses / sizes[:, None]
    found = confusion.diagonal()
    mistaken = (confusion.sum(axis=0) - found) / (len(sizes) - 1)
    gains = found - mistaken
    clearest = int(gains.argmax())

    own = np.arange(len(classes)), classes
    sureness = votes[own] / np.maximum(votes.sum(axis=1), 1e-12)
    order = np.lexsort((-sureness, -gains[classes]))
    examples = order[guesses[own][order] > 1 / len(sizes)]
    strength = max(gains.mean() / _LEAST_GAIN, gains[clearest] / _LEAST_GAIN_FOR_ONE_CLASS)
    return strength, Shortcut(found.mean(), clearest, (1 + gains[clearest]) / 2, examples)
