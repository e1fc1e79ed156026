"""Two histograms under the γ-divergence."""

from dataclasses import replace

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.dissimilarities import GammaDivergence
from lvqstudio.dissimilarities.divergences import shares
from lvqstudio.lessons.scenes import Histograms
from lvqstudio.lessons.working import Line, number


def both_ways(scene: Histograms, gamma: float) -> tuple[float, float]:
    """Return d(x, w) and d(w, x)."""
    divergence, rows = GammaDivergence(gamma), _rows(scene)
    d = divergence.compare(divergence.prepare(rows), rows, None)[0]
    return float(d[0, 1]), float(d[1, 0])


def with_bar(scene: Histograms, side: int, bar: int, height: float) -> Histograms:
    """Set one bar of the sample (side 0) or of the prototype (side 1)."""
    rows = [list(scene.sample), list(scene.prototype)]
    rows[side][bar] = round(min(max(height, 0.01), 1.0), 2)
    return replace(scene, sample=tuple(rows[0]), prototype=tuple(rows[1]))


def working(scene: Histograms) -> list[Line]:
    """Return the divergence both ways, term by term, for bars scaled to sum to 1."""
    x, w = shares(_rows(scene))
    there, back = (number(d, 3) for d in both_ways(scene, scene.gamma))
    return [
        Line("", rf"d(x, w) \quad = {_terms(x, w, scene.gamma)} \quad = {there}", "pull"),
        Line("", rf"d(w, x) \quad = {_terms(w, x, scene.gamma)} \quad = {back}", "push"),
    ]


def _rows(scene: Histograms) -> Floats:
    return np.array([scene.sample, scene.prototype])


def _terms(x: Floats, w: Floats, gamma: float) -> str:
    if gamma == 0:
        return r" \quad + ".join(
            rf"{p:.2f} \ln \frac{{{p:.2f}}}{{{q:.2f}}}" for p, q in zip(x, w, strict=True)
        )
    sums = np.sum(x ** (gamma + 1)), np.sum(w ** (gamma + 1)), x @ w**gamma
    first, second, third = (
        rf"\frac{{\ln {total:.4f}}}{{{divisor:.4g}}}"
        for total, divisor in zip(sums, (gamma * (gamma + 1), gamma + 1, gamma), strict=True)
    )
    return rf"{first} \quad + {second} \quad - {third}"
