"""Errors, warnings and notes that appear in place."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QWidget

from lvqstudio.gui.widgets.basics import IconLabel, button, column, label, row

Action = tuple[str, Callable[[], object]]
"""A button's text and what it does."""

_ICONS = {"error": "alert-circle", "warning": "alert", "info": "information"}


class Messages(QWidget):
    """A stack of named banners. A message replaces the one that had its name."""

    def __init__(self) -> None:
        super().__init__()
        self._banners: dict[str, tuple[QFrame, QLabel]] = {}
        self._stack = column(spacing=6)
        self.setLayout(self._stack)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    def error(self, name: str, text: str, action: Action | None = None) -> None:
        self._add("error", name, text, action)

    def warning(self, name: str, text: str, action: Action | None = None) -> None:
        self._add("warning", name, text, action)

    def info(self, name: str, text: str, action: Action | None = None) -> None:
        self._add("info", name, text, action)

    def clear(self, *names: str) -> None:
        """Remove the named messages, or all of them."""
        for name in names or self.names():
            if name in self._banners:
                banner, _ = self._banners.pop(name)
                banner.hide()
                banner.deleteLater()
        if not self._banners:
            self.hide()

    def names(self) -> list[str]:
        return list(self._banners)

    def text(self, name: str) -> str:
        """Return what a message says, or "" when it is not shown."""
        return self._banners[name][1].text() if name in self._banners else ""

    def _add(self, level: str, name: str, text: str, action: Action | None) -> None:
        self.clear(name)
        words = label(text, wrap=True)
        words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        # A long path must not widen the window.
        words.setMinimumWidth(60)
        line = row(IconLabel(_ICONS[level], level), (words, 1), spacing=10)
        line.setContentsMargins(12, 7, 8, 7)
        if action:
            line.addWidget(button(*action))
        banner = QFrame()
        banner.setObjectName("banner")
        banner.setProperty("level", level)
        banner.setLayout(line)
        self._banners[name] = banner, words
        self._stack.addWidget(banner)
        if self.parentWidget():
            self.show()
        else:
            # Showing it now would open a window; the layout that adopts it will show it.
            self.setAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide, False)
