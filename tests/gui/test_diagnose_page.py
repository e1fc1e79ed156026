import csv
import io
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt

from lvqstudio import GMLVQ, load_model
from lvqstudio.data.loading import Source
from lvqstudio.evaluation.folds import Plan
from lvqstudio.evaluation.runs import build
from lvqstudio.features.recipe import PhotoRecipe
from lvqstudio.gui.pages.diagnose import DiagnosePage
from lvqstudio.study.preparation import prepare
from lvqstudio.study.study import Study
from tests.tables import blobs, read_workbook, write_table


@pytest.fixture(scope="module")
def folders(leaves, tmp_path_factory):
    """Photos to learn from, and eight new files on two farms."""
    root = tmp_path_factory.mktemp("diagnose")
    known, new = shutil.copytree(leaves, root / "known"), root / "new"
    for farm in ("north", "south"):
        (new / farm).mkdir(parents=True)
        for number, folder in enumerate(sorted(p for p in known.iterdir() if p.is_dir())):
            min(folder.glob("*.jpg")).rename(new / farm / f"{number}.jpg")
    Image.new("RGB", (200, 150), "white").save(new / "north" / "blank.png")
    (new / "south" / "cut.jpg").write_bytes(b"\xff\xd8")
    return known, new


@pytest.fixture(scope="module")
def study(folders):
    study = replace(Study.open(Source((folders[0],))), plan=Plan(folds=2, repeats=1))
    return study.with_run(build(prepare(study, None).samples, study.recipe, study.plan))


@pytest.fixture
def page(user, study, folders):
    user.window.session.start(study)
    page = user.go_to("diagnose")
    user.will_choose(folders[1])
    user.click("Choose a folder…")
    user.wait()
    return page


def press(user, page, *keys):
    for key in keys:
        user.qtbot.keyClick(page.results.view, key)
    user.wait()


def save(user, path, text="Save results…"):
    user.will_choose(path)
    user.click(text)
    user.wait()
    return path


def read_csv(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_each_photo_gets_a_status_and_reasons_least_sure_first(user, page):
    blank, *leaves, cut = page.results.gallery.items
    assert (blank.caption, blank.badge) == ("blank.png", "Unfamiliar")
    assert (cut.caption, cut.badge) == ("cut.jpg", "Unreadable")
    margins = [float(tile.detail.split()[0]) for tile in leaves if tile.badge != "Unfamiliar"]
    assert margins == sorted(margins) and len(margins) > 3
    assert page.why.heading.text() == "Unfamiliar"

    press(user, page, Qt.Key.Key_End)
    assert "cannot be read" in user.reads()
    press(user, page, Qt.Key.Key_Left)
    why = page.why
    assert why.photo.source == leaves[-1].source and why.regions.max() > 0
    assert why.winner.photo.source.parent.name == why.winner.name.text() == why.heading.text()
    assert why.runner_up.photo.source.parent.name == why.runner_up.name.text()
    assert why.bars.values.sum() == pytest.approx(margins[-1], abs=0.02)
    user.click(why.bars, why.bars.position_of(0))
    assert why.curves.isVisible() and why.curves.currentWidget().title == why.bars.names[0]
    assert user.window.width() == 1366


def test_the_window_the_command_line_and_python_agree(user, page, folders, tmp_path):
    shown = read_csv(save(user, tmp_path / "window.csv"))
    model = save(user, tmp_path / "m.lvq", "Save model…")

    def fresh(cache, *arguments):
        environment = os.environ | {"LVQSTUDIO_CACHE": str(tmp_path / cache)}
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    printed = fresh("one", "-m", "lvqstudio", "predict", model, folders[1])
    assert list(csv.DictReader(printed.splitlines())) == shown and len(shown) == 8
    script = """
import sys, lvqstudio
model, photos = lvqstudio.load_model(sys.argv[1]), sys.argv[2:]
margins = model.network.class_scores(model.distances(photos)).max(axis=1)
for name, margin in zip(model.predict(photos), margins):
    print(f"{name},{round(margin, 6)}")
"""
    readable = [row for row in shown if row["status"] != "unreadable"]
    printed = fresh("two", "-c", script, model, *(folders[1] / row["file"] for row in readable))
    assert printed.splitlines() == [f"{row['class']},{row['margin']}" for row in readable]


@pytest.mark.parametrize("at_once", [2, 500])
def test_all_are_accepted_and_taken_back_together(user, page, monkeypatch, at_once):
    monkeypatch.setattr("lvqstudio.gui.pages.diagnose.results._MOST_REDRAWN_AT_ONCE", at_once)
    gallery = page.results.gallery
    before = [tile.badge for tile in gallery.items]
    for key, badges in (
        (Qt.Key.Key_Return, ["Accepted"] * 7 + ["Unreadable"]),
        (Qt.Key.Key_Backspace, before),
    ):
        gallery.selectAll()
        press(user, page, key)
        assert [tile.badge for tile in gallery.items] == badges


def test_only_reviewed_photos_join_the_project(user, page, study):
    session, tiles = user.window.session, page.results.gallery.items
    press(user, page, Qt.Key.Key_Right, Qt.Key.Key_Return, Qt.Key.Key_3, Qt.Key.Key_Return)
    press(user, page, Qt.Key.Key_Left, Qt.Key.Key_Backspace)
    predicted = dict(zip(page.outcome.batch.keys, page.outcome.diagnosis.verdicts, strict=True))
    before = session.model
    user.click("Add 2 reviews and retrain")
    user.wait()
    data, old = session.study.dataset, len(study.dataset)
    assert dict(zip(data.paths[old:], data.labels[old:], strict=True)) == {
        tiles[1].source: predicted[tiles[1].source].predicted,
        tiles[2].source: study.classes[2],
    }
    assert page.outcome.diagnosis.model is session.model is not before
    assert "trained on 2 of these" in page.messages.text("batch")
    assert not page.retrain.isVisible() and not page.reviews.at_risk


def test_reviews_are_not_lost_silently(user, page, study, tmp_path, monkeypatch):
    press(user, page, Qt.Key.Key_Right, Qt.Key.Key_1)
    user.window.session.start(study)
    user.wait()
    assert user.button("Add 1 review and retrain")
    monkeypatch.setattr(DiagnosePage, "_ask_to_discard", lambda _: False)
    assert not user.window.close()
    rows = read_csv(save(user, tmp_path / "results.csv"))
    assert [row["reviewed"] for row in rows if row["reviewed"]] == [study.classes[0]]
    assert page.may_close()


def test_counts_for_each_farm_lead_to_its_photos(user, page, tmp_path):
    page.tabs.setCurrentWidget(page.counts)
    user.wait()
    grid = page.counts.grid
    assert [[grid.text(line, at) for at in (0, 6, 7)] for line in (0, 1)] == [
        ["north", "0", "4"],
        ["south", "1", "4"],
    ]
    user.click(grid.viewport(), grid.visualRect(grid.model().index(1, 0)).center())
    user.wait()
    assert [tile.source.parent.name for tile in page.results.gallery.items] == ["south"] * 4
    book = read_workbook(save(user, tmp_path / "r.xlsx"))
    assert ["south/cut.jpg", "", "", "unreadable"] in book["Results"]
    assert [line[-1] for line in book["Counts"]] == ["total", 4, 4]


def test_pictures_are_saved_only_when_asked_for(user, page, tmp_path):
    window = user.window
    assert not load_model(save(user, tmp_path / "plain.lvq", "Save model…")).pictures
    user.will_choose(tmp_path / "shown.lvq")
    window.menus.actions["save-pictures"].trigger()
    user.wait()
    model = load_model(tmp_path / "shown.lvq")
    assert len(model.pictures) == len(model.prototype_classes)
    assert not any(Image.open(io.BytesIO(picture)).getexif() for picture in model.pictures)

    assert not page.take_drop([tmp_path / "shown.lvq"])
    window.opener.open([tmp_path / "shown.lvq"])
    user.wait()
    assert page.why.winner.photo.source in model.pictures
    assert not load_model(save(user, tmp_path / "again.lvq", "Save model…")).pictures
    window.opener.open([tmp_path / "plain.lvq"])
    user.wait()
    assert page.why.curves.isVisible() and not window.menus.actions["save-pictures"].isEnabled()
    user.will_choose(tmp_path / "p.npz")
    window.menus.actions["export"].trigger()
    user.wait()
    assert np.array_equal(np.load(tmp_path / "p.npz")["relevance"], model.relevance)


def test_a_model_without_its_deep_weights_offers_to_get_them(user, page, study, monkeypatch):
    monkeypatch.delenv("LVQSTUDIO_WEIGHTS", raising=False)
    model = study.run.model
    recipe = replace(model.recipe, photos=PhotoRecipe(("deep",)))
    user.window.session.use_model(replace(model, recipe=recipe, network=replace(model.network)), "")
    assert user.button("Get the weights…") and page.outcome is None


def test_rows_follow_the_threshold_and_unlabelled_ones_can_be_labelled(user, tmp_path):
    values, labels = blobs(per_class=40, gap=2)
    names = ["" if at % 4 == 0 else ["<b>x</b>", "a&b", "=1"][c] for at, c in enumerate(labels)]
    table = write_table(tmp_path / "t.csv", values, names, farm=[1, 2, 3] * 40)
    user.open(table)
    user.train()
    page, session = user.go_to("diagnose"), user.window.session
    user.click("The project's unlabelled rows")
    user.wait()
    grid, slider = page.results.grid, page.threshold.slider

    def unsure_after(key):
        user.qtbot.keyClick(slider, key)
        user.wait()
        return [grid.text(line, 3) for line in range(30)].count("unsure")

    page.tabs.setCurrentWidget(page.threshold)
    assert unsure_after(Qt.Key.Key_Home) > 15
    assert unsure_after(Qt.Key.Key_End) == 0 == session.model.unsure_below
    page.threshold.accuracy.setValue(95)
    assert session.run.model.unsure_below == session.model.answer_curve.margin_for(0.95) > 0

    press(user, page, Qt.Key.Key_Return)
    user.click("Add 1 review and retrain")
    user.wait()
    assert session.study.dataset.labels.count("") == 29 and len(session.study.runs) == 2
    before = table.read_bytes()
    save(user, table)
    assert table.read_bytes() == before and "is kept" in user.window.messages.text("writing")


def test_a_model_from_python_needs_no_project(user, tmp_path, leaves):
    values, labels = blobs()
    GMLVQ().fit(values, labels).save(tmp_path / "m.lvq")
    user.window.opener.open([tmp_path / "m.lvq"])
    user.wait()
    page = user.window.page("diagnose")
    assert page.threshold.plot.is_empty and not page.threshold.slider.isVisible()
    assert page.take_drop([leaves])
    user.wait()
    assert "given photos" in page.messages.text("diagnosing")
    user.will_choose(write_table(tmp_path / "t.csv", values, labels))
    user.click("Choose a table…")
    user.wait()
    assert "60 rows" in user.reads() and "trained on 60" in page.messages.text("batch")
    assert len(page.why.bars.names) == 4 and page.why.curves.isVisible()
    press(user, page, Qt.Key.Key_Return)
    assert "saved with the results" in user.reads() and not page.retrain.isVisible()
