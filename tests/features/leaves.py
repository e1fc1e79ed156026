"""Synthetic photos for the tests of features."""

from functools import cache

import numpy as np
from PIL import Image

from lvqstudio.data.demo import draw_leaf


@cache
def leaf(kind="spots", seed=0, size=192):
    return draw_leaf(kind, np.random.default_rng(seed), size, "paper")


def write_leaves(folder, count, size=192):
    paths = [folder / f"leaf-{seed}.png" for seed in range(count)]
    for seed, path in enumerate(paths):
        Image.fromarray(leaf(seed=seed, size=size)).save(path)
    return paths
