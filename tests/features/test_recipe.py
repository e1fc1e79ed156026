import json
import subprocess
import sys

import numpy as np
import pytest

from lvqstudio.common.errors import InputError
from lvqstudio.features.blocks import BLOCKS, DEFAULT_BLOCKS
from lvqstudio.features.recipe import PhotoRecipe, shipped_vocabularies


def test_the_shipped_vocabularies_are_those_that_the_blocks_need():
    needed = {f"{name}.{part}": s for name, b in BLOCKS.items() for part, s in b.vocabulary}
    assert {name: array.shape for name, array in shipped_vocabularies().items()} == needed


def test_a_recipe_survives_json_and_keeps_its_own_words():
    words = shipped_vocabularies()["patches.words"][::-1]
    recipe = PhotoRecipe(DEFAULT_BLOCKS, "plain", 256, {"patches.words": words})
    description, arrays = recipe.to_parts()
    rebuilt = PhotoRecipe.from_parts(json.loads(json.dumps(description)), arrays)
    assert rebuilt == recipe
    assert "vocabularies" in rebuilt.difference(PhotoRecipe(DEFAULT_BLOCKS, "plain", 256))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda description, arrays: description.pop("size"), "incomplete"),
        (lambda description, arrays: description.update(size=10**6), "working size"),
        (lambda description, arrays: description.update(mask="round"), "no leaf mask"),
        (lambda description, arrays: description["blocks"][0].update(version=0), "another version"),
        (lambda description, arrays: arrays.clear(), "vocabulary"),
        (
            lambda _, arrays: arrays.update({k: a * np.nan for k, a in arrays.items()}),
            "not numbers",
        ),
    ],
)
def test_a_spoilt_recipe_is_refused_with_its_cause(spoil, cause):
    parts = PhotoRecipe(DEFAULT_BLOCKS).to_parts()
    spoil(*parts)
    with pytest.raises(InputError, match=cause):
        PhotoRecipe.from_parts(*parts)


def test_listing_the_blocks_loads_no_heavy_library():
    script = "import sys, lvqstudio.features.extraction; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"cv2", "onnxruntime", "scipy", "skimage"} & set(loaded)
