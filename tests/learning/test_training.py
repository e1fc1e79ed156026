from dataclasses import replace

import numpy as np
import pytest

from lvqstudio.common.errors import InputError
from lvqstudio.dissimilarities import (
    DISSIMILARITIES,
    Euclidean,
    GammaDivergence,
    LearnedMatrix,
    dissimilarity_named,
)
from lvqstudio.learning import network as network_module
from lvqstudio.learning.settings import Settings
from lvqstudio.learning.start import Start
from lvqstudio.learning.training import train

SOLVERS = ["waypoint", "lbfgs", "adam"]
BUILT_IN = [name for name, kind in DISSIMILARITIES.items() if kind.__module__.startswith("lvq")]
TWO = (Euclidean(), Euclidean())


@pytest.fixture
def data():
    """A block of histograms that tells three classes apart, and a block of noise."""
    rng = np.random.default_rng(0)
    labels = np.arange(150) % 3
    signal = rng.gamma(1 + 6 * np.eye(3, 6)[labels]) * (rng.random((150, 6)) < 0.97)
    return [signal.astype(np.float32), rng.gamma(2, 2, (150, 5)).astype(np.float32)], labels


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("name", BUILT_IN)
def test_training_lowers_the_cost_and_finds_the_useful_block(data, solver, name):
    blocks, labels = data
    pair = (dissimilarity_named(name),) * 2
    first, *_, last = train(blocks, labels, pair, Settings(solver=solver, epochs=60))
    network = last.network
    assert last.cost < first.cost
    assert (network.labels[network.distances(blocks).argmin(axis=1)] == labels).mean() > 0.88
    assert network.scaled_relevance(network.typical_distances(blocks, labels))[0, 0, 0] > 0.7
    assert np.trace(network.relevance[0]) == pytest.approx(1)
    assert (network.omega >= 0).all()


def test_the_paper_start_is_the_class_means_and_the_identity(data):
    blocks, labels = data
    snapshots = list(train(blocks, labels, (GammaDivergence(),) * 2, Settings(relevance="signed")))
    assert [snapshot.epoch for snapshot in snapshots] == list(range(101))
    start = snapshots[0].network
    mean = blocks[0][labels == 1].mean(axis=0)
    np.testing.assert_allclose(start.prototypes[0][1], mean / mean.sum(), rtol=1e-5)
    np.testing.assert_allclose(start.relevance[0], np.eye(2) / 2)
    for snapshot in snapshots:
        prototypes = snapshot.network.prototypes[0]
        assert (prototypes > 0).all()
        np.testing.assert_allclose(prototypes.sum(axis=1), 1, rtol=1e-5)
        assert not prototypes.flags.writeable


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_seed_repeats(data, solver):
    settings = Settings(solver=solver, prototypes_per_class=2, epochs=5, batch_size=40, noise=0.5)
    costs = [
        [snapshot.cost for snapshot in train(*data, TWO, replace(settings, seed=seed))]
        for seed in (3, 3, 4)
    ]
    assert costs[0] == costs[1] != costs[2]


@pytest.mark.parametrize("solver", SOLVERS)
def test_equal_samples_in_all_classes_stay_finite(solver):
    blocks, labels = [np.zeros((6, 3), np.float32)] * 2, np.arange(6) % 2
    settings = Settings(solver=solver, prototypes_per_class=5, start="informed", epochs=10)
    *_, last = train(blocks, labels, (LearnedMatrix(rank=2), GammaDivergence()), settings)
    assert last.cost == 0
    assert np.isfinite(last.network.distances(blocks)).all()
    assert len(last.network.labels) == 6


def test_cutting_the_samples_into_chunks_changes_nothing(data, monkeypatch):
    whole = [snapshot.cost for snapshot in train(*data, TWO, Settings(epochs=5))]
    monkeypatch.setattr(network_module, "_CHUNK_VALUES", 1)
    cut = [snapshot.cost for snapshot in train(*data, TWO, Settings(epochs=5))]
    assert cut == pytest.approx(whole, abs=1e-6)


@pytest.mark.parametrize("relevance", ["fixed", "diagonal"])
def test_restricted_forms_of_lambda_hold(data, relevance):
    *_, last = train(*data, TWO, Settings(relevance=relevance, solver="lbfgs"))
    learned = last.network.relevance[0]
    assert learned[0, 1] == 0
    assert (learned[0, 0] == pytest.approx(0.5)) == (relevance == "fixed")


def test_a_given_start_is_epoch_zero(data):
    blocks, labels = data
    blocks = [*blocks, blocks[0]]
    relevance = np.array([[1, 0.6, 0], [0.6, 1, 0.6], [0, 0.6, 1]]) / 3
    start = Start(prototypes=tuple(X[:3] for X in blocks), relevance=relevance)
    network = next(train(blocks, labels, (Euclidean(),) * 3, Settings(), start)).network
    np.testing.assert_allclose(network.relevance[0], relevance, atol=1e-5)
    np.testing.assert_array_equal(network.prototypes[1], blocks[1][:3])


@pytest.mark.parametrize(
    ("relevance", "message"),
    [([[1, 2], [2, 1]], "semi-definite"), ([[1, -0.5], [-0.5, 1]], "signed"), ([[1]], "2×2")],
)
def test_an_impossible_starting_lambda_is_refused(data, relevance, message):
    with pytest.raises(InputError, match=message):
        next(train(*data, TWO, Settings(), Start(relevance=np.array(relevance, float))))


def test_early_stopping_ends_a_run_that_only_memorises():
    rng = np.random.default_rng(0)
    blocks, labels = [rng.normal(size=(100, 40))], np.arange(100) % 2
    snapshots = list(train(blocks, labels, (LearnedMatrix(),), Settings(patience=5, epochs=300)))
    assert len(snapshots) < 150
    assert snapshots[-1].cost == snapshots[-6].cost


def test_class_weights_favour_their_class():
    rng = np.random.default_rng(0)
    labels = (np.arange(400) < 30).astype(int)
    blocks = [rng.normal(size=(400, 2)) + labels[:, None]]
    recall = {}
    for weights in (None, "balanced"):
        settings = Settings(class_weights=weights, activation="sigmoid", solver="lbfgs")
        *_, last = train(blocks, labels, (Euclidean(),), settings)
        recall[weights] = last.network.distances(blocks).argmin(axis=1)[labels == 1].mean()
    assert recall["balanced"] > recall[None] + 0.2


def test_regularisation_keeps_a_matrix_from_collapsing(data):
    smallest = {}
    for weight in (0.0, 0.1):
        settings = Settings(regularisation=weight, solver="lbfgs")
        *_, last = train(data[0][:1], data[1], (LearnedMatrix(),), settings)
        smallest[weight] = np.linalg.svd(last.network.metrics[0][0], compute_uv=False).min()
    assert smallest[0.1] > 5 * smallest[0.0]
