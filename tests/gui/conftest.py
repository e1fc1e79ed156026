import os
import threading

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QMessageBox

from lvqstudio.gui.pages.diagnose import DiagnosePage
from lvqstudio.gui.projects import Projects
from lvqstudio.gui.style import apply_style
from lvqstudio.gui.tasks import wait_for_all_tasks
from lvqstudio.gui.window import MainWindow
from tests.gui.user import User

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def nothing_left_behind(qapp):
    """Fail a test that leaves a window open, or a thread that outlives the application's close."""
    apply_style(qapp, "light")
    threads = set(threading.enumerate())
    yield
    wait_for_all_tasks()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    windows = [widget for widget in qapp.topLevelWidgets() if widget.isVisible()]
    for window in windows:
        window.hide()
    assert not windows, "Give each window to qtbot.addWidget."
    started = set(threading.enumerate()) - threads
    for thread in started:
        thread.join(2)
    assert not [thread.name for thread in started if thread.is_alive()]


@pytest.fixture
def window(qtbot, monkeypatch):
    """The main window at the smallest size that it must fit; unsaved work is discarded."""
    monkeypatch.setattr(Projects, "_ask", lambda *_: QMessageBox.StandardButton.Discard)
    monkeypatch.setattr(DiagnosePage, "_ask_to_discard", lambda _: True)
    window = MainWindow()
    window.resize(1366, 768)
    window.show()
    yield window
    window.close()
    qtbot.waitUntil(window.isHidden)
    window.deleteLater()


@pytest.fixture
def user(qtbot, window, monkeypatch):
    return User(qtbot, window, monkeypatch)
