"""Frames a second, stalls of the event loop, and the delay of Stop, during a live run."""

import os
import sys
import tempfile
import threading
import time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

from lvqstudio.data.loading import Source
from lvqstudio.gui.application import _SWITCH_SECONDS
from lvqstudio.gui.style import apply_style
from lvqstudio.gui.tasks import Task, wait_for_all_tasks
from lvqstudio.gui.warming import warm_up
from lvqstudio.gui.window import MainWindow
from lvqstudio.study.recipes import with_preset
from lvqstudio.study.study import Study
from tests.benchmarks import SHARED_DATA

CASES = {"photos/beans": ("default", "paper"), "tables/leaves100.csv": ("default",)}


class FrameCounter(QObject):
    """Notes each epoch that reaches the screen."""

    def __init__(self, page):
        super().__init__()
        self.page, self.painted = page, {}
        page.tabs.view.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and self.page.tabs.sight:
            self.painted.setdefault(self.page.tabs.sight.epoch, time.perf_counter())
        return False

    @property
    def rate(self):
        return (len(self.painted) - 1) / np.ptp(list(self.painted.values()))


def run_until(condition):
    """Run the event loop, and return its longest stall in seconds."""
    loop, beats = QEventLoop(), [time.perf_counter()]

    def beat():
        beats.append(time.perf_counter())
        if condition():
            loop.quit()

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(beat)
    timer.start()
    loop.exec()
    timer.stop()
    return np.diff(beats).max()


def settle(window):
    tasks = window.findChildren(Task)
    return run_until(lambda: not any(task.running for task in tasks))


def measure(window, preset):
    session, page = window.session, window.page("train")
    session.change(with_preset(session.study, preset))
    settle(window)
    for tab in range(page.tabs.count()):
        page.tabs.setCurrentIndex(tab)
        counter = FrameCounter(page)
        page.transport.play_button.click()
        began = time.thread_time()
        stall = run_until(lambda: not page.player.is_under_way)
        work = (time.thread_time() - began) / len(counter.painted)
        stall = max(stall, settle(window))
        print(
            f"{preset:8} {page.tabs.tabText(tab):15} {counter.rate:5.1f} frames a second (≥ 25), "
            f"{1000 * work:3.0f} ms of work each, longest stall {1000 * stall:3.0f} ms (≤ 100)"
        )

    page.tabs.setCurrentIndex(0)
    page.transport.play_button.click()
    run_until(lambda: page.player.frame is not None)
    began = time.perf_counter()
    page.transport.stop_button.click()
    run_until(lambda: all(thread.name != "lvqstudio-task" for thread in threading.enumerate()))
    print(f"{preset:8} Stop ends all work in {1000 * (time.perf_counter() - began):.0f} ms (≤ 200)")


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as state:
        os.environ["LVQSTUDIO_STATE"] = state
        app = QApplication([])
        sys.setswitchinterval(_SWITCH_SECONDS)
        apply_style(app, "light")
        window = MainWindow()
        window.resize(1366, 768)
        window.show()
        warm_up(window)
        for source, presets in CASES.items():
            print(source)
            window.session.start(Study.open(Source((SHARED_DATA / source,))))
            run_until(lambda: window.session.prepared)
            window.go_to("train")
            for preset in presets:
                measure(window, preset)
        wait_for_all_tasks()


if __name__ == "__main__":
    main()
