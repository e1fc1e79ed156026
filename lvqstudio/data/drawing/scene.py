"""A leaf with its colour and symptoms, lit and laid on a background."""

import math

import numpy as np

from lvqstudio.common.arrays import Floats, Pixels
from lvqstudio.data.drawing.backgrounds import BACKGROUNDS
from lvqstudio.data.drawing.blade import Blade, grow_blade
from lvqstudio.data.drawing.brushes import (
    blur,
    clouds,
    grid,
    mix,
    moved,
    noise,
    ramp,
    rgb,
    scatter,
    slope,
)


def paint(
    kind: str, severity: float, background: str | None, rng: np.random.Generator, size: int
) -> Pixels:
    """Return the picture of one leaf whose symptoms have a severity from 0 to 1."""
    blade = grow_blade(rng, size)
    colour = _living_green(rng, blade)
    if kind == "mosaic":
        colour = _with_mosaic(rng, blade, colour, severity)
    vein_colour = mix(colour, rgb(196, 216, 130), rng.uniform(0.5, 0.75))
    colour = mix(colour, vein_colour, np.maximum(blade.veins, 0.3 * blade.netting))
    colour = _with_blemishes(rng, blade, colour)
    if kind == "spots":
        colour = _with_spots(rng, blade, colour, severity)

    sun = rng.uniform(-2.8, -0.4)
    facing = np.tanh(slope(blade.height, sun))
    colour *= 1 + 0.62 * facing
    colour = mix(colour, rgb(226, 240, 226), rng.uniform(0.05, 0.22) * ramp(facing, 0.05, 0.6))
    colour = mix(colour, rgb(170, 190, 96), 0.4 * ramp(blade.depth, 0.007, 0))

    ground = BACKGROUNDS[background or rng.choice(list(BACKGROUNDS))](rng, size)
    cover = np.maximum(blade.cover, blade.stalk)
    lift = rng.uniform(0.012, 0.028)
    ground *= 1 - 0.45 * blur(moved(cover, sun, -lift), 0.7 * lift)
    return _photograph(rng, mix(ground, colour, cover), sun)


def _living_green(rng: np.random.Generator, blade: Blade) -> Floats:
    size = len(blade.cover)
    green = mix(rgb(42, 104, 52), rgb(88, 138, 46), rng.random())
    # Any leaf may yellow with age, so yellow alone does not mean disease.
    ageing = 0.55 * rng.random() ** 2 * ramp(noise(rng, size, 3) - 5 * blade.depth, -1.6, 1.4)
    return mix(green, rgb(176, 180, 60), ageing) * (1 + 0.018 * noise(rng, size, 140))


def _with_mosaic(rng: np.random.Generator, blade: Blade, colour: Floats, severity: float) -> Floats:
    """Add pale and dark islands that tend to end at the finest veins."""
    size = len(blade.cover)
    by_cell = rng.standard_normal(blade.cells.max() + 1, dtype=np.float32)[blade.cells]
    pattern = clouds(rng, size, int(rng.integers(11, 18))) + 0.5 * blur(by_cell, 0.002)
    pattern += 0.35 * noise(rng, size, 3) - 0.9 * (1 - severity)
    pale = mix(rgb(172, 200, 84), rgb(222, 214, 88), rng.random())
    colour = colour * (1 - 0.22 * severity * ramp(pattern, -0.2, -0.9))
    return mix(colour, pale, (0.22 + 0.63 * severity) * ramp(pattern, -0.05, 0.55))


def _with_spots(rng: np.random.Generator, blade: Blade, colour: Floats, severity: float) -> Floats:
    """Add dead spots with a tan centre, a dark rim and a yellow halo."""
    reach = _patches(rng, blade, round(4 + 42 * severity), 0.011 + 0.015 * severity)
    colour = mix(colour, rgb(208, 194, 62), (0.3 + 0.5 * severity) * ramp(reach, 2.3, 0.9))
    tan = mix(rgb(150, 104, 58), rgb(190, 160, 112), rng.random())
    dead = mix(tan, rgb(74, 42, 28), ramp(reach, 0.25, 0.85)) * (1 + 0.09 * np.cos(17 * reach))
    return mix(colour, dead, ramp(reach, 1.15, 0.9))


def _with_blemishes(rng: np.random.Generator, blade: Blade, colour: Floats) -> Floats:
    """Add the specks that soil and insects leave on healthy and sick leaves alike."""
    reach = _patches(rng, blade, int(rng.integers(1, 9)), rng.uniform(0.002, 0.007))
    return mix(colour, rgb(96, 74, 40), 0.7 * ramp(reach, 1.4, 0.6))


def _patches(rng: np.random.Generator, blade: Blade, count: int, radius: float) -> Floats:
    """Strew ragged patches over the blade; the map is 0 at their centres and 1 at their edges."""
    size = len(blade.cover)
    inside = rng.choice(np.flatnonzero(blade.cover > 0.5), count)
    places = (np.column_stack(np.divmod(inside, size)) + 0.5) / size
    distance, nearest = scatter(size, places)
    radii = radius * rng.uniform(0.45, 1.2, count).astype(np.float32)
    reach = np.minimum(distance / radii[nearest], 3)
    return blur(reach, 0.002) * (1 + 0.13 * noise(rng, size, 45))


def _photograph(rng: np.random.Generator, scene: Floats, sun: float) -> Pixels:
    """Add uneven light, exposure, white balance and the dark corners of a lens."""
    x, y = grid(scene.shape[1])
    light = 1 + rng.uniform(0.05, 0.3) * (x * math.cos(sun) + y * math.sin(sun))
    light -= rng.uniform(0.15, 0.45) * (x * x + y * y)
    warmth = rng.uniform(-11, 11)
    scene *= rng.uniform(0.92, 1.14) * rgb(255 + warmth, 255, 255 - warmth) * light
    return np.ascontiguousarray((scene * 255).clip(0, 255).astype(np.uint8).transpose(1, 2, 0))
