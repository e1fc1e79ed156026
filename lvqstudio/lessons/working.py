"""A point's numbers put into the formulas, so that they can be checked by hand."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.learning.objective import relative_distance
from lvqstudio.lessons.board import Board
from lvqstudio.lessons.runs import LVQ1_RATE, lvq1_move
from lvqstudio.selection import LOSSES

Force = Literal["pull", "push", ""]


@dataclass(frozen=True)
class Line:
    """A formula in LaTeX under a caption; `\\quad` marks where it may break."""

    caption: str
    formula: str
    force: Force = ""


@dataclass(frozen=True)
class Arrow:
    """How one point would move one prototype."""

    prototype: int
    move: Floats
    force: Force


def number(value: float, digits: int = 2) -> str:
    return f"{value:z.{digits}f}" if np.isfinite(value) else r"\infty"


def arrows(board: Board, point: int) -> list[Arrow]:
    """Return LVQ1's move, or for the others −∂μ/∂w of the two winners."""
    if not (board.learns and board.classifies):
        return []
    if board.scene.method == "lvq1":
        winner, move = lvq1_move(board, point)
        return [Arrow(winner, move, "pull" if board.same[point, winner] else "push")]
    winners = list(board.winners(point))
    _, slopes = relative_distance(*board.d[point, winners, None] ** 2)
    gaps = board.points[point] - board.prototypes[winners]
    pull, push = 2 * slopes * gaps @ board.metric.T @ board.metric
    return [Arrow(winners[0], pull, "pull"), Arrow(winners[1], push, "push")]


def working(board: Board, point: int | None) -> list[Line]:
    """Return the sums for a point, if one is picked, and for the loss of a selection."""
    if not board.classifies:
        return []
    if board.selects:
        return ([] if point is None else _share_of_loss(board, point)) + _loss(board)
    if point is None:
        return _metric(board) if board.scene.method == "gmlvq" else []
    return _lvq1(board, point) if board.scene.method == "lvq1" else _relative(board, point)


def _metric(board: Board) -> list[Line]:
    rows = (
        r" \;\; & ".join(f"{{{number(v)}}}" for v in row) for row in board.metric.T @ board.metric
    )
    cells = r" \\ ".join(rows)
    formula = rf"P^T P = \quad \begin{{pmatrix}} {cells} \end{{pmatrix}}"
    return [Line("The weight of each direction", formula)]


def _pair(values: Floats) -> str:
    return f"({{{number(values[0])}}}, {{{number(values[1])}}})"


def _lvq1(board: Board, point: int) -> list[Line]:
    (arrow,) = arrows(board, point)
    x, w = board.points[point], board.prototypes[arrow.prototype]
    sign, verdict = ("+", "right") if arrow.force == "pull" else ("-", "wrong")
    return [
        Line("The point", rf"x = \quad {_pair(x)}"),
        Line("Its nearest prototype", rf"w = \quad {_pair(w)}"),
        Line(
            f"That has the {verdict} class: {arrow.force}",
            rf"w \leftarrow w {sign} {LVQ1_RATE}\,(x - w) \quad = {_pair(w + arrow.move)}",
            arrow.force,
        ),
    ]


def _squares(gap: Floats, total: str) -> str:
    """Write a sum of squares, with ≈ where its rounded terms would give another last digit."""
    sign = "=" if number(np.square(gap.round(2)).sum()) == total else r"\approx"
    return f"{number(gap[0])}^2 + {number(gap[1])}^2 {sign} {total}"


def _relative(board: Board, point: int) -> list[Line]:
    winners = list(board.winners(point))
    own, other = map(number, board.d[point, winners] ** 2)
    gaps = np.abs((board.points[point] - board.prototypes[winners]) @ board.metric.T)
    near, far = map(_squares, gaps, (own, other))
    through = ", through P" if board.scene.method == "gmlvq" else ""
    verdict = "Not below 0: wrong" if board.wrong[point] else "Below 0: right"
    mu = (
        rf"\mu = \frac{{D^+ - D^-}}{{D^+ + D^-}} \quad = "
        rf"\frac{{{own} - {other}}}{{{own} + {other}}} \quad = {{{number(board.mu[point])}}}"
    )
    return [
        Line(f"To its own class{through}", f"D^+ = {near}", "pull"),
        Line(f"To another class{through}", f"D^- = {far}", "push"),
        Line(verdict, mu),
    ]


def _share_of_loss(board: Board, point: int) -> list[Line]:
    scene = board.scene
    own, other = board.d[point, list(board.winners(point))]
    verdict = "wrong" if board.wrong[point] else "right"
    lines = [Line(f"This point is classed {verdict}", rf"d^+ = {own:.2f}, \quad d^- = {other:.2f}")]
    if scene.method == "consistent":
        return lines
    rows = slice(point, point + 1)
    pull, push = LOSSES[scene.method](board.settings).sums(board.d[rows], board.same[rows])
    near, far, radius = number(own), number(other), number(scene.epsilon)
    outside = f"[{near} > {radius}]"
    hinge = f"[{near} - {far} + {number(scene.margin)}]_+"
    soft = rf"\sigma\left(\frac{{%s - %s}}{{{number(scene.softness)}}}\right)"
    pulled, pushed = {
        "medoids": ("d^+", ""),
        "lmnn": ("d^+", hinge),
        "cover": (outside, rf"[{far} \le {radius}]"),
        "soft-cover": (soft % (near, radius), soft % (radius, far)),
        "hybrid": (outside, rf"\frac{{{hinge}}}{{{radius}}}"),
    }[scene.method]
    lines.append(Line("Its pull", rf"{pulled} \quad = {number(pull)}", "pull"))
    if pushed:
        more = r" + \dots" if (~board.same[point]).sum() > 1 else ""
        lines.append(Line("Its push", rf"{pushed}{more} \quad = {number(push)}", "push"))
    return lines


def _loss(board: Board) -> list[Line]:
    terms = board.terms
    if board.scene.method == "consistent":
        return [Line("Mistakes, which must be none", f"{terms.push:.0f}")]
    if board.scene.method == "medoids":
        return [Line("All points", rf"\sum_i d_i^+ \quad = {number(terms.total)}")]
    pull, push, total = (f"{round(value, 2):g}" for value in (terms.pull, terms.push, terms.total))
    formula = rf"{pull} + {push} + {len(board.prototypes)}\lambda \quad = {total}"
    return [Line("All points: pull + push + prototypes", formula)]
