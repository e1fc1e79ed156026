from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from lvqstudio.data.loading import Source, list_photos, load
from lvqstudio.dissimilarities import GammaDivergence, LearnedMatrix, Manhattan
from lvqstudio.model.diagnosis import diagnose
from lvqstudio.model.explanation import Explanation
from lvqstudio.model.fitting import Training
from lvqstudio.model.presets import preset_recipe
from lvqstudio.model.samples import measure
from tests.tables import blobs, samples_of


@pytest.mark.parametrize("per_class", [False, True])
def test_the_blocks_parts_add_up_to_the_margin(per_class):
    values, labels = blobs(width=9)
    samples = samples_of(np.abs(values), labels, blocks={"a": 3, "b": 3, "c": 3})
    recipe = preset_recipe("paper", samples.dataset)
    kinds = (LearnedMatrix("class"), GammaDivergence(1.0), Manhattan())
    blocks = tuple(replace(b, dissimilarity=k) for b, k in zip(recipe.blocks, kinds, strict=True))
    training = replace(recipe.training, epochs=10, relevance_per_class=per_class)
    model = Training.of(samples, replace(recipe, blocks=blocks, training=training)).run()
    diagnosis = diagnose(model, samples.dataset)
    parts = [Explanation.of(diagnosis, row).block_parts().sum() for row in range(len(samples))]
    assert parts == pytest.approx(diagnosis.answers.margins)


def test_the_columns_that_hold_the_class_get_the_credit():
    samples = samples_of(*blobs(classes=2, width=6, gap=6))
    model = Training.of(samples, preset_recipe("gmlvq", samples.dataset)).run()
    diagnosis = diagnose(model, samples.dataset)
    parts = np.array([Explanation.of(diagnosis, row).column_parts(0) for row in range(40)])
    assert parts.sum(axis=1) == pytest.approx(diagnosis.answers.margins)
    assert parts[:, :2].sum() > 0.9 * parts.sum()


def draw_leaf(path, rng, spots):
    """Return where the spots are, as a mask."""
    mask = Image.new("1", (128, 128))
    for x, y in rng.integers(20, 100, (spots, 2)).tolist():
        ImageDraw.Draw(mask).ellipse((x, y, x + 9, y + 9), fill=1)
    pixels = np.where(np.asarray(mask)[..., None], (130, 70, 30), (60, 140, 50))
    path.parent.mkdir(exist_ok=True)
    Image.fromarray((pixels + rng.normal(0, 5, pixels.shape)).astype(np.uint8)).save(path)
    return mask


@pytest.mark.parametrize("preset", ["default", "paper-hsv"])
def test_the_regions_that_speak_for_spots_are_the_spots(preset, tmp_path):
    rng = np.random.default_rng(0)
    (tmp_path / "all").mkdir()
    for number in range(6):
        draw_leaf(tmp_path / "all" / "plain" / f"{number}.png", rng, 0)
        draw_leaf(tmp_path / "all" / "spotted" / f"{number}.png", rng, 5)
    photos = load(Source((tmp_path / "all",)))
    recipe = preset_recipe(preset, photos)
    model = Training.of(measure(photos, recipe.photos), recipe).run()
    mask = draw_leaf(tmp_path / "new.png", rng, 5)
    diagnosis = diagnose(model, list_photos([tmp_path / "new.png"]))
    assert diagnosis.verdicts[0].predicted == "spotted"
    regions = Explanation.of(diagnosis, 0).regions(tmp_path / "new.png")
    spots = np.asarray(mask.resize(regions.shape[::-1]))
    assert regions[spots].mean() > 0.25
    assert abs(regions[~spots].mean()) < 0.05
