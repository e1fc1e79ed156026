import shutil

import numpy as np
import pytest

from lvqstudio.common.errors import Cancelled, InputError
from lvqstudio.data.loading import Source, load
from lvqstudio.evaluation.folds import Plan
from lvqstudio.evaluation.gathering import gather
from lvqstudio.evaluation.runs import build
from lvqstudio.evaluation.validation import validate_model
from lvqstudio.features.weights import weights_path
from lvqstudio.model.presets import preset_recipe
from tests.tables import blobs, samples_of


def run_on(samples, preset="gmlvq", **plan):
    return build(samples, preset_recipe(preset, samples.dataset), Plan(**plan))


def codes(findings):
    return {finding.code: finding for finding in findings}


@pytest.fixture(scope="module")
def shuffled_copies(leaves, tmp_path_factory):
    """Each photo twice, under a class that has nothing to do with it."""
    folder = tmp_path_factory.mktemp("shuffled")
    photos = sorted(leaves.rglob("*.jpg"))
    for place, at in enumerate(np.random.default_rng(1).permutation(len(photos))):
        (own := folder / f"class {place % 6}").mkdir(exist_ok=True)
        for copy in "ab":
            shutil.copy(photos[at], own / f"{copy}{at}.jpg")
    return load(Source((folder,)))


@pytest.mark.parametrize("preset", ["default", "paper", "paper-hsv", "deep"])
def test_copies_with_shuffled_labels_score_at_chance_unless_split(shuffled_copies, preset):
    if preset == "deep" and weights_path() is None:
        pytest.skip("The deep weights are not installed; LVQSTUDIO_WEIGHTS can name them.")
    samples = gather(shuffled_copies, preset_recipe(preset, shuffled_copies).photos)
    together = run_on(samples, preset).validation.scores
    apart = run_on(samples, preset, keep_copies_together=False).validation.scores
    assert together.balanced_accuracy.low < together.chance < apart.balanced_accuracy.value
    assert together.balanced_accuracy.value + 0.1 < apart.balanced_accuracy.value


def test_a_class_smaller_than_the_folds_is_tested_and_a_class_of_one_is_named():
    values, labels = blobs(classes=4)
    rows = [*range(42), 60]
    run = run_on(samples_of(values[rows], labels[rows]))
    assert run.model.classes == ("0", "1", "2", "3")
    assert run.validation.scores.per_class["2"].samples == 2
    assert codes(run.cautions)["untested-class"].samples == ("44",)


@pytest.mark.parametrize(
    ("labels", "message"), [("aaaa", "only one class: a"), ("ab", "Nothing can be tested")]
)
def test_data_that_cannot_be_validated_gets_a_message(labels, message):
    with pytest.raises(InputError, match=message):
        run_on(samples_of(np.eye(len(labels)), labels))


def test_a_wrong_label_is_the_first_suspect():
    values, labels = blobs(gap=6)
    labels[5] = 2
    assert (
        codes(run_on(samples_of(values, labels)).findings)["likely-mislabelled"].samples[0] == "7"
    )


def test_a_model_knows_its_training_data_from_a_test_set():
    model = run_on(samples_of(*blobs())).model
    assert "seen-in-training" in codes(validate_model(model, samples_of(*blobs())).findings)
    fresh = validate_model(model, samples_of(*blobs(seed=1, classes=4)))
    assert set(codes(fresh.findings)) == {"untested-class"}
    assert fresh.scores.balanced_accuracy.value > 0.85


def test_a_test_split_is_never_trained_on():
    values, labels = blobs()
    split = np.where(np.arange(60) % 4 == 0, "test", "train")
    run = run_on(samples_of(values, labels, groups={"split": split}))
    assert run.model.prototype_counts.sum() == 45
    assert run.validation.tested.sum() == 15


def test_cancelling_stops_every_fold():
    def cancel(*_):
        raise Cancelled

    samples = samples_of(*blobs())
    with pytest.raises(Cancelled):
        build(samples, preset_recipe("default", samples.dataset), Plan(), progress=cancel)
