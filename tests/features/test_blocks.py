import numpy as np
import pytest
from PIL import Image

from lvqstudio.features import views
from lvqstudio.features.blocks import BLOCKS, DEFAULT_BLOCKS
from lvqstudio.features.extraction import extract
from lvqstudio.features.recipe import PhotoRecipe
from tests.features.leaves import leaf, write_leaves

NAMES = tuple(name for name in BLOCKS if name != "deep")
WORDS = [name for name in NAMES if BLOCKS[name].display == "words"]
RECIPE = PhotoRecipe(NAMES, size=192)


def measured(pixels, recipe=RECIPE):
    scene = recipe.scene(pixels)
    return {name: BLOCKS[name].measure(scene) for name in recipe.blocks}


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    return write_leaves(tmp_path_factory.mktemp("photo"), 1)[0]


def test_names_can_head_columns_and_titles_differ():
    assert all(name.isidentifier() for name in BLOCKS)
    assert len({block.title for block in BLOCKS.values()}) == len(BLOCKS)


@pytest.mark.parametrize("mask", ["none", "plain", "centre"])
@pytest.mark.parametrize("shape", [(1, 1), (1, 900), (700, 2), (50, 37)])
@pytest.mark.parametrize("levels", [1, 256], ids=["black", "noise"])
def test_odd_photos_give_finite_features_and_maps(shape, mask, levels):
    pixels = np.random.default_rng(0).integers(levels, size=(*shape, 3), dtype=np.uint8)
    scene = PhotoRecipe(NAMES, mask, 64).scene(pixels)
    for name in NAMES:
        values, salience = BLOCKS[name].measure(scene), BLOCKS[name].salience(scene)
        assert values.shape == (BLOCKS[name].width,)
        assert np.isfinite(values).all() and values.any(), name
        assert values.min() >= 0 or not BLOCKS[name].histogram, name
        assert salience.shape == scene.shape and salience.min() >= 0, name
    for name in WORDS:
        assert len(BLOCKS[name].best_patches(scene, [0, 1])) == 2


def test_hue_of_pure_green_falls_in_its_bin():
    assert measured(np.full((9, 9, 3), (0, 255, 0), np.uint8))["hue"][120 * 50 // 360] > 0.999


@pytest.mark.parametrize("change", [np.rot90, np.fliplr, lambda pixels: np.rot90(pixels, 2)])
def test_turning_or_mirroring_leaves_the_default_features_alone(change):
    recipe, oblong = PhotoRecipe(DEFAULT_BLOCKS, size=192), leaf()[:139]
    before, after = measured(oblong, recipe), measured(change(oblong), recipe)
    for name in DEFAULT_BLOCKS:
        assert np.abs(before[name] - after[name]).sum() < 0.01, name


def test_an_enlarged_photo_is_far_nearer_to_itself_than_to_another_leaf(tmp_path):
    paths = [*write_leaves(tmp_path, 2, 256), tmp_path / "large.jpg"]
    Image.open(paths[0]).resize((2000, 2000), Image.Resampling.BICUBIC).save(paths[2], quality=95)
    recipe = PhotoRecipe(DEFAULT_BLOCKS)
    values = extract(paths, recipe).values
    for name, columns in recipe.slices().items():
        small, other, large = values[:, columns]
        assert np.linalg.norm(small - large) < np.linalg.norm(small - other) / 2, name


def test_a_mask_keeps_the_background_out():
    recipe = PhotoRecipe(DEFAULT_BLOCKS, "centre", 192)
    marked = leaf().copy()
    marked[:12, :12] = (0, 0, 255)
    plain, changed = measured(leaf(), recipe), measured(marked, recipe)
    for name in DEFAULT_BLOCKS:
        assert np.abs(plain[name] - changed[name]).sum() < 0.01, name


def test_the_outline_tells_round_from_long_at_any_size():
    def outline(across, down):
        y, x = np.mgrid[-96:96, -96:96]
        inside = (x / across) ** 2 + (y / down) ** 2 < 1
        return measured(np.uint8(np.where(inside[..., None], (40, 140, 40), 240)))["outline"]

    assert outline(80, 30) == pytest.approx(outline(24, 64), abs=0.03)
    assert outline(80, 30)[0] > outline(60, 60)[0] + 0.5


@pytest.mark.parametrize("name", NAMES)
def test_a_response_map_adds_up_to_the_weighted_features(photo, name):
    weights = np.random.default_rng(0).normal(size=BLOCKS[name].width)
    response = views.response_map(photo, RECIPE, name, weights)
    assert response.shape == views.working_mask(photo, RECIPE).shape
    assert response.sum() == pytest.approx(weights @ measured(leaf())[name], abs=1e-3)


@pytest.mark.parametrize("name", DEFAULT_BLOCKS)
def test_a_block_responds_most_at_a_lone_spot(name):
    y, x = np.mgrid[:192, :192]
    from_spot = np.hypot(x - 120, y - 70)
    pixels = np.uint8(np.where(from_spot[..., None] < 5, (90, 50, 20), (70, 150, 60)))
    salience = BLOCKS[name].salience(RECIPE.scene(pixels))
    assert from_spot.flat[salience.argmax()] < 20


@pytest.mark.parametrize("name", WORDS)
def test_words_have_pictures_and_are_found_in_a_photo(photo, name):
    pictures = RECIPE.vocabulary(name)[f"{name}.pictures"]
    assert pictures.dtype == np.uint8 and len(pictures) == BLOCKS[name].width
    first, second = views.best_patches(photo, RECIPE, name, [0, 0])
    assert first.shape[2] == 3 and np.array_equal(first, second)
