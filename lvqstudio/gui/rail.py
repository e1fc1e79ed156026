"""The rail on the left that leads through the work."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QButtonGroup, QFrame

from lvqstudio.gui.widgets.basics import button, column


@dataclass(frozen=True)
class Stop:
    """A page: `gui.pages.NAME` holds its class, `NamePage`."""

    title: str
    icon: str
    question: str = ""


STOPS = {
    "welcome": Stop("Start", "home-outline"),
    "data": Stop("Data", "image-multiple-outline", "Is this what I meant to load?"),
    "features": Stop("Features", "eye-outline", "What does the computer see?"),
    "train": Stop("Train", "play-circle-outline", "What is it learning?"),
    "prototypes": Stop("Prototypes", "star-outline", "Which samples stand for each class?"),
    "results": Stop("Results", "chart-box-outline", "How far can I trust it?"),
    "diagnose": Stop("Diagnose", "stethoscope", "What is wrong with these new leaves?"),
    "lessons": Stop("Lessons", "school-outline", "How do prototypes learn?"),
}


class Rail(QFrame):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("rail")
        self.buttons = {
            name: button(f" {stop.title}", partial(self.chosen.emit, name), icon=stop.icon)
            for name, stop in STOPS.items()
        }
        group = QButtonGroup(self)
        for each in self.buttons.values():
            each.setCheckable(True)
            each.setIconSize(QSize(20, 20))
            group.addButton(each)
        *work, lessons = self.buttons.values()
        self.setLayout(column(*work, None, lessons, spacing=2, margin=8))

    def mark(self, name: str) -> None:
        """Show which page is open. A focus ring on another button would contradict it."""
        self.buttons[name].setChecked(True)
        if any(each.hasFocus() for each in self.buttons.values()):
            self.buttons[name].setFocus()
