"""Small pictures of a model's prototypes, for users who choose to include them."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lvqstudio.data.dataset import Dataset, PhotoSet
from lvqstudio.model.model import Model

_SIZE = 192


def with_pictures(model: Model, dataset: Dataset, names: Sequence[str]) -> Model:
    """Return the model with the named photo for each prototype: pixels only, no metadata."""
    if not isinstance(dataset, PhotoSet):
        return model
    paths = dict(zip(dataset.names, dataset.paths, strict=True))
    return replace(model, pictures=tuple(small_jpeg(paths[name], _SIZE) for name in names))


def small_jpeg(path: Path, size: int) -> bytes:
    """Return a photo's pixels, at most `size` across, without its metadata."""
    from PIL import Image

    from lvqstudio.data.images import read_photo

    jpeg = io.BytesIO()
    Image.fromarray(read_photo(path, size).pixels).save(jpeg, "JPEG", quality=85)
    return jpeg.getvalue()
