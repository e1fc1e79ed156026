"""The main window: the rail, the header, one page at a time, and the inspector."""

from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from lvqstudio.gui import preferences
from lvqstudio.gui.header import Header
from lvqstudio.gui.inspector import Inspector
from lvqstudio.gui.menus import Menus
from lvqstudio.gui.opening import Opener
from lvqstudio.gui.pages.base import Page
from lvqstudio.gui.pages.welcome import WelcomePage
from lvqstudio.gui.projects import Projects
from lvqstudio.gui.rail import STOPS, Rail
from lvqstudio.gui.session import Session
from lvqstudio.gui.style import apply_style
from lvqstudio.gui.tasks import TaskQueue, wait_for_all_tasks
from lvqstudio.gui.widgets.basics import ElidedLabel, column, row
from lvqstudio.gui.widgets.messages import Messages
from lvqstudio.gui.widgets.task_bar import TaskBar

_NOTICE_MS = 6000
_USUAL_SIZE, _ROOM_FOR_A_FRAME = QSize(1440, 900), 60
_OTHER_WAYS_TO_SAVE = ("save-pictures", "export", "save-report", "save")


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        session = self.session = Session(self)
        self.projects = Projects(session, self)
        self.opener = Opener(session, self.projects, self)
        self.rail, self.header, self.inspector = Rail(), Header(session), Inspector(session)
        self.messages, self.notice = Messages(), ElidedLabel(role="hint")
        self._stack = QStackedWidget()
        self._pages: dict[str, Page] = {}
        self._may_close = self._closes_after_writing = False
        self.menus = Menus(self)
        self.header.offer(self.menus.actions[name] for name in _OTHER_WAYS_TO_SAVE)

        tasks = {
            "opening": session.loading,
            "measuring": session.preparing,
            "validating": session.building,
            "writing": session.writing,
            "combining": session.combining,
        }
        self.task_bars = {name: TaskBar(task) for name, task in tasks.items()}
        for name, task in (tasks | {"autosaving": self.projects.autosaving}).items():
            task.failed.connect(partial(self._show_failure, name))
            task.busy_changed.connect(partial(self._clear_failure, name))
        foot = row(*((bar, 1) for bar in self.task_bars.values()), self.notice, spacing=16)
        middle = column(self.header, self.messages, (self._stack, 1), foot, margin=12)
        centre = QWidget()
        centre.setLayout(row(self.rail, (middle, 1), self.inspector, spacing=0))
        self.setCentralWidget(centre)

        self._notice_timer = QTimer(self, interval=_NOTICE_MS, singleShot=True)
        self._notice_timer.timeout.connect(self.notice.hide)
        self.notice.hide()
        self.rail.chosen.connect(partial(self.go_to, focus=False))
        session.page_requested.connect(self.go_to)
        session.notified.connect(self._notify)
        session.informed.connect(partial(self.messages.info, "combining"))
        session.replaced.connect(self.messages.clear)
        session.replaced.connect(self.notice.hide)
        self.projects.changed.connect(self._retitle)
        self.opener.lesson_requested.connect(self.open_lesson)
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(_USUAL_SIZE))
        self._retitle()
        self.go_to("welcome")

    def show_to_fit(self) -> None:
        """Show the window; on a small screen maximised, or its frame would push it off the edge."""
        if self.screen().availableSize().height() < _USUAL_SIZE.height() + _ROOM_FOR_A_FRAME:
            self.showMaximized()
        else:
            self.show()

    def page(self, name: str) -> Any:
        """Return a page. Each is built on first use, so that the window shows sooner."""
        if name not in self._pages:
            if name == "welcome":
                self._pages[name] = WelcomePage(self.session, self.opener)
            else:
                module = import_module(f"lvqstudio.gui.pages.{name}")
                self._pages[name] = getattr(module, f"{name.capitalize()}Page")(self.session)
            self._stack.addWidget(self._pages[name])
        return self._pages[name]

    def go_to(self, name: str, *, focus: bool = True) -> None:
        """Show a page, and give the keys to its main control if it names one."""
        self.messages.clear("opening", "validating", "writing", "combining")
        page = self.page(name)
        self._stack.setCurrentWidget(page)
        if focus and page.focusProxy():
            page.setFocus()
        self.rail.mark(name)
        self.header.show_stop(STOPS[name])

    def open_lesson(self, lesson: str | Path) -> None:
        self.go_to("lessons")
        self.page("lessons").open_lesson(lesson)

    def set_presenting(self, presenting: bool) -> None:
        """Give the whole screen to the page, or take it back."""
        for part in (self.rail, self.header, self.menuBar()):
            part.setVisible(not presenting)
        others = self.windowState() & ~Qt.WindowState.WindowFullScreen
        self.setWindowState(others | Qt.WindowState.WindowFullScreen if presenting else others)

    def set_look(self, look: str) -> None:
        preferences.set_look(look)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        apply_style(app, look)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        page = self._stack.currentWidget()
        if paths and not (isinstance(page, Page) and page.take_drop(paths)):
            self.opener.open(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if writing := next((each for each in self.findChildren(TaskQueue) if each.running), None):
            event.ignore()
            writing.busy_changed.connect(self._writing_changed)
            writing.failed.connect(self._stay_open)
            self._closes_after_writing = True
            self._notify("The window closes as soon as your files are saved.")
            return
        if not (self._may_close or all(page.may_close() for page in self._pages.values())):
            event.ignore()
            return
        if not self._may_close and (self.projects.unsaved or self.session.unsaved_model):
            event.ignore()
            self.projects.when_safe(self._close_for_good)
            return
        self.session.replaced.emit()
        wait_for_all_tasks()

    def _close_for_good(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    def _writing_changed(self, busy: bool) -> None:
        if self._closes_after_writing and not busy:
            self._closes_after_writing = False
            QTimer.singleShot(0, self, self.close)

    def _stay_open(self) -> None:
        self._may_close = self._closes_after_writing = False
        self.notice.hide()

    def _clear_failure(self, name: str, trying_again: bool) -> None:
        if trying_again:
            self.messages.clear(name)

    def _show_failure(self, name: str, text: str) -> None:
        self.messages.error(name, f"Autosave failed. {text}" if name == "autosaving" else text)

    def _notify(self, text: str) -> None:
        self.notice.setText(text)
        self.notice.show()
        self._notice_timer.start()

    def _retitle(self) -> None:
        study, path = self.session.study, self.projects.path
        name = path.name if path else study.loaded.title if study else ""
        self.setWindowTitle(f"{name}[*] – LVQ Studio" if name else "LVQ Studio[*]")
        self.setWindowModified(self.projects.unsaved)
