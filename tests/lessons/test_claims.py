"""Each step of each lesson is played as its text asks, and what the text promises is asserted."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from lvqstudio.lessons import geometry
from lvqstudio.lessons.files import find_lesson, read_lesson, shipped_lessons
from lvqstudio.lessons.histograms import both_ways, with_bar
from lvqstudio.lessons.leaves import experiment
from lvqstudio.lessons.playground import Playground
from lvqstudio.lessons.working import arrows
from lvqstudio.selection import LOSSES
from tests.lessons.playing import played, solved

VIEW = np.array([[-9.0, -9], [9, 9], [-9, 9], [9, -9]])


def scenes(name):
    return [step.scene for step in read_lesson(find_lesson(name)).steps]


def planes(name):
    return [solved(Playground(scene)) for scene in scenes(name)]


def after(playground, **fields):
    playground.change(**fields)
    return solved(playground).board


def paid(playground, place=None):
    """Return the pull and the push of the picked point, after moving it."""
    if place is not None:
        playground.move_point(playground.picked, np.array(place))
    board, rows = playground.board, [playground.picked]
    return LOSSES[board.scene.method](board.settings).sums(board.d[rows], board.same[rows])


def off_centre(board):
    means = [board.points[board.labels == label].mean(axis=0) for label in board.prototype_labels]
    return np.hypot(*(board.prototypes - means).T)


def stretch(board):
    reach = np.hypot(*geometry.ball(board, 1).T)
    return reach.max() / reach.min()


@cache
def ending(scene):
    found = experiment(scene)
    return found, found.epochs[-1], list(found.accuracies(found.epochs[-1]).values())


def test_every_lesson_has_a_test_and_every_step_its_words():
    assert len(shipped_lessons()) == 12
    for name, path in shipped_lessons().items():
        assert f"test_{name.replace('-', '_')}" in globals()
        assert all(step.text and step.task and step.notice for step in read_lesson(path).steps)


def test_playground():
    (plane,) = planes("playground")
    assert plane.board.wrong.any()
    assert off_centre(played(plane)).max() < 0.6
    plane.move_prototype(0, np.array([-3.5, 2.5]))
    assert off_centre(played(plane)).max() < 0.6


def test_nearest_prototype():
    two, beside, chequers = planes("nearest-prototype")
    two.move_prototype(0, np.array([-1.0, 2]))
    ((start, end),) = geometry.regions(two.board, VIEW).borders
    assert np.subtract(*two.board.distances_from(np.array([start, end])).T) == pytest.approx(
        0, abs=1e-6
    )

    stray = np.array([[2.6, 0.9]])
    beside.add_point(stray[0], 0)
    few, neighbours = beside.boards
    assert few.wrong[-1] and len(geometry.regions(few, VIEW).borders) == 1
    assert not neighbours.wrong.any()
    assert neighbours.prototype_labels[neighbours.distances_from(stray + 0.02).argmin()] == 0

    assert played(chequers).wrong.mean() > 0.2
    chequers.change(per_class=2)
    board = played(chequers)
    assert (len(board.points), len(board.prototypes)) == (88, 4)
    assert board.wrong.sum() <= 2


def test_pull_and_push():
    lvq1, one_point, batch = planes("pull-and-push")
    forces = set()
    while not lvq1.run.at_end:
        before, point = lvq1.board, lvq1.in_focus
        winner = before.d[point].argmin()
        lvq1.run.step()
        lvq1.follow_run()
        agree = before.prototype_labels[winner] == before.labels[point]
        forces.add(agree)
        moves = lvq1.board.prototypes - before.prototypes
        gap = before.points[point] - before.prototypes[winner]
        assert moves[winner] == pytest.approx(gap / 10 if agree else -gap / 10)
        assert moves[winner].any() and not moves[1 - winner].any()
    assert forces == {True, False} and off_centre(lvq1.board).max() < 0.6

    point = one_point.picked
    for place, sign in (((-0.5, 0), -1), ((0, 0), 0), ((0.5, 0), 1)):
        one_point.move_point(point, np.array(place))
        board = one_point.board
        assert np.sign(board.mu[point].round(9)) == sign
        pull, push = arrows(board, point)
        assert (
            pull.move @ (place - board.prototypes[0])
            > 0
            > push.move @ (place - board.prototypes[1])
        )

    assert batch.board.wrong.mean() > 0.5
    board = played(batch)
    assert board.mu.mean() < -0.8 and off_centre(board).max() < 0.6
    assert np.abs(board.prototypes - batch.run.states[-2].prototypes).max() < 0.02


def test_metric():
    plain, level, slanted = planes("metric")
    before = played(plain)
    assert stretch(before) == pytest.approx(1)
    assert np.abs(before.mu[np.abs(before.points[:, 0]).argmax()]) < 0.35

    board = played(level)
    assert (board.metric.T @ board.metric)[0, 0] < 0.02 and stretch(board) > 5
    assert board.mu.mean() < before.mu.mean() - 0.3

    board = played(slanted)
    along = np.linalg.svd(board.points - board.points.mean(axis=0))[2][0]
    assert np.linalg.norm(board.metric @ along) < 0.2
    assert stretch(played(Playground(slanted.scene.for_points("three clouds")))) < 2


def test_divergences():
    shapes, order, empty_bin = scenes("divergences")
    assert min(both_ways(shapes, shapes.gamma)) > 0.1
    for scale in (1, 0.5):
        for bar, height in enumerate(shapes.sample):
            shapes = with_bar(shapes, 1, bar, scale * height)
        assert both_ways(shapes, shapes.gamma) == pytest.approx((0, 0), abs=1e-9)
    assert both_ways(order, order.gamma) == pytest.approx((0.412, 0.460), abs=5e-4)
    assert np.subtract(*both_ways(order, 1)) == pytest.approx(0)
    assert both_ways(empty_bin, 2)[0] < both_ways(empty_bin, empty_bin.gamma)[0] / 5


def test_blocks():
    fading, signed, misleading = scenes("blocks")
    found, last, _ = ending(fading)
    assert found.blocks[-1] == "Noise"
    assert found.epochs[0].relevance.diagonal() == pytest.approx([0.25] * 4, abs=0.005)
    assert last.relevance[-1, -1] < 0.02

    last = ending(signed)[1]
    d = last.d[:, 0]
    assert last.relevance.min() < -0.15
    assert d @ last.relevance @ d < 0.5 * last.relevance.diagonal() @ d**2

    last = ending(misleading)[1]
    assert last.falling > 10 and last.relevance[-1, -1] > 0.1
    last = ending(replace(misleading, signed=False))[1]
    assert last.falling == 0 and last.relevance.min() >= 0 and last.relevance[-1, -1] < 0.02


def test_medoids():
    typical, flawless, both = planes("medoids")
    medoids = typical.board
    assert off_centre(medoids).max() < 0.3
    assert set(medoids.labels[medoids.wrong]) == {0}
    typical.move_prototype(0, np.array([-3.0, 1]))
    assert typical.board.terms.total > medoids.terms.total
    typical.leave_to_solver()
    assert solved(typical).board.terms.total == medoids.terms.total

    board = flawless.board
    assert len(board.prototypes) == 2 and not board.wrong.any()
    assert board.prototypes[0, 0] > medoids.prototypes[0, 0] + 0.8
    flawless.move_prototype(0, medoids.prototypes[0])
    assert flawless.board.wrong.any()

    both.add_point(np.array([-2.2, 0.3]), 1)
    left, right = solved(both).boards
    assert len(left.prototypes) == 2 and off_centre(left).max() < 0.5
    assert len(right.prototypes) > 3 and not right.wrong.any()


def test_large_margin():
    ball, push, free = planes("large-margin")
    assert paid(ball) == pytest.approx((1.5, 0.5))
    ball.move_prototype(0, np.array([-0.6, -0.4]))
    assert paid(ball)[0] < 1 and paid(ball)[1] == 0

    assert not push.board.wrong[push.picked] and paid(push)[1] > 0
    after(push, margin=0.5)
    assert paid(push)[1] == pytest.approx(0)

    assert (free.scene.cost, len(free.board.prototypes)) == (4, 2)
    assert off_centre(free.board).max() < 0.9
    assert len(after(free, cost=0.0).prototypes) == len(free.board.points)


def test_epsilon_balls():
    figure, radius, price = planes("epsilon-balls")
    for place, fines in ((None, 2), ((0, 0.7), 1), ((-1.2, 0.3), 0)):
        assert sum(paid(figure, place)) == fines
        for cost in (1.0, 3.5):
            assert after(figure, cost=cost).terms.total == fines + 2 * cost

    terms = [after(radius, epsilon=epsilon).terms for epsilon in np.linspace(0.1, 4, 20)]
    assert (np.diff([t.pull for t in terms]) <= 0).all()
    assert (np.diff([t.push for t in terms]) >= 0).all()
    assert min(t.total for t in terms) < min(terms[0].total, terms[-1].total)

    cheap, dear = price.board, after(price, cost=10.0)
    assert len(dear.prototypes) < len(cheap.prototypes)
    assert dear.coverage.uncovered.sum() > cheap.coverage.uncovered.sum()


def test_no_intruders():
    cover, hybrid, both = planes("no-intruders")
    board = cover.board
    assert board.terms.push == 0 and board.wrong.sum() == 2
    assert np.abs(board.points[board.wrong, 0]).max() < 1
    assert paid(cover) == paid(cover, (-0.5, 0.9)) and not cover.board.wrong[cover.picked]

    assert (hybrid.board.prototypes == board.prototypes).all()
    assert paid(hybrid)[1] > paid(hybrid, (0.1, 0.9))[1] > paid(hybrid, (-0.6, 0.9))[1] == 0

    blind, mended = both.boards
    assert (blind.wrong.sum(), mended.wrong.sum(), len(mended.prototypes)) == (2, 0, 4)
    after(both, cost=3.0)
    assert len(both.boards[1].prototypes) == 2


def test_outlier():
    margin, cover, soft, all_three = planes("outlier")
    assert paid(margin)[0] == pytest.approx(5) and paid(margin, (-1.4, 4.4))[0] == pytest.approx(6)
    assert [paid(cover, (-1.4, y))[0] for y in (9, -0.3, -0.5)] == [1, 1, 0]

    pulls = [paid(soft, (-1.4, y))[0] for y in (-0.4, 1, 3.4, 9)]
    assert pulls[0] == pytest.approx(0.5) and pulls == sorted(pulls) and pulls[-1] <= 1
    after(soft, softness=0.05)
    assert [paid(soft, (-1.4, y))[0] for y in (0, -0.8)] == pytest.approx([1, 0], abs=0.001)

    assert [len(board.prototypes) for board in all_three.boards] == [3, 2, 2]
    assert all_three.board.prototypes[:, 1].max() == 3.4
    all_three.move_point(10, np.array([-1.4, 0.5]))
    assert len(solved(all_three).board.prototypes) == 2


def test_shortcut():
    suspicious, in_the_field, mended = scenes("shortcut")
    assert min(ending(suspicious)[2][:2]) > 0.85
    found, _, (_, same, mixed) = ending(in_the_field)
    assert mixed < same - 0.3
    better, _, (_, score) = ending(mended)
    assert (
        better.sets["New leaves"].dataset.paths
        == found.sets["New, mixed backgrounds"].dataset.paths
    )
    assert score > mixed + 0.2
