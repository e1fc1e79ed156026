"""Noise, soft edges and blending on square single-precision canvases."""

import cv2
import numpy as np

from lvqstudio.common.arrays import Floats


def rgb(red: float, green: float, blue: float) -> Floats:
    """Return a colour, given from 0 to 255, in the shape (3, 1, 1) that blends with a canvas."""
    return np.array([red, green, blue], dtype=np.float32).reshape(3, 1, 1) / 255


def grid(size: int) -> tuple[Floats, Floats]:
    """Return a row of x and a column of y, both from −0.5 to 0.5."""
    steps = (np.arange(size, dtype=np.float32) + 0.5) / size - 0.5
    return steps[None, :], steps[:, None]


def noise(rng: np.random.Generator, size: int, across: int, down: int | None = None) -> Floats:
    """Return smooth noise of about unit spread, with this many bumps across and down."""
    knots = rng.standard_normal(((down or across) + 1, across + 1), dtype=np.float32)
    return np.asarray(cv2.resize(knots, (size, size), interpolation=cv2.INTER_CUBIC), np.float32)


def clouds(rng: np.random.Generator, size: int, across: int) -> Floats:
    """Return noise with finer noise on top."""
    octaves = [0.85 * 0.5**i * noise(rng, size, round(across * 2.3**i)) for i in range(3)]
    return np.sum(octaves, axis=0)


def blur(canvas: Floats, radius: float) -> Floats:
    """Blur one channel."""
    pixels = radius * len(canvas)
    if pixels < 3:
        return np.asarray(cv2.GaussianBlur(canvas, (0, 0), pixels), np.float32)
    box = (2 * round(1.2 * pixels) + 1,) * 2
    return np.asarray(cv2.blur(cv2.blur(canvas, box), box), np.float32)


def moved(canvas: Floats, towards: float, distance: float) -> Floats:
    """Slide one channel in the direction of this angle."""
    step = distance * len(canvas) * np.array([np.cos(towards), np.sin(towards)])
    slid = cv2.warpAffine(canvas, np.column_stack([np.eye(2), step]), canvas.shape)
    return np.asarray(slid, np.float32)


def ramp(values: Floats, start: float, end: float) -> Floats:
    """Rise smoothly from 0 at `start` to 1 at `end`."""
    t = np.clip((values - start) * (1 / (end - start)), 0, 1)
    return t * t * (3 - 2 * t)


def mix(below: Floats, above: Floats, cover: Floats | float) -> Floats:
    """Lay one colour or canvas over another."""
    return below + (above - below) * cover


def scatter(size: int, places: Floats) -> tuple[Floats, np.ndarray]:
    """Return each pixel's distance to the nearest of the places (row, column), and its number."""
    marks = np.ones((size, size), dtype=np.uint8)
    marks[tuple((places.T * size).astype(int).clip(0, size - 1))] = 0
    distance, nearest = cv2.distanceTransformWithLabels(
        marks, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    return np.asarray(distance, np.float32) / size, nearest - 1


def slope(height: Floats, towards: float) -> Floats:
    """Return how much a relief faces a light that stands at this angle."""
    down, across = np.gradient(height)
    rise = across * float(np.cos(towards)) + down * float(np.sin(towards))
    return np.asarray(-len(height) * rise)
