"""`stand_in.onnx` has the real network's input and output, and only rearranges the pixels."""

from pathlib import Path

import numpy as np
import pytest

from lvqstudio.common.errors import InputError
from lvqstudio.features import views, weights
from lvqstudio.features.blocks import BLOCKS
from lvqstudio.features.extraction import extract
from lvqstudio.features.recipe import PhotoRecipe
from tests.features.leaves import leaf, write_leaves

STAND_IN = Path(__file__).with_name("stand_in.onnx")
REAL_WEIGHTS = weights.weights_path()


@pytest.fixture(autouse=True)
def no_named_weights(monkeypatch):
    monkeypatch.delenv("LVQSTUDIO_WEIGHTS", raising=False)


def test_without_weights_the_user_is_told_how_to_get_them():
    with pytest.raises(weights.MissingWeights, match="lvqstudio weights"):
        extract([], PhotoRecipe(("deep",)))


def test_a_broken_file_is_not_installed(tmp_path):
    broken = tmp_path / "broken.onnx"
    broken.write_bytes(STAND_IN.read_bytes()[:100])
    with pytest.raises(InputError, match="not an intact file"):
        weights.install_weights(broken)
    assert weights.weights_path() is None


def test_installed_weights_give_features_and_maps(tmp_path):
    weights.install_weights(STAND_IN)
    recipe, photos = PhotoRecipe(("deep",)), write_leaves(tmp_path, 2)
    first, second = extract(photos, recipe).values
    assert not np.allclose(first, second)
    response = views.response_map(photos[0], recipe, "deep", second)
    assert response.sum() == pytest.approx(first @ second, rel=1e-3)
    assert views.response_map(photos[0], recipe, "deep").min() >= 0


def test_a_model_refuses_other_weights_than_its_own(tmp_path):
    weights.install_weights(STAND_IN)
    saved = PhotoRecipe.from_parts(*PhotoRecipe(("deep",)).to_parts())
    other = tmp_path / "other.onnx"
    other.write_bytes(STAND_IN.read_bytes().replace(b"stand-in-1", b"stand-in-2"))
    weights.install_weights(other)
    with pytest.raises(weights.MissingWeights, match="needs the deep weights stand-in-1"):
        saved.check_weights()


@pytest.mark.skipif(REAL_WEIGHTS is None, reason="The DINOv2-small weights are not installed.")
def test_the_real_network_puts_a_turned_leaf_nearer_than_another(monkeypatch):
    monkeypatch.setenv("LVQSTUDIO_WEIGHTS", str(REAL_WEIGHTS))
    own, turned, other = (
        BLOCKS["deep"].measure(PhotoRecipe(("deep",)).scene(pixels))
        for pixels in (leaf(), np.rot90(leaf()), leaf("healthy", 1))
    )
    assert np.linalg.norm(own - turned) < np.linalg.norm(own - other)
