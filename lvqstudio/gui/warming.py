"""Importing what the pages need while the user reads the first one, so that no click waits."""

import gc
from importlib import import_module

from PySide6.QtCore import QTimer

from lvqstudio.common.progress import Progress
from lvqstudio.gui.rail import STOPS
from lvqstudio.gui.tasks import Task
from lvqstudio.gui.window import MainWindow

_LIBRARIES = ("PIL.Image", "cv2", "scipy.linalg", "scipy.sparse", "scipy.spatial")
_AFTER_FIRST_PAINT_MS, _BETWEEN_PAGES_MS = 150, 30


def warm_up(window: MainWindow) -> None:
    """Import the libraries on a worker, and then the pages, which use Qt, one at a time here."""
    pages = [f"lvqstudio.gui.pages.{name}" for name in STOPS]

    def import_next_page(_: None = None) -> None:
        import_module(pages.pop(0))
        if pages:
            QTimer.singleShot(_BETWEEN_PAGES_MS, window, import_next_page)
        else:
            # Opening leads here, just when the workers compete with the window.
            window.page("data")
            # Modules never die, and searching them would make each full collection a stall.
            gc.collect(1)
            gc.freeze()

    task = Task(window)
    QTimer.singleShot(
        _AFTER_FIRST_PAINT_MS, window, lambda: task.start(_import_libraries, import_next_page)
    )


def _import_libraries(progress: Progress) -> None:
    for done, name in enumerate(_LIBRARIES):
        progress("Starting", done, len(_LIBRARIES))
        import_module(name)
