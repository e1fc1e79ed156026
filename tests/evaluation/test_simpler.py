from dataclasses import replace

import numpy as np
import pytest

from lvqstudio.common.errors import Cancelled, InputError
from lvqstudio.evaluation.folds import Plan
from lvqstudio.evaluation.simpler import find_simpler
from lvqstudio.evaluation.sizes import Candidate, Curve, Point, suggest
from lvqstudio.model.presets import preset_recipe
from lvqstudio.selection import SelectionSettings
from tests.tables import blobs, samples_of


def quick_recipe(samples):
    recipe = preset_recipe("default", samples.dataset)
    return replace(recipe, training=replace(recipe.training, epochs=2))


def search_of(values, labels, **options):
    samples = samples_of(values, labels, **options)
    return find_simpler(samples, quick_recipe(samples), Plan(folds=2))


def test_the_front_is_exactly_the_points_that_nothing_beats():
    rng = np.random.default_rng(0)
    for _ in range(20):
        pairs = {(int(size), right / 10) for size, right in rng.integers(1, 8, (12, 2))}
        points = tuple(Point(Candidate(1), *pair) for pair in pairs)
        unbeaten = {
            a for a in pairs if not any(b != a and b[0] <= a[0] and b[1] >= a[1] for b in pairs)
        }
        front = [(points[at].size, points[at].accuracy) for at in Curve(points, 0, "").front()]
        assert front == sorted(unbeaten)


def test_the_one_block_that_matters_is_found_and_becomes_the_model():
    values, labels = blobs(per_class=24, classes=2, width=2, gap=6)
    noise = np.random.default_rng(1).normal(size=(len(values), 3))
    search = search_of(np.hstack([noise, values]), labels, blocks={"noise": 3, "signal": 2})
    run = search.run_of(search.curve.knee())
    assert [block.name for block in run.model.recipe.blocks] == ["signal"]
    assert len(run.model.network.labels) == 2
    assert run.model.scores["balanced_accuracy"] > 0.9
    assert run.validation.tested.sum() == search.held_back_count == 12
    assert run.model.prototype_counts.sum() == 48


def test_held_back_samples_have_no_say_in_the_curve():
    values, labels = blobs(per_class=10, classes=2, gap=1)
    blocks = {"a": 2, "b": 2}
    first = search_of(values, labels, blocks=blocks)
    held_back = first.held_back.folds[0] == 0
    values[held_back] = np.random.default_rng(1).normal(50, 9, values[held_back].shape)
    second = search_of(values, labels, blocks=blocks)
    assert (second.curve, second.ranking) == (first.curve, first.ranking)


def test_on_noise_the_best_point_looks_good_but_scores_at_chance():
    looked, scored = [], []
    for seed in range(30):
        values, labels = blobs(seed, per_class=32, classes=2, width=6, gap=0)
        search = search_of(values, labels, blocks={"a": 2, "b": 2, "c": 2})
        best = search.curve.front()[-1]
        looked.append(search.curve.points[best].accuracy)
        scored.append(search.run_of(best).model.scores["balanced_accuracy"])
    assert np.mean(looked) > 0.55
    # Three standard errors of 12 scores from 16 samples each.
    assert abs(np.mean(scored) - 0.5) < 3 * 0.5 / (12 * 16) ** 0.5
    assert np.mean(scored) < np.mean(looked)


def test_whole_farms_or_the_data_s_own_test_split_are_held_back():
    values, labels = blobs(per_class=16, classes=2)
    farms = np.arange(32) % 4
    tested = search_of(values, labels, groups={"farm": farms}).run_of(0).validation.tested[0]
    assert len(set(farms[tested])) == 1 and tested.sum() == 8
    split = np.where(farms == 2, "test", "train")
    run = search_of(values, labels, groups={"split": split}).run_of(0)
    assert (run.validation.tested[0] == (farms == 2)).all()
    assert run.model.prototype_counts.sum() == 24


def test_too_few_samples_are_refused():
    with pytest.raises(InputError, match=r"Too few|Nothing can be tested"):
        search_of([[0.0], [1], [5]], [0, 0, 1])


def test_suggest_shows_that_two_clusters_in_a_class_need_two_examples():
    values, corners = blobs(per_class=12, classes=4, gap=9)
    samples = samples_of(values, corners % 2)
    recipe = preset_recipe("glvq", samples.dataset)
    curve = suggest(samples, recipe, Plan(), SelectionSettings(pinned=(0,), epsilon=99))
    knee = curve.points[curve.knee()]
    assert (knee.prototypes, knee.accuracy) == (4, 1)
    assert knee.candidate.selection == SelectionSettings(count=4)
    assert curve.points[0].accuracy < 0.9

    def stop(*_):
        raise Cancelled

    with pytest.raises(Cancelled):
        suggest(samples, recipe, Plan(), SelectionSettings(), stop)


def test_a_class_of_one_that_is_held_back_still_gets_its_prototype():
    values, labels = blobs(per_class=8, classes=2)
    farms = [*np.arange(16) % 4]
    for farm in range(4):
        search = search_of([*values, [9, 9, 9, 9]], [*labels, 2], groups={"farm": [*farms, farm]})
        assert search.run_of(0).model.prototype_classes == ["0", "1", "2"]
