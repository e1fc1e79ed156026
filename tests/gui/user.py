"""Driving the window as a person does."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QFileDialog, QLabel

from lvqstudio.gui.tasks import Task

PATIENCE_MS = 300_000


class User:
    def __init__(self, qtbot, window, monkeypatch):
        self.qtbot, self.window, self.monkeypatch = qtbot, window, monkeypatch
        self.clicks = 0

    def click(self, target, position=None):
        """Click a widget, or the visible button with this text."""
        widget = self.button(target) if isinstance(target, str) else target
        assert widget.isVisible() and widget.isEnabled()
        self.clicks += 1
        place = {} if position is None else {"pos": position}
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, **place)

    def button(self, text):
        buttons = [b for b in self.window.findChildren(QAbstractButton) if b.isVisible()]
        found = [b for b in buttons if b.text().strip() == text]
        assert found, f"No button {text!r} among {[b.text() for b in buttons]}"
        return found[0]

    def will_choose(self, path):
        """Answer every file dialog with this path."""
        answers = {
            "getExistingDirectory": str(path),
            "getOpenFileName": (str(path), ""),
            "getOpenFileNames": ([str(path)], ""),
            "getSaveFileName": (str(path), ""),
        }
        for name, answer in answers.items():
            self.monkeypatch.setattr(QFileDialog, name, lambda *_, answer=answer, **__: answer)

    def go_to(self, name):
        self.click(self.window.rail.buttons[name])
        return self.window.page(name)

    def open(self, path):
        """Open a folder or a table from the first page, and wait until it is measured."""
        self.go_to("welcome")
        self.will_choose(path)
        self.click("Open photos" if path.is_dir() else "Open table")
        self.wait()

    def train(self):
        """Make a model without the Train page."""
        self.window.session.build()
        self.wait()

    def wait(self, until=None):
        """Wait for a condition, or until no task runs."""
        tasks = self.window.findChildren
        condition = until or (lambda: not any(task.running for task in tasks(Task)))
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def reads(self):
        """Return all the text in visible labels."""
        return "\n".join(w.text() for w in self.window.findChildren(QLabel) if w.isVisible())
