"""What is measured on every photo to check the data, apart from the features that classify it."""

import numpy as np

from lvqstudio.common.arrays import Floats, Mask, Pixels
from lvqstudio.data.images import Photo
from lvqstudio.features.mask import leaf_mask, to_lab

FACTS_VERSION = 7
"""Part of the cache key: raise it when any measure changes."""

LIKENESS = ("fingerprint", "landmarks", "palette")

APPEARANCE = {
    "brightness": ("brighter", "darker"),
    "contrast": ("higher in contrast", "lower in contrast"),
    "sharpness": ("sharper", "less sharp"),
    "saturation": ("more vivid", "duller in colour"),
    "warmth": ("warmer (more yellow)", "cooler (more blue)"),
    "tint": ("more magenta", "greener"),
}
"""The columns of `appearance`, each with its words for more and for less."""

_PALETTE_BINS = (5, 8, 8)
_PALETTE_RANGES = (0, 101, -36, 20, -12, 60)
"""Lightness, then the two colour axes over the span of leaves and soil."""
_CAMERA_LENGTH = 64
_LEAST_BACKGROUND_SHARE = 0.01
_BACKGROUND_QUANTILES = (0.25, 0.5, 0.75)


def measure_facts(photo: Photo) -> dict[str, np.ndarray]:
    """Return arrays whose shapes are the same for every photo.

    `size` (2,) is the original's width and height, `camera` () its make and model, `background`
    (9,) the quartiles of the colour behind the leaves, and `appearance` (6,) the measures in
    `APPEARANCE`.
    """
    grey, small, lab = _versions(photo)
    return {
        "size": np.array([photo.width, photo.height], dtype=np.int32),
        "camera": np.array(photo.camera, dtype=f"U{_CAMERA_LENGTH}"),
        "background": _background(small, lab),
        "appearance": _appearance(grey, lab),
    }


def measure_likeness(photo: Photo) -> dict[str, np.ndarray]:
    """Return what only the search for copies needs.

    `fingerprint` is a grey miniature, `landmarks` holds keypoints, and `palette` the roots of a
    colour histogram.
    """
    import cv2

    from lvqstudio.features.landmarks import find_landmarks

    grey, small, lab = _versions(photo)
    fingerprint = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    values = fingerprint, find_landmarks(grey, _foliage(lab)), _palette(lab)
    return dict(zip(LIKENESS, values, strict=True))


def _versions(photo: Photo) -> tuple[Pixels, Pixels, Floats]:
    """Return the photo in grey, and a miniature in RGB and in CIELAB."""
    import cv2

    from lvqstudio.features.likeness import FINGERPRINT_SIDE

    shrunk = cv2.resize(photo.pixels, (FINGERPRINT_SIDE,) * 2, interpolation=cv2.INTER_AREA)
    small = np.asarray(shrunk, np.uint8)
    grey = np.asarray(cv2.cvtColor(photo.pixels, cv2.COLOR_RGB2GRAY), dtype=np.uint8)
    return grey, small, to_lab(small)


def _palette(lab: Floats) -> Floats:
    import cv2

    low, high = np.array(_PALETTE_RANGES, np.float32).reshape(3, 2).T
    counts = cv2.calcHist(
        [lab.clip(low, high - 1)], [0, 1, 2], None, _PALETTE_BINS, _PALETTE_RANGES
    )
    return np.sqrt(counts.ravel() / counts.sum()).astype(np.float16)


def _foliage(lab: Floats) -> Mask:
    green_to_magenta, blue_to_yellow = lab[..., 1], lab[..., 2]
    green = (green_to_magenta < -4) & (blue_to_yellow > green_to_magenta)
    yellow = (blue_to_yellow > 20) & (green_to_magenta < 0.1 * blue_to_yellow)
    return green | yellow


def _background(small: Pixels, lab: Floats) -> Floats:
    """Describe what is neither central nor near foliage; zeros when leaves fill the photo."""
    import cv2

    near_foliage = cv2.dilate(_foliage(lab).astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
    behind = ~near_foliage & ~leaf_mask(small, "centre")
    if behind.mean() < _LEAST_BACKGROUND_SHARE:
        return np.zeros(3 * len(_BACKGROUND_QUANTILES), dtype=np.float32)
    # Quartiles, so that neither the leaf's size nor a few lesions at the edge show in it.
    return np.quantile(lab[behind], _BACKGROUND_QUANTILES, axis=0).astype(np.float32).ravel()


def _appearance(grey: Pixels, lab: Floats) -> Floats:
    import cv2

    soft = cv2.blur(grey, (3, 3))
    fine = cv2.norm(grey, soft, cv2.NORM_L1)
    coarse = cv2.norm(soft, cv2.blur(soft, (7, 7)), cv2.NORM_L1)
    lightness, green_to_magenta, blue_to_yellow = lab.reshape(-1, 3).T
    measures = {
        "brightness": lightness.mean(),
        "contrast": lightness.std(),
        # Fine against coarse detail, so that exposure and contrast cancel.
        "sharpness": np.log((fine + 1) / (coarse + 1)),
        "saturation": np.hypot(green_to_magenta, blue_to_yellow).mean(),
        "warmth": blue_to_yellow.mean(),
        "tint": green_to_magenta.mean(),
    }
    return np.array([measures[name] for name in APPEARANCE], dtype=np.float32)
