"""The paper's examples, the defaults, odd data and cancelling."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris, load_wine

from lvqstudio.common.errors import Cancelled, InputError
from lvqstudio.selection import (
    LOSSES,
    SelectionSettings,
    euclidean_columns,
    loss_terms,
    problem,
    program,
    resolve,
    select,
)
from tests.selection.problems import blobs, distance_matrix, greedy_cover_loss, standardised_table

FOUR_LOSSES = ("cover", "lmnn", "soft-cover", "hybrid")


def on_a_line(points, labels, **settings):
    return select(distance_matrix(points), labels, SelectionSettings(effort=0.05, **settings))


def clouds(size):
    X, labels = blobs(np.random.default_rng(size), size, 3, 3)
    return distance_matrix(X), labels


def cancel_at(stage, call=1):
    calls = []

    def progress(now, done, total):
        calls.extend([now] if now == stage else [])
        if len(calls) >= call:
            raise Cancelled

    return progress


def test_the_papers_figure_1_borders_against_medoids():
    points, labels = [0, 1, 2, 3, 4, 5, 12, 13, 14, 15], np.repeat([0, 1], 5)
    assert on_a_line(points, labels, loss="medoids").prototypes.tolist() == [2, 7]
    fewest = on_a_line(points, labels, loss="consistent")
    assert fewest.prototypes.tolist() == [4, 5]
    assert fewest.optimal


def test_the_papers_figure_3_costs_two_plus_two_lambda():
    points, labels = [-1, 0, 1, 4.5, 4, 5, 6], np.array([0, 0, 0, 0, 1, 1, 1])
    found = on_a_line(points, labels, epsilon=1, cost=0.7)
    assert found.prototypes.tolist() == [1, 5]
    assert (found.terms.pull, found.terms.push) == (1, 1)
    assert found.loss == pytest.approx(2 + 2 * 0.7)


def test_the_papers_figure_4_only_a_margin_feels_both_mistakes():
    d, labels = distance_matrix([0, 3, 2, 5])[:, [0, 3]], np.array([0, 0, 1, 1])
    assert d.argmin(axis=1).tolist() == [0, 1, 0, 1]
    settings = SelectionSettings(epsilon=1.5, cost=1, margin=0.5)
    pushes = [
        loss_terms(d, labels, np.array([0, 1]), replace(settings, loss=loss)).push
        for loss in ("cover", "lmnn", "hybrid")
    ]
    assert pushes == pytest.approx([0, 3, 2])


def test_the_papers_appendix_lets_a_sample_stand_for_the_class_around_it():
    X = [[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1], [9, 9]]
    labels = np.array(["b", "a", "a", "a", "a", "b"])
    found = on_a_line(X, labels, loss="cover-any-class", epsilon=1, cost=0.5)
    assert found.prototypes.tolist() == [0, 5]
    assert found.prototype_labels.tolist() == ["a", "b"]
    assert found.loss == 3 < on_a_line(X, labels, epsilon=1, cost=0.5).loss


@pytest.mark.parametrize(("epsilon", "best", "greedy"), [(1.5, 469, 506), (2, 593, 607)])
def test_the_optima_of_segmentation(shared_data, epsilon, best, greedy):
    X, labels = standardised_table(shared_data, "segmentation")
    found = select(euclidean_columns(X), labels, SelectionSettings(epsilon=epsilon, cost=1))
    assert (found.loss, found.optimal) == (best, True)
    assert greedy_cover_loss(euclidean_columns(X), labels, epsilon, 1) == greedy


@pytest.mark.parametrize("load", [load_iris, load_wine, load_digits])
@pytest.mark.parametrize("loss", FOUR_LOSSES)
def test_defaults_classify_well_with_few_prototypes(load, loss):
    X, labels = load(return_X_y=True)
    d = distance_matrix(X / X.std(axis=0) if load is load_wine else X)
    found = select(d[::2, ::2], labels[::2], SelectionSettings(loss, effort=0.05))
    predicted = found.prototype_labels[d[1::2, 2 * found.prototypes].argmin(axis=1)]
    assert np.mean(predicted == labels[1::2]) > 0.88
    assert len(found.prototypes) <= 10 * len(set(labels))


@pytest.mark.parametrize("loss", LOSSES)
def test_the_seed_decides_and_the_units_do_not(loss):
    d, labels = clouds(120)
    settings = SelectionSettings(loss, exact=False, effort=0.05)
    sets = [select(d * unit, labels, settings).prototypes for unit in (1, 2.0**-30, 2.0**30)]
    assert sets[0].tolist() == sets[1].tolist() == sets[2].tolist()


@pytest.mark.parametrize("count", [None, 20])
@pytest.mark.parametrize("loss", [*FOUR_LOSSES, "medoids", "median-glvq", "cover-any-class"])
def test_a_longer_search_is_never_worse_and_keeps_the_rules(loss, count):
    d, labels = clouds(240)
    d = d * np.random.default_rng(0).uniform(0.8, 1.2, d.shape)
    banned = tuple(range(100, 140))
    settings = SelectionSettings(
        loss, count=count, per_class=4, exact=False, pinned=(0, 3), banned=banned
    )
    runs = [select(d, labels, replace(settings, effort=effort)) for effort in (0, 0.01, 0.1)]
    assert runs[0].loss + 1e-9 >= runs[1].loss >= runs[2].loss - 1e-9
    for found in runs:
        assert {0, 3} <= set(found.prototypes) <= set(range(240)) - set(banned)
        assert set(found.prototype_labels) == {0, 1, 2}
        assert count in (None, len(found.prototypes))


def test_consistent_makes_no_mistake():
    d, labels = clouds(300)
    found = select(d, labels, SelectionSettings("consistent", effort=0.1))
    assert (found.prototype_labels[d[:, found.prototypes].argmin(axis=1)] == labels).all()
    condensed = select(d, labels, SelectionSettings("consistent", effort=0))
    assert found.loss == len(found.prototypes) < condensed.loss


def test_one_medoid_a_class_is_proven_at_any_size():
    d, labels = clouds(600)
    found = select(d, labels, SelectionSettings("medoids"))
    assert found.optimal
    sums = np.where(labels[:, None] == labels, d, 0).sum(axis=0)
    assert found.loss == pytest.approx(sum(sums[labels == label].min() for label in range(3)))


def test_past_the_memory_limit_only_some_samples_are_candidates(monkeypatch):
    monkeypatch.setattr(problem, "TABLE_BYTES", 8 * 120 * 15)
    d, labels = clouds(120)
    found = select(d, labels, SelectionSettings("lmnn", effort=0.05, pinned=(7,)))
    assert 7 in found.prototypes
    assert not found.optimal
    terms = loss_terms(d[:, found.prototypes], labels, found.prototype_labels, found.settings)
    assert found.loss == pytest.approx(terms.total)
    with pytest.raises(InputError, match="too many"):
        select(d, labels, SelectionSettings("consistent"))


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(
    "points", [[0, 1, 2, 9], [0, 1, 2, 2], [3, 3, 3, 3]], ids=["apart", "twins", "all equal"]
)
def test_a_class_of_one_and_equal_samples(loss, points):
    labels = np.array([0, 0, 0, 1])
    if loss == "consistent" and points[2] == points[3]:
        with pytest.raises(InputError, match=r"and 3 .* equal but have different labels"):
            on_a_line(points, labels, loss=loss)
        return
    found = on_a_line(points, labels, loss=loss, per_class=2)
    assert found.optimal
    assert np.isfinite(found.loss)
    assert set(found.prototype_labels) == {0, 1}


def test_a_ball_of_no_size_holds_only_equal_samples():
    found = on_a_line([0, 0, 1, 5, 5, 6], np.repeat([0, 1], 3), epsilon=0, cost=1.5)
    assert (found.terms.pull, found.terms.push, found.loss) == (2, 0, 5)


def test_a_ball_that_holds_everything_leaves_one_prototype_a_class():
    found = on_a_line([0, 0, 1, 5, 5, 6], np.repeat([0, 1], 3), epsilon=1e300, cost=1)
    assert (found.terms.pull, found.terms.push, found.loss) == (0, 6, 8)


def test_a_hand_picked_set_may_lack_a_class():
    d, labels = distance_matrix([0, 1, 5, 6])[:, [0]], np.array([0, 0, 1, 1])
    settings = SelectionSettings(epsilon=1, cost=1, margin=1)
    assert loss_terms(d, labels, labels[:1], settings).total == 3
    assert np.isnan(loss_terms(d, labels, labels[:1], replace(settings, loss="lmnn")).total)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"loss": "best"}, "no loss called best"),
        ({"epsilon": -1}, "at least 0"),
        ({"cost": np.nan}, "at least 0"),
        ({"loss": "hybrid", "epsilon": 0}, "above 0"),
        ({"loss": "soft-cover", "softness": 0}, "above 0"),
        ({"count": 1}, "too few"),
        ({"count": 5}, "from 4 samples"),
        ({"loss": "consistent", "count": 2}, "leave it unset"),
        ({"pinned": (4,)}, "from 0 to 3"),
        ({"pinned": (1,), "banned": (1,)}, "both pinned and banned"),
        ({"banned": (0, 1)}, "one class is banned"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        on_a_line([0, 1, 5, 6], np.array([0, 0, 1, 1]), **settings)


@pytest.mark.parametrize(
    ("d", "labels", "message"),
    [
        (np.ones((2, 2)), [0, 0], "more than one class"),
        (np.ones((2, 3)), [0, 1], "2 × 2 distances"),
        (np.full((2, 2), np.nan), [0, 1], "missing"),
        (-np.ones((2, 2)), [0, 1], "negative"),
    ],
)
def test_bad_data_is_named(d, labels, message):
    with pytest.raises(InputError, match=message):
        select(d, labels, SelectionSettings())


def test_resolve_keeps_what_is_given():
    settings = resolve(SelectionSettings("hybrid", epsilon=7, cost=0), *clouds(30))
    assert (settings.epsilon, settings.cost) == (7, 0)
    assert settings.margin > 0


def test_cancelling_keeps_the_best_set_so_far():
    d, labels = clouds(240)
    settings = SelectionSettings("lmnn", count=12)
    moments = [cancel_at("Measuring distances"), cancel_at("Searching"), cancel_at("Searching", 99)]
    runs = [select(d, labels, settings, progress) for progress in moments]
    assert all(run.cancelled and not run.optimal and len(run.prototypes) == 12 for run in runs)
    assert runs[0].loss > runs[1].loss > runs[2].loss


def test_a_quick_proof_that_outlasts_its_thread_gives_the_same_set(monkeypatch):
    d, labels = clouds(18)
    usual = select(d, labels, SelectionSettings("lmnn"))
    monkeypatch.setattr(program, "THREAD_SECONDS", 1e-9)
    slow = select(d, labels, SelectionSettings("lmnn"))
    assert slow.optimal and slow.prototypes.tolist() == usual.prototypes.tolist()


def test_a_long_proof_can_be_cancelled_and_leaves_the_searched_set():
    d, labels = clouds(120)
    settings = SelectionSettings("hybrid", effort=0.05)
    stages = []

    def progress(stage, done, total):
        stages.append(stage)
        if "Searching" in stages[-6:-5] and "Searching" not in stages[-5:]:
            raise Cancelled

    found = select(d, labels, replace(settings, exact=True), progress)
    assert found.cancelled and not found.optimal
    assert found.loss == select(d, labels, settings).loss


@pytest.mark.parametrize("loss", ["lmnn", "median-glvq"])
def test_a_hopeless_proof_is_refused_before_any_search(loss):
    settings = SelectionSettings(loss, per_class=3, exact=True)
    with pytest.raises(InputError, match="1,100 samples are too many"):
        select(*clouds(1100), settings, cancel_at("Searching"))
