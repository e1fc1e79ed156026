"""Frames as an animated GIF."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from lvqstudio.common.arrays import Pixels
from lvqstudio.common.files import atomic_write

_MOST_FRAMES = 70
_FRAME_MS = 100
_REST_MS = 1200

Item = TypeVar("Item")


def thinned(items: Sequence[Item]) -> list[Item]:
    """Return few enough of the items for a small file, the first and the last among them."""
    count = min(len(items), _MOST_FRAMES)
    return [items[at] for at in np.linspace(0, len(items) - 1, count).round().astype(int)]


def write_gif(frames: Iterable[Pixels], path: Path) -> None:
    """Write RGB frames as a loop that rests on the first and on the last."""
    from PIL import Image

    pictures = [
        Image.fromarray(frame).quantize(method=Image.Quantize.MAXCOVERAGE) for frame in frames
    ]
    durations = [_FRAME_MS] * len(pictures)
    durations[0] = durations[-1] = _REST_MS
    with atomic_write(path) as file:
        pictures[0].save(
            file, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0
        )
