"""Saving a run as a GIF: the window draws one frame at a time, and a thread encodes them."""

from collections.abc import Callable, Iterator
from pathlib import Path
from queue import Empty, SimpleQueue

import numpy as np
from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QImage

from lvqstudio.common.arrays import Pixels
from lvqstudio.common.progress import Progress
from lvqstudio.gui.pages.lessons.stage import Film
from lvqstudio.gui.tasks import TaskQueue
from lvqstudio.lessons.animation import write_gif


class Filming(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.task = TaskQueue(self)
        self._frames: Iterator[QImage] = iter(())
        self._queue: SimpleQueue[Pixels] = SimpleQueue()
        self._timer = QTimer(self, interval=5)
        self._timer.timeout.connect(self._draw)

    def start(self, film: Film, path: Path, on_saved: Callable[[], object]) -> None:
        count, self._frames = film
        queue = self._queue = SimpleQueue()
        self.task.start(
            lambda progress: write_gif(_taken(queue, count, progress), path), lambda _: on_saved()
        )
        self._timer.start()

    def _draw(self) -> None:
        image = next(self._frames, None) if self.task.running else None
        if image is None:
            self._timer.stop()
            self._frames = iter(())
            return
        image = image.convertToFormat(QImage.Format.Format_RGBX8888)
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
        self._queue.put(pixels[:, :, :3].copy())


def _taken(queue: SimpleQueue[Pixels], count: int, progress: Progress) -> Iterator[Pixels]:
    done = 0
    while done < count:
        progress("Drawing the animation", done, count)
        try:
            yield queue.get(timeout=0.05)
        except Empty:
            continue
        done += 1
