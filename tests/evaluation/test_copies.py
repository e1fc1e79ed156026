import hashlib
import io

import numpy as np
import pytest
from PIL import Image, ImageEnhance

from lvqstudio.common.errors import Cancelled
from lvqstudio.data.demo import DEMO_CLASSES, draw_leaf
from lvqstudio.data.images import read_photo
from lvqstudio.data.loading import Source, load
from lvqstudio.evaluation.copies import find_copies, find_equal_rows
from lvqstudio.evaluation.gathering import gather
from lvqstudio.features.recipe import PhotoRecipe
from tests.facts import facts_of

EDITS = {
    "the same file": lambda image: image,
    "halved": lambda image: image.reduce(2),
    "stretched": lambda image: image.resize((400, 300)),
    "turned": lambda image: image.transpose(Image.Transpose.ROTATE_90),
    "mirrored": lambda image: image.transpose(Image.Transpose.FLIP_LEFT_RIGHT),
    "brighter": lambda image: ImageEnhance.Brightness(image).enhance(1.12),
    "more vivid": lambda image: ImageEnhance.Color(image).enhance(1.2),
    "cropped": lambda image: image.crop((20, 10, 256, 244)),
}


def measured(image):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=80)
    digest = np.array(hashlib.sha256(file.getvalue()).hexdigest())
    return facts_of(read_photo(file.getvalue(), 384)) | {"digest": digest}


def stacked(facts):
    return {name: np.array([one[name] for one in facts]) for name in facts[0]}


@pytest.fixture(scope="module")
def leaves():
    rng = np.random.default_rng(0)
    return [Image.fromarray(draw_leaf(kind, rng, 256)) for kind in DEMO_CLASSES * 15]


@pytest.fixture(scope="module")
def leaf_facts(leaves):
    return [measured(leaf) for leaf in leaves]


@pytest.mark.parametrize("edit", EDITS)
def test_copies_join_their_originals_and_nothing_else_joins(leaves, leaf_facts, edit):
    copies = find_copies(stacked(leaf_facts + [measured(EDITS[edit](x)) for x in leaves[:9]]))
    assert copies.tolist() == [*range(len(leaves)), *range(9)]


def thicket(seed):
    knots = np.random.default_rng(seed).uniform(0.3, 1, (50, 50, 1)) * (110, 200, 70)
    return Image.fromarray(knots.astype(np.uint8)).resize((600, 600), Image.Resampling.BICUBIC)


def test_a_second_shot_from_another_angle_joins_the_first():
    def shot(seed, corners):
        return measured(thicket(seed).transform((384, 384), Image.Transform.QUAD, corners))

    straight = (100, 100, 100, 500, 500, 500, 500, 100)
    slanted = (230, 40, 40, 420, 470, 590, 560, 230)
    facts = [shot(seed, corners) for corners in (straight, slanted) for seed in range(6)]
    assert find_copies(stacked(facts)).tolist() == [*range(6)] * 2


def test_leaves_held_up_in_turn_before_one_field_join_none():
    facts = []
    for seed in range(8):
        photo = thicket(99).crop((15 * seed, 9 * seed, 15 * seed + 384, 9 * seed + 384))
        photo.paste(thicket(seed).crop((0, 0, 220, 220)), (82, 82))
        facts.append(measured(photo))
    assert find_copies(stacked(facts)).tolist() == [*range(8)]


def test_a_card_in_every_photo_joins_none():
    card = thicket(99).convert("L").resize((400, 400)).crop((0, 0, 150, 150))
    facts = []
    for seed in range(8):
        photo = thicket(seed).resize((384, 384))
        photo.paste(card, (10 + 25 * seed, 10 + 5 * seed))
        facts.append(measured(photo))
    assert find_copies(stacked(facts)).tolist() == [*range(8)]


def test_small_leaves_on_one_busy_bench_do_not_become_one_set(leaves):
    knots = np.random.default_rng(1).integers(0, 256, (40, 40), dtype=np.uint8)
    bench = Image.fromarray(knots).resize((320, 320), Image.Resampling.BICUBIC).convert("RGB")
    facts = []
    for leaf in leaves[:15]:
        bench.paste(leaf.resize((110, 110)), (105, 105))
        facts.append(measured(bench))
    assert len(set(find_copies(stacked(facts)))) >= 14


def test_a_slow_pan_does_not_chain_into_one_set():
    knots = np.random.default_rng(2).integers(0, 256, (30, 200, 3), dtype=np.uint8)
    field = Image.fromarray(knots).resize((1600, 240), Image.Resampling.BICUBIC)
    frames = [measured(field.crop((left, 0, left + 240, 240))) for left in range(0, 1300, 25)]
    assert 2 <= np.bincount(find_copies(stacked(frames))).max() <= 12


def test_blank_photos_are_copies_only_when_their_files_are():
    blanks = [measured(Image.new("RGB", (50, 50), x)) for x in ("red", "green", "black", "red")]
    assert find_copies(stacked(blanks)).tolist() == [0, 1, 2, 0]


def test_no_photo_and_one_photo(leaf_facts):
    assert find_copies({"digest": np.array([], str)}).tolist() == []
    assert find_copies(stacked(leaf_facts[:1])).tolist() == [0]


def test_the_search_can_be_cancelled(leaf_facts):
    def cancel(*_):
        raise Cancelled

    with pytest.raises(Cancelled):
        find_copies(stacked(leaf_facts), cancel)


def test_equal_rows_may_have_empty_cells_and_signed_zeros():
    values = np.array([[1, np.nan], [0.0, 2], [1, -np.nan], [-0.0, 2], [np.nan, 1]])
    assert find_equal_rows(values).tolist() == [0, 1, 0, 1, 2]
    assert find_equal_rows(np.empty((0, 3))).tolist() == []


def test_the_copies_of_a_set_are_recalled_only_for_that_set(leaves, tmp_path, monkeypatch):
    def copies_among(*photos):
        for at, photo in enumerate(photos):
            photo.save(tmp_path / f"{at}.png")
        return gather(load(Source((tmp_path,))), PhotoRecipe(("hue",))).copies.tolist()

    first, second = leaves[:2]
    assert copies_among(first, second, first.reduce(2)) == [0, 1, 0]
    assert copies_among(first, first.reduce(2), second) == [0, 0, 1]
    monkeypatch.setattr("lvqstudio.evaluation.gathering.find_copies", None)
    assert copies_among(first, second, first.reduce(2)) == [0, 1, 0]
