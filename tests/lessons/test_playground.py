from dataclasses import replace

import numpy as np
import pytest

from lvqstudio.common.errors import InputError
from lvqstudio.data.dataset import Table
from lvqstudio.lessons import geometry
from lvqstudio.lessons.board import METHOD_TITLES, Board
from lvqstudio.lessons.playground import Playground
from lvqstudio.lessons.point_sets import table_points
from lvqstudio.lessons.scenes import MOST_CLASSES, MOST_POINTS, Plane, Points
from lvqstudio.lessons.working import arrows, working
from tests.lessons.playing import played, solved

VIEW = np.array([[-5.0, -5], [5, 5], [-5, 5], [5, -5]])
SLANT = ((1.0, 0.7), (0.1, 0.5))


def test_reset_repeats_a_run_and_new_start_draws_another():
    playground = Playground(Plane("moons", "lvq1", per_class=3))
    start, end = playground.board.prototypes, played(playground).prototypes
    playground.run.back()
    playground.follow_run()
    assert (playground.board.prototypes != end).any()
    playground.run.reset()
    playground.follow_run()
    assert (playground.board.prototypes == start).all()
    assert (played(playground).prototypes == end).all()
    playground.new_start()
    assert playground.run.position == 0 and (playground.board.prototypes != start).any()


def test_the_arrows_point_down_the_slope_of_mu():
    board = Playground(Plane("three clouds", "gmlvq", metric=SLANT, per_class=2)).board
    for point in (0, 50, 100):
        for arrow in arrows(board, point):
            for axis in range(2):
                moved = board.prototypes.copy()
                moved[arrow.prototype, axis] += 1e-6
                slope = (replace(board, prototypes=moved).mu - board.mu)[point] / 1e-6
                assert arrow.move[axis] == pytest.approx(-slope, abs=1e-4)


def test_the_numbers_are_those_of_a_hand_calculation():
    points = Points(((0, 0, 0), (5, 5, 1)))
    board = Board.of(Plane(points, prototypes=((1, 2, 0), (3, -1, 1))))
    own, other, mu = (line.formula for line in working(board, 0))
    assert own.endswith("1.00^2 + 2.00^2 = 5.00") and other.endswith("3.00^2 + 1.00^2 = 10.00")
    assert r"\frac{5.00 - 10.00}{5.00 + 10.00}" in mu and mu.endswith("{-0.33}")


@pytest.mark.parametrize("seed", range(4))
def test_regions_and_balls_agree_with_the_distances(seed):
    rng = np.random.default_rng(seed)
    metric = tuple(map(tuple, rng.normal(np.eye(2), 0.3)))
    board = Playground(Plane("three clouds", "gmlvq", metric=metric, per_class=3, seed=seed)).board
    regions = geometry.regions(board, VIEW)
    places = rng.uniform(-5, 5, (100, 2))
    for place, winner in zip(places, board.distances_from(places).argmin(axis=1), strict=True):
        x, y = (regions.corners[regions.cells[winner]] - place).T
        turns = np.sign(x * np.roll(y, 1) - y * np.roll(x, 1))
        assert abs(turns.sum()) == len(turns), "The place lies outside its winner's cell."
    outline = board.prototypes[0] + geometry.ball(board, 1.3)
    assert board.distances_from(outline)[:, 0] == pytest.approx(1.3)


def test_erasing_keeps_the_picked_and_the_chosen_points():
    playground = Playground(Plane("two clouds", "cover", chosen=(5, 40), picked=9))
    before = playground.board
    playground.erase(np.array([0, 7]))
    assert (playground.board.prototypes == before.prototypes).all()
    assert (playground.board.points[playground.picked] == before.points[9]).all()


def test_a_solution_for_rows_that_were_erased_meanwhile_is_dropped():
    playground = Playground(Plane("two clouds", "medoids"))
    problem = playground.problem()
    playground.erase(np.arange(25, 55))
    playground.accept(problem, problem.solve())
    assert not len(playground.board.prototypes)
    assert len(solved(playground).board.prototypes) == 2


def test_no_flawless_set_exists_where_two_classes_share_a_spot():
    playground = Playground(Plane(Points(((0, 0, 0), (0, 0, 1), (1, 1, 1))), "consistent"))
    with pytest.raises(InputError, match="on one spot"):
        solved(playground)


@pytest.mark.parametrize("seed", range(2))
def test_random_edits_leave_a_scene_that_draws_and_saves(seed):
    rng = np.random.default_rng(seed)
    playground = Playground(Plane("empty", beside=(("glvq", "medoids"), ())[seed % 2]))
    for _ in range(150):
        board, place, act = playground.board, rng.uniform(-3, 3, 2), rng.integers(9)
        point = int(rng.integers(len(board.points) or 1))
        if act < 3 or not len(board.points):
            playground.add_point(place, int(rng.integers(3)))
        elif act == 3:
            playground.erase(np.flatnonzero(board.points[:, 0] > place[0]))
        elif act == 4:
            playground.change(method=str(rng.choice(list(METHOD_TITLES))))
        elif act == 5:
            playground.pick(point)
            playground.toggle(point)
            playground.move_point(point, place)
        elif act == 6 and len(board.prototypes) and (board.learns or board.selects):
            playground.move_prototype(0, place)
        elif act == 7:
            playground.leave_to_solver()
        else:
            (playground.run.step if rng.random() < 0.7 else playground.run.back)()
            playground.follow_run()
        for board in solved(playground).boards:
            working(board, playground.in_focus)
            if board.classifies:
                assert len(geometry.regions(board, VIEW).cells) == len(board.prototypes)
        again = solved(Playground(playground.saved())).board
        assert (again.points == playground.board.points).all()
        assert len(again.prototypes) == len(playground.board.prototypes)


def _table(values, labels):
    names = tuple(map(str, range(len(values))))
    return Table(title="", names=names, labels=labels, columns=("a", "b"), values=values, blocks={})


def test_a_large_table_is_thinned_and_says_so():
    values = np.random.default_rng(0).normal(100, (1, 500), (3000, 2))
    values[0, 1] = np.nan
    points, note = table_points(_table(values, tuple(f"c{at % 15}" for at in range(3000))), 0, 1)
    assert (len(points.rows), len(points.classes)) == (MOST_POINTS, MOST_CLASSES)
    assert np.std(points.rows, axis=0)[:2] == pytest.approx(1, abs=0.01)
    assert all(words in note for words in ("1,000 of 3,000", "empty cell", "largest", "random"))
    assert table_points(_table(values[1:5], tuple("abab")), 0, 1)[1] == ""
    with pytest.raises(InputError, match="fewer than two classes"):
        table_points(_table(values[:2], tuple("ab")), 0, 1)
