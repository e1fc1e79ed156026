from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from lvqstudio.data.writing import write_sheet
from lvqstudio.gui.pages.results.page import TABS
from lvqstudio.model.model import load_model
from lvqstudio.study.project import open_project, save_project
from tests.tables import blobs, write_table

NAMES = np.array(["<b>x</b>", "=1+1", "a&b"])


def table(path, seed=0, **groups):
    values, labels = blobs(seed, gap=2)
    return write_table(path, values, NAMES[labels], **groups)


def open_tab(user, page, name):
    user.click(page.tab_bar, page.tab_bar.tabRect(list(TABS).index(name)).center())
    user.wait()
    assert page.tab(name).isVisible()
    return page.tab(name)


def click_row(user, view, row):
    user.click(view.viewport(), view.position_of(row))
    user.wait()


def press(user, text):
    user.click(text)
    user.wait()


@pytest.fixture
def page(user, tmp_path):
    """The page after one run on a table in which one class was seen with one camera only."""
    cameras = ["old" if 20 <= row < 40 or row % 2 else "new" for row in range(60)]
    user.open(table(tmp_path / "rows.csv", camera=cameras))
    page = user.go_to("results")
    assert "No scores yet" in user.reads()
    press(user, "Cross-validate")
    return page


def test_scores_are_shown_and_go_out_of_date_with_the_plan(user, page):
    scores = page.session.run.validation.scores
    assert f"{100 * scores.balanced_accuracy.value:.1f} %" in user.reads()
    assert "Chance 33.3 %" in user.reads() and "60 rows: 4-fold" in user.reads()
    assert [row[0] for row in page.tab("scores").table.grid.rows] == list(NAMES)
    assert all(finding.message in user.reads() for finding in page.session.run.cautions)

    user.qtbot.keyClick(page.plan.folds, Qt.Key.Key_Up)
    assert "out of date: the settings have changed" in page.messages.text("stale")
    press(user, "Cross-validate")
    assert "5-fold" in user.reads() and not page.messages.names()


def test_a_cell_opens_its_samples_and_no_tab_widens_the_window(user, page):
    validation, mistakes = page.session.run.validation, open_tab(user, page, "mistakes")
    user.click(mistakes.confusion, mistakes.confusion.position_of(1, 1))
    user.wait()
    assert list(page.session.selection.names) == validation.confused(1, 1)
    click_row(user, mistakes.table, 0)
    true, predicted = mistakes.table.grid.rows[0][:2]
    assert page.session.selection.title.startswith(f"{true}, taken for {predicted}")
    for name in TABS.keys() - {"prototypes"}:
        open_tab(user, page, name)
        assert user.window.inspector.isVisible()
        assert user.window.minimumSizeHint().width() <= 1366


def test_new_sites_and_separate_rows_stay_with_the_run_and_reach_the_report(user, page, tmp_path):
    open_tab(user, page, "new")
    press(user, "Leave out each in turn")
    assert "Untested at a new camera: =1+1." in user.reads()
    user.will_choose(table(tmp_path / "later.csv", seed=1))
    press(user, "Test on another table…")
    assert "60 rows: a separate test set" in user.reads()

    mistakes = open_tab(user, page, "mistakes")
    click_row(user, mistakes.table, 0)
    assert mistakes.gallery.isVisible() and not page.session.selection.names

    save_project(page.session.study, tmp_path / "p.lvqproj")
    run = open_project(tmp_path / "p.lvqproj").run
    assert run.site_test.untested_classes == ["=1+1"] and run.separate_test.title == "later"

    user.will_choose(tmp_path / "report.html")
    user.window.menus.actions["save-report"].trigger()
    user.wait()
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Test on a new site" in text and "rows from “later”" in text
    assert "--leave-out camera" in text and "incomplete" in text


def test_runs_are_compared_renamed_removed_and_put_back(user, page):
    session = page.session
    session.change(replace(session.study, edits=session.study.edits.with_excluded(["2"], True)))
    user.wait()
    press(user, "Cross-validate")
    runs = open_tab(user, page, "runs")
    first, second = (row[0] for row in runs.table.grid.rows)
    assert "out of date" in first and "Current" in second

    click_row(user, runs.table, 0)
    runs.name.selectAll()
    user.qtbot.keyClicks(runs.name, "<i>old")
    user.qtbot.keyClick(runs.name, Qt.Key.Key_Return)
    press(user, "Make current")
    assert session.model_name == "<i>old"
    assert "the data has changed" in page.messages.text("stale")
    press(user, "Remove")
    press(user, "Remove")
    assert session.model is None
    press(user, "Put back")
    assert [run.name for run in session.study.runs] == [session.model_name] == ["2. Default"]


def test_the_datas_own_split_is_used_until_it_is_switched_off(user, tmp_path):
    user.open(table(tmp_path / "rows.csv", split=["train", "train", "test"] * 20))
    page = user.go_to("results")
    press(user, "Train and test")
    assert "20 rows: the data's own test split" in user.reads()
    page.plan.split.click()
    press(user, "Cross-validate")
    assert "60 rows: 4-fold" in user.reads()


def test_a_model_from_a_file_is_tested_with_no_data_open(user, page, tmp_path):
    page.session.model.save(tmp_path / "m.lvq")
    page.session.history = None
    page.session.use_model(load_model(tmp_path / "m.lvq"), "m.lvq")
    assert "was not tested here" in user.reads() and not page.report_button.isEnabled()
    model = page.session.model
    assert f"{100 * model.scores['balanced_accuracy']:.1f} %\nChance 33.3 %" in user.reads()
    prototypes = open_tab(user, page, "prototypes")
    assert [item.class_index for item in prototypes.gallery.items] == list(model.network.labels)
    assert not prototypes.view.curves.is_empty
    features = open_tab(user, page, "blocks").features
    assert features.isVisible() and sorted(features.names) == sorted(model.recipe.columns)
    assert features.values.sum() == pytest.approx(1)
    user.click(page.tab_bar, page.tab_bar.tabRect(0).center())
    user.will_choose(tmp_path / "rows.csv")
    press(user, "Test on a table…")
    assert "was trained on 60 of these 60 samples" in user.reads()


def test_a_corrected_model_shows_its_blocks_and_which_carried_the_site(user, tmp_path):
    farms, labels = np.arange(60) % 2, np.arange(60) // 20
    values = np.random.default_rng(0).normal(size=(60, 4)) + 2 * labels[:, None]
    values[:, 2:] += 5 * farms[:, None]
    rows = ([*x, f"Farm {f}", NAMES[c]] for x, f, c in zip(values, farms, labels, strict=True))
    write_sheet(tmp_path / "rows.csv", ["a.1", "a.2", "b.1", "b.2", "farm", "class"], rows)
    user.open(tmp_path / "rows.csv")
    session, page = user.window.session, user.go_to("results")
    session.change(replace(session.study, recipe=replace(session.study.recipe, correct_for="farm")))
    press(user, "Cross-validate")
    blocks = open_tab(user, page, "blocks")
    assert blocks.sites.isVisible() and blocks.sites.names == ["b", "a"]
    user.will_choose(tmp_path / "report.html")
    press(user, "Save report…")
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Which blocks carried the farm" in text and "a fifth of that of a random farm" in text

    session.use_model(session.model, "From a file")
    assert blocks.isVisible() and blocks.sites.isVisible() and not blocks.lost.isVisible()
    assert np.allclose(blocks.relevance.matrix, session.model.scaled_relevance[0])


def test_only_the_first_simpler_model_has_an_unspoilt_score(user, page):
    view = open_tab(user, page, "simpler")
    press(user, "Find a simpler model")
    for point, spoilt in ((0, False), (1, True), (0, False)):
        view.plot.set_current(point)
        press(user, "Score and use this model")
        assert ("hand-picked" in page.session.model.cautions) == spoilt
        assert ("optimistic" in view.messages.text("score")) == spoilt


def test_one_click_makes_the_papers_table_on_the_same_samples(user, leaves, tmp_path):
    user.open(leaves)
    session, page = user.window.session, user.go_to("results")
    study = session.study
    edits = study.edits.with_excluded(study.loaded.names[:1], True)
    session.change(replace(study, edits=edits, plan=replace(study.plan, folds=2, repeats=1)))
    user.wait()
    runs = open_tab(user, page, "runs")
    press(user, "Make the paper's table")
    made = session.study.runs
    assert [run.model.recipe.preset for run in made] == [
        "paper-joined",
        "paper-hsv",
        "paper",
        "default",
    ]
    assert {run.validation.names for run in made} == {study.loaded.names[1:]}
    assert session.run is made[-1] and session.why_stale(session.run) is None
    assert runs.paper.grid.rows[2][3:] == ["0.963", "0.977"] and "other photos" in user.reads()

    blocks = open_tab(user, page, "blocks")
    assert sorted(blocks.importance.names) == sorted(session.model.recipe.block_titles)
    blocks.spread.click()
    assert np.allclose(blocks.relevance.matrix, session.run.validation.relevance.std(axis=0))
    user.will_choose(tmp_path / "report.pdf")
    press(user, "Save report…")
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
