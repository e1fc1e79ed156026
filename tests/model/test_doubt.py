import numpy as np
import pytest

from lvqstudio.data.loading import Source, load
from lvqstudio.evaluation.folds import Plan
from lvqstudio.evaluation.gathering import gather
from lvqstudio.evaluation.runs import build
from lvqstudio.model.diagnosis import diagnose
from lvqstudio.model.doubt import AnswerCurve, Familiarity
from lvqstudio.model.presets import preset_recipe
from tests.benchmarks.doubt import HeldOut, blank_frames, familiar, without_plants
from tests.tables import blobs, samples_of, table_of


def test_the_threshold_gives_the_accuracy_that_was_named():
    rng = np.random.default_rng(0)
    margins = rng.random(1000)
    correct = rng.random(1000) < 0.5 + margins
    curve = AnswerCurve.fit(margins, correct)
    assert (curve.answered[0], curve.accuracy[0]) == (1, correct.mean())
    assert curve.margin_for(0.5) == 0
    for accuracy in (0.9, 0.95, 0.99):
        assert accuracy <= correct[margins >= curve.margin_for(accuracy)].mean() < accuracy + 0.01


def test_a_weak_model_still_answers_half_of_the_samples():
    rng = np.random.default_rng(0)
    margins = rng.random(1000)
    curve = AnswerCurve.fit(margins, rng.random(1000) < 0.4 + 0.5 * margins)
    assert 0.5 <= np.mean(margins >= curve.margin_for()) < 0.6


def test_a_stray_sample_does_not_make_everything_familiar():
    usual = np.random.default_rng(0).normal(size=50)
    assert Familiarity(np.zeros(1), np.ones(1), 0).limited_by(np.append(usual, 40)).limit < 8


def test_statuses_tell_ordinary_doubtful_and_strange_rows_apart():
    samples = samples_of(*blobs(per_class=150, width=12))
    model = build(samples, preset_recipe("default", samples.dataset), Plan()).model
    new, labels = blobs(seed=1, per_class=150, width=12)
    between = np.eye(12)[:2].sum(axis=0) * 1.5
    # Far only in a column that says nothing about the class.
    strange = 3 * np.eye(12)[0] + 30 * np.eye(12)[-1]
    table = table_of([between, strange, *new], [0, 0, *labels])
    first, second, *rest = (verdict.status for verdict in diagnose(model, table).verdicts)
    assert (first, second) == ("unsure", "unfamiliar")
    assert rest.count("unfamiliar") <= 0.03 * len(rest)
    assert rest.count("ok") > 0.8 * len(rest)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_blank_frames_are_unfamiliar(preset, leaves, tmp_path):
    photos = load(Source((leaves,)))
    recipe = preset_recipe(preset, photos)
    model = build(gather(photos, recipe.photos), recipe, Plan(repeats=1)).model
    assert not familiar(model, blank_frames(tmp_path))


def test_a_beans_model_knows_when_not_to_answer(shared_data):
    beans = load(Source((shared_data / "photos" / "beans",)))
    recipe = preset_recipe("default", beans)
    learned, held_out = (beans.take(range(first, len(beans), 6)) for first in (0, 3))
    model = build(gather(learned, recipe.photos), recipe, Plan(repeats=1)).model
    found, others = HeldOut.of([diagnose(model, held_out)]), without_plants(shared_data)
    assert found.error_of_surest(0.8) <= found.wrong.mean() / 2
    # The benchmark measures this on all beans; on a sixth of them, chance adds a few points.
    assert np.mean(found.statuses == "unfamiliar") <= 0.05
    assert len(familiar(model, others)) <= 0.1 * len(others)
