"""Horizontal bars."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPoint, QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QMouseEvent

from lvqstudio.plots import theme
from lvqstudio.plots.axes import Axes, draw_x_ticks, span, ticks
from lvqstudio.plots.canvas import RIGHT, Canvas, Key
from lvqstudio.plots.curves import series_colour
from lvqstudio.plots.figure import Figure, Table
from lvqstudio.plots.text import short_number


class Bars(Figure):
    """A bar, or a group of bars, for each name."""

    bar_clicked = Signal(int)
    """The position of the name."""

    _rows = QRectF()

    def set_data(
        self,
        names: Sequence[str],
        values: ArrayLike,
        *,
        spread: ArrayLike | None = None,
        series: Sequence[str] = (),
        classes: Sequence[int] | None = None,
        percent: bool = False,
    ) -> None:
        """Show values of shape (names,) or (series, names), each ± its `spread`.

        `classes` gives the bar of each name the colour of a class.
        """
        self.names, self.values = list(names), np.atleast_2d(np.asarray(values, float))
        self._spread = None if spread is None else np.atleast_2d(np.asarray(spread, float))
        self._series, self._classes, self._percent = series, classes, percent
        self._changed(empty=not self.values.size)

    def position_of(self, name: int) -> QPoint:
        self._lay_out()
        y = self._rows.top() + (name + 0.5) * self._rows.height() / len(self.names)
        return QPointF(self._rows.center().x(), y).toPoint()

    def table(self) -> Table:
        header, columns = list(self._series) or [self.x_label or "value"], self.values
        if self._spread is not None:
            header += [f"{name} spread" for name in header]
            columns = np.vstack([columns, self._spread])
        rows = [[name, *row] for name, row in zip(self.names, columns.T.tolist(), strict=True)]
        return ["name", *header], rows

    def _keys(self, palette: theme.Palette) -> list[Key]:
        return [
            Key(name, series_colour(i, palette), width=7) for i, name in enumerate(self._series)
        ]

    def _format(self, value: float) -> str:
        if not np.isfinite(value):
            return "–"
        return f"{value:z.0%}".replace("-", "−") if self._percent else short_number(value)

    def _colour(self, series: int, name: int, palette: theme.Palette) -> QColor:
        if self._classes is not None:
            return theme.class_colour(self._classes[name], palette)
        against = len(self.values) == 1 and self.values[0, name] < 0
        return series_colour(series, palette, "positive" if against else "")

    def _draw(self, canvas: Canvas, area: QRectF) -> None:
        line, (groups, count) = canvas.line_height, self.values.shape
        pitch = min((area.height() - line - 3) / count, (22 + 16 * groups) * canvas.unit)
        thickness = pitch * 0.68 / groups
        numbered = pitch / groups >= line * 0.72
        texts = [[self._format(value) for value in row] for row in self.values.tolist()]
        numbers = max(canvas.width_of(text) for row in texts for text in row) * numbered + 6
        gutter = min(max(map(canvas.width_of, self.names)), area.width() * 0.4)
        spread = np.zeros_like(self.values) if self._spread is None else self._spread
        limits = span(self.values - spread, self.values + spread, [0], pad=0)
        self._rows = QRectF(area.left(), area.top(), area.width(), pitch * count)
        self._body.setBottom(self._rows.bottom() + line + 3)
        axes = Axes(self._rows.adjusted(gutter + 8, 0, -numbers, 0), limits, (0, 1))
        room = axes.area.width() / (55 * canvas.unit)
        whole = not self._percent and bool(np.all(self.values == np.round(self.values)))
        draw_x_ticks(canvas, axes, ticks(limits, room, percent=self._percent, whole=whole))
        zero = float(axes.x(0))
        for i in range(0, count, int(np.ceil(0.72 * line / pitch))):
            cell = QRectF(area.left(), area.top() + i * pitch, gutter, pitch)
            canvas.text(cell, self.names[i], RIGHT, canvas.palette.text)
        for (series, i), value in np.ndenumerate(self.values):
            top = area.top() + (i + 0.16) * pitch + series * thickness
            if numbered:
                cell = QRectF(axes.area.right(), top, numbers, thickness)
                canvas.text(cell, texts[series][i], RIGHT)
            if not np.isfinite(value):
                continue
            bar = QRectF(zero, top, float(axes.x(value)) - zero, thickness - (groups > 1))
            canvas.box(bar.normalized(), self._colour(series, i, canvas.palette), 3)
            if spread[series, i] > 0:
                low, high = axes.x([value - spread[series, i], value + spread[series, i]])
                canvas.outline(canvas.palette.text, 1.3)
                y = bar.center().y()
                canvas.painter.drawLine(QPointF(low, y), QPointF(high, y))
        canvas.outline(canvas.palette.faint)
        canvas.painter.drawLine(*axes.upright(0))

    def _name_at(self, position: QPointF) -> int | None:
        if self.is_empty or not self._rows.contains(position):
            return None
        share = (position.y() - self._rows.top()) / self._rows.height()
        return min(int(share * len(self.names)), len(self.names) - 1)

    def _describe(self, position: QPointF) -> str:
        if (i := self._name_at(position)) is None:
            return ""
        return f"{self.names[i]}: {', '.join(map(self._format, self.values[:, i]))}"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (i := self._name_at(event.position())) is not None:
            self.bar_clicked.emit(i)
