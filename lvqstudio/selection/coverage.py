"""Who lies inside the ε-balls of a set of prototypes.

Throughout, `d` has shape (n, p): d[i, j] is the distance from sample i to prototype j.
A ball includes its boundary.
"""

from dataclasses import dataclass

import numpy as np

from lvqstudio.common.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class Coverage:
    """Per sample: inside a ball of its class, or of another."""

    covered: Mask
    intruding: Mask

    @property
    def uncovered(self) -> Mask:
        """The samples in no ball of their own class."""
        return ~self.covered


def same_class(labels: Ints, prototype_labels: Ints) -> Mask:
    """Return whether each sample has each prototype's class, shape (n, p)."""
    return np.equal.outer(labels, prototype_labels)


def nearest(d: Floats, among: Mask) -> Floats:
    """Return each sample's least distance among the marked prototypes; infinity if none."""
    return np.where(among, d, np.inf).min(axis=1, initial=np.inf)


def coverage(d: Floats, labels: Ints, prototype_labels: Ints, epsilon: float) -> Coverage:
    """Return who is covered and who intrudes when every ball has the radius `epsilon`."""
    inside = d <= epsilon
    own = inside & same_class(labels, prototype_labels)
    foreign = inside ^ own
    covered, intruding = (np.asarray(mask.any(axis=1)) for mask in (own, foreign))
    return Coverage(covered, intruding)


def coverage_curve(
    d: Floats, labels: Ints, prototype_labels: Ints, epsilons: Floats
) -> tuple[Floats, Floats]:
    """Return the shares of the samples that are covered, and that intrude, at each radius."""
    same = same_class(labels, prototype_labels)
    covered, intruding = (
        np.searchsorted(np.sort(nearest(d, among)), epsilons, side="right") / max(len(d), 1)
        for among in (same, ~same)
    )
    return covered, intruding


def default_epsilon(d: Floats, labels: Ints, prototype_labels: Ints) -> float:
    """Return the radius at which covered samples most outnumber intruding ones.

    It is positive, and covers at least half of the samples whose class has a prototype.
    """
    own = np.sort(nearest(d, same_class(labels, prototype_labels)))
    own = own[np.isfinite(own)]
    radii = own[len(own) // 2 :]
    radii = radii[radii > 0]
    if not len(radii):
        # Every sample lies on a prototype: stop halfway to the next one.
        apart = d[d > 0]
        return float(apart.min() / 2) if len(apart) else 1.0
    covered, intruding = coverage_curve(d, labels, prototype_labels, radii)
    return float(radii[np.argmax(covered - intruding)])
