"""The shape of the largest leaf on a plain background."""

import numpy as np
from skimage.measure import find_contours, label, regionprops

from lvqstudio.common.arrays import Floats, Mask
from lvqstudio.features.mask import leaf_mask
from lvqstudio.features.scene import Scene

_EDGE_POINTS = 256


def _largest_leaf(scene: Scene) -> Mask:
    regions = label(leaf_mask(scene.pixels, "plain"))
    return regions == 1 + np.bincount(regions.ravel())[1:].argmax()


def leaf_edge(scene: Scene) -> Floats:
    """Return x and y of evenly spaced points around the leaf."""
    edge = max(find_contours(np.pad(scene.shared(_largest_leaf), 1), 0.5), key=len)[:, ::-1] - 1
    walked = np.cumsum(np.linalg.norm(np.diff(edge, axis=0, prepend=edge[:1]), axis=1))
    stops = np.linspace(0, walked[-1], _EDGE_POINTS, endpoint=False)
    return np.column_stack([np.interp(stops, walked, side) for side in edge.T])


def shape_measures(scene: Scene, count: int) -> Floats:
    """Return four ratios and then the strengths of the edge's waves. Size and turn do not count."""
    leaf = regionprops(scene.shared(_largest_leaf).astype(np.uint8))[0]
    ratios = [
        leaf.eccentricity,
        1 - leaf.solidity,
        1 - leaf.area / leaf.area_filled,
        4 * np.pi * leaf.area / leaf.perimeter_crofton**2,
    ]
    edge = scene.shared(leaf_edge)
    waves = np.abs(np.fft.rfft(np.linalg.norm(edge - edge.mean(axis=0), axis=1)))
    return np.concatenate([ratios, waves[1 : 1 + count - len(ratios)] / waves[0]])
