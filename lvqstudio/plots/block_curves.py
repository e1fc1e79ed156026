"""The values of one feature block, as a curve for each prototype or class."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QLinearGradient, QMouseEvent

from lvqstudio.common.arrays import Floats
from lvqstudio.plots import theme
from lvqstudio.plots.axes import Axes, Range, Ticks, draw_axes, nearest, span, steady, ticks
from lvqstudio.plots.canvas import RIGHT, Canvas, Key
from lvqstudio.plots.figure import Figure, Table
from lvqstudio.plots.legend import by_name
from lvqstudio.plots.text import short_number

_MARKED_COLUMNS = 16
_LONGEST_NAME = 160
_HEIGHT_FOR_NAMES = 0.45


class BlockCurves(Figure):
    """Curves in their classes' colours, with one sample in front if given."""

    curve_clicked = Signal(int)

    _y_range: Range | None = None
    _block: tuple[object, ...] = ()
    _pixels: Floats = np.empty((0, 2))

    def set_data(
        self,
        curves: ArrayLike,
        labels: ArrayLike,
        class_names: Sequence[str],
        *,
        sample: ArrayLike | None = None,
        sample_name: str = "This photo",
        hue: bool = False,
        columns: Sequence[str] = (),
        emphasised: Sequence[int] = (),
    ) -> None:
        """Show curves of shape (p, d); `hue` lays the colour circle under the d columns."""
        self.curves, self._labels = np.asarray(curves, float), np.asarray(labels, int)
        self.sample = None if sample is None else np.asarray(sample, float)
        self._width = self.curves.shape[-1] if self.sample is None else len(self.sample)
        self._class_names, self._sample_name = class_names, sample_name
        self._hue, self._columns, self._emphasised = hue, columns, set(emphasised)
        block = (self._width, hue, self.title)
        needed = span(self.curves, [] if self.sample is None else self.sample, [0])
        low, high = steady(self._y_range if block == self._block else None, needed)
        self._y_range = (max(low, -0.05 * high) if needed[0] > -0.05 * needed[1] else low, high)
        self._block, self._pixels = block, np.empty((0, 2))
        self._changed(empty=not self.curves.size and sample is None)

    def table(self) -> Table:
        rows = [[self._name(i), *curve] for i, curve in enumerate(self.curves.tolist())]
        if self.sample is not None:
            rows.append([self._sample_name, *self.sample.tolist()])
        return ["curve", *map(self._column, range(self._width))], rows

    def _name(self, curve: int) -> str:
        return self._class_names[self._labels[curve]]

    def _column(self, column: int) -> str:
        return self._columns[column] if len(self._columns) else str(column + 1)

    def _keys(self, palette: theme.Palette) -> list[Key]:
        keys = [] if self.sample is None else [Key(self._sample_name, QColor(palette.text))]
        return keys + by_name(
            [
                Key(self._class_names[label], theme.class_colour(label, palette), label)
                for label in np.unique(self._labels).tolist()
            ]
        )

    def _draw_axes(self, canvas: Canvas, area: QRectF) -> Axes:
        """Name every column if there is room, upright if need be; else as many as fit whole."""
        assert self._y_range
        x_range, gap = (0.5, self._width + 0.5), 12 if self._hue else 3
        some = self._columns[:: self._width // 100 + 1]
        name = min(max(map(canvas.width_of, some), default=0), _LONGEST_NAME * canvas.unit) + 8
        width = area.width() - 50 * canvas.unit
        turned = (
            canvas.line_height <= width / self._width < name <= _HEIGHT_FOR_NAMES * area.height()
        )

        def marks(count: float) -> Ticks:
            if not len(self._columns):
                return ticks((1, self._width), count, whole=True)
            if turned:
                return [(at + 1, "") for at in range(self._width)]
            step = int(np.ceil(self._width / max(width // name, 1)))
            return [(at + 1, self._columns[at]) for at in range(step // 2, self._width, step)]

        inner = area.adjusted(0, 0, 0, canvas.line_height - name) if turned else area
        axes = draw_axes(canvas, inner, x_range, self._y_range, marks, gap=gap)
        for at, text in enumerate(self._columns if turned else ()):
            start = QPointF(float(axes.x(at + 1)), axes.area.bottom() + gap + name)
            canvas.turned_text(start, name, text, RIGHT)
        return axes

    def _draw(self, canvas: Canvas, area: QRectF) -> None:
        axes = self._draw_axes(canvas, area)
        if self._hue:
            strip = QRectF(axes.area.left(), axes.area.bottom() + 2, axes.area.width(), 8)
            colours = QLinearGradient(strip.topLeft(), strip.topRight())
            for sixth in range(7):
                colours.setColorAt(sixth / 6, QColor.fromHsvF(sixth % 6 / 6, 0.7, 0.92))
            canvas.painter.fillRect(strip, colours)
        x = np.arange(1, self._width + 1)
        self._pixels = axes.pixels(np.tile(x, len(self.curves)), self.curves.ravel())
        lines = self._pixels.reshape(-1, self._width, 2)
        for i in sorted(range(len(lines)), key=self._emphasised.__contains__):
            label = int(self._labels[i])
            colour = theme.class_colour(label, canvas.palette)
            width = 1.8 if len(lines) <= 8 else 1.0
            if i in self._emphasised:
                width = 2.4
            elif self._emphasised:
                colour, width = theme.translucent(colour, min(0.35, 4 / len(lines))), 1.0
            canvas.curve(lines[i], colour, width)
        # A marker on each curve tells the classes apart without colour.
        curves = self.curves.reshape(-1, self._width)
        marked = np.isfinite(curves)
        if self._width > _MARKED_COLUMNS:
            marked &= x - 1 == np.nan_to_num(curves).argmax(axis=1, keepdims=True)
        if self._emphasised:
            marked &= np.isin(np.arange(len(curves)), list(self._emphasised))[:, None]
        spots = np.flatnonzero(marked)
        labels = self._labels[spots // self._width]
        canvas.markers(self._pixels[spots], labels, np.zeros_like(labels), 3.2)
        if self.sample is not None:
            line = axes.pixels(x, self.sample)
            if self._width == 1:
                line = line + np.array([[-12, 0], [12, 0]])
            canvas.curve(line, canvas.palette.text, 2.2)

    def _point_at(self, position: QPointF) -> tuple[int, int] | None:
        found = None if self.is_empty else nearest(self._pixels, position, 14)
        return None if found is None else divmod(found, self._width)

    def _describe(self, position: QPointF) -> str:
        if (found := self._point_at(position)) is None:
            return ""
        value = short_number(self.curves[found])
        return f"{self._name(found[0])}\n{self._column(found[1])}: {value}"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if found := self._point_at(event.position()):
            self.curve_clicked.emit(found[0])
