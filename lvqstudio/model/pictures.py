"""Small pictures of a model's prototypes, for users who choose to include them."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.dataset import Dataset, PhotoSet
from lvqstudio.model.model import Model

_SIZE = 256


def with_pictures(
    model: Model, dataset: Dataset, names: Sequence[str], progress: Progress = no_progress
) -> Model:
    """Return the model with the named photo for each prototype: pixels only, no metadata."""
    if not isinstance(dataset, PhotoSet):
        return model
    paths = dict(zip(dataset.names, dataset.paths, strict=True))
    pictures: list[bytes] = []
    for name in names:
        progress("Making pictures", len(pictures), len(names))
        try:
            pictures.append(small_jpeg(paths[name], _SIZE))
        except InputError as error:
            raise InputError(f"{name}: {error} Save the model without pictures.") from error
    return replace(model, pictures=tuple(pictures))


def small_jpeg(path: Path, size: int) -> bytes:
    """Return a photo's pixels, at most `size` across, without its metadata."""
    from PIL import Image

    from lvqstudio.data.images import read_photo

    picture, jpeg = Image.fromarray(read_photo(path, size).pixels), io.BytesIO()
    picture.thumbnail((size, size))
    picture.save(jpeg, "JPEG", quality=85)
    return jpeg.getvalue()
