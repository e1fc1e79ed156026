"""Small pictures of photos, decoded in the background and shared by all widgets."""

import time
from collections import OrderedDict
from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QObject, QTimer, Signal
from PySide6.QtGui import QPixmap

from lvqstudio.common.arrays import Pixels
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress
from lvqstudio.gui.tasks import Task
from lvqstudio.plots.heatmap import as_image

Source = Path | bytes
"""A photo's file, or that file's content."""
_Request = tuple[Source, int]

_WORKERS = 2
_MOST_BYTES = 160_000_000
_MOST_WAITING = 300
_BATCH_SECONDS = 0.05


class Thumbnails(QObject):
    """Ask with `get` while painting, and paint again on `arrived`. The latest wishes go first."""

    arrived = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._pictures: OrderedDict[_Request, QPixmap] = OrderedDict()
        self._bytes = 0
        self._problems: dict[Source, str] = {}
        self._asked: list[_Request] = []
        self._waiting: dict[_Request, None] = {}
        self._claimed: dict[Task, list[_Request]] = {Task(self): [] for _ in range(_WORKERS)}
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._dispatch)

    def get(self, source: Source, size: int = 256) -> QPixmap | None:
        """Return the photo at most `size` pixels long, or None until it arrives or if it fails."""
        request = source, size
        if request in self._pictures:
            self._pictures.move_to_end(request)
            return self._pictures[request]
        if source not in self._problems:
            self._asked.append(request)
            self._soon.start()
        return None

    def problem(self, source: Source) -> str:
        """Return why a photo could not be read, or ""."""
        return self._problems.get(source, "")

    def forget(self) -> None:
        """Read all photos afresh, because the files may have changed."""
        for task in self._claimed:
            task.cancel()
        self._waiting.clear()
        self._pictures.clear()
        self._problems.clear()
        self._bytes = 0
        self.arrived.emit()

    def _dispatch(self) -> None:
        busy = {each for task, taken in self._claimed.items() if task.running for each in taken[:]}
        # Workers take from the end, and a view should fill from its top.
        for request in reversed(self._asked):
            self._waiting.pop(request, None)
            if request not in busy and request not in self._pictures:
                self._waiting[request] = None
        self._asked.clear()
        for request in list(self._waiting)[:-_MOST_WAITING]:
            self._waiting.pop(request, None)
        for task in self._claimed:
            if self._waiting and not task.running:
                self._claimed[task] = []
                task.start(partial(_decode, self._waiting, self._claimed[task]), self._store)

    def _store(self, decoded: dict[_Request, Pixels | str]) -> None:
        for request, outcome in decoded.items():
            if isinstance(outcome, str):
                self._problems[request[0]] = outcome
            elif request not in self._pictures:
                self._pictures[request] = picture = QPixmap.fromImage(as_image(outcome))
                self._bytes += 4 * picture.width() * picture.height()
        while self._bytes > _MOST_BYTES:
            _, oldest = self._pictures.popitem(last=False)
            self._bytes -= 4 * oldest.width() * oldest.height()
        self._dispatch()
        self.arrived.emit()


def _decode(
    waiting: dict[_Request, None], claimed: list[_Request], progress: Progress
) -> dict[_Request, Pixels | str]:
    from lvqstudio.data.images import read_photo

    decoded: dict[_Request, Pixels | str] = {}
    end = time.monotonic() + _BATCH_SECONDS
    while time.monotonic() < end:
        progress("Reading photos", 0, 0)
        try:
            request, _ = waiting.popitem()
        except KeyError:
            break
        claimed.append(request)
        try:
            decoded[request] = read_photo(*request).pixels
        except InputError as error:
            decoded[request] = str(error)
    return decoded


@cache
def thumbnails() -> Thumbnails:
    """Return the application's one store of thumbnails."""
    return Thumbnails(QCoreApplication.instance())
