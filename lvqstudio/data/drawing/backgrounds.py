"""What a leaf is photographed against. Each returns a canvas of shape (3, size, size)."""

import cv2
import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.data.drawing.brushes import blur, clouds, grid, mix, noise, ramp, rgb, slope


def _soil(rng: np.random.Generator, size: int) -> Floats:
    earth = mix(rgb(72, 56, 46), rgb(112, 78, 58), rng.random())
    clods = clouds(rng, size, 22)
    light = 1 + 0.1 * noise(rng, size, 4) + 0.08 * clods + 0.0022 * slope(clods, -2.2)
    grit = ramp(noise(rng, size, 60), 1.9, 2.6)
    return mix(earth * blur(light, 0.002), rgb(186, 160, 134), 0.55 * blur(grit, 0.003))


def _foliage(rng: np.random.Generator, size: int) -> Floats:
    """Other plants, out of focus, with spots of sun between them."""
    shade = mix(rgb(12, 26, 20), rgb(30, 38, 20), rng.random())
    plants = mix(shade, rgb(50, 82, 44), ramp(blur(clouds(rng, size, 4), 0.015), -0.9, 1.9))
    glints = np.zeros((size, size), dtype=np.float32)
    for x, y, radius, strength in rng.random((16, 4)):
        centre = (round(x * size), round(y * size))
        cv2.circle(glints, centre, round((0.02 + 0.035 * radius) * size), 0.3 * strength**2, -1)
    return mix(plants, rgb(190, 204, 130), blur(glints, 0.007))


def _paper(rng: np.random.Generator, size: int) -> Floats:
    sheet = mix(rgb(232, 226, 212), rgb(214, 218, 222), rng.random())
    return sheet * (1 + 0.012 * noise(rng, size, 3) + 0.008 * noise(rng, size, 150))


def _wood(rng: np.random.Generator, size: int) -> Floats:
    timber = mix(rgb(196, 158, 120), rgb(146, 112, 88), rng.random())
    grain = 0.05 * noise(rng, size, 2, 22) + 0.035 * noise(rng, size, 6, 130)
    planks = grid(size)[1] * rng.uniform(2.2, 3) + rng.random()
    joints = ramp(np.abs(planks - np.rint(planks)), 0.018, 0.002)
    return timber * (1 + grain) * (1 - 0.45 * joints)


def _cloth(rng: np.random.Generator, size: int) -> Floats:
    dye = mix(rgb(52, 66, 92), rgb(74, 80, 92), rng.random())
    weave = noise(rng, size, 170, 25) + noise(rng, size, 25, 170)
    return dye * (1 + 0.035 * weave + 0.06 * noise(rng, size, 3))


BACKGROUNDS = {"soil": _soil, "foliage": _foliage, "paper": _paper, "wood": _wood, "cloth": _cloth}
