from dataclasses import replace

import numpy as np
import pytest

from lvqstudio import InputError, load_model
from lvqstudio.evaluation.adaptation import adapt_and_test
from lvqstudio.evaluation.folds import Plan
from lvqstudio.evaluation.runs import build
from lvqstudio.model.merging import merge
from lvqstudio.model.presets import preset_recipe
from tests.tables import blobs, samples_of

BLOCKS = {"shape": 4, "colour": 4}
SHIFTS = 6 * np.eye(8)[4:7]


def at_sites(seed, tie=1 / 3, shifts=SHIFTS, gap=2.2):
    """Classes that differ in shape, at sites that differ in colour and follow the class."""
    values, labels = blobs(seed, per_class=100, width=8, gap=gap)
    rng = np.random.default_rng([seed, 1])
    sites = (labels + (rng.random(300) >= tie) * rng.integers(1, 3, 300)) % 3
    return samples_of(values + shifts[sites] + 9, labels, groups={"lab": sites}, blocks=BLOCKS)


def run_on(samples, preset="default", **changes):
    recipe = replace(preset_recipe(preset, samples.dataset), **changes)
    return build(samples, recipe, Plan(2, 1))


def accuracy(model, samples):
    return np.mean(np.array(model.predict(samples.values)) == samples.dataset.labels)


def messages(run):
    return {finding.code: finding.message for finding in run.findings}


@pytest.mark.parametrize("preset", ["default", "gmlvq", "glvq"])
def test_correction_wins_back_what_a_tie_loses_and_survives_saving(preset, tmp_path):
    tied, test = at_sites(0, tie=0.8), at_sites(1)
    misled = accuracy(run_on(tied, preset).model, test)
    run_on(tied, preset, correct_for="lab").model.save(tmp_path / "m.lvq")
    assert accuracy(load_model(tmp_path / "m.lvq"), test) > max(misled + 0.05, 0.85)


def test_correction_names_the_block_that_carried_the_site():
    message = messages(run_on(at_sites(0, tie=0.8), correct_for="lab"))["site-correction"]
    assert "colour" in message and "shape" not in message


def test_without_a_site_effect_correction_changes_nothing():
    samples = at_sites(0, tie=0.8, shifts=0 * SHIFTS)
    corrected = run_on(samples, correct_for="lab")
    assert "nothing was corrected" in messages(corrected)["site-correction"]
    assert corrected.model.scores == run_on(samples).model.scores


def test_a_class_that_is_its_site_is_named_and_not_erased():
    run = run_on(at_sites(0, tie=0.98, gap=0), correct_for="lab")
    assert [finding.code for finding in run.cautions].count("site-confounded") == 1
    assert run.model.scores["balanced_accuracy"] > 0.95


def test_divergences_can_be_corrected_too():
    tied, test = at_sites(0, tie=0.8), at_sites(1)
    corrected = run_on(tied, "paper", correct_for="lab").model
    assert accuracy(corrected, test) > accuracy(run_on(tied, "paper").model, test)


@pytest.fixture(scope="module")
def home_model():
    return run_on(at_sites(0, shifts=0 * SHIFTS)).model


def new_site(seed):
    return at_sites(seed, shifts=np.tile([3.0, 0, -1, 0, 0, 0, 0, 0], (3, 1)))


def drift_of(model, samples):
    blocks = model.scale(samples)
    return model.drift(blocks, samples.facts, model.answer(blocks))


def test_adapting_with_ten_of_each_class_mends_a_shift(home_model):
    adaptation = adapt_and_test(home_model, new_site(1).take(np.arange(0, 300, 10)))
    assert accuracy(home_model, new_site(2)) < 0.65 < 0.8 < accuracy(adaptation.model, new_site(2))
    assert adaptation.before.value < adaptation.after.value
    assert drift_of(adaptation.model, new_site(2)) is None


def test_adapting_with_samples_that_the_model_has_learned_says_so(home_model):
    few = new_site(1).take(np.arange(0, 300, 10))
    first = adapt_and_test(home_model, few)
    again = adapt_and_test(first.model, few)
    assert "too high" in again.message and "too high" not in first.message
    assert "seen-in-training" in again.model.cautions


def test_adapting_refuses_a_class_that_the_model_lacks(home_model):
    samples = samples_of(*blobs(classes=4, width=8), blocks=BLOCKS)
    with pytest.raises(InputError, match="no class 3"):
        adapt_and_test(home_model, samples)


def test_drift_names_its_block_and_is_not_another_mix_of_classes(home_model):
    assert drift_of(home_model, new_site(1).take(np.arange(0, 300, 6))).blocks == ("shape",)
    for seed in range(1, 11):
        one_class = at_sites(seed, shifts=0 * SHIFTS).take(np.arange(50))
        assert drift_of(home_model, one_class) is None


def test_a_few_strays_are_no_drift(home_model):
    batch = at_sites(1, shifts=0 * SHIFTS).take(np.arange(0, 300, 6))
    batch.values[:3] += 100
    assert drift_of(home_model, batch) is None


@pytest.mark.parametrize("preset", ["default", "paper", "glvq", "grlvq", "gmlvq", "lgmlvq"])
def test_sites_that_each_lack_a_class_merge_into_a_model_of_all(preset, tmp_path):
    everything, test = at_sites(0, shifts=SHIFTS / 6, gap=3), at_sites(1, shifts=SHIFTS / 6, gap=3)
    sites = np.array(everything.groups["lab"], int)
    models = [
        run_on(everything.take(np.flatnonzero((sites == at) & (everything.labels != at))), preset)
        for at in range(3)
    ]
    merge([run.model for run in models], "abc").save(tmp_path / "m.lvq")
    merged = load_model(tmp_path / "m.lvq")
    assert merged.classes == ("0", "1", "2")
    assert not merged.scores
    assert accuracy(merged, test) > accuracy(run_on(everything, preset).model, test) - 0.06


def test_models_that_differ_are_refused_with_the_difference(home_model):
    other = run_on(at_sites(1), "paper").model
    with pytest.raises(InputError, match=r"presets \(default against paper\).*matrix.*gamma"):
        merge([home_model, other], ["a.lvq", "b.lvq"])
    with pytest.raises(InputError, match="same model"):
        merge([home_model, home_model], ["a.lvq", "b.lvq"])
