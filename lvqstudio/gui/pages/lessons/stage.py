"""What the three kinds of scene have in common on screen."""

from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLabel, QWidget

from lvqstudio.gui.pages.lessons.controls import set_type
from lvqstudio.gui.pages.lessons.formulas import Formulas
from lvqstudio.gui.tasks import Task
from lvqstudio.gui.widgets.basics import row
from lvqstudio.gui.widgets.gallery import Gallery
from lvqstudio.gui.widgets.messages import Messages
from lvqstudio.lessons.scenes import Scene
from lvqstudio.plots.figure import Figure

_LARGEST_LABEL = 14
_NARROW = 860

Film = tuple[int, Iterator[QImage]]
"""The number of frames, and the frames, each drawn when it is asked for."""


class Stage(QWidget):
    """Shows one kind of scene and lets the user change it."""

    changed = Signal()

    def __init__(self, messages: Messages) -> None:
        super().__init__()
        self.messages = messages
        self.formulas = Formulas()
        self.foot = row(spacing=10)
        """The controls: two groups side by side, or one above the other on a narrow screen."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        way = QBoxLayout.Direction
        narrow = self.width() < _NARROW
        self.foot.setDirection(way.TopToBottom if narrow else way.LeftToRight)
        self.foot.setStretch(self.foot.count() - 1, 0 if narrow else 1)

    def open(self, scene: Any) -> None:
        raise NotImplementedError

    def scene(self) -> Scene:
        """Return the scene as the user has left it."""
        raise NotImplementedError

    @property
    def has_run(self) -> bool:
        return False

    def film(self) -> Film:
        """Return the whole run as frames that later edits do not affect."""
        raise NotImplementedError

    def set_type_size(self, pixels: int) -> None:
        for kind in (Figure, Gallery, QLabel):
            for widget in self.findChildren(kind):
                size = min(pixels, _LARGEST_LABEL) if kind is QLabel else pixels
                set_type(widget, size, bold=widget.property("role") == "heading")
        self.formulas.set_type_size(pixels + 2)

    def new_task(self, name: str) -> Task:
        """Return a task whose failure is a message; unlike a page's, it outlives the open data."""
        task = Task(self)
        task.failed.connect(lambda text: self.messages.error(name, text))
        return task
