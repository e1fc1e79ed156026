"""What a dissimilarity must offer, and the table that holds them all."""

from collections.abc import Callable
from typing import Any, ClassVar, Literal

from lvqstudio.common.arrays import Floats
from lvqstudio.common.errors import InputError
from lvqstudio.common.records import to_record

Pullback = Callable[[Floats], tuple[Floats, Floats | None]]
"""Maps weights (n, p) to the gradients of Σ weights·d for the prototypes and for the metric."""

Scope = Literal["shared", "class", "prototype"]

DISSIMILARITIES: dict[str, type["Dissimilarity"]] = {}


class Dissimilarity:
    """How far samples are from prototypes within one block.

    A subclass needs a `name` and `compare`. Naming it enters it in `DISSIMILARITIES`, and its
    instance attributes are what a model file records of it.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    standardisable: ClassVar[bool] = False
    """True when only differences count, so that columns may be centred and scaled."""
    non_negative: ClassVar[bool] = False
    """True when a negative value has no meaning."""
    scope: Scope = "shared"
    """Who owns a learned metric."""

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            cls.title = vars(cls).get("title", cls.name)
            DISSIMILARITIES[cls.name] = cls

    def compare(self, X: Floats, W: Floats, metric: Floats | None) -> tuple[Floats, Pullback]:
        """Return d ≥ 0, shape (n, p), for prepared samples X and prototypes W, and its pullback."""
        raise NotImplementedError

    def prepare(self, X: Floats) -> Floats:
        """Do, row by row, the work on samples that no prototype affects."""
        return X

    def constrain(self, W: Floats) -> Floats:
        """Return the nearest valid prototypes."""
        return W

    def embed(self, X: Floats, metric: Floats | None) -> Floats:
        """Return coordinates whose Euclidean distances resemble this dissimilarity."""
        return X

    def metric_shape(self, width: int) -> tuple[int, ...] | None:
        """Return (width,) to learn column weights, (rank, width) for a matrix, None for neither."""
        return None

    def to_parts(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return what a model file records, and no arrays."""
        return {"name": self.name, **to_record(vars(self), {})}, {}

    @staticmethod
    def from_parts(record: dict[str, Any], arrays: dict[str, Any]) -> "Dissimilarity":
        """Rebuild a dissimilarity from its record."""
        options = dict(record)
        return dissimilarity_named(options.pop("name"), **options)


def dissimilarity_named(name: str, **options: Any) -> Dissimilarity:
    """Return the dissimilarity of this name from the table."""
    if name not in DISSIMILARITIES:
        raise InputError(
            f"There is no dissimilarity named {name!r}. Choose from {', '.join(DISSIMILARITIES)}, "
            "or import the class that defines it first."
        )
    return DISSIMILARITIES[name](**options)
