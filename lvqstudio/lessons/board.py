"""Points and prototypes on the plane at one moment, and what the core says of them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lvqstudio.common.arrays import Floats, Ints, Mask
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.dissimilarities import LearnedMatrix
from lvqstudio.learning.objective import relative_distance
from lvqstudio.lessons.point_sets import points_of
from lvqstudio.lessons.scenes import Method, Plane
from lvqstudio.selection import LOSSES, LossTerms, SelectionSettings, loss_terms, select
from lvqstudio.selection.coverage import Coverage, coverage, nearest, same_class
from lvqstudio.selection.distances import euclidean_columns

METHOD_TITLES: dict[Method, str] = {
    "nearest-neighbour": "Nearest neighbour",
    "lvq1": "LVQ1",
    "glvq": "GLVQ",
    "gmlvq": "GMLVQ",
    "medoids": "Medoids",
    "consistent": "Fewest without a mistake",
    "lmnn": "Large margin",
    "cover": "Set cover",
    "soft-cover": "Soft cover",
    "hybrid": "Hybrid",
}
LEARNERS = ("lvq1", "glvq", "gmlvq")


@dataclass(frozen=True, eq=False)
class Board:
    """`scene` gives the method, its parameters and the names; the arrays say where things are."""

    scene: Plane
    points: Floats
    labels: Ints
    prototypes: Floats
    prototype_labels: Ints
    metric: Floats
    """P, with trace(PᵀP) = 2, so that the identity gives the distances that a ruler would."""

    @classmethod
    def of(cls, scene: Plane) -> "Board":
        """Return the points of a scene with the prototypes that it places, which may be none."""
        rows, placed = (
            np.array(each, float).reshape(-1, 3)
            for each in (points_of(scene.points).rows, scene.prototypes)
        )
        metric = unit_metric(np.array(scene.metric)) if scene.method == "gmlvq" else np.eye(2)
        labels, placed_labels = rows[:, 2].astype(int), placed[:, 2].astype(int)
        return cls(scene, rows[:, :2], labels, placed[:, :2], placed_labels, metric)

    def with_rows(self, rows: Ints) -> "Board":
        """Return the board whose prototypes are these of its points."""
        return replace(self, prototypes=self.points[rows], prototype_labels=self.labels[rows])

    @property
    def class_names(self) -> tuple[str, ...]:
        return points_of(self.scene.points).classes

    @property
    def learns(self) -> bool:
        return self.scene.method in LEARNERS

    @property
    def selects(self) -> bool:
        return self.scene.method in LOSSES

    @property
    def parameters(self) -> tuple[str, ...]:
        """The fields of the scene that shape this method."""
        if self.selects:
            return tuple(name for name in LOSSES[self.scene.method].parameters if name != "count")
        return ("per_class",) if self.learns else ()

    @property
    def shows_balls(self) -> bool:
        """Of the selections, only those with a radius have balls."""
        return "balls" in self.scene.show and (self.learns or "epsilon" in self.parameters)

    @property
    def extent(self) -> Floats:
        """Places that a first view should hold."""
        room = self.scene.epsilon * 0.6 if "balls" in self.scene.show else 0
        return np.concatenate([self.points, self.prototypes - room, self.prototypes + room])

    @cached_property
    def classifies(self) -> bool:
        """Whether there are two classes or more, each with a prototype."""
        classes = set(self.labels.tolist())
        return len(classes) > 1 and classes <= set(self.prototype_labels.tolist())

    def distances_from(self, places: Floats) -> Floats:
        """Return d from any places to the prototypes, shape (n, p)."""
        return LearnedMatrix().compare(places, self.prototypes, self.metric)[0]

    @cached_property
    def d(self) -> Floats:
        return self.distances_from(self.points)

    @cached_property
    def same(self) -> Mask:
        return same_class(self.labels, self.prototype_labels)

    def winners(self, point: int) -> tuple[int, int]:
        """Return a point's nearest prototype of its own class, and of another."""
        d, same = self.d[point], self.same[point]
        return int(np.where(same, d, np.inf).argmin()), int(np.where(same, np.inf, d).argmin())

    @cached_property
    def mu(self) -> Floats:
        """Each point's μ, on a board that `classifies`."""
        own, other = nearest(self.d, self.same), nearest(self.d, ~self.same)
        return relative_distance(own**2, other**2)[0]

    @property
    def wrong(self) -> Mask:
        return self.mu >= 0 if self.classifies else np.zeros(len(self.points), bool)

    @property
    def coverage(self) -> Coverage:
        return coverage(self.d, self.labels, self.prototype_labels, self.scene.epsilon)

    @property
    def settings(self) -> SelectionSettings:
        scene = self.scene
        numbers = scene.epsilon, scene.cost, scene.margin, scene.softness
        return SelectionSettings(scene.method, *numbers, per_class=scene.per_class)

    @cached_property
    def terms(self) -> LossTerms:
        """The loss of a selection."""
        return loss_terms(self.d, self.labels, self.prototype_labels, self.settings)

    def best_rows(self, progress: Progress = no_progress) -> Ints:
        """Return the points that the solver selects as prototypes."""
        if len(np.unique(self.labels)) < 2:
            return np.empty(0, int)
        spots = len(np.unique(self.points, axis=0))
        clash = spots < len(np.unique(np.column_stack([self.points, self.labels]), axis=0))
        if clash and self.scene.method == "consistent":
            raise InputError(
                "Points of two classes lie on one spot, so every set makes a mistake. "
                "Move one of them, or choose another method."
            )
        distances = euclidean_columns(self.points)
        return select(distances, self.labels, self.settings, progress).prototypes

    @property
    def summary(self) -> str:
        if not self.classifies:
            return ""
        parts = [f"{len(self.prototypes)} prototypes", f"{self.wrong.sum()} wrong"]
        if self.learns:
            parts.append(f"mean μ {self.mu.mean():z.2f}".replace("-", "−"))
        elif self.selects and self.scene.method != "consistent":
            parts.append(f"loss {self.terms.total:.2f}")
        return " · ".join(parts)


def unit_metric(metric: Floats) -> Floats:
    """Scale P to the size of the identity."""
    return metric * (np.sqrt(2) / np.linalg.norm(metric))
