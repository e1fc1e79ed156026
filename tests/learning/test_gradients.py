import itertools

import numpy as np
import pytest

from lvqstudio.dissimilarities import (
    CauchySchwarz,
    Cosine,
    Euclidean,
    GammaDivergence,
    Hellinger,
    KullbackLeibler,
    LearnedMatrix,
    Manhattan,
    WeightedEuclidean,
)
from lvqstudio.learning.objective import Batch, Objective
from lvqstudio.learning.settings import Settings
from lvqstudio.learning.space import ParameterSpace
from lvqstudio.learning.start import Start, initial_network

DISSIMILARITIES = [
    GammaDivergence(0.5),
    GammaDivergence(1.5),
    KullbackLeibler(),
    CauchySchwarz(),
    Hellinger(),
    Euclidean(),
    Manhattan(),
    Cosine(),
    WeightedEuclidean(),
    WeightedEuclidean(scope="class"),
    LearnedMatrix(),
    LearnedMatrix(rank=1),
    LearnedMatrix(rank=2),
    LearnedMatrix(scope="class", rank=3),
    LearnedMatrix(scope="prototype"),
]


def assert_gradient_matches_finite_differences(dissimilarities, settings):
    rng = np.random.default_rng(5)
    labels = np.arange(24) % 3
    blocks = [rng.random((24, 4)) + 0.3 + np.eye(4)[labels] for _ in dissimilarities]
    network = initial_network(blocks, labels, dissimilarities, settings, Start(), rng)
    space = ParameterSpace(network, blocks, settings.relevance)
    objective = Objective(space, Batch(network.prepare(blocks), labels, rng.random(24)), settings)

    movable = np.ones_like(space.origin)
    if settings.relevance in ("fixed", "diagonal"):
        space.omega.of(movable)[:] = np.eye(len(blocks)) * (settings.relevance == "diagonal")
    vector = space.constrain(space.origin + movable * rng.uniform(0.01, 0.1, len(movable)))
    gradient = objective(vector).gradient
    assert not gradient[movable == 0].any()
    for segment in space.segments:
        step = np.zeros_like(vector)
        step[segment.span] = rng.normal(size=step[segment.span].shape)
        step *= 1e-6 * movable
        up, down = (objective(space.constrain(vector + sign * step)).cost for sign in (1, -1))
        assert (up - down) / 2e-6 == pytest.approx(gradient @ step / 1e-6, rel=1e-4, abs=1e-8)


@pytest.mark.parametrize("dissimilarity", DISSIMILARITIES, ids=repr)
@pytest.mark.parametrize("relevance", ["fixed", "diagonal", "full", "signed"])
def test_every_combination(dissimilarity, relevance):
    for per_class, activation, regularisation, others in itertools.product(
        (False, True), ("identity", "sigmoid"), (0.0, 0.1), ((), (Euclidean(), GammaDivergence()))
    ):
        settings = Settings(
            prototypes_per_class=(2, 1, 3),
            relevance=relevance,
            relevance_per_class=per_class,
            activation=activation,
            regularisation=regularisation,
            start="informed" if per_class else "plain",
        )
        assert_gradient_matches_finite_differences((dissimilarity, *others), settings)


def test_all_dissimilarities_in_one_model():
    assert_gradient_matches_finite_differences(tuple(DISSIMILARITIES), Settings())
