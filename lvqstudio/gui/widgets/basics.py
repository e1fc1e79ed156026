"""Labels, buttons, layouts and containers."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from lvqstudio.gui import style
from lvqstudio.plots.text import plain_tooltip

Part = QWidget | QLayout
Item = Part | tuple[Part, int] | None
"""A widget or layout, the same with its stretch, or None for empty space that stretches."""
Box = TypeVar("Box", bound=QBoxLayout)


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Return a plain-text label. The roles are "title", "heading", "hint" and "figure"."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def button(
    text: str, on_click: Callable[[], object] | None = None, *, role: str = "", icon: str = ""
) -> QPushButton:
    """Return a button. The roles are "primary", "flat" and "tile"."""
    widget = QPushButton(text)
    widget.setProperty("role", role)
    if icon:
        widget.setIcon(style.icon(icon, "on_accent" if role == "primary" else "text"))
    if on_click:
        widget.clicked.connect(lambda: on_click())
    return widget


def row(*items: Item, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    """Lay items out from left to right."""
    return _fill(QHBoxLayout(), items, spacing, margin)


def column(*items: Item, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    """Lay items out from top to bottom."""
    return _fill(QVBoxLayout(), items, spacing, margin)


def _fill(box: Box, items: tuple[Item, ...], spacing: int, margin: int) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, stretch)
        else:
            box.addWidget(part, stretch)
    return box


class ElidedLabel(QLabel):
    """One line of plain text that gives way when short of room; its tooltip has it all."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(24, self.fontMetrics().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(plain_tooltip(self.text()))
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, area.width() + 1
        )
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment().value, text)


class Card(QFrame):
    """A rounded panel whose items stand in the column `body`."""

    def __init__(self, *items: Item, title: str = "", margin: int = 12) -> None:
        super().__init__()
        self.setObjectName("card")
        heading = [ElidedLabel(title, "heading")] if title else []
        self.body = column(*heading, *items, margin=margin)
        self.setLayout(self.body)


class FoldOut(QWidget):
    """Settings that are one click away. Add rows to `form`."""

    def __init__(self, title: str = "Expert settings") -> None:
        super().__init__()
        self.toggle = button(title, lambda: self.set_open(not self.is_open), role="flat")
        self.content = QWidget()
        self.form = QFormLayout(self.content)
        self.form.setContentsMargins(8, 0, 0, 0)
        self.setLayout(column(row(self.toggle, None), self.content, spacing=4))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.set_open(False)

    @property
    def is_open(self) -> bool:
        return not self.content.isHidden()

    def set_open(self, is_open: bool) -> None:
        self.content.setVisible(is_open)
        self.toggle.setIcon(style.icon("chevron-down" if is_open else "chevron-right"))


class IconLabel(QWidget):
    """An icon on its own, in a colour of the palette."""

    def __init__(self, name: str, colour: str = "text", size: int = 18) -> None:
        super().__init__()
        self._icon = style.icon(name, colour)
        self.setFixedSize(size, size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


class EmptyState(QWidget):
    """What a page shows before it has content: what to do next, and the buttons that do it."""

    def __init__(self, icon: str, title: str, text: str = "", *buttons: QWidget) -> None:
        super().__init__()
        self.title = label(title, "title", wrap=True)
        self.text = label(text, "hint", wrap=True)
        for line in (self.title, self.text):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        picture = row(None, IconLabel(icon, "accent", 56), None)
        middle = column(
            None, picture, self.title, self.text, row(None, *buttons, None), None, spacing=12
        )
        self.setLayout(row(None, (middle, 3), None, margin=12))

    def set_text(self, title: str, text: str = "") -> None:
        self.title.setText(title)
        self.text.setText(text)
