"""What the preset `default` promises, on synthetic tables."""

from dataclasses import replace

import numpy as np
import pytest

from lvqstudio.common.errors import Cancelled
from lvqstudio.dissimilarities import Euclidean, Hellinger
from lvqstudio.evaluation.scores import balanced_accuracy
from lvqstudio.learning import discriminant
from lvqstudio.model.fitting import Training
from lvqstudio.model.presets import preset_recipe
from lvqstudio.model.samples import measure
from tests.tables import table_of_blocks


def fit(data, rows=None):
    return Training.of(measure(data, None), preset_recipe("default", data), rows).run()


def held_out_accuracy(data, learned):
    answers = np.array(fit(data, np.arange(learned)).predict(data.values[learned:]), int)
    return balanced_accuracy(answers, np.array(data.labels[learned:], int))


def signal(rng, labels, width=12, gap=1.5):
    centres = gap * rng.normal(size=(labels.max() + 1, width))
    return centres[labels] + rng.normal(size=(len(labels), width))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("rows", [24, 600])
@pytest.mark.parametrize("width", [50, 400])
def test_noise_is_unimportant_and_real_blocks_are_not(rng, rows, width):
    labels = np.arange(rows) % 3
    real = {"a": signal(rng, labels), "b": signal(rng, labels, 100, gap=0.5)}
    importance = fit(
        table_of_blocks(labels, **real, noise=rng.normal(size=(rows, width)))
    ).importance
    assert importance["noise"] < 0.02
    assert min(importance["a"], importance["b"]) > 0.05


def test_units_change_nothing(rng):
    labels = np.arange(120) % 3
    plain, shares = signal(rng, labels, gap=0.4), np.exp(signal(rng, labels, gap=0.4))
    shares /= shares.sum(axis=1, keepdims=True)
    tables = (
        table_of_blocks(labels, a=plain, b=shares),
        table_of_blocks(labels, a=plain / 1e4 + 3, b=shares * 100),
    )
    first, second = map(fit, tables)
    assert second.importance == pytest.approx(first.importance, abs=0.005)
    assert second.predict(tables[1].values) == first.predict(tables[0].values)


def test_only_shares_of_a_whole_get_square_roots(rng):
    shares = rng.dirichlet(np.ones(20), 40).round(3)
    shares[3, 5] = np.nan
    blocks = {"shares": shares, "value": rng.random((40, 20)), "still": np.ones((40, 2))}
    recipe = preset_recipe("default", table_of_blocks(np.arange(40) % 2, **blocks))
    assert [block.scaling for block in recipe.blocks] == ["root", "standard", "standard"]


def test_classes_with_equal_means_are_told_apart(rng):
    points = rng.uniform(-1, 1, (900, 2))
    labels = (points.prod(axis=1) > 0).astype(int)
    data = table_of_blocks(
        labels, crossed=points, weak=rng.normal(size=(900, 3)) + 0.5 * labels[:, None]
    )
    assert held_out_accuracy(data, 600) > 0.9


def test_classes_that_differ_only_in_shape_are_told_apart(rng):
    labels = np.arange(1200) % 3
    X = rng.normal(size=(1200, 12)) * np.where(np.arange(12) % 3 == labels[:, None], 0.4, 1)
    assert held_out_accuracy(table_of_blocks(labels, a=X), 600) > 0.8


def test_a_faint_block_is_kept_when_many_samples_show_it(rng):
    labels = np.arange(8000) % 2
    data = table_of_blocks(
        labels, a=signal(rng, labels, gap=0.3), faint=signal(rng, labels, 20, gap=0.03)
    )
    training = Training.of(measure(data, None), preset_recipe("default", data))
    assert next(training.snapshots()).network.relevance[0].diagonal().all()


def test_a_block_is_kept_when_its_signal_lies_in_a_faint_direction(rng):
    labels = np.arange(300) % 2
    drowned = 100 * rng.normal(size=(300, 1)) + signal(rng, labels, 10)
    assert (
        fit(table_of_blocks(labels, a=signal(rng, labels, gap=0.3), b=drowned)).importance["b"]
        > 0.05
    )


@pytest.mark.parametrize("largest_system", [3000, 54])
def test_few_rows_with_many_columns_see_past_shared_variation(rng, monkeypatch, largest_system):
    monkeypatch.setattr(discriminant, "_LARGEST_SYSTEM", largest_system)
    labels = np.arange(360) % 3
    lighting = 2 * rng.normal(size=(360, 5)) @ rng.normal(size=(5, 600)) / 5**0.5
    X = signal(rng, labels, 600, gap=0.3) + lighting
    assert held_out_accuracy(table_of_blocks(labels, a=X[:, :300], b=X[:, 300:]), 60) > 0.93


def test_prototypes_follow_class_sizes_and_stay_within_their_class(rng):
    labels = np.repeat([0, 1, 2], [400, 40, 1])
    X = np.exp(signal(rng, labels, 4, gap=0.7))
    model = fit(table_of_blocks(labels, a=X))
    assert np.bincount(model.network.labels).tolist() == [8, 4, 1]
    for prototype, label in zip(model.prototypes["a"], model.network.labels, strict=True):
        own = X[labels == label]
        assert (prototype > own.min(axis=0) - 1e-4).all()
        assert (prototype < own.max(axis=0) + 1e-4).all()


def test_outliers_claim_no_starting_prototypes(rng):
    labels = np.arange(400) % 2
    X = signal(rng, labels, 3)
    X[:12] += 100 * rng.normal(size=(12, 3))
    data = table_of_blocks(labels, a=X)
    training = Training.of(measure(data, None), preset_recipe("default", data))
    assert training.model(next(training.snapshots()).network).prototypes["a"].std() < 10


def test_few_rows_of_a_narrow_table_support_two_kinds_in_a_class(rng):
    kinds = np.arange(680) % 4
    X = signal(rng, np.zeros(680, int), 30, gap=0)
    X[:, :10] += 3 * (kinds[:, None] - 1.5)
    assert held_out_accuracy(table_of_blocks(np.isin(kinds, [1, 2]) * 1, a=X), 96) > 0.8


def test_blocks_without_a_matrix_start_with_a_fair_share(rng):
    labels = np.arange(90) % 3
    data = table_of_blocks(labels, **{name: np.exp(signal(rng, labels, gap=0.7)) for name in "abc"})
    recipe = preset_recipe("default", data)
    a, b, c = recipe.blocks
    blocks = (a, replace(b, dissimilarity=Hellinger()), replace(c, dissimilarity=Euclidean()))
    training = Training.of(measure(data, None), replace(recipe, blocks=blocks))
    importance = training.model(next(training.snapshots()).network).importance
    assert list(importance.values()) == pytest.approx([1 / 3] * 3, abs=0.1)


@pytest.mark.parametrize("rows", [2, 3, 9, 40])
def test_tiny_and_constant_data_train(rng, rows):
    labels = np.arange(rows) % 2
    data = table_of_blocks(labels, a=signal(rng, labels, gap=5), still=np.ones((rows, 30)))
    assert fit(data).predict(data.values) == list(data.labels)


def test_the_start_can_be_stopped(rng):
    labels = np.arange(30) % 2
    data = table_of_blocks(labels, a=signal(rng, labels))
    training = Training.of(measure(data, None), preset_recipe("default", data))

    def stop(*_):
        raise Cancelled

    with pytest.raises(Cancelled):
        next(training.snapshots(progress=stop))
    assert not training.costs


@pytest.mark.parametrize("preset", ["default", "grlvq", "gmlvq", "lgmlvq"])
@pytest.mark.parametrize("width", [6, 120])
def test_a_constant_column_has_no_relevance(rng, preset, width):
    labels = np.arange(90) % 3
    X = signal(rng, labels, width, gap=0.5)
    X[:, 2] = 9.1
    data = table_of_blocks(labels, a=X)
    (P,) = Training.of(measure(data, None), preset_recipe(preset, data)).run().metrics.values()
    weights = np.abs(P).reshape(-1, width).max(axis=0)
    assert weights[2] < 1e-6 < np.delete(weights, 2).max()
