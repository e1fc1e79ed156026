import cv2
import numpy as np
import pytest

from lvqstudio.data.images import Photo, read_photo
from lvqstudio.features.facts import APPEARANCE
from lvqstudio.features.mask import MASKS, leaf_mask
from tests.facts import facts_of


def oval(centre, axes):
    return cv2.ellipse(np.zeros((200, 300), np.uint8), centre, axes, 20, 0, 360, 1, -1) > 0


def noise(*shape):
    return np.random.default_rng(0).integers(0, 256, (*shape, 3), dtype=np.uint8)


@pytest.mark.parametrize("paper", [(235, 235, 230), (20, 20, 22), (60, 80, 150), (170, 130, 95)])
def test_the_plain_mask_keeps_lesions_and_drops_the_shadow(paper):
    leaf = oval((150, 100), (90, 55))
    pixels = np.full((200, 300, 3), paper, np.uint8)
    pixels[oval((165, 115), (90, 55))] = np.array(paper) * 0.6
    pixels[leaf] = (70, 130, 50)
    pixels[oval((150, 100), (15, 15))] = (90, 90, 90)
    mask = leaf_mask(pixels, "plain")
    assert (mask & leaf).sum() / (mask | leaf).sum() > 0.93
    assert mask[100, 150]


def test_a_leaf_that_fills_the_frame_is_not_taken_for_the_background():
    pixels = np.full((200, 300, 3), (70, 130, 50), np.uint8)
    pixels[oval((150, 100), (30, 20))] = (140, 90, 50)
    assert leaf_mask(pixels, "plain").all()


def test_real_leaves_are_cut_from_their_bench(shared_data):
    paths = sorted((shared_data / "photos" / "tomato").glob("*/*"))[::20]
    masks = [leaf_mask(read_photo(path, 256).pixels, "plain") for path in paths]
    assert all(0.05 < mask.mean() < 0.8 for mask in masks)
    assert np.mean([mask[128, 128] and not mask[0, 0] for mask in masks]) > 0.9


@pytest.mark.parametrize("kind", MASKS)
@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (300, 2), (50, 70)])
def test_no_mask_is_empty(kind, shape):
    for pixels in (noise(*shape), np.zeros((*shape, 3), np.uint8)):
        mask = leaf_mask(pixels, kind)
        assert mask.shape == shape
        assert mask.any()


@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (384, 90), (40, 40)])
def test_facts_have_the_same_shapes_for_any_photo(shape):
    usual = facts_of(Photo(noise(288, 384), 384, 288, "A camera"))
    assert usual["appearance"].shape == (len(APPEARANCE),)
    for pixels in (noise(*shape), np.zeros((*shape, 3), np.uint8)):
        facts = facts_of(Photo(pixels, *shape, ""))
        for name, fact in facts.items():
            assert (fact.shape, fact.dtype) == (usual[name].shape, usual[name].dtype)
            assert name == "camera" or np.isfinite(fact).all()
