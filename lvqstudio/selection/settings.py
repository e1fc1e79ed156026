"""What a selection is asked to do."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

from lvqstudio.common.errors import InputError


@dataclass(frozen=True)
class SelectionSettings:
    """A method and its parameters; None stands for a default that suits the data.

    `epsilon` is the balls' radius ε, `cost` the price λ of a prototype, `margin` the γ of the
    large-margin push and `softness` the width τ of the sigmoids. `count` fixes the number of
    prototypes; without it, `medoids` and `median-glvq` take `per_class` from each class.
    `exact` is None to prove the optimum where that is quick, True to insist and False for the
    search alone, whose length `effort` multiplies. `pinned` samples are always chosen and
    `banned` ones never.
    """

    loss: str = "cover"
    epsilon: float | None = None
    cost: float | None = None
    margin: float | None = None
    softness: float | None = None
    count: int | None = None
    per_class: int = 1
    exact: bool | None = None
    effort: float = 1.0
    seed: int = 0
    pinned: tuple[int, ...] = ()
    banned: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        for name in ("epsilon", "cost", "margin", "softness", "effort"):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Real) and 0 <= float(value) < math.inf):
                raise InputError(f"The {name} must be a number of at least 0, not {value}.")
        for name, least in (("count", 1), ("per_class", 1), ("seed", 0)):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Integral) and int(value) >= least):
                raise InputError(f"{name} must be a whole number of at least {least}, not {value}.")
        for name in ("pinned", "banned"):
            object.__setattr__(self, name, tuple(sorted({int(i) for i in getattr(self, name)})))
        if both := set(self.pinned) & set(self.banned):
            raise InputError(f"Sample {min(both)} is both pinned and banned; choose one.")
