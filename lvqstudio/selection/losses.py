"""The methods of selection, each a loss over sets of prototypes.

    loss = Σ_i pull(d⁺_i) + Σ_i Σ_{j of another class} push(d⁺_i, d_ij) + cost · (number chosen)

The solvers rely on two things: neither pull nor push falls as d⁺ grows, and push fades to 0 as
d_ij grows.
"""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from lvqstudio.common.arrays import Floats, Ints, Mask
from lvqstudio.common.errors import InputError
from lvqstudio.selection.coverage import nearest, same_class
from lvqstudio.selection.distances import blocks
from lvqstudio.selection.settings import SelectionSettings

Values = NDArray[Any]


@dataclass(frozen=True)
class LossTerms:
    """A loss term by term. What is undefined for a set that lacks a class is NaN."""

    pull: float
    push: float
    size: float
    total: float


class Loss:
    """A loss with its parameters filled in."""

    title: ClassVar[str]
    sentence: ClassVar[str]
    parameters: ClassVar[tuple[str, ...]]
    """The fields of `SelectionSettings` that shape this loss."""
    term_names: ClassVar[tuple[str, str]] = ("not covered", "intrusions")
    """Pull and push in plain words; empty for one that is always 0."""
    coupled: ClassVar[bool] = False
    """Whether push depends on d⁺, so that the classes cannot be solved apart."""
    needs_every_class: ClassVar[bool] = True
    any_class: ClassVar[bool] = False

    def __init__(self, settings: SelectionSettings) -> None:
        self.settings = settings
        self.epsilon = self._parameter("epsilon")
        self.cost = self._parameter("cost")
        self.margin = self._parameter("margin")
        self.softness = self._parameter("softness")

    def _parameter(self, name: str) -> float:
        if name not in self.parameters:
            return 0.0
        if (value := getattr(self.settings, name)) is None:
            raise InputError(f"The loss {self.settings.loss} needs its {name}; call resolve first.")
        return float(value)

    def pull(self, own: Values) -> Values:
        """Return what a sample pays for the distance to the nearest prototype of its class."""
        return np.zeros_like(own)

    def push(self, own: Values, other: Values) -> Values:
        """Return what a sample pays for one prototype of another class."""
        return np.zeros_like(other)

    def pack(self, d: Floats) -> Values:
        """Return distances in the form in which the solvers keep them."""
        return d

    def packed(self) -> "Loss":
        """Return the loss that has the same values on packed distances."""
        return self

    def sums(self, d: Values, same: Mask) -> tuple[float, float]:
        """Return pull and push, summed over the samples whose distances are `d`."""
        own = nearest(d, same)
        if self.needs_every_class and np.isinf(own).any():
            return np.nan, np.nan
        return float(self.pull(own).sum()), float((self.push(own[:, None], d) * ~same).sum())

    def terms(self, d: Values, labels: Ints, prototype_labels: Ints) -> LossTerms:
        """Return the loss of the prototypes at the distances `d`, shape (n, p)."""
        pull = push = 0.0
        for rows in blocks(*d.shape):
            pulled, pushed = self.sums(d[rows], same_class(labels[rows], prototype_labels))
            pull, push = pull + pulled, push + pushed
        size = self.cost * d.shape[1]
        return LossTerms(pull, push, size, pull + push + size)


class Cover(Loss):
    title = "Cover each class"
    sentence = "Few examples whose balls hold their own class and keep the others out."
    parameters = ("epsilon", "cost", "count")
    needs_every_class = False

    def pull(self, own: Values) -> Values:
        return own > self.epsilon

    def push(self, own: Values, other: Values) -> Values:
        return other <= self.epsilon

    def pack(self, d: Floats) -> Values:
        # One byte: 0 inside the ball, and outside it enough to tell near from far.
        with np.errstate(over="ignore"):
            beyond = (d - self.epsilon) / ((self.epsilon or 1.0) / 32)
        return np.clip(beyond, 0, 254, out=beyond).astype(np.uint8) + (d > self.epsilon)

    def packed(self) -> Loss:
        return type(self)(replace(self.settings, epsilon=0.0))


class CoverAnyClass(Cover):
    title = "Cover, with examples that may change class"
    sentence = "As cover, but a sample may stand for a class that is not its own."
    any_class = True


class LargeMargin(Loss):
    title = "Keep a wide margin"
    sentence = "Examples close to their own class, with other classes' examples a margin further."
    parameters: ClassVar[tuple[str, ...]] = ("cost", "margin", "count")
    term_names = ("distance to own class", "lack of margin")
    coupled = True

    def pull(self, own: Values) -> Values:
        return own

    def push(self, own: Values, other: Values) -> Values:
        return np.maximum((own + self.margin) - other, 0.0)


class SoftCover(Loss):
    title = "Cover with soft edges"
    sentence = "As cover, but a sample near the edge of a ball counts as partly inside."
    parameters = ("epsilon", "cost", "softness", "count")
    needs_every_class = False

    def __init__(self, settings: SelectionSettings) -> None:
        super().__init__(settings)
        if self.softness == 0:
            raise InputError("soft-cover needs a softness above 0; for hard edges use cover.")

    def pull(self, own: Values) -> Values:
        return 0.5 + 0.5 * np.tanh((own - self.epsilon) / (2 * self.softness))

    def push(self, own: Values, other: Values) -> Values:
        return 1.0 - self.pull(other)


class Hybrid(LargeMargin):
    title = "Cover and keep a margin"
    sentence = "Examples whose balls hold their own class, with a margin against mistakes."
    parameters = ("epsilon", "cost", "margin", "count")
    term_names = ("not covered", "lack of margin")

    def __init__(self, settings: SelectionSettings) -> None:
        super().__init__(settings)
        if self.epsilon == 0:
            raise InputError("hybrid measures its margin in units of ε, so ε must be above 0.")

    def pull(self, own: Values) -> Values:
        return own > self.epsilon

    def push(self, own: Values, other: Values) -> Values:
        return super().push(own, other) / self.epsilon


class Consistent(Loss):
    title = "Fewest without a mistake"
    sentence = "The fewest examples that classify every sample correctly; they hug the borders."
    parameters = ()
    term_names = ("", "mistakes")
    coupled = True
    # Dearer than all the prototypes that one selection can hold.
    MISTAKE = 2.0**14

    def __init__(self, settings: SelectionSettings) -> None:
        super().__init__(settings)
        self.cost = 1.0

    def push(self, own: Values, other: Values) -> Values:
        return (other <= own) * self.MISTAKE

    def sums(self, d: Values, same: Mask) -> tuple[float, float]:
        """Report the number of misclassified samples as the push."""
        return 0.0, float((nearest(d, ~same) <= nearest(d, same)).sum())


class Medoids(Loss):
    title = "Most typical"
    sentence = "The examples with the least summed distance from their class."
    parameters = ("per_class", "count")
    term_names = ("distance to own class", "")

    def pull(self, own: Values) -> Values:
        return own


class MedianGlvq(Loss):
    """The one loss of another shape: Σ μ over the samples, which it reports as its pull."""

    title = "Best at telling classes apart"
    sentence = "A fixed number of examples, chosen by the cost that GLVQ minimises."
    parameters = ("per_class", "count")
    term_names = ("GLVQ cost", "")
    coupled = True

    @staticmethod
    def mu(own: Values, other: Values) -> Values:
        """Return (D⁺ − D⁻) / (D⁺ + D⁻) for squared distances, and 0 where both are 0."""
        return (own - other) / (own + other + np.finfo(np.float64).tiny)

    def sums(self, d: Values, same: Mask) -> tuple[float, float]:
        own, other = nearest(d, same), nearest(d, ~same)
        if np.isinf(own).any() or np.isinf(other).any():
            return np.nan, 0.0
        return float(self.mu(own**2, other**2).sum()), 0.0


LOSSES: dict[str, type[Loss]] = {
    "cover": Cover,
    "lmnn": LargeMargin,
    "soft-cover": SoftCover,
    "hybrid": Hybrid,
    "consistent": Consistent,
    "medoids": Medoids,
    "median-glvq": MedianGlvq,
    "cover-any-class": CoverAnyClass,
}

METHOD_TITLES = {name: loss.title for name, loss in LOSSES.items() if not loss.any_class}
"""The methods that the window and the command line offer."""


def loss_named(name: str) -> type[Loss]:
    """Return the entry of `LOSSES` with this name."""
    if name not in LOSSES:
        raise InputError(f"There is no loss called {name}; choose from {', '.join(LOSSES)}.")
    return LOSSES[name]


def loss_terms(
    d: Floats, labels: Ints, prototype_labels: Ints, settings: SelectionSettings
) -> LossTerms:
    """Return the loss of any set of prototypes under resolved settings; `d` has shape (n, p)."""
    loss = loss_named(settings.loss)(settings)
    return loss.terms(np.asarray(d), np.asarray(labels), np.asarray(prototype_labels))
