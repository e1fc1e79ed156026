"""Everything that shapes a training run, apart from the data and the dissimilarities."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, get_args

from lvqstudio.common.errors import InputError

Relevance = Literal["fixed", "diagonal", "full", "signed"]
Activation = Literal["identity", "sigmoid"]
SolverName = Literal["waypoint", "lbfgs", "adam"]
StartName = Literal["plain", "informed"]


@dataclass(frozen=True)
class Settings:
    """The defaults are those of the mb-GLVQ paper, except that Ω stays non-negative."""

    prototypes_per_class: int | tuple[int, ...] | None = 1
    """None gives a class as many as its samples can support. It never gets more than it has."""
    relevance: Relevance = "full"
    """The form of Λ: "full" keeps Ω ≥ 0, so that D grows with every block; "signed" does not."""
    relevance_per_class: bool = False
    activation: Activation = "identity"
    slope: float | None = 4.0
    """Of the sigmoid. None makes it steeper with more samples and columns."""
    class_weights: Literal["balanced"] | tuple[float, ...] | None = None
    regularisation: float = 0.0
    """Weight of −ln det(PPᵀ), which keeps a metric, and Λ, from collapsing onto few directions."""
    start: StartName = "plain"
    """"plain" starts Λ and each metric at the identity; "informed" switches off blocks of
    noise, and starts the matrices from a discriminant analysis."""
    solver: SolverName = "waypoint"
    epochs: int = 100
    step: float = 1.0
    """A factor on the solver's own step size."""
    batch_size: int = 2048
    """For Adam."""
    noise: float = 0.0
    """For Adam: Gaussian noise on standardisable blocks. 1 suits the columns per sample."""
    tolerance: float = 1e-4
    """For L-BFGS: stop once the cost falls by less than this in each of several epochs."""
    patience: int | None = None
    """Hold out a fifth of the samples, and stop after this many epochs without gain on them."""
    seed: int = 0

    def __post_init__(self) -> None:
        choices = {
            "relevance": Relevance,
            "activation": Activation,
            "solver": SolverName,
            "start": StartName,
        }
        for name, allowed in choices.items():
            if getattr(self, name) not in get_args(allowed):
                raise InputError(f"{name} must be one of {', '.join(get_args(allowed))}.")
        counts = () if self.prototypes_per_class is None else self.prototypes_per_class
        for count in counts if isinstance(counts, tuple) else (counts,):
            _require_whole("prototypes_per_class", count, least=1)
        _require_whole("The number of epochs", self.epochs, least=0)
        _require_whole("batch_size", self.batch_size, least=1)
        _require_whole("The seed", self.seed, least=0)
        if self.patience is not None:
            _require_whole("patience", self.patience, least=1)
        slope = () if self.slope is None else ("slope",)
        for name in (*slope, "regularisation", "step", "noise", "tolerance"):
            value = getattr(self, name)
            if not (isinstance(value, Real) and math.isfinite(value) and float(value) >= 0):
                raise InputError(f"{name} must be a number of at least 0.")


def _require_whole(name: str, value: object, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}.")
