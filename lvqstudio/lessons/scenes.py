"""What a lesson is made of. These classes are also its file format, field by field."""

from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Literal

from lvqstudio.common.errors import InputError

Method = Literal[
    "nearest-neighbour",
    "lvq1",
    "glvq",
    "gmlvq",
    "medoids",
    "consistent",
    "lmnn",
    "cover",
    "soft-cover",
    "hybrid",
]
Layer = Literal["regions", "margins", "balls", "trails"]
Rows = tuple[tuple[float, ...], ...]

MOST_POINTS = 1000
MOST_CLASSES = 10
MOST_PER_CLASS = 6
MOST_STEPS = 100
MOST_CHARACTERS = 2000
LARGEST_GAMMA = 3.0
FARTHEST = 1e6
_MOST_PROTOTYPES = MOST_CLASSES * MOST_PER_CLASS
_LONGEST_NAME = 200
_LONGEST_FORMULA = 400
_DEEPEST_FORMULA = 5
# A few lines of macros can expand to millions of symbols.
_MACROS = ("\\def", "\\newcommand", "\\renewcommand", "\\newenvironment", "\\DeclareMath")


@dataclass(frozen=True)
class Points:
    """Each row is x, y and the position of its class in `classes`."""

    rows: Rows
    classes: tuple[str, ...] = ("A", "B", "C")
    x_label: str = "x₁"
    y_label: str = "x₂"

    def __post_init__(self) -> None:
        _within("the number of classes", len(self.classes), 2, MOST_CLASSES)
        _within("the number of rows", len(self.rows), 0, MOST_POINTS)
        _short("a name", max(*self.classes, self.x_label, self.y_label, key=len), _LONGEST_NAME)
        _check_rows("rows", self.rows, len(self.classes))


@dataclass(frozen=True)
class Plane:
    """Points in two dimensions, and a method that learns or selects prototypes for them."""

    points: str | Points | None = None
    """The name of a ready-made set, or None for the points of the last step that had some."""
    method: Method = "glvq"
    beside: tuple[Method, ...] = ()
    """Other methods, each shown with its best prototypes for the same points."""
    show: tuple[Layer, ...] = ("regions", "margins")
    prototypes: Rows = ()
    """Where learning starts; without them the start is drawn from `seed`."""
    metric: Rows = ((1.0, 0.0), (0.0, 1.0))
    chosen: tuple[int, ...] = ()
    """The rows that are prototypes in a selection; without them the solver chooses."""
    picked: int | None = None
    per_class: int = 1
    seed: int = 0
    epsilon: float = 1.5
    cost: float = 1.0
    margin: float = 0.5
    softness: float = 0.5

    def __post_init__(self) -> None:
        _within("the number of methods in beside", len(self.beside), 0, 2)
        _within("the number of prototypes", len(self.prototypes), 0, _MOST_PROTOTYPES)
        _check_rows("prototypes", self.prototypes, MOST_CLASSES)
        if [len(row) for row in self.metric] != [2, 2]:
            raise InputError("metric must be two rows of two numbers")
        size = sum(abs(value) for row in self.metric for value in row)
        _within("the size of metric", size, 1 / FARTHEST, FARTHEST)
        _within("per_class", self.per_class, 1, MOST_PER_CLASS)
        _within("seed", self.seed, 0, FARTHEST)
        for name, least in (("epsilon", 0.01), ("cost", 0), ("margin", 0), ("softness", 0.01)):
            _within(name, getattr(self, name), least, FARTHEST)

    def for_points(self, points: str | Points) -> "Plane":
        """Return the same methods and parameters on other points, from a fresh start."""
        return replace(
            self, points=points, prototypes=(), metric=Plane.metric, chosen=(), picked=None
        )


@dataclass(frozen=True)
class Histograms:
    """A sample and a prototype, compared by the γ-divergence."""

    sample: tuple[float, ...] = (0.5, 0.3, 0.2)
    prototype: tuple[float, ...] = (0.1, 0.3, 0.6)
    gamma: float = 1.5

    def __post_init__(self) -> None:
        _within("the number of bars", len(self.sample), 2, 12)
        if len(self.prototype) != len(self.sample):
            raise InputError("sample and prototype must have the same number of bars")
        for height in self.sample + self.prototype:
            _within("each bar", height, 0.01, 1)
        _within("gamma", self.gamma, 0, LARGEST_GAMMA)


@dataclass(frozen=True)
class Leaves:
    """mb-GLVQ on the synthetic leaves."""

    shortcut: bool = False
    """Train on leaves whose background gives their class away."""
    noise: bool = False
    """Add a block of random numbers."""
    signed: bool = False
    """Let Ω, and so Λ, have negative entries."""
    learn_metrics: bool = False
    """Give each block a learned matrix of its own."""
    view: Literal["relevance", "training photos", "new photos"] = "relevance"
    trained: bool = False
    """Open at the last epoch instead of the first."""


Scene = Plane | Histograms | Leaves


@dataclass(frozen=True)
class Step:
    """A scene with its words. Exactly one of the last three fields is given."""

    title: str
    text: str = ""
    formula: str = ""
    """In LaTeX; `\\quad` marks where a line may break."""
    task: str = ""
    notice: str = ""
    plane: Plane | None = None
    histograms: Histograms | None = None
    leaves: Leaves | None = None

    def __post_init__(self) -> None:
        if [self.plane, self.histograms, self.leaves].count(None) != 2:
            raise InputError("a step needs exactly one of plane, histograms and leaves")
        _short("title", self.title, _LONGEST_NAME)
        for name in ("text", "task", "notice"):
            _short(name, getattr(self, name), MOST_CHARACTERS)
        _short("formula", self.formula, _LONGEST_FORMULA)
        depths = accumulate((letter == "{") - (letter == "}") for letter in self.formula)
        if max(depths, default=0) > _DEEPEST_FORMULA or any(m in self.formula for m in _MACROS):
            raise InputError(
                f"a formula may nest {_DEEPEST_FORMULA} braces at most, and define no macros"
            )

    @property
    def scene(self) -> Scene:
        scene = self.plane or self.histograms or self.leaves
        assert scene is not None
        return scene


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]
    summary: str = ""

    def __post_init__(self) -> None:
        _short("title", self.title, _LONGEST_NAME)
        _short("summary", self.summary, MOST_CHARACTERS)
        _within("the number of steps", len(self.steps), 1, MOST_STEPS)


def _within(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(f"{name} must be between {least:,.7g} and {most:,.7g}, not {value}")


def _short(name: str, text: str, most: int) -> None:
    if len(text) > most:
        raise InputError(f"{name} may have {most:,} characters at most")


def _check_rows(name: str, rows: Rows, class_count: int) -> None:
    for number, row in enumerate(rows, start=1):
        if len(row) != 3 or row[2] not in range(class_count):
            raise InputError(
                f"entry {number} of {name} must be x, y and a class from 0 to {class_count - 1}"
            )
        for value in row[:2]:
            _within(f"x and y in entry {number} of {name}", value, -FARTHEST, FARTHEST)
