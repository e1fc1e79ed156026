"""Frames a second, stalls of the event loop, and the delay of Stop, during a live run."""

import threading
import time

import numpy as np
from PySide6.QtCore import QEvent, QObject

from lvqstudio.data.loading import Source
from lvqstudio.study.recipes import with_preset
from lvqstudio.study.study import Study
from tests.benchmarks import SHARED_DATA
from tests.benchmarks.window import gaps_until, idle, open_window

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


def measure(window, preset):
    session, page = window.session, window.page("train")
    session.change(with_preset(session.study, preset))
    gaps_until(idle(window))
    for tab in range(page.tabs.count()):
        page.tabs.setCurrentIndex(tab)
        counter = FrameCounter(page)
        page.transport.play_button.click()
        began = time.thread_time()
        stall = gaps_until(lambda: not page.player.is_under_way).max()
        work = (time.thread_time() - began) / len(counter.painted)
        stall = max(stall, *gaps_until(idle(window)))
        print(
            f"{preset:8} {page.tabs.tabText(tab):15} {counter.rate:5.1f} frames a second (≥ 25), "
            f"{1000 * work:3.0f} ms of work each, longest stall {stall:3.0f} ms (≤ 100)"
        )

    page.tabs.setCurrentIndex(0)
    page.transport.play_button.click()
    gaps_until(lambda: page.player.frame is not None)
    began = time.perf_counter()
    page.transport.stop_button.click()
    gaps_until(lambda: all(thread.name != "lvqstudio-task" for thread in threading.enumerate()))
    print(f"{preset:8} Stop ends all work in {1000 * (time.perf_counter() - began):.0f} ms (≤ 200)")


def main():
    with open_window() as window:
        for source, presets in CASES.items():
            print(source)
            window.session.start(Study.open(Source((SHARED_DATA / source,))))
            gaps_until(lambda: window.session.prepared)
            window.go_to("train")
            for preset in presets:
                measure(window, preset)


if __name__ == "__main__":
    main()
