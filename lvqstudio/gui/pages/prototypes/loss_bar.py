"""The loss of the prototypes on show, term by term."""

import math

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from lvqstudio.plots import theme
from lvqstudio.plots.canvas import Canvas
from lvqstudio.plots.text import short_number
from lvqstudio.selection import LOSSES, LossTerms

_COLOURS = ("warning", "error", "accent")


class LossBar(QWidget):
    """It paints its own words, because a label would lay the page out again at every step of ε."""

    def __init__(self) -> None:
        super().__init__()
        self._lead = ""
        self._terms: list[tuple[float, str, str]] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setToolTip("What a selection makes as small as it can. Lower is better.")

    def text(self) -> str:
        return " ".join([self._lead, *(words for _, words, _ in self._terms)]).strip()

    def show_terms(self, loss: str, terms: LossTerms) -> None:
        if math.isnan(terms.total):
            self.show_text("This loss is undefined while a class has no prototype.")
            return
        names = (*LOSSES[loss].term_names, "for the prototypes" if terms.size else "")
        parts = zip((terms.pull, terms.push, terms.size), names, _COLOURS, strict=True)
        named = [part for part in parts if part[1]]
        shown = [
            (abs(value), f"{'+' if at else '='} {short_number(value)} {name}", colour)
            for at, (value, name, colour) in enumerate(named)
        ]
        self._show(f"Loss {short_number(terms.total)}", shown)

    def show_text(self, text: str) -> None:
        self._show(text, [])

    def _show(self, lead: str, terms: list[tuple[float, str, str]]) -> None:
        self._lead, self._terms = lead, terms
        self.setAccessibleName(self.text())
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(300, 2 * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            palette = theme.current()
            canvas = Canvas(painter, palette, self.font(), exporting=False)
            canvas.set_font(13, bold=bool(self._terms))
            line = QRectF(2, 0, self.width() - 4, self.height() - 8 * bool(self._terms))
            canvas.text(line, self._lead, colour=palette.text if self._terms else "")
            line.setLeft(line.left() + canvas.width_of(self._lead) + 3)
            canvas.set_font(13)
            total = sum(value for value, _, _ in self._terms) or 1
            left, width = 2.0, min(self.width() - 16, 560 * canvas.unit)
            for value, words, name in self._terms:
                colour, length = getattr(palette, name), width * value / total
                canvas.text(line, words, colour=colour)
                line.setLeft(line.left() + canvas.width_of(words) + 3)
                canvas.box(QRectF(left, self.height() - 7, length, 5), colour, 2.5)
                left += length + 2 * bool(value)
