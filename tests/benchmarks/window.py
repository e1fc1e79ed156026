"""The window as the application sets it up, and a stopwatch on its event loop."""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from lvqstudio.gui.application import SWITCH_SECONDS
from lvqstudio.gui.style import apply_style
from lvqstudio.gui.tasks import Task, wait_for_all_tasks
from lvqstudio.gui.warming import warm_up
from lvqstudio.gui.window import MainWindow


@contextmanager
def open_window():
    """Yield the window after the two seconds that a user takes to read its first page."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as state:
        os.environ["LVQSTUDIO_STATE"] = state
        apply_style(QApplication.instance() or QApplication([]), "light")
        sys.setswitchinterval(SWITCH_SECONDS)
        window = MainWindow()
        window.resize(1366, 768)
        window.show()
        warm_up(window)
        gaps_until(for_seconds(2))
        yield window
        window.projects.drop_autosave()
        wait_for_all_tasks()
        window.hide()


def gaps_until(done: Callable[[], object], each_turn: Callable[[], object] = lambda: None):
    """Run the event loop, and return the milliseconds between its turns."""
    loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    times = [time.perf_counter()]

    def turn() -> None:
        times.append(time.perf_counter())
        loop.quit() if done() else each_turn()

    timer.timeout.connect(turn)
    timer.start()
    loop.exec()
    timer.stop()
    return 1000 * np.diff(times)


def for_seconds(seconds: float) -> Callable[[], bool]:
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() > end


def idle(window: MainWindow) -> Callable[[], bool]:
    return lambda: not any(task.running for task in window.findChildren(Task))
