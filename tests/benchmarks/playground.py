"""How fast the playground follows the hand: `python -m tests.benchmarks.playground`."""

import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lvqstudio.gui.tasks import Task
from lvqstudio.lessons.point_sets import as_rows
from lvqstudio.lessons.scenes import MOST_POINTS, Plane, Points
from tests.benchmarks.window import open_window

MOVES = 90
EVERYTHING = ("regions", "margins", "balls", "trails")


def turn(app):
    """Return the milliseconds of the window's own thread that one turn of events takes."""
    start = time.thread_time()
    app.processEvents()
    return 1000 * (time.thread_time() - start)


def settle(app, window):
    """Return the longest turn until all tasks have ended."""
    longest = turn(app)
    while any(task.running for task in window.findChildren(Task)):
        time.sleep(0.002)
        longest = max(longest, turn(app))
    # What a result changes is laid out and painted in the turns after it.
    return max(longest, *(turn(app) for _ in range(4)))


def frames(app, plane, place):
    """Drag what lies at a place in a circle, and return the time of each frame."""
    centre, times = plane.position_of(place), []
    QTest.mousePress(plane, Qt.MouseButton.LeftButton, pos=centre)
    for angle in np.linspace(0, 2 * np.pi, MOVES):
        start = time.thread_time()
        offset = QPoint(round(60 * np.sin(angle)), round(60 * (1 - np.cos(angle))))
        QTest.mouseMove(plane, centre + offset)
        app.processEvents()
        times.append(1000 * (time.thread_time() - start))
    QTest.mouseRelease(plane, Qt.MouseButton.LeftButton, pos=centre)
    return np.array(times)


def scenes():
    rng = np.random.default_rng(0)
    labels = np.arange(MOST_POINTS) % 3
    many = Points(as_rows(rng.normal(size=(MOST_POINTS, 2)) + 2 * np.eye(3, 2)[labels], labels))
    for name, points in (("105 points", "three clouds"), (f"{MOST_POINTS:,} points", many)):
        yield f"{name}, GLVQ", Plane(points, picked=0)
        yield f"{name}, GMLVQ, 18 balls", Plane(points, "gmlvq", show=EVERYTHING, per_class=6)
        yield f"{name}, set cover", Plane(points, "cover", show=EVERYTHING)
        yield f"{name}, nearest neighbour", Plane(points, "nearest-neighbour")


def main(app, window):
    settle(app, window)
    start = time.thread_time()
    window.go_to("lessons")
    built = 1000 * (time.thread_time() - start)
    print(f"The shelf: built in {built:.0f} ms, then longest turn {settle(app, window):.0f} ms")
    window.open_lesson("playground")
    print(f"Opening a lesson: longest turn {settle(app, window):.0f} ms (target 100)")
    player = window.page("lessons").player
    with tempfile.TemporaryDirectory() as folder:
        player.filming.start(player.stage.film(), Path(folder, "run.gif"), lambda: None)
        print(f"Saving a GIF: longest turn {settle(app, window):.0f} ms (target 100)")
    print("A frame while dragging a point, median and longest (target 33 ms):")
    for name, scene in scenes():
        player.stage.open(scene)
        settle(app, window)
        board = player.stage.playground.board
        loose = board.points[board.d.min(axis=1).argmax()]
        times = frames(app, player.stage.planes[0], loose)
        print(f"  {name:<34}{np.median(times):5.1f} {times.max():5.1f} ms")


if __name__ == "__main__":
    with open_window() as window:
        main(QApplication.instance(), window)
