"""Descriptors of small colour patches that do not change when the photo is turned or mirrored."""

from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lvqstudio.common.arrays import Floats
from lvqstudio.features.base import Pieces
from lvqstudio.features.scene import Scene
from lvqstudio.features.texture import COLOUR_UNIT, lab

_SHRINK = 2
_SIDE = 6
_STEP = 2
_WAVES = [(down, across) for down in range(4) for across in range(4) if down + across < 4]
"""The slowest cosine waves over a patch, the flat one first."""
_DETAIL_GAIN = (1.0, 2.5, 1.8)
_NOISE = 1.0


@cache
def _basis() -> Floats:
    """Return the matrix from a patch's (channel, row, column) to its (wave, channel)."""
    cosines = np.cos(np.pi * np.outer(np.arange(_SIDE), np.arange(_SIDE) + 0.5) / _SIDE)
    waves = np.array([np.outer(cosines[down], cosines[across]) for down, across in _WAVES])
    waves /= np.linalg.norm(waves, axis=(1, 2), keepdims=True) * _SIDE
    # In photos a wave's strength falls with its frequency; undoing that lets fine detail count.
    gains = np.outer([np.hypot(*wave) for wave in _WAVES], _DETAIL_GAIN)
    gains[0] = 1 / COLOUR_UNIT
    basis = np.einsum("wyx,wc,cd->wcdyx", waves, gains, np.eye(3))
    return basis.reshape(3 * len(_WAVES), -1).astype(np.float32)


def patch_pieces(scene: Scene) -> Pieces:
    """Describe overlapping patches of the half-size photo."""
    image = scene.shared(lab, _SHRINK)
    margin = (_SIDE - _STEP) // 2
    padded = cv2.copyMakeBorder(image, margin, margin, margin, margin, cv2.BORDER_REFLECT)
    windows = sliding_window_view(padded.transpose(2, 0, 1), (_SIDE, _SIDE), axis=(1, 2))
    patches = windows[:, ::_STEP, ::_STEP].transpose(0, 3, 4, 1, 2)
    grid = patches.shape[3:]
    strengths = _basis() @ patches.reshape(3 * _SIDE**2, -1)
    waves = _upright(strengths.reshape(len(_WAVES), 3, -1))
    # Faint patterns count nearly as much as bold ones, down to the level of noise.
    waves[1:] /= (np.square(waves[1:]).sum(axis=(0, 1)) + _NOISE**2) ** 0.375
    return Pieces.on_grid(scene, waves.reshape(-1, *grid).transpose(1, 2, 0), _SIDE * _SHRINK)


def _upright(waves: Floats) -> Floats:
    """Turn and mirror each patch so that it is lightest at the top, and lighter on the left."""
    for axis, slope in enumerate(((1, 0), (0, 1))):
        odd = [wave[axis] % 2 == 1 for wave in _WAVES]
        waves[odd] *= np.copysign(1, waves[_WAVES.index(slope), 0])
    sideways = waves[_WAVES.index((0, 1)), 0] > waves[_WAVES.index((1, 0)), 0]
    return np.where(sideways, waves[[_WAVES.index(wave[::-1]) for wave in _WAVES]], waves)
