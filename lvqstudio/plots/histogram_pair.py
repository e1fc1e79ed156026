"""Two histograms whose bars can be dragged."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from lvqstudio.plots import theme
from lvqstudio.plots.axes import Axes, draw_axes
from lvqstudio.plots.canvas import CENTRE, Canvas, Key
from lvqstudio.plots.figure import Figure, Table

_WIDTH = 0.38


class HistogramPair(Figure):
    bar_moved = Signal(int, int, float)
    """The histogram, the bin and the height that is asked for."""

    _axes = Axes(QRectF(0, 0, 1, 1), (0, 1), (0, 1))
    _bar = 0
    """The bar that moves, counted from the left."""
    _holding = False

    def set_data(self, heights: ArrayLike, names: Sequence[str]) -> None:
        """Show heights of shape (2, bins), each from 0 to 1."""
        self.heights, self._names = np.asarray(heights, float), names
        self._bar %= self.heights.size
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeVerCursor)
        self._changed(empty=False)

    def position_of(self, side: int, bin: int, height: float) -> QPoint:
        self._lay_out()
        return QPointF(*self._axes.pixels(bin + 1 + (side - 0.5) * _WIDTH, height)[0]).toPoint()

    def table(self) -> Table:
        return ["bin", *self._names], [[at, *pair] for at, pair in enumerate(self.heights.T, 1)]

    def _keys(self, palette: theme.Palette) -> list[Key]:
        return [
            Key(name, theme.class_colour(side, palette), width=7)
            for side, name in enumerate(self._names)
        ]

    def _draw(self, canvas: Canvas, area: QRectF) -> None:
        bins = self.heights.shape[1]
        marks = [(float(at), str(at)) for at in range(1, bins + 1)]
        axes = draw_axes(canvas, area, (0.5, bins + 0.5), (0, 1.08), lambda _: marks)
        if not canvas.exporting:
            self._axes = axes
        room = axes.area.width() / bins * _WIDTH
        canvas.set_font(min(11, 11 * (room - 2) / canvas.width_of("0.00")))
        for (side, at), height in np.ndenumerate(self.heights):
            left = at + 1 + (side - 1) * _WIDTH
            corners = axes.pixels([left, left + _WIDTH], [height, 0])
            bar = QRectF(*(QPointF(*corner) for corner in corners)).adjusted(2, 0, -2, 0)
            colour = theme.class_colour(side, canvas.palette)
            canvas.box(bar, theme.translucent(colour, 0.75), 3)
            moves = self.hasFocus() and self._bar == 2 * at + side and not canvas.exporting
            grip = QRectF(bar.left() - 1, bar.top() - 3, bar.width() + 2, 6)
            canvas.box(grip, canvas.palette.text if moves else colour, 3)
            label = QRectF(bar.left() - 9, 0, bar.width() + 18, canvas.line_height)
            label.moveBottom(grip.top() - 1)
            canvas.text(label, f"{height:.2f}", CENTRE, canvas.palette.text)

    def _move(self, height: float) -> None:
        self.bar_moved.emit(self._bar % 2, self._bar // 2, height)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        area = self._axes.area
        self._holding = event.button() == Qt.MouseButton.LeftButton and area.contains(
            event.position()
        )
        if self._holding:
            share = (event.position().x() - area.left()) / area.width()
            self._bar = min(int(share * self.heights.size), self.heights.size - 1)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._holding:
            area = self._axes.area
            self._move(
                (area.bottom() - event.position().y()) / area.height() * self._axes.y_range[1]
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._bar = (self._bar + (1 if key == Qt.Key.Key_Right else -1)) % self.heights.size
            self.update()
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._move(self.heights.T.flat[self._bar] + (0.02 if key == Qt.Key.Key_Up else -0.02))
        else:
            super().keyPressEvent(event)
