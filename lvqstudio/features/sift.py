"""SIFT keypoints and their descriptors."""

from typing import NamedTuple

import cv2
import numpy as np

from lvqstudio.common.arrays import Floats, Pixels
from lvqstudio.features.base import Pieces
from lvqstudio.features.scene import Scene, resized


class Keypoints(NamedTuple):
    places: Floats
    """(n, 4): x, y and diameter in working pixels, and the angle in degrees."""
    descriptors: Floats
    """(n, 128)."""


def find_keypoints(scene: Scene) -> Keypoints:
    """Return the keypoints on the leaf, from a pyramid that starts at the working size."""
    # OpenCV doubles the image first, and that finest level would take three quarters of the time.
    half = [max(1, side // 2) for side in scene.shape]
    grey = resized(cv2.cvtColor(scene.pixels, cv2.COLOR_RGB2GRAY), *half)
    mask = resized(scene.mask.view(np.uint8), *half)
    keypoints = run_sift(grey, mask)
    keypoints.places[:, :3] *= 2
    return keypoints


def run_sift(grey: Pixels, mask: Pixels | None = None, least_contrast: float = 0.04) -> Keypoints:
    """Return OpenCV's keypoints, in the pixels of this image."""
    points, descriptors = cv2.SIFT.create(0, 3, least_contrast).detectAndCompute(grey, mask)
    if not points:
        return Keypoints(np.zeros((0, 4), np.float32), np.zeros((0, 128), np.float32))
    places = np.array([(*point.pt, point.size, point.angle) for point in points], np.float32)
    return Keypoints(places, descriptors.astype(np.float32))


def keypoint_pieces(scene: Scene) -> Pieces:
    """Return the keypoints with RootSIFT descriptors (Arandjelović and Zisserman 2012)."""
    places, descriptors = scene.shared(find_keypoints)
    roots = np.sqrt(descriptors / np.maximum(descriptors.sum(axis=1, keepdims=True), 1))
    # A descriptor sees several times as far as its keypoint's diameter.
    return Pieces(roots, places[:, :3] * (1, 1, 4), np.ones(len(places)) / len(places))
