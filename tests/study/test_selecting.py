from dataclasses import replace

import numpy as np
import pytest

from lvqstudio.common.errors import Cancelled, InputError
from lvqstudio.data.source import Source
from lvqstudio.model.fitting import Training
from lvqstudio.model.model import load_model
from lvqstudio.model.presets import preset_recipe
from lvqstudio.selection import METHOD_TITLES, SelectionSettings, loss_terms
from lvqstudio.selection.coverage import coverage
from lvqstudio.study.balls import Balls
from lvqstudio.study.picks import Picks
from lvqstudio.study.preparation import prepare
from lvqstudio.study.project import open_project, save_project
from lvqstudio.study.selecting import run_from_picks, run_of_picks, solve, verdict
from lvqstudio.study.study import Study
from lvqstudio.study.yardstick import Ruler
from tests.tables import blobs, table_of

RAW = Picks(distance="raw")


def ruler_of(values, labels, **options):
    table = table_of(values, labels, **options)
    recipe = preset_recipe("default", table)
    recipe = replace(recipe, training=replace(recipe.training, epochs=3))
    study = Study(Source(()), table, recipe, picks=RAW)
    return study, Ruler.for_picks(study, prepare(study, None), None)


def solved(ruler, picks=RAW, **settings):
    picks = picks.with_settings(ruler.yardstick().units, **settings)
    chosen, how = solve(ruler, picks)
    return replace(picks, chosen=chosen, solved=how)


@pytest.mark.parametrize("loss", METHOD_TITLES)
def test_balls_agree_with_the_definitions_at_every_radius(loss):
    values, labels = blobs(per_class=15, gap=2)
    _, ruler = ruler_of(values.round(), labels)
    picks = replace(RAW, chosen=("40", "3", "20", "9"), settings=SelectionSettings(loss))
    balls = Balls.of_picks(ruler.yardstick(), picks)
    assert balls.names == ["3", "9", "20", "40"]
    d = np.linalg.norm(values.round()[:, None] - values.round()[[1, 7, 18, 38]], axis=2)
    for epsilon in (0, 1, 2, 2.5, 99):
        found = coverage(d, labels, balls.labels, epsilon)
        own = labels[:, None] == balls.labels
        inside = (((d <= epsilon) & among).sum(axis=0) for among in (own, ~own))
        assert balls.counts(epsilon) == [*zip(*inside, strict=True)]
        assert sorted(balls.uncovered(epsilon)) == np.flatnonzero(found.uncovered).tolist()
        assert sorted(balls.intruders(epsilon)) == np.flatnonzero(found.intruding).tolist()
        settings = replace(balls.automatic, epsilon=epsilon or 1)
        expected = loss_terms(d, labels, balls.labels, settings)
        assert balls.terms(settings).total == pytest.approx(expected.total)


def test_the_verdict_follows_what_happened_to_the_set():
    _, ruler = ruler_of([[0.0], [1], [2], [7], [8], [9]], "aaabbb")
    yardstick, picks = ruler.yardstick(), solved(ruler, epsilon=1)
    assert picks.chosen == ("3", "6")
    assert verdict(yardstick, picks) == "Proven to be the best set."
    assert "other settings" in verdict(yardstick, picks.with_settings(picks.units, epsilon=2))
    assert "Out of date" in verdict(replace(yardstick, data_key="other"), picks)
    edited = picks.removing(["3"]).adding(["7"])
    assert verdict(yardstick, edited) == "Picked by hand."
    filled = solved(ruler, edited)
    assert "7" in filled.chosen and "3" not in filled.chosen
    assert "given your pins" in verdict(yardstick, filled)
    assert picks.settings_in("another distance").epsilon is None


def test_a_stopped_search_keeps_its_set_and_is_not_scored_as_a_finished_one():
    study, ruler = ruler_of(*blobs(per_class=8))
    ruler.yardstick()

    def stop(*_):
        raise Cancelled

    chosen, how = solve(ruler, RAW, stop)
    picks = replace(RAW, chosen=chosen, solved=how)
    assert verdict(ruler.yardstick(), picks).startswith("Stopped early")
    assert len(run_of_picks(ruler, picks, study.recipe).model.recipe.selection.pinned) == 3


def test_twins_with_different_labels_and_a_class_of_one():
    study, ruler = ruler_of([[0.0], [1], [2], [2], [8], [9], [20]], "aaabbbc")
    with pytest.raises(InputError, match="Samples 4 and 5 are equal"):
        solved(ruler, loss="consistent")
    picks = solved(ruler, epsilon=1)
    assert "8" in picks.chosen
    run = run_of_picks(ruler, picks, study.recipe)
    assert [finding.code for finding in run.cautions] == ["untested-class"]
    with pytest.raises(InputError, match="No prototype stands for c"):
        run_of_picks(ruler, picks.removing(["8"]), study.recipe)


def test_selecting_on_noise_scores_at_chance_though_the_set_fits_every_sample():
    values, labels = blobs(per_class=60, classes=2, gap=0)
    study, ruler = ruler_of(values, labels)
    picks = solved(ruler, loss="consistent", exact=False, effort=0.01)
    run = run_of_picks(ruler, picks, study.recipe)
    assert run.model.predict(values) == list(map(str, labels))
    assert run.model.scores["balanced_accuracy"] < 0.62
    assert not run.cautions


def test_each_fold_starts_from_its_own_selection(monkeypatch, tmp_path):
    values, labels = blobs(per_class=12)
    study, ruler = ruler_of(values, labels)
    picks, starts, start_at = solved(ruler, count=5), [], Training.start_at

    def spy(training, rows):
        starts.append((len(training.labels), rows.tolist()))
        return start_at(training, rows)

    monkeypatch.setattr(Training, "start_at", spy)
    run = run_from_picks(ruler, picks, study.recipe)
    assert starts[0] == (36, [int(name) - 2 for name in picks.chosen])
    assert [(size, len(rows)) for size, rows in starts[1:]] == [(27, 5)] * 8
    assert run.model.selected_rows is None and len(run.model.network.labels) == 5
    assert ruler.prepared.why_stale(run, study) is None

    run.model.save(tmp_path / "model.lvq")
    assert load_model(tmp_path / "model.lvq").recipe == run.model.recipe
    save_project(replace(study.with_run(run), picks=picks), tmp_path / "p.lvqproj")
    opened = open_project(tmp_path / "p.lvqproj")
    reopened = Ruler.for_picks(opened, prepare(opened, None), opened.run.model)
    assert opened.picks == picks
    assert verdict(reopened.yardstick(), opened.picks) == "Proven to be the best set."


def test_a_test_split_is_out_of_reach_of_hand_and_solver():
    values, labels = blobs(per_class=8, classes=2)
    split = np.where(np.arange(16) % 4 == 0, "test", "train")
    study, ruler = ruler_of(values, labels, groups={"split": split})
    assert "2" not in ruler.yardstick().rows
    run = run_of_picks(ruler, RAW.adding(["2", "3", "12"]), study.recipe)
    assert run.prototype_names == ("3", "12")
    assert run.model.recipe.selection.pinned == (1, 10)
    assert run.validation.tested.sum() == 4 and not run.cautions


def test_more_prototypes_than_memory_allows_are_refused():
    _, ruler = ruler_of(*blobs(per_class=2500))
    yardstick = ruler.yardstick()
    with pytest.raises(InputError, match="select at most 6,666"):
        Balls.of_picks(yardstick, RAW.adding(yardstick.rows))
