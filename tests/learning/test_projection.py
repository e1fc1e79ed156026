from itertools import pairwise

import numpy as np
import pytest

from lvqstudio.dissimilarities import (
    Euclidean,
    GammaDivergence,
    LearnedMatrix,
    WeightedEuclidean,
)
from lvqstudio.learning.network import Network
from lvqstudio.learning.projection import project
from lvqstudio.learning.settings import Settings
from lvqstudio.learning.training import train


def clusters(classes, width, seed=0):
    rng = np.random.default_rng(seed)
    labels = np.arange(120) % classes
    return np.abs(
        2 * rng.normal(size=(classes, width))[labels] + rng.normal(size=(120, width))
    ), labels


def test_a_map_of_rank_two_keeps_the_learned_distances():
    X, labels = clusters(3, 6)
    *_, last = train([X], labels, (LearnedMatrix(rank=2),), Settings(epochs=10))
    flat = project(last.network, [X])
    seen = np.linalg.norm(flat.samples[:, None] - flat.prototypes, axis=2)
    true = np.sqrt(last.network.distances([X]))
    assert seen / seen.mean() == pytest.approx(true / true.mean(), abs=1e-3)


def test_a_block_without_weight_moves_no_point():
    (X, labels), (noise, _) = clusters(3, 4), clusters(3, 4, seed=1)
    omega = np.diag([1.0, 0.0])[None]
    network = Network((Euclidean(),) * 2, (X[:3], noise[:3]), labels[:3], (None, None), omega)
    first, second = (project(network, [X, other]).samples for other in (noise, 9 * noise[::-1]))
    assert first == pytest.approx(second, abs=1e-5)


@pytest.mark.parametrize(
    "each", [GammaDivergence(), LearnedMatrix(), LearnedMatrix("class"), WeightedEuclidean("class")]
)
@pytest.mark.parametrize("classes", [2, 7])
def test_the_map_neither_flips_nor_jumps_while_training(each, classes):
    X, labels = clusters(classes, 12)
    maps = [None]
    for snapshot in train([X], labels, (each,), Settings(epochs=30)):
        maps.append(project(snapshot.network, [X], maps[-1]))
    moves = [np.linalg.norm(a.samples - b.samples, axis=1).mean() for a, b in pairwise(maps[1:])]
    assert 0 < max(moves) < 0.25


@pytest.mark.parametrize("X", [np.arange(6.0)[:, None], np.ones((6, 3))])
def test_one_column_and_equal_rows_have_a_map(X):
    network = Network((Euclidean(),), (X[:2],), np.arange(2), (None,), np.ones((1, 1, 1)))
    flat = project(network, [X], project(network, [X]))
    assert flat.samples.shape == (6, 2) and np.isfinite(flat.angles(0)).all()
