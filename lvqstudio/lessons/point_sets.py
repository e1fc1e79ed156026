"""Points for the plane: ready-made synthetic sets, and two columns of a table."""

from collections import Counter
from collections.abc import Callable
from functools import cache

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.errors import InputError
from lvqstudio.data.dataset import Table
from lvqstudio.lessons.scenes import MOST_CLASSES, MOST_POINTS, Points, Rows

Maker = Callable[[np.random.Generator], list[Floats]]
"""Draws the points of each class."""


def as_rows(places: Floats, labels: Ints) -> Rows:
    """Return points as a lesson holds them, with few enough digits to check by hand."""
    return tuple(map(tuple, np.column_stack([places.round(2) + 0.0, labels]).tolist()))


def _clouds(spread: float, size: int, *classes: list[tuple[float, float]]) -> Maker:
    return lambda rng: [
        np.concatenate([rng.normal(centre, spread, (size, 2)) for centre in centres])
        for centres in classes
    ]


def _bands(turn: float) -> Maker:
    cos, sin = np.cos(turn), np.sin(turn)

    def make(rng: np.random.Generator) -> list[Floats]:
        along, across = rng.uniform(-3, 3, (2, 50)), rng.normal(0, 0.2, (2, 50))
        return [
            np.column_stack([along[at], across[at] + 0.55 * side]) @ [[cos, sin], [-sin, cos]]
            for at, side in enumerate((-1, 1))
        ]

    return make


def _arc(rng: np.random.Generator, radius: float, turns: float, spread: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi * turns, 60, endpoint=False)
    return rng.normal(radius * np.column_stack([np.cos(angles), np.sin(angles)]), spread)


def _moons(rng: np.random.Generator) -> list[Floats]:
    return [side * (_arc(rng, 2.4, 0.5, 0.22) - (1.2, 0.6)) for side in (1, -1)]


def _ring(rng: np.random.Generator) -> list[Floats]:
    return [rng.normal(0, 0.6, (40, 2)), _arc(rng, 2.8, 1, 0.22)]


POINT_SETS: dict[str, Maker] = {
    "two clouds": _clouds(0.7, 30, [(-1.7, -0.6)], [(1.7, 0.6)]),
    "overlapping clouds": _clouds(1.0, 50, [(-1.2, -0.4)], [(1.2, 0.4)]),
    "three clouds": _clouds(0.7, 35, [(-2, -1)], [(2, -1)], [(0, 1.8)]),
    "chequers": _clouds(0.6, 22, [(-1.7, -1.7), (1.7, 1.7)], [(-1.7, 1.7), (1.7, -1.7)]),
    "level bands": _bands(0),
    "slanted bands": _bands(0.6),
    "moons": _moons,
    "ring": _ring,
    "empty": lambda rng: [np.empty((0, 2))],
}


def points_of(points: str | Points | None) -> Points:
    """Return the points that a plane holds or names."""
    return points if isinstance(points, Points) else _ready_made(points or "empty")


@cache
def _ready_made(name: str) -> Points:
    classes = POINT_SETS[name](np.random.default_rng(1))
    labels = np.repeat(np.arange(len(classes)), [len(places) for places in classes])
    return Points(as_rows(np.concatenate(classes), labels))


def table_points(table: Table, x: int, y: int) -> tuple[Points, str]:
    """Return two columns as points, and a note on what was left out, if anything was.

    The columns are standardised, because the plane has one scale in both directions.
    """
    values, labels = table.values[:, [x, y]].astype(float), np.array(table.labels)
    filled = np.isfinite(values).all(axis=1) & (labels != "")
    counts = Counter(labels[filled].tolist())
    if len(counts) < 2:
        raise InputError("These two columns have numbers for fewer than two classes. Pick others.")
    classes = sorted(name for name, _ in counts.most_common(MOST_CLASSES))
    rows = usable = np.flatnonzero(filled & np.isin(labels, classes))
    if len(rows) > MOST_POINTS:
        rows = np.sort(np.random.default_rng(0).choice(rows, MOST_POINTS, replace=False))
    spread = values[rows].std(axis=0)
    places = (values[rows] - values[rows].mean(axis=0)) / np.where(spread > 0, spread, 1)
    x_label, y_label = (f"{table.columns[at][:80]} (standardised)" for at in (x, y))
    names = tuple(name[:80] for name in classes)
    points = Points(
        as_rows(places, np.searchsorted(classes, labels[rows])), names, x_label, y_label
    )
    reasons = {
        "rows with an empty cell or no class are left out": not filled.all(),
        f"only the {MOST_CLASSES} largest classes are shown": len(counts) > len(classes),
        f"the plane takes {MOST_POINTS:,} rows, drawn at random": len(rows) < len(usable),
    }
    why = "; ".join(reason for reason, applies in reasons.items() if applies)
    return points, why and f"Showing {len(rows):,} of {len(table):,} rows: {why}."
