"""Synthetic leaf photos, for people who have none of their own."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from lvqstudio.common.arrays import Pixels
from lvqstudio.common.errors import InputError
from lvqstudio.common.files import atomic_write, cache_folder
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.common.threads import map_on_all_cores

DEMO_CLASSES = ("healthy", "mosaic", "spots")
SYNTHETIC_NOTE = "SYNTHETIC.txt"

_DRAWING_VERSION = 1
"""Part of the cached folder's name: raise it when the pictures change."""
_SEVERITY = (0.05, 1.0)
_FAINT_SEVERITY = (0.0, 0.12)
SHORTCUT_BACKGROUNDS = {"healthy": "paper", "mosaic": "soil", "spots": "cloth"}
_NOTE = (
    "These leaves are synthetic. LVQ Studio drew them; none is a photo of a real plant.\n"
    "A model trained on them says nothing about real crops.\n"
)


def draw_leaf(
    kind: str,
    rng: np.random.Generator,
    size: int = 384,
    background: str | None = None,
    *,
    faint: bool = False,
) -> Pixels:
    """Draw a square picture of a leaf of one of `DEMO_CLASSES`.

    The background is "soil", "foliage", "paper", "wood" or "cloth"; None picks one at random.
    """
    from lvqstudio.data.drawing.scene import paint  # OpenCV is slow to import.

    severity = rng.uniform(*(_FAINT_SEVERITY if faint else _SEVERITY))
    return paint(kind, severity, background, rng, size)


def demo_folder(
    progress: Progress = no_progress, *, per_class: int = 40, shortcut: bool = False, seed: int = 0
) -> Path:
    """Return a complete folder of synthetic leaves in the cache, drawing only what it lacks."""
    variant = f"v{_DRAWING_VERSION}-{per_class}-{seed}"
    title = "Synthetic leaves with a shortcut" if shortcut else "Synthetic leaves"
    folder = cache_folder() / "demo" / variant / title
    return write_demo(folder, progress, per_class=per_class, shortcut=shortcut, seed=seed)


def write_demo(
    folder: Path,
    progress: Progress = no_progress,
    *,
    per_class: int = 40,
    shortcut: bool = False,
    seed: int = 0,
) -> Path:
    """Fill `folder` with one subfolder of JPEGs per class and return it. No file is replaced.

    With `shortcut`, each class has its own background and the symptoms are faint.
    """

    def write_leaf(leaf: tuple[Path, str, int]) -> None:
        path, kind, number = leaf
        rng = np.random.default_rng([seed, DEMO_CLASSES.index(kind), number])
        background = SHORTCUT_BACKGROUNDS[kind] if shortcut else None
        jpeg = io.BytesIO()
        pixels = draw_leaf(kind, rng, background=background, faint=shortcut)
        Image.fromarray(pixels).save(jpeg, "JPEG", quality=92)
        _write_new(path, jpeg.getvalue())

    _write_new(folder / SYNTHETIC_NOTE, _NOTE.encode())
    leaves = [
        (folder / kind / f"{kind}-{number:03}.jpg", kind, number)
        for kind in DEMO_CLASSES
        for number in range(1, per_class + 1)
    ]
    missing = [leaf for leaf in leaves if not leaf[0].exists()]
    for done, _ in enumerate(map_on_all_cores(write_leaf, missing), start=1):
        progress("Drawing synthetic leaves", done, len(missing))
    return folder


def _write_new(path: Path, content: bytes) -> None:
    if path.exists():
        return
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {path.parent}: {error.strerror}.") from error
    with atomic_write(path) as file:
        file.write(content)
