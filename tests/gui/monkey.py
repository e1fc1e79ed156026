"""A user who clicks, drags and types at random, wherever the window lets anyone."""

import random
from itertools import count

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QScrollBar,
    QTabBar,
    QWidget,
)

from lvqstudio.plots.figure import Figure

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
KEYS = (Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_Right, Key.Key_Delete, Key.Key_Return)
TEXTS = ("", "0", "2", "0.5", "-1", "1e9", "<b>x</b>", "a&b")
KINDS = (
    *(QAbstractButton, QComboBox, QAbstractSpinBox, QLineEdit),
    *(QAbstractSlider, QTabBar, QAbstractItemView, Figure),
)


class Monkey:
    def __init__(self, window, seed, folder, sources):
        """Files are saved in `folder`, and opened from there and from `sources`."""
        self.window, self.folder, self.sources = window, folder, sources
        self.rng, self.trail, self._numbers = random.Random(seed), [], count()
        self.brought_a_file = False
        """Since the data was opened. The window may then speak of that file's classes too."""
        window.session.replaced.connect(lambda: setattr(self, "brought_a_file", False))

    def answer_file_dialogs(self, monkeypatch):
        def save(_parent, _title, _name, filters):
            name = str(self.folder / f"saved {next(self._numbers)}")
            return self._or_cancel(name), self.rng.choice(filters.split(";;"))

        def pick(_parent, _title, _folder, filters):
            self.brought_a_file = True
            files = (*self.sources, *sorted(self.folder.glob("saved *")))
            fitting = [str(path) for path in files if path.suffix and f"*{path.suffix}" in filters]
            return self._or_cancel(self.rng.choice(fitting or [""])), ""

        def folder(*_):
            return self._or_cancel(str(self.rng.choice([p for p in self.sources if p.is_dir()])))

        def several(*asked):
            return [name for name, _ in (pick(*asked), pick(*asked)) if name], ""

        monkeypatch.setattr(QFileDialog, "getSaveFileName", save)
        monkeypatch.setattr(QFileDialog, "getOpenFileName", pick)
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", several)
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", folder)

    def act(self):
        """Do one thing: in a menu or a dialog if one is open, else mostly on the page."""
        popup, dialog = QApplication.activePopupWidget(), QApplication.activeModalWidget()
        if popup:
            popup.close()
            if isinstance(popup, QMenu):
                self._trigger(popup.actions())
        elif dialog:
            self._use_something_in(dialog)
        elif (luck := self.rng.random()) < 0.1:
            self._use_something_in(self.window.rail)
        elif luck < 0.17:
            rare = ("quit", "manual", "demo", "look-system", "look-light", "look-dark")
            self._trigger(a for name, a in self.window.menus.actions.items() if name not in rare)
        else:
            self._use_something_in(self.window, but=self.window.rail)

    def _or_cancel(self, answer):
        return answer if self.rng.random() < 0.85 else ""

    def _trigger(self, actions):
        if usable := [each for each in actions if each.isEnabled() and each.text()]:
            action = self.rng.choice(usable)
            self.trail.append(action.text())
            action.trigger()

    def _use_something_in(self, root, but=None):
        usable = [
            widget
            for widget in root.findChildren(QWidget)
            if isinstance(widget, KINDS)
            and not isinstance(widget, QScrollBar)
            and widget.isVisible()
            and widget.isEnabled()
            and not (but and but.isAncestorOf(widget))
        ]
        if usable:
            # What leads on, such as Play, is pressed more often.
            weights = [4 if widget.property("role") == "primary" else 1 for widget in usable]
            (widget,) = self.rng.choices(usable, weights)
            text = widget.text() if isinstance(widget, QAbstractButton) else ""
            self.trail.append(f"{type(widget).__name__} {text or widget.accessibleName()}")
            self._use(widget)

    def _use(self, widget):
        rng = self.rng
        if isinstance(widget, QAbstractButton):
            widget.click()
        elif isinstance(widget, QComboBox):
            for _ in range(rng.randint(1, 3)):
                QTest.keyClick(widget, rng.choice(KEYS[:2]))
        elif isinstance(widget, QAbstractSpinBox):
            QTest.keyClick(widget, rng.choice(KEYS[:2]))
        elif isinstance(widget, QLineEdit):
            widget.selectAll()
            QTest.keyClicks(widget, rng.choice(TEXTS))
            QTest.keyClick(widget, Key.Key_Return)
        elif isinstance(widget, QTabBar):
            QTest.mouseClick(
                widget, LEFT, pos=widget.tabRect(rng.randrange(widget.count())).center()
            )
        elif rng.random() < 0.2:
            QTest.keyClick(widget, rng.choice(KEYS))
        else:
            self._click_or_drag(
                widget.viewport() if isinstance(widget, QAbstractItemView) else widget
            )

    def _click_or_drag(self, widget):
        rng = self.rng
        start, end = (
            QPoint(rng.randint(1, widget.width() + 1), rng.randint(1, widget.height() // 2 + 1) * k)
            for k in (rng.choice((1, 2)), 2)
        )
        QTest.mousePress(widget, LEFT, pos=start)
        if dragged := rng.random() < 0.4:
            QTest.mouseMove(widget, end)
        QTest.mouseRelease(widget, LEFT, pos=end if dragged else start)
