"""Named lines and markers over two axes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPoint, QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QMouseEvent

from lvqstudio.common.arrays import Floats
from lvqstudio.plots import theme
from lvqstudio.plots.axes import Range, Ticks, draw_axes, nearest, span, ticks
from lvqstudio.plots.canvas import Canvas, Key
from lvqstudio.plots.figure import Figure, Table
from lvqstudio.plots.text import short_number

_COLOURS = ("accent", "negative", "positive", "muted", "warning", "text")


def series_colour(position: int, palette: theme.Palette, name: str = "") -> QColor:
    """Return the colour of a series that is no class: the named one, or one by position."""
    return QColor(getattr(palette, name or _COLOURS[position % len(_COLOURS)]))


@dataclass(frozen=True, eq=False)
class Series:
    """One line. Without a name it stays out of the legend."""

    name: str
    x: ArrayLike
    y: ArrayLike
    class_index: int | None = None
    colour: str = ""
    """A field of the palette, such as "muted"."""
    dashed: bool = False
    markers: bool = False
    line: bool = True


@dataclass(frozen=True)
class Reference:
    """A dashed line across the plot, at `x` or at `y`."""

    name: str
    x: float | None = None
    y: float | None = None


class Curves(Figure):
    """Cost, error, ROC, coverage and the like."""

    point_clicked = Signal(int, int)
    """The series, and the point within it."""

    _cursor: float | None = None
    _pixels: Sequence[Floats] = ()

    def set_data(
        self,
        series: Sequence[Series],
        *,
        references: Sequence[Reference] = (),
        x_range: Range | None = None,
        y_range: Range | None = None,
        x_percent: bool = False,
        y_percent: bool = False,
    ) -> None:
        """Show lines. On an axis in percent, 1 reads as 100%."""
        self.series, self._references = list(series), references
        self._points = [np.column_stack([line.x, line.y]).astype(float) for line in series]
        self._x_range, self._y_range = x_range, y_range
        self._percent = x_percent, y_percent
        self._pixels = ()
        self._changed(empty=not any(len(points) for points in self._points))

    def set_cursor(self, x: float | None) -> None:
        """Mark a place on the x axis."""
        self._cursor = x
        self.update()

    def position_of(self, series: int, point: int) -> QPoint:
        self._lay_out()
        return QPointF(*self._pixels[series][point]).toPoint()

    def table(self) -> Table:
        pairs = zip(self.series, self._points, strict=True)
        rows = [[line.name, *point] for line, points in pairs for point in points.tolist()]
        return ["series", self.x_label or "x", self.y_label or "y"], rows

    def _colour(self, position: int, palette: theme.Palette) -> QColor:
        line = self.series[position]
        if line.class_index is not None:
            return theme.class_colour(line.class_index, palette)
        return series_colour(position, palette, line.colour)

    def _keys(self, palette: theme.Palette) -> list[Key]:
        keys = [
            Key(
                line.name,
                self._colour(position, palette),
                line.class_index,
                dashed=line.dashed,
                width=2 if line.line else 7,
            )
            for position, line in enumerate(self.series)
        ]
        muted = QColor(palette.muted)
        keys += [Key(line.name, muted, dashed=True, width=1) for line in self._references]
        return [key for key in keys if key.name]

    def _draw(self, canvas: Canvas, area: QRectF) -> None:
        x, y = np.concatenate(self._points).T
        uprights = [line.x for line in self._references if line.x is not None]
        levels = [line.y for line in self._references if line.y is not None]
        x_range = span(self._x_range, pad=0) if self._x_range else span(x, uprights, pad=0.02)
        y_range = span(self._y_range, pad=0) if self._y_range else span(y, levels)
        axes = draw_axes(
            canvas,
            area,
            x_range,
            y_range,
            lambda count: self._x_ticks(x, x_range, count),
            y_percent=self._percent[1],
        )
        canvas.painter.setClipRect(axes.area.adjusted(-5, -5, 5, 5))
        canvas.outline(canvas.palette.muted, dashed=True)
        for ends in [*map(axes.upright, uprights), *map(axes.level, levels)]:
            canvas.painter.drawLine(*ends)
        if self._cursor is not None:
            canvas.outline(canvas.palette.text)
            canvas.painter.drawLine(*axes.upright(self._cursor))
        self._pixels = [axes.pixels(*points.T) for points in self._points]
        for position, (line, pixels) in enumerate(zip(self.series, self._pixels, strict=True)):
            colour = self._colour(position, canvas.palette)
            if line.line:
                canvas.curve(pixels, colour, dashed=line.dashed)
            if line.markers or not line.line or len(pixels) == 1:
                radius = 3.5 if line.line else 5
                for point in pixels[np.isfinite(pixels).all(axis=1)]:
                    if line.class_index is None:
                        canvas.outline(canvas.palette.surface)
                        canvas.painter.setBrush(colour)
                        canvas.painter.drawEllipse(QPointF(*point), radius + 0.5, radius + 0.5)
                    else:
                        canvas.marker(line.class_index, QPointF(*point), radius)

    def _x_ticks(self, x: Floats, x_range: Range, count: float) -> Ticks:
        whole = bool(np.all(x == np.round(x))) and not self._percent[0] and x_range[1] > 1.5
        return ticks(x_range, count, percent=self._percent[0], whole=whole)

    def _point_at(self, position: QPointF) -> tuple[int, int] | None:
        if self.is_empty or not self._pixels:
            return None
        found = nearest(np.concatenate(self._pixels), position, 16)
        if found is None:
            return None
        starts = np.cumsum([0, *map(len, self._pixels)])
        series = int(np.searchsorted(starts, found, side="right")) - 1
        return series, found - int(starts[series])

    def _describe(self, position: QPointF) -> str:
        if (found := self._point_at(position)) is None:
            return ""
        x, y = (
            f"{value:.1%}" if percent else short_number(value)
            for value, percent in zip(self._points[found[0]][found[1]], self._percent, strict=True)
        )
        name = self.series[found[0]].name
        return f"{name}\n{self.x_label or 'x'}: {x}\n{self.y_label or 'y'}: {y}".strip()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if found := self._point_at(event.position()):
            self.point_clicked.emit(*found)
