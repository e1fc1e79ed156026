"""The shape, veins and relief of one leaf."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.data.drawing.brushes import blur, grid, noise, ramp, scatter

_CELLS = 1100


@dataclass(frozen=True, eq=False)
class Blade:
    """Maps over the picture, each of shape (size, size)."""

    cover: Floats
    """1 on the blade, 0 beside it."""
    stalk: Floats
    depth: Floats
    """The distance from the margin, positive inside."""
    veins: Floats
    """1 on the midrib and side veins."""
    netting: Floats
    """1 on the finest veins, which enclose the cells."""
    cells: np.ndarray
    """The number of the cell that each pixel lies in."""
    height: Floats


def grow_blade(rng: np.random.Generator, size: int) -> Blade:
    """Lay out an ovate, toothed leaf in a random pose."""
    along, aside = _leaf_coordinates(rng, size)
    out, side = np.abs(aside), np.sign(aside)
    pixel = 1.3 / size
    half_width = rng.uniform(0.27, 0.36)
    pairs = rng.uniform(6.5, 9)
    # Constant on each side vein: they leave the midrib steeply and sweep towards the tip.
    sweep = along - out * (rng.uniform(0.45, 0.7) + 1.1 * out)
    depth = _outline(rng, along) * half_width - out
    tooth = ((along - 0.5 * out) * rng.uniform(17, 25) + 0.2 * side) % 1
    teeth = np.minimum(tooth / 0.78, (1 - tooth) / 0.22) - 0.5
    depth += rng.uniform(0.011, 0.02) * teeth * ramp(along, 0.03, 0.25) * ramp(along, 1, 0.8)
    cover = ramp(depth, -1.2 * pixel, 1.2 * pixel) * ramp(along, 0, pixel) * ramp(along, 1, 0.99)

    rib_width = 0.0095 - 0.0078 * along
    rib = ramp(out - rib_width, pixel, -pixel)
    phase = (sweep + 0.002 * noise(rng, size, 18)) * pairs + rng.uniform(0.05, 0.25) * side
    between = np.abs(phase - np.rint(phase))
    vein_width = 0.0046 - 0.009 * out - 0.0018 * along
    side_veins = ramp(between / pairs - vein_width, 1.3 * pixel, -1.3 * pixel)
    veins = np.maximum(rib, 0.8 * side_veins * ramp(depth, -0.02, 0.06))

    to_centre, cells = scatter(size, rng.random((_CELLS, 2)))
    numbers = cells.astype(np.float32)
    walls = (cv2.dilate(numbers, np.ones((2, 2), np.uint8)) != numbers).astype(np.float32)
    netting = blur(walls, 0.0014)

    cushions = between * (1 - between) * ramp(out, 0, 0.06)
    height = (
        rng.uniform(0.025, 0.05) * cushions
        + rng.uniform(0.08, 0.22) * out * (1 - 2.2 * out)
        - rng.uniform(0.03, 0.06) * blur(to_centre, 0.003)
        + 0.0012 * rib
        + 0.007 * noise(rng, size, 4)
    )
    stalk = rib * ramp(along, -0.19, -0.19 + 2 * pixel) * ramp(along, 0.1, 0.05)
    return Blade(cover, stalk, depth, veins, netting, cells, blur(height, 0.0016))


def _leaf_coordinates(rng: np.random.Generator, size: int) -> tuple[Floats, Floats]:
    """Return the position along the midrib (0 at the base, 1 at the tip) and beside it."""
    x, y = grid(size)
    x, y = x - rng.uniform(-0.025, 0.025), y - rng.uniform(-0.025, 0.025)
    angle = rng.choice([-1, 1]).item() * rng.uniform(0.1, 1.1) - math.pi / 2
    length = rng.uniform(0.76, 0.86) / max(abs(math.sin(angle)), abs(math.cos(angle))) ** 0.6
    along = (x * math.cos(angle) + y * math.sin(angle)) / length + 0.43
    aside = (y * math.cos(angle) - x * math.sin(angle)) / length
    aside += rng.uniform(-0.28, 0.28) * (along - 0.45) ** 2 + 0.004 * noise(rng, size, 5)
    return along, aside


def _outline(rng: np.random.Generator, along: Floats) -> Floats:
    """Return the blade's half-width, 1 at its widest: a round base and a drawn-out tip."""
    base, tip = rng.uniform(0.52, 0.72), rng.uniform(1.1, 1.35)
    widest = base / (base + tip)
    t = np.clip(along, 1e-6, 1 - 1e-6)
    return (t / widest) ** base * ((1 - t) / (1 - widest)) ** tip
