"""Starting the window, and keeping it alive through unexpected errors."""

import os
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import (
    QEvent,
    QMessageLogContext,
    QObject,
    Qt,
    QtMsgType,
    qInstallMessageHandler,
)
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from lvqstudio.common.log import log_error
from lvqstudio.gui import preferences
from lvqstudio.gui.style import apply_style
from lvqstudio.gui.warming import warm_up
from lvqstudio.gui.window import MainWindow

_NO_DISPLAY = (
    "lvqstudio: The window cannot open: there is no display, or a library that Qt needs is "
    "missing (on Debian or Ubuntu: libxcb-cursor0). The commands in lvqstudio --help need neither."
)
# Workers hand the interpreter back to the window this soon after it asks.
SWITCH_SECONDS = 0.0005


def run_window(path: Path | None = None, lesson: str | Path | None = None) -> int:
    """Show the window with a file or a lesson open ("" for the list), until it is closed."""
    app = _start_qt()
    sys.setswitchinterval(SWITCH_SECONDS)
    apply_style(app, preferences.look())
    window = MainWindow()
    sys.excepthook = ErrorReporter(window)
    if sys.platform == "darwin":
        app.installEventFilter(_DocumentOpener(window))
    window.show_to_fit()
    warm_up(window)
    if path is not None:
        window.opener.open([path])
    if lesson:
        window.open_lesson(lesson)
    elif lesson is not None:
        window.go_to("lessons")
    return app.exec()


def _start_qt() -> QApplication:
    def explain(kind: QtMsgType, _context: QMessageLogContext, _message: str) -> None:
        # Qt aborts the process when this returns.
        if kind == QtMsgType.QtFatalMsg:
            print(_NO_DISPLAY, file=sys.stderr, flush=True)
            os._exit(2)

    previous = qInstallMessageHandler(explain)
    app = QApplication.instance() or QApplication(["lvqstudio"])
    qInstallMessageHandler(previous)
    assert isinstance(app, QApplication)
    app.setApplicationName("LVQ Studio")
    app.setDesktopFileName("lvqstudio")
    return app


class _DocumentOpener(QObject):
    """macOS hands over a double-clicked file as an event, not as an argument."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._opener = window.opener

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._opener.open([Path(event.file())])
        return isinstance(event, QFileOpenEvent)


class ErrorReporter:
    """An exception hook that logs the error and tells the user, in one dialog at a time."""

    def __init__(self, window: MainWindow) -> None:
        self.dialog = QMessageBox(QMessageBox.Icon.Warning, "Unexpected error", "", parent=window)
        self.dialog.setTextFormat(Qt.TextFormat.PlainText)

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if isinstance(error, KeyboardInterrupt):
            QApplication.closeAllWindows()
            return
        self.dialog.setText(
            "Something went wrong that should not have. Your work is intact, and you can go on."
            f"\n\n{kind.__name__}: {error}\n\nThe details are in {log_error(error)}."
        )
        self.dialog.open()
