"""The shapes that a board's prototypes cut from the plane."""

from dataclasses import dataclass

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.lessons.board import Board
from lvqstudio.selection.coverage import nearest, same_class

_THINNEST = 0.01
"""A direction that has faded is kept at this share of the other, so that shapes stay finite."""
_TURN = np.linspace(0, 2 * np.pi, 120, endpoint=False)


@dataclass(frozen=True)
class Regions:
    """The exact cell of each prototype, as positions in `corners`."""

    corners: Floats
    cells: list[list[int]]
    borders: Floats
    """Shape (m, 2, 2): the ends of each edge between two classes."""


def regions(board: Board, view: Floats) -> Regions:
    """Return the decision regions, exact within the view, whose corners are `view`."""
    from scipy.spatial import Voronoi

    metric = _invertible(board.metric)
    sites = board.prototypes @ metric.T
    seen = np.concatenate([sites, view @ metric.T])
    # Four far sites close every cell, beyond anything that is in view.
    far = seen.mean(axis=0) + 4 * np.ptp(seen) * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    diagram = Voronoi(np.concatenate([sites, far]))
    corners = diagram.vertices @ np.linalg.inv(metric).T
    sides = np.append(board.prototype_labels, [-1] * len(far))[diagram.ridge_points]
    between = (sides[:, 0] != sides[:, 1]) & (sides.min(axis=1) >= 0)
    cells = [diagram.regions[region] for region in diagram.point_region[: len(sites)]]
    return Regions(corners, cells, corners[np.array(diagram.ridge_vertices)[between]])


def margins(board: Board, places: Floats) -> Floats:
    """Return (D₂ − D₁)/(D₂ + D₁) at each place, for its two nearest classes."""
    D = board.distances_from(places) ** 2
    labels = board.prototype_labels
    first, second = D.min(axis=1), nearest(D, ~same_class(labels[D.argmin(axis=1)], labels))
    return (second - first) / np.maximum(second + first, 1e-30)


def ball(board: Board, radius: float) -> Floats:
    """Return the outline of a ball about the origin: an ellipse under a learned metric."""
    circle = radius * np.column_stack([np.cos(_TURN), np.sin(_TURN)])
    return circle @ np.linalg.inv(_invertible(board.metric)).T


def _invertible(metric: Floats) -> Floats:
    _, stretch, directions = np.linalg.svd(metric)
    return np.maximum(stretch, _THINNEST * stretch[0])[:, None] * directions
