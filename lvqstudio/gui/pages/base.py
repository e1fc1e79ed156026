"""What every page has: messages, an empty state that says what to do next, and lazy redrawing."""

from pathlib import Path
from typing import ClassVar, Literal

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from lvqstudio.gui.session import Session
from lvqstudio.gui.tasks import Task
from lvqstudio.gui.widgets.basics import EmptyState, button, column
from lvqstudio.gui.widgets.messages import Messages


class Page(QWidget):
    """A subclass lays out `content` and fills it in `refresh`, which runs only while in view."""

    needs: ClassVar[Literal["nothing", "study", "samples", "model"]] = "study"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.messages = Messages()
        self.content = QWidget()
        self.next_step = button("", self._take_next_step, role="primary")
        self.empty = EmptyState("leaf", "", "", self.next_step)
        self._views = QStackedWidget()
        self._views.addWidget(self.empty)
        self._views.addWidget(self.content)
        self.setLayout(column(self.messages, (self._views, 1)))
        self._tasks: list[Task] = []
        self._outdated = True
        session.changed.connect(self._session_changed)
        session.replaced.connect(self._session_replaced)

    def refresh(self) -> None:
        """Show the session as it is now. What the page `needs` is there."""

    def forget(self) -> None:
        """Drop all that belongs to the data that was open before. Runs even while hidden."""

    def take_drop(self, paths: list[Path]) -> bool:
        """Use dropped files and return True, or leave them for the window to open."""
        return False

    def may_close(self) -> bool:
        """Ask the user before work that only this page holds is lost."""
        return True

    def new_task(self, name: str) -> Task:
        """Return a task that ends with the data, and whose failure is the message `name`."""
        task = Task(self)
        task.failed.connect(lambda text: self.messages.error(name, text))
        task.busy_changed.connect(lambda busy: self.messages.clear(name) if busy else None)
        self._tasks.append(task)
        return task

    def showEvent(self, event: QShowEvent) -> None:
        if self._outdated:
            self._update()

    def _session_changed(self) -> None:
        self._outdated = True
        if self.isVisible():
            self._update()

    def _session_replaced(self) -> None:
        for task in self._tasks:
            task.abandon()
        self.messages.clear()
        self.forget()

    def _update(self) -> None:
        self._outdated = False
        lack = self._lack()
        self._views.setCurrentWidget(self.empty if lack else self.content)
        if lack is None:
            self.refresh()
            return
        title, text, step = lack
        self.empty.set_text(title, text)
        self.next_step.setText(step)
        self.next_step.setVisible(bool(step))

    def _lack(self) -> tuple[str, str, str] | None:
        """Return a title, a text and a next step for what the page is waiting for."""
        session = self.session
        if self.needs == "nothing" or (self.needs == "model" and session.model):
            return None
        if session.study is None:
            wanted = "photos or a saved model" if self.needs == "model" else "photos or a table"
            return "Nothing is open yet", f"Open {wanted}, or try the demo.", "Go to the start"
        if self.needs == "model":
            return "There is no model yet", "Train one, or open a saved model.", "Go to Train"
        if self.needs == "study" or session.prepared:
            return None
        if session.preparing.running:
            return "Measuring the samples…", "This page fills in as soon as that is done.", ""
        return "The samples are not measured", session.problem, "Measure them"

    def _take_next_step(self) -> None:
        if self.session.study is None:
            self.session.page_requested.emit("welcome")
        elif self.needs == "model":
            self.session.page_requested.emit("train")
        else:
            self.session.measure()
