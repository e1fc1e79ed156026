"""Random use of the whole window. LVQSTUDIO_SEEDS=10:50 tries other seeds.

A seed fixes the choices but not when work ends, so a failure prints what was done.
"""

import os
import shutil
from dataclasses import replace

import pytest
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QLabel

from lvqstudio.features import weights
from lvqstudio.gui.rail import STOPS
from lvqstudio.gui.tasks import Task
from lvqstudio.gui.widgets.gallery import Gallery
from lvqstudio.gui.widgets.task_bar import TaskBar
from lvqstudio.study.project import save_project
from lvqstudio.study.study import Source, Study
from tests.gui.monkey import Monkey
from tests.tables import blobs, write_table

SEEDS = range(*map(int, os.environ.get("LVQSTUDIO_SEEDS", "0:3").split(":")))
STEPS = 220
MARKS = ("Oak", "Elm")
"""Each table's classes begin with its mark, which gives away what is left of other data."""


@pytest.fixture
def sources(tmp_path, leaves):
    """A table, a project that holds another, and a few photos."""
    tables = []
    for seed, mark in enumerate(MARKS):
        values, labels = blobs(seed, classes=2 + seed)
        names, farms = [f"{mark}{label}" for label in labels], [n % 4 for n in range(len(labels))]
        tables.append(write_table(tmp_path / f"table {seed}.csv", values, names, farm=farms))
    save_project(Study.open(Source((tables[1],))), tmp_path / "other.lvqproj")
    for folder in sorted(path for path in leaves.iterdir() if path.is_dir()):
        (tmp_path / "photos" / folder.name).mkdir(parents=True)
        for photo in sorted(folder.glob("*.jpg"))[:5]:
            shutil.copy(photo, tmp_path / "photos" / folder.name)
    return tables[0], tmp_path / "other.lvqproj", tmp_path / "photos"


def upset(monkey):
    """Do what no page expects in the middle of its work."""
    window, session, rng = monkey.window, monkey.window.session, monkey.rng

    def change_the_data():
        names = frozenset(rng.choices(session.study.loaded.names, k=2))
        edits = replace(session.study.edits, excluded=names)
        session.change(replace(session.study, edits=edits), "Exclude")

    def cancel_everything():
        for bar in window.findChildren(TaskBar):
            bar.cancel_button.click()

    def open_other_data():
        window.opener.open([rng.choice(monkey.sources)])

    def train():
        session.build()

    def go_elsewhere():
        window.go_to(rng.choice(list(STOPS)))

    ways = (change_the_data, cancel_everything, open_other_data, train, train, go_elsewhere)
    way = rng.choice(ways) if session.study else open_other_data
    monkey.trail.append(way.__name__)
    way()


def assert_nothing_stale(monkey):
    window = monkey.window
    session, study, run = window.session, window.session.study, window.session.run
    if study is None:
        return
    if run and "out of date" not in window.header.model.text():
        assert run.data_key == session.prepared.data_key and run.plan == study.plan
        assert session.prepared.study.loaded is study.loaded
        assert session.prepared.study.edits == study.edits
    if monkey.brought_a_file:
        return
    known = " ".join((*study.loaded.labels, *(session.model.classes if session.model else ())))
    shown = [each.text() for each in window.findChildren(QLabel) if each.isVisible()]
    for gallery in window.findChildren(Gallery):
        shown += [item.caption for item in gallery.items if gallery.isVisible()]
    assert not [text for text in shown for mark in MARKS if mark in text and mark not in known]


def play(monkey, steps):
    """Act from the event loop, so that it goes on inside any dialog that an action opens."""
    loop, left, failures = QEventLoop(), iter(range(steps)), []

    def step():
        interrupted = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        if not interrupted and (failures or next(left, None) is None):
            loop.quit()
            return
        QTimer.singleShot(monkey.rng.choice((0, 0, 5, 40)), step)
        try:
            if not interrupted:
                assert_nothing_stale(monkey)
            upset(monkey) if not interrupted and monkey.rng.random() < 0.07 else monkey.act()
        except Exception as error:
            failures.append(error)

    QTimer.singleShot(0, step)
    loop.exec()
    print(*monkey.trail[-40:], sep="\n")
    if failures:
        raise failures[0]


@pytest.mark.parametrize("seed", SEEDS)
def test_random_clicks_break_nothing(user, window, sources, seed, tmp_path, monkeypatch):
    # No button may start a download.
    monkeypatch.setattr(weights, "can_make_weights", lambda: False)
    window.opener.open([sources[seed % len(sources)]])
    user.wait()
    user.train()
    monkey = Monkey(window, seed, tmp_path, sources)
    monkey.answer_file_dialogs(monkeypatch)
    play(monkey, STEPS)

    window.session.build()
    window.close()
    user.wait(window.isHidden)
    assert not any(task.running for task in window.findChildren(Task))
