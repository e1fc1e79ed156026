"""The shelf of lessons, and the one that is open."""

from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from lvqstudio.common.progress import Progress
from lvqstudio.gui.pages.base import Page
from lvqstudio.gui.pages.lessons.player import LESSON_FILTER, Player
from lvqstudio.gui.pages.lessons.shelf import Shelf
from lvqstudio.gui.session import Session
from lvqstudio.gui.tasks import Task
from lvqstudio.gui.widgets import dialogs
from lvqstudio.gui.widgets.basics import column
from lvqstudio.lessons.catalogue import Entry, catalogue
from lvqstudio.lessons.drafts import list_drafts
from lvqstudio.lessons.files import find_lesson, read_lesson
from lvqstudio.lessons.scenes import Lesson


class LessonsPage(Page):
    needs = "nothing"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.shelf, self.player = Shelf(), Player(self.messages)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.shelf)
        self._stack.addWidget(self.player)
        self.content.setLayout(column(self._stack))
        # Lessons do not depend on the open data, so these tasks outlive it.
        self._listing, self._opening = Task(self), Task(self)
        for task in (self._listing, self._opening):
            task.failed.connect(partial(self.messages.error, "lesson"))
        self.shelf.chosen.connect(self.open_lesson)
        self.shelf.file_wanted.connect(self._ask_for_file)
        self.player.closed.connect(self._show_shelf)
        self.player.notified.connect(session.notified)
        self.player.presenting_changed.connect(self._present)
        self._show_shelf()
        self._listing.start(_list, self._listed)

    def open_lesson(self, name_or_path: str | Path) -> None:
        """Open a shipped lesson by its name, or a lesson file."""

        def read(_: Progress) -> tuple[Lesson, Path]:
            path = find_lesson(name_or_path)
            _load_libraries()
            return read_lesson(path), path

        self._opening.start(read, lambda found: self._show_lesson(*found))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        # No lesson concerns the selected samples, and a stage needs the inspector's room.
        self.session.select(())

    def _listed(self, entries: list[Entry]) -> None:
        self.shelf.fill(entries)
        for entry in entries:
            self.player.others.addAction(entry.lesson.title, partial(self.open_lesson, entry.path))

    def _show_lesson(self, lesson: Lesson, path: Path) -> None:
        self.player.open(lesson, path)
        self._stack.setCurrentWidget(self.player)

    def _show_shelf(self) -> None:
        self._stack.setCurrentWidget(self.shelf)
        self.shelf.show_drafts(list_drafts())
        self.messages.clear()

    def _ask_for_file(self) -> None:
        if path := dialogs.choose_file(self, "Open a lesson", LESSON_FILTER):
            self.open_lesson(path)

    def _present(self, presenting: bool) -> None:
        window: Any = self.window()
        window.set_presenting(presenting)


def _load_libraries() -> None:
    """Import on a worker what painting needs, because that takes half a second."""
    for name in ("scipy.spatial", "ziamath"):
        import_module(name)


def _list(progress: Progress) -> list[Entry]:
    _load_libraries()
    return catalogue(progress)
