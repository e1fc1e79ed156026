"""What the surface is like around each place, and how much each place is foliage or lesion."""

import cv2
import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.features.base import Pieces
from lvqstudio.features.scene import Scene, resized
from lvqstudio.features.texture import COLOUR_UNIT, blurred, lab

_DETAIL_UNIT = np.array([2, 0.8, 1.2], np.float32)
"""In L, a and b: detail counts in proportion below this and by its logarithm above."""
_REACH = 20
_LESION_GAP = (np.hypot(*np.mgrid[-3:4, -3:4]) < 3.5).astype(np.uint8)
_CENTRE_SPREAD = 0.3
_REDNESS = 1


def traits(scene: Scene) -> Floats:
    """Return the traits of each cell of a grid: colour, spots, roughness, edges and ridges.

    None of them has a direction, so turning the photo only moves them.
    """
    image = scene.shared(lab, 2)
    fine, medium, coarse = (blurred(image, softness) for softness in (1, 2.2, 5))

    def cells(values: np.ndarray) -> np.ndarray:
        return resized(values, image.shape[0] // 2, image.shape[1] // 2)

    maps = [cells(fine) / COLOUR_UNIT]
    for spots in (2 * (image - fine), fine - medium, medium - coarse):
        maps.append(0.5 * np.arcsinh(cells(spots) / _DETAIL_UNIT))
    roughness = cells(blurred(np.abs(image - fine), 1.5))
    maps.append(0.7 * np.log(roughness / _DETAIL_UNIT + 0.1))
    for scale, level in enumerate((fine, medium), start=1):
        edges, ridges = _edges_and_ridges(np.ascontiguousarray(level[..., 0]))
        maps += [0.5 * np.log(cells(bend) + 2) for bend in (edges * scale / 2, ridges * scale**2)]
    return np.dstack(maps)


def _edges_and_ridges(plane: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    x, y, xx, yy, xy = (
        cv2.Sobel(plane, -1, *order) for order in ((1, 0), (0, 1), (2, 0), (0, 2), (1, 1))
    )
    return cv2.magnitude(x, y), cv2.magnitude(xx - yy, 2 * xy)


def trait_pieces(scene: Scene) -> Pieces:
    return Pieces.on_grid(scene, scene.shared(traits), _REACH)


def _foliage(scene: Scene) -> Floats:
    image = scene.shared(lab, 4)
    green = np.clip((0.15 * image[..., 2] - image[..., 1] - 3) / 8, 0, 1)
    # Closing takes in the lesions that green surrounds; the power drops the leaf's own edge.
    inside = blurred(cv2.morphologyEx(green, cv2.MORPH_CLOSE, _LESION_GAP), 1.5) ** 4
    down, across = (np.square((np.arange(side) + 0.5) / side - 0.5) for side in green.shape)
    central = np.exp(-(down[:, None] + across) / (2 * _CENTRE_SPREAD**2), dtype=np.float32)
    # All else counts a little, so that a photo with nothing green is measured as a whole.
    return (inside + 0.01) * central


def foliage_shares(scene: Scene, shape: tuple[int, ...]) -> Floats:
    """Like `Scene.shares`, with green and yellow areas near the middle counting most."""
    shares = scene.shares(shape) * cv2.resize(scene.shared(_foliage), shape[::-1])
    return shares / shares.sum()


def lesion_shares(scene: Scene, shape: tuple[int, ...]) -> Floats:
    """Like `foliage_shares`, with what is less green than the foliage's average counting most."""
    foliage = scene.shared(foliage_shares, shape)
    redness = scene.shared(traits)[..., _REDNESS]
    shares = foliage * (np.clip(redness - np.vdot(foliage, redness), 0, 1.5) ** 2 + 1e-3)
    return shares / shares.sum()


SHARES = {"photo": Scene.shares, "foliage": foliage_shares, "lesions": lesion_shares}
