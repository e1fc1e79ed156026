"""SIFT keypoints and their descriptors."""

from typing import NamedTuple

import cv2
import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.features.scene import Scene


class Keypoints(NamedTuple):
    places: Floats
    """(n, 4): x, y and diameter in working pixels, and the angle in degrees."""
    descriptors: Floats
    """(n, 128)."""


def find_keypoints(scene: Scene) -> Keypoints:
    """Return the keypoints on the leaf, with OpenCV's standard settings."""
    grey = cv2.cvtColor(scene.pixels, cv2.COLOR_RGB2GRAY)
    points, descriptors = cv2.SIFT.create().detectAndCompute(grey, scene.mask.view(np.uint8))
    if not points:
        return Keypoints(np.zeros((0, 4), np.float32), np.zeros((0, 128), np.float32))
    places = np.array([(*point.pt, point.size, point.angle) for point in points], np.float32)
    return Keypoints(places, descriptors.astype(np.float32))


def paint_keypoints(scene: Scene, values: Floats) -> Floats:
    """Return a map in which each keypoint's value is spread around its place."""
    places = scene.shared(find_keypoints).places
    height, width = scene.shape
    rows = places[:, 1].astype(int).clip(0, height - 1)
    columns = places[:, 0].astype(int).clip(0, width - 1)
    painted = np.zeros(scene.shape, np.float32)
    np.add.at(painted, (rows, columns), values)
    return cv2.GaussianBlur(painted, (0, 0), max(scene.shape) / 100, borderType=cv2.BORDER_REFLECT)
