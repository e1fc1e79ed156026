import numpy as np

from lvqstudio.selection.coverage import coverage, coverage_curve, default_epsilon
from tests.selection.problems import distance_matrix

LABELS = np.array([0, 0, 0, 1, 1, 1])
D = distance_matrix([0, 1, 4, 5, 6, 9])[:, [0, 3]]
PROTOTYPE_LABELS = LABELS[[0, 3]]


def test_a_ball_includes_its_boundary():
    found = coverage(D, LABELS, PROTOTYPE_LABELS, 1)
    assert np.flatnonzero(found.uncovered).tolist() == [2, 5]
    assert np.flatnonzero(found.intruding).tolist() == [2]


def test_the_curve_agrees_with_each_radius():
    radii = np.arange(11) / 2
    shares = coverage_curve(D, LABELS, PROTOTYPE_LABELS, radii)
    for radius, covered, intruding in zip(radii, *shares, strict=True):
        found = coverage(D, LABELS, PROTOTYPE_LABELS, radius)
        assert (covered, intruding) == (found.covered.mean(), found.intruding.mean())


def test_the_default_radius_covers_most_and_is_never_zero():
    d = distance_matrix([0, 1, 2, 10, 11, 12])[:, [0, 3]]
    assert default_epsilon(d, LABELS, PROTOTYPE_LABELS) == 2
    assert default_epsilon(distance_matrix([0, 4]), PROTOTYPE_LABELS, PROTOTYPE_LABELS) == 2
