"""Make resources/vocabularies.npz from seeded synthetic images. No photo is involved."""

import cv2
import numpy as np

SIDE = 384
# Hue in degrees, saturation and value: their means, their spreads, and how common the colour is.
COLOURS = (
    ((100, 0.50, 0.50), (25, 0.18, 0.18), 0.50),  # foliage
    ((62, 0.55, 0.70), (10, 0.18, 0.15), 0.17),  # yellowed tissue
    ((32, 0.48, 0.45), (12, 0.18, 0.18), 0.18),  # dead tissue and soil
    ((120, 0.12, 0.70), (90, 0.08, 0.18), 0.10),  # mould, glare and paper
    ((180, 0.50, 0.50), (120, 0.25, 0.25), 0.05),  # anything else
)


def random_colour(rng):
    mean, spread, _ = COLOURS[rng.choice(len(COLOURS), p=[share for *_, share in COLOURS])]
    hue, saturation, value = rng.normal(mean, spread)
    hsv = np.float32([[[hue % 360, np.clip(saturation, 0, 1), np.clip(value, 0.03, 1)]]])
    return cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB)[0, 0] * 255


def synthetic_image(rng):
    """Draw overlapping ellipses, then lines and spots on them, under uneven light."""
    image = np.full((SIDE, SIDE, 3), random_colour(rng), np.uint8)
    radii = np.concatenate([rng.uniform(25, 120, 25), 1.2 / rng.uniform(0.06, 1, 500)])
    for radius in radii:
        centre = rng.integers(SIDE, size=2)
        beneath = image[centre[1], centre[0]]
        opacity = 1 if radius >= 25 else rng.uniform(0.15, 1)
        colour = (opacity * random_colour(rng) + (1 - opacity) * beneath).tolist()
        axes = (round(radius), round(radius * rng.uniform(0.4, 1)))
        if radius < 25 and rng.random() < 0.15:
            axes = (int(rng.integers(15, 70)), 0)
        cv2.ellipse(image, centre.tolist(), axes, rng.uniform(0, 180), 0, 360, colour, -1, cv2.LINE_AA)
    light = np.ones((SIDE, SIDE), np.float32)
    for cells in (6, 24, 64, 160):
        field = rng.normal(0, rng.uniform(0, 0.09), (cells, cells)).astype(np.float32)
        light += cv2.resize(field, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
    soft = cv2.GaussianBlur(image * light[..., None], (0, 0), rng.uniform(0.5, 1.6))
    return (soft + rng.normal(0, 1, soft.shape)).clip(0, 255).astype(np.uint8)
