import numpy as np
import pytest
from scipy.spatial.distance import cdist

from lvqstudio.common.errors import InputError
from lvqstudio.dissimilarities import (
    DISSIMILARITIES,
    CauchySchwarz,
    Dissimilarity,
    GammaDivergence,
    KullbackLeibler,
    dissimilarity_named,
)

SAMPLE, PROTOTYPE = np.array([[0.5, 0.3, 0.2]]), np.array([[0.1, 0.3, 0.6]])
BUILT_IN = [name for name, kind in DISSIMILARITIES.items() if kind.__module__.startswith("lvq")]


def distances(dissimilarity, X, W):
    shape = dissimilarity.metric_shape(X.shape[1])
    metric = shape and (np.ones(shape) if len(shape) == 1 else np.eye(*shape))
    return dissimilarity.compare(dissimilarity.prepare(X), dissimilarity.constrain(W), metric)[0]


@pytest.mark.parametrize(
    ("dissimilarity", "expected"),
    [
        (KullbackLeibler(), 0.584996),
        (GammaDivergence(1e-9), 0.584996),
        (GammaDivergence(0.5), 0.537756),
        (CauchySchwarz(), 0.475017),
        (GammaDivergence(1.5), 0.411784),
    ],
)
def test_gamma_divergence_matches_the_reference_values_at_any_scale(dissimilarity, expected):
    assert distances(dissimilarity, SAMPLE, PROTOTYPE) == pytest.approx(expected, abs=1e-6)
    assert distances(dissimilarity, 70 * SAMPLE, PROTOTYPE / 9) == pytest.approx(expected, abs=1e-6)


def test_the_sample_is_the_first_argument():
    assert distances(GammaDivergence(1.5), PROTOTYPE, SAMPLE) == pytest.approx(0.459924, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "theirs"),
    [
        ("euclidean", "euclidean"),
        ("weighted", "euclidean"),
        ("matrix", "euclidean"),
        ("manhattan", "cityblock"),
        ("cosine", "cosine"),
    ],
)
def test_geometric_distances_agree_with_scipy(name, theirs):
    X, W = np.split(np.random.default_rng(0).normal(size=(30, 7)), [25])
    np.testing.assert_allclose(distances(dissimilarity_named(name), X, W), cdist(X, W, theirs))


def test_hellinger_matches_its_formula():
    expected = np.linalg.norm(SAMPLE**0.5 - PROTOTYPE**0.5) / 2**0.5
    assert distances(dissimilarity_named("hellinger"), SAMPLE, PROTOTYPE) == pytest.approx(expected)


@pytest.mark.parametrize("name", BUILT_IN)
def test_empty_bins_and_empty_rows_give_finite_distances(name):
    rng = np.random.default_rng(1)
    X = rng.random((20, 9)) * (rng.random((20, 9)) < 0.3)
    X[0] = 0
    d = distances(dissimilarity_named(name), X, X)
    assert np.isfinite(d).all()
    assert (d >= 0).all()
    assert (np.diag(d)[X.any(axis=1)] < 0.03).all()


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_record_rebuilds_the_dissimilarity(name):
    dissimilarity = dissimilarity_named(name)
    assert Dissimilarity.from_parts(*dissimilarity.to_parts()) == dissimilarity


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match="hellinger"):
        dissimilarity_named("chi")
