"""Make resources/vocabularies.npz from seeded synthetic images. No photo is involved."""

import cv2
import numpy as np
from sklearn.cluster import KMeans

from lvqstudio.common.files import shipped
from lvqstudio.features.base import WordBlock, squared_distances
from lvqstudio.features.blocks import BLOCKS
from lvqstudio.features.scene import Scene, resized

SEED = 0
IMAGES = 80
PIECES_PER_IMAGE = 400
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
        cv2.ellipse(
            image, centre.tolist(), axes, rng.uniform(0, 180), 0, 360, colour, -1, cv2.LINE_AA
        )
    light = np.ones((SIDE, SIDE), np.float32)
    for cells in (6, 24, 64, 160):
        field = rng.normal(0, rng.uniform(0, 0.09), (cells, cells)).astype(np.float32)
        light += cv2.resize(field, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
    soft = cv2.GaussianBlur(image * light[..., None], (0, 0), rng.uniform(0.5, 1.6))
    return (soft + rng.normal(0, 1, soft.shape)).clip(0, 255).astype(np.uint8)


def vocabulary(block, scenes, rng):
    """Cluster pieces of the images into words, and picture each word by its nearest piece."""
    descriptors, sources = [], []
    for scene in scenes:
        pieces = block.describe(scene)
        chosen = rng.permutation(len(pieces.places))[:PIECES_PER_IMAGE]
        descriptors.append(pieces.descriptors[chosen])
        sources += [(scene, place) for place in pieces.places[chosen]]
    descriptors = np.concatenate(descriptors)
    words = KMeans(block.width, max_iter=20, random_state=SEED).fit(descriptors).cluster_centers_
    nearest = [sources[row] for row in squared_distances(descriptors, words).argmin(axis=0)]
    side = block.picture_side
    pictures = np.array([resized(scene.cut(*place), side, side) for scene, place in nearest])
    return {f"{block.name}.words": words.astype(np.float16), f"{block.name}.pictures": pictures}


def main():
    rng = np.random.default_rng(SEED)
    scenes = [Scene(synthetic_image(rng), SIDE) for _ in range(IMAGES)]
    arrays = {}
    for block in BLOCKS.values():
        if isinstance(block, WordBlock):
            arrays |= vocabulary(block, scenes, np.random.default_rng(SEED))
    np.savez_compressed(shipped("resources", "vocabularies.npz"), **arrays)


if __name__ == "__main__":
    main()
