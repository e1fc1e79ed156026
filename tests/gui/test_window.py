import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QMessageBox

from lvqstudio.cli import main
from lvqstudio.common.files import state_folder
from lvqstudio.gui.application import ErrorReporter
from lvqstudio.gui.manual import Manual
from lvqstudio.gui.projects import Projects, abandoned_autosaves
from lvqstudio.gui.rail import STOPS
from lvqstudio.study.project import open_project
from lvqstudio.study.study import Source, Study
from tests.tables import blobs, write_table

Button = QMessageBox.StandardButton


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "plants.csv", *blobs())


def choose(window, action):
    assert window.menus.actions[action].isEnabled()
    window.menus.actions[action].trigger()


def exclude_a_row(session):
    edits = replace(session.study.edits, excluded=frozenset({"2"}))
    session.change(replace(session.study, edits=edits), "Exclude")


def test_a_survey_gives_a_score_by_farm_and_a_report_in_a_few_clicks(user, survey, tmp_path):
    user.will_choose(survey)
    user.click("Open photos")
    user.wait(lambda: user.window.session.study)
    user.click("Next: Train")
    user.click("Play")
    user.wait(lambda: user.window.session.run)
    assert user.clicks == 3
    assert "cross-validation by farm" in user.reads()
    user.go_to("results")
    user.will_choose(tmp_path / "report.html")
    user.click("Save report…")
    user.wait((tmp_path / "report.html").exists)
    assert "cross-validation by farm" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", list(STOPS)[1:-1])
def test_an_empty_page_says_what_to_do_next(user, name):
    user.go_to(name)
    assert "Nothing is open yet" in user.reads()
    user.click("Go to the start")
    assert user.button("Open photos")


def test_a_dropped_folder_opens_and_an_empty_one_gets_a_message(user, window, leaves, tmp_path):
    for folder in (leaves, tmp_path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(folder)])
        keys = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *keys))
        user.wait()
    assert "photos" in window.messages.text("opening")
    assert len(window.session.prepared.samples) == 36


def test_a_project_reopens_from_the_recent_list_with_its_model(user, window, table, tmp_path):
    user.open(table)
    user.train()
    score = window.header.model.text()
    assert window.isWindowModified()
    user.will_choose(tmp_path / "work")
    choose(window, "save")
    user.wait()
    assert window.windowTitle().startswith("work.lvqproj") and not window.isWindowModified()
    user.go_to("welcome")
    user.click("Iris")
    user.wait()
    assert window.header.model.text() == "No model yet"
    user.go_to("welcome")
    user.click("work.lvqproj")
    user.wait()
    assert window.header.model.text() == score
    exclude_a_row(window.session)
    user.wait()
    assert window.header.model.text() == f"{score} · out of date"
    choose(window, "undo")
    user.wait()
    assert window.header.model.text() == score


def test_closing_with_unsaved_work_asks_and_stays_open_until_it_is_saved(
    user, window, table, tmp_path, monkeypatch
):
    user.open(table)
    exclude_a_row(window.session)
    with monkeypatch.context() as patch:
        patch.setattr(Projects, "_ask", lambda *_: Button.Cancel)
        assert not window.close()
        patch.setattr(Projects, "_ask", lambda *_: Button.Save)
        user.will_choose(tmp_path / "no such folder" / "work.lvqproj")
        window.close()
        user.wait()
        assert window.isVisible() and "Cannot write" in window.messages.text("writing")
        user.will_choose(tmp_path / "work.lvqproj")
        window.close()
        user.wait(window.isHidden)
    assert open_project(tmp_path / "work.lvqproj").edits.excluded == {"2"}
    assert not abandoned_autosaves()


def test_files_asked_for_at_once_are_all_written_before_the_window_closes(
    user, window, table, tmp_path
):
    user.open(table)
    user.train()
    files = {"save-report": "a.html", "save-model": "b.lvq", "export": "c.npz", "save": "d.lvqproj"}
    for action, name in files.items():
        user.will_choose(tmp_path / name)
        choose(window, action)
    assert not window.close()
    user.wait(window.isHidden)
    assert all((tmp_path / name).stat().st_size for name in files.values())


def test_a_file_that_fails_keeps_the_window_open_and_the_next_is_written(
    user, window, table, tmp_path
):
    user.open(table)
    user.train()
    for path in (tmp_path / "no such folder" / "a.lvq", tmp_path / "b.lvq"):
        user.will_choose(path)
        user.click("Save model…")
    window.close()
    user.wait()
    user.qtbot.wait(20)
    assert window.isVisible() and "Cannot write" in window.messages.text("writing")
    assert (tmp_path / "b.lvq").exists()


def test_a_model_that_was_never_saved_is_not_lost_without_a_question(
    user, window, table, tmp_path, monkeypatch
):
    user.open(table)
    user.train()
    session, model = window.session, window.session.model
    with monkeypatch.context() as patch:
        patch.setattr(Projects, "_ask", lambda *_: Button.Save)
        session.use_model(model, "2 models merged")
        user.will_choose(tmp_path / "replaced.lvq")
        session.use_run(0)
        user.wait((tmp_path / "replaced.lvq").exists)
        user.will_choose(tmp_path / "work.lvqproj")
        choose(window, "save")
        user.wait()

        session.use_model(model, "3 models merged")
        patch.setattr(Projects, "_ask", lambda *_: Button.Cancel)
        window.close()
        user.qtbot.wait(20)
        assert window.isVisible()
        patch.setattr(Projects, "_ask", lambda *_: Button.Save)
        user.will_choose(tmp_path / "closed.lvq")
        window.close()
        user.wait(window.isHidden)
    assert session.model_name == "closed.lvq" and (tmp_path / "closed.lvq").exists()


RUN_WINDOW = """
import os, sys
from dataclasses import replace
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from lvqstudio.gui.application import run_window
from lvqstudio.gui.window import MainWindow

def act():
    (window,) = (w for w in app.topLevelWidgets() if isinstance(w, MainWindow))
    session = window.session
    if session.prepared:
        {action}

app = QApplication([])
timer = QTimer(interval=20, timeout=act)
timer.start()
sys.exit(run_window(Path(sys.argv[1])))
"""


def run_window_until(action, table):
    script = RUN_WINDOW.format(action=action.replace("\n", "\n        "))
    command = [sys.executable, "-c", script, table]
    return subprocess.run(command, env=os.environ, capture_output=True, text=True, timeout=120)


def test_work_comes_back_after_a_crash(user, window, table):
    crash = """if not session.study.edits.excluded:
    edits = replace(session.study.edits, excluded=frozenset("2"))
    session.change(replace(session.study, edits=edits), "Exclude")
if list(Path(os.environ["LVQSTUDIO_STATE"]).glob("autosave/*.lvqproj")):
    os._exit(9)"""
    assert run_window_until(crash, table).returncode == 9
    user.go_to("data")
    user.go_to("welcome")
    user.click("Recover it")
    user.wait()
    assert window.session.study.edits.excluded == {"2"}
    assert window.isWindowModified() and not abandoned_autosaves()


def test_closing_in_mid_run_exits_cleanly(table):
    close = """window.close() if session.building.running else session.build()"""
    done = run_window_until(close, table)
    assert done.returncode == 0 and "Traceback" not in done.stderr


def test_an_unexpected_error_is_shown_and_logged_and_the_work_stays(user, window, table):
    user.open(table)
    reporter = ErrorReporter(window)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "excepthook", reporter)
        window.session.building.start(lambda _: 1 / 0, print)
        user.wait(reporter.dialog.isVisible)
    assert "ZeroDivisionError" in reporter.dialog.text()
    assert "Traceback" in (state_folder() / "errors.log").read_text(encoding="utf-8")
    reporter.dialog.accept()
    user.train()
    assert "Model: 1. Default" in user.reads()


def test_the_manual_opens_with_its_pictures_and_follows_links(window):
    choose(window, "manual")
    manual = window.findChild(Manual)
    assert "Open the photos" in manual.reader.toPlainText()
    assert manual.reader.loadResource(2, QUrl("images/train.png")).width() == 720
    manual.reader.setSource(QUrl("findings.md"))
    assert manual.contents.currentItem().text() == "Findings about your data"
    manual.reader.setSource(QUrl("commands.md"))
    assert "\\|" not in manual.reader.toPlainText()
    manual.close()


def test_models_are_merged_and_adapted_from_the_menu(user, window, tmp_path, monkeypatch):
    models = [str(tmp_path / f"{seed}.lvq") for seed in range(2)]
    for seed, model in enumerate(models):
        table = write_table(tmp_path / "t.csv", *blobs(seed))
        main(["train", str(table), "-o", model, "--repeats", "1"])
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (models, ""))
    choose(window, "merge")
    user.wait()
    assert "Model: 2 models merged" in user.reads()

    values, labels = blobs(2)
    user.will_choose(write_table(tmp_path / "new.csv", values + 4 * np.eye(4)[0], labels))
    window.page("diagnose").take_drop([tmp_path / "new.csv"])
    user.wait(lambda: "differs from the training data" in user.reads())
    user.click("Adapt…")
    user.wait(lambda: "before adapting" in user.reads())
    user.wait()
    assert "differs from the training data" not in user.reads()


@pytest.mark.parametrize("prefix", ["", "Unknown "], ids=["succeeds", "fails"])
def test_adapting_ends_when_other_data_is_opened(user, window, table, tmp_path, prefix):
    other = Study.open(Source((write_table(tmp_path / "other.csv", *blobs(1)),)))
    user.open(table)
    user.train()
    values, labels = blobs(2)
    user.will_choose(write_table(tmp_path / "new.csv", values, [f"{prefix}{n}" for n in labels]))
    choose(window, "adapt")
    window.session.start(other)
    user.wait()
    assert window.session.model is None
    assert "The model has no class" not in user.reads() and "adapting" not in user.reads()


def test_a_notice_goes_when_other_data_is_opened(user, window, table):
    user.open(table)
    window.session.notified.emit("No samples: Oak, missed")
    assert "Oak, missed" in user.reads()
    window.session.start(Study.open(Source((table,))))
    assert "Oak, missed" not in user.reads()
