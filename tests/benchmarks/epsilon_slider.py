"""Frames a second while ε is dragged: `python -m tests.benchmarks.epsilon_slider`.

A frame is one move of the real page's slider, with all the layout and painting that follows.
"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from lvqstudio.gui.tasks import Task
from tests.benchmarks.window import open_window
from tests.tables import blobs, write_table

SAMPLES, CLASSES, EXAMPLES, FRAMES = 10_000, 5, 30, 100


def settle(app, window):
    while True:
        app.processEvents()
        if not any(task.running for task in window.findChildren(Task)):
            return
        time.sleep(0.01)


def drag(app, window, title):
    settle(app, window)
    slider, seconds = window.page("prototypes").controls.slider, []
    slider.setSliderDown(True)
    start = time.thread_time()
    for value in np.linspace(0.05, 0.95, FRAMES) * slider.maximum():
        began = time.perf_counter()
        slider.setValue(int(value))
        # A change of layout paints on the second round.
        app.processEvents()
        app.processEvents()
        seconds.append(time.perf_counter() - began)
    cpu = time.thread_time() - start
    slider.setSliderDown(False)
    print(
        f"{title}: {FRAMES / sum(seconds):.0f} frames a second (target 30), slowest "
        f"{1000 * max(seconds):.0f} ms; {FRAMES / cpu:.0f} by CPU time"
    )


def main(app, window, scratch):
    values, labels = blobs(per_class=SAMPLES // CLASSES, classes=CLASSES, width=8)
    window.opener.open([write_table(scratch / "synthetic.csv", values, labels)])
    settle(app, window)
    window.go_to("prototypes")
    page, session = window.page("prototypes"), window.session
    settle(app, window)
    page.controls.count.setValue(EXAMPLES)
    page.controls.select_button.click()
    print(f"{SAMPLES:,} synthetic rows, {EXAMPLES} prototypes, 1366 x 768")
    drag(app, window, "One ball and the coverage curve")
    page.cards.gallery.selectAll()
    drag(app, window, "Three balls")
    session.select(())
    page.tabs.setCurrentWidget(page.intruders)
    drag(app, window, "The gallery of intruders")
    page.tabs.setCurrentWidget(page.ball_view)
    page.ball_view.show_cards([0])
    for loss in ("hybrid", "soft-cover"):
        picks = session.study.picks
        picks = replace(picks, settings=replace(picks.settings, loss=loss))
        session.change(replace(session.study, picks=picks))
        drag(app, window, f"One ball, {loss}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, open_window() as window:
        main(QApplication.instance(), window, Path(folder))
