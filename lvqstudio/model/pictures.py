"""Small pictures of a model's prototypes, for users who choose to include them."""

import io
from collections.abc import Sequence
from dataclasses import replace

from lvqstudio.data.dataset import Dataset, PhotoSet
from lvqstudio.model.model import Model

_SIZE = 192


def with_pictures(model: Model, dataset: Dataset, names: Sequence[str]) -> Model:
    """Return the model with the named photo for each prototype: pixels only, no metadata."""
    if not isinstance(dataset, PhotoSet):
        return model
    from PIL import Image

    from lvqstudio.data.images import read_photo

    paths = dict(zip(dataset.names, dataset.paths, strict=True))

    def picture(name: str) -> bytes:
        jpeg = io.BytesIO()
        Image.fromarray(read_photo(paths[name], _SIZE).pixels).save(jpeg, "JPEG", quality=85)
        return jpeg.getvalue()

    return replace(model, pictures=tuple(map(picture, names)))
