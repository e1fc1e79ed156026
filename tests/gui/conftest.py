import os
import threading

import pytest
from PySide6.QtCore import QEvent

from lvqstudio.gui.style import apply_style
from lvqstudio.gui.tasks import wait_for_all_tasks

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
