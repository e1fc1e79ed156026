"""Matrices as coloured cells: the signed heatmap and the confusion matrix."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QLinearGradient, QMouseEvent

from lvqstudio.common.arrays import Floats, Pixels
from lvqstudio.plots import theme
from lvqstudio.plots.canvas import CENTRE, RIGHT, Canvas
from lvqstudio.plots.figure import Figure, Table
from lvqstudio.plots.text import short_number

_MOST_DRAWN_SINGLY = 900
_NARROWEST_WITH_A_SCALE = 250
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}


def as_image(pixels: Pixels) -> QImage:
    """Return a copy of RGB or RGBA pixels that Qt can draw."""
    height, width, depth = pixels.shape
    layout = QImage.Format.Format_RGB888 if depth == 3 else QImage.Format.Format_RGBA8888
    content = pixels.tobytes()
    return QImage(content, width, height, width * depth, layout).copy()


def _every(cells_for_a_name: float) -> int:
    """Say which rows get a name: all if they just fit, else few enough to read at ease."""
    return 1 if cells_for_a_name <= 1 else int(np.ceil(1.6 * cells_for_a_name))


class _Matrix(Figure):
    cell_clicked = Signal(int, int)
    """The row and the column."""

    selected: tuple[int, int] | None = None
    names_below = True
    """A small symmetric matrix does without them."""
    _grid = QRectF()

    def _set_matrix(self, matrix: Floats, rows: Sequence[str], columns: Sequence[str]) -> None:
        self.matrix, self._rows, self._columns = matrix, list(rows), list(columns)
        self.selected = None
        self._changed(empty=not matrix.size)

    def position_of(self, row: int, column: int) -> QPoint:
        self._lay_out()
        return self._cell(row, column).center().toPoint()

    def table(self) -> Table:
        rows = [[name, *row] for name, row in zip(self._rows, self.matrix.tolist(), strict=True)]
        return [self.y_label or "name", *self._columns], rows

    def _colours(self, palette: theme.Palette) -> Pixels:
        raise NotImplementedError

    def _format(self, value: float) -> str:
        raise NotImplementedError

    def _cell(self, row: int, column: int) -> QRectF:
        width = self._grid.width() / len(self._columns)
        height = self._grid.height() / len(self._rows)
        left, top = self._grid.left() + column * width, self._grid.top() + row * height
        return QRectF(left, top, width, height)

    def _draw(self, canvas: Canvas, area: QRectF) -> None:
        line, (rows, columns) = canvas.line_height, self.matrix.shape
        gutter = (
            min(
                max(map(canvas.width_of, self._rows)),
                area.width() * (0.3 if self.names_below else 0.45),
            )
            + 6
        )
        longest = max(map(canvas.width_of, self._columns))
        width = min((area.width() - gutter) / columns, 110 * canvas.unit)
        if width <= 0:
            return
        turned = width < min(longest + 2, 60 * canvas.unit)
        foot = (min(longest, area.height() * 0.3) if turned else line) + 4
        foot *= self.names_below
        height = min((area.height() - foot) / rows, width)
        width = min(width, max(2.4 * height, 44 * canvas.unit, 0 if turned else longest + 4))
        self._grid = grid = QRectF(0, 0, width * columns, height * rows)
        grid.moveCenter(area.adjusted(gutter, 0, 0, -foot).center())
        self._body = grid.adjusted(-gutter, 0, 0, foot)
        ink = canvas.palette.text
        for i in range(0, rows, _every(0.68 * line / height)):
            cell = QRectF(grid.left() - gutter, grid.top() + i * height, gutter - 6, height)
            canvas.text(cell, self._rows[i], RIGHT, ink)
        for j in range(0, columns * self.names_below, _every(0.8 * line / width)):
            cell = QRectF(grid.left() + j * width, grid.bottom() + 3, width, line)
            if turned:
                start = QPointF(cell.center().x(), grid.bottom() + foot)
                canvas.turned_text(start, foot - 4, self._columns[j], RIGHT, ink)
            else:
                canvas.text(cell, self._columns[j], CENTRE, ink)
        self._draw_cells(canvas)
        if self.selected and not canvas.exporting:
            canvas.outline(ink, 2)
            canvas.painter.drawRoundedRect(self._cell(*self.selected), 3, 3)

    def _draw_cells(self, canvas: Canvas) -> None:
        colours = self._colours(canvas.palette)
        if self.matrix.size > _MOST_DRAWN_SINGLY:
            # Viewers of SVG and PDF would blur an image with one pixel for each cell.
            zoom = max(1, 1200 // max(self.matrix.shape)) if canvas.exporting else 1
            canvas.painter.drawImage(self._grid, as_image(colours.repeat(zoom, 0).repeat(zoom, 1)))
            return
        first = self._cell(0, 0)
        texts = [[self._format(value) for value in row] for row in self.matrix.tolist()]
        longest = max((text for row in texts for text in row), key=len)
        numbered = False
        for size in (13, 11, 9):
            canvas.set_font(size)
            fits_across = canvas.width_of(longest) + size - 9 <= first.width()
            if numbered := fits_across and canvas.line_height - 3 <= first.height():
                break
        dark = (colours @ np.array([0.3, 0.59, 0.11]) < 135).tolist()
        gap = 1 if first.height() > 20 else 0.5
        for i, row in enumerate(colours.tolist()):
            for j, colour in enumerate(row):
                cell = first.translated(j * first.width(), i * first.height())
                canvas.painter.fillRect(cell.adjusted(gap, gap, -gap, -gap), QColor(*colour))
                if numbered:
                    ink = "#ffffff" if dark[i][j] else theme.LIGHT.text
                    canvas.text(cell, texts[i][j], CENTRE, ink)
        canvas.set_font()

    def _cell_at(self, position: QPointF) -> tuple[int, int] | None:
        if self.is_empty or not self._grid.contains(position):
            return None
        cell, offset = self._cell(0, 0), position - self._grid.topLeft()
        return self._inside(int(offset.y() / cell.height()), int(offset.x() / cell.width()))

    def _inside(self, row: int, column: int) -> tuple[int, int]:
        return max(0, min(row, len(self._rows) - 1)), max(0, min(column, len(self._columns) - 1))

    def _select(self, cell: tuple[int, int]) -> None:
        self.selected = cell
        self.update()
        self.cell_clicked.emit(*cell)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if cell := self._cell_at(event.position()):
            self._select(cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.is_empty or event.key() not in _ARROWS:
            super().keyPressEvent(event)
            return
        (row, column), (down, right) = self.selected or (-1, -1), _ARROWS[event.key()]
        self._select(self._inside(row + down, column + right))


class Heatmap(_Matrix):
    """A signed matrix on a scale that is centred on zero."""

    def set_data(
        self,
        matrix: ArrayLike,
        names: Sequence[str],
        column_names: Sequence[str] | None = None,
        *,
        limit: float | None = None,
    ) -> None:
        """Show a matrix; the scale ends at ± `limit`, by default the largest magnitude."""
        values = np.asarray(matrix, float)
        self._limit = limit or float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1.0
        self._set_matrix(values, names, names if column_names is None else column_names)

    def _colours(self, palette: theme.Palette) -> Pixels:
        return theme.diverging(self.matrix / self._limit, palette)

    def _format(self, value: float) -> str:
        if not np.isfinite(value):
            return "–"
        if not 0.01 <= self._limit < 1e4:
            return short_number(value)
        decimals = 3 if self._limit < 0.1 else 2 if self._limit < 10 else 0
        return f"{value:z.{decimals}f}".replace("-", "−")

    def _draw(self, canvas: Canvas, area: QRectF) -> None:
        if area.width() < _NARROWEST_WITH_A_SCALE * canvas.unit:
            super()._draw(canvas, area)
            return
        labels = [self._format(self._limit), "0", self._format(-self._limit)]
        room = canvas.width_of(labels[-1])
        super()._draw(canvas, area.adjusted(0, 0, -room - 20, 0))
        bar = QRectF(self._grid.right() + 8, self._grid.top() + 1, 8, self._grid.height() - 2)
        scale = QLinearGradient(bar.topLeft(), bar.bottomLeft())
        stops = theme.diverging(np.array([1.0, 0, -1]), canvas.palette).tolist()
        line = canvas.line_height
        for share, colour, text in zip((0, 0.5, 1), stops, labels, strict=True):
            scale.setColorAt(share, QColor(*colour))
            top = bar.top() + share * (bar.height() - line)
            canvas.text(QRectF(bar.right() + 4, top, room, line), text)
        canvas.painter.fillRect(bar, scale)

    def _describe(self, position: QPointF) -> str:
        if (cell := self._cell_at(position)) is None:
            return ""
        return (
            f"{self._rows[cell[0]]} × {self._columns[cell[1]]}: {short_number(self.matrix[cell])}"
        )


class ConfusionMatrix(_Matrix):
    """Counts by true class (rows) and predicted class, shaded by their share of the row."""

    def set_data(self, counts: ArrayLike, class_names: Sequence[str]) -> None:
        self.set_labels(self.x_label or "Predicted class", self.y_label or "True class")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._set_matrix(np.asarray(counts), class_names, class_names)

    def _shares(self) -> Floats:
        totals = self.matrix.sum(axis=1, keepdims=True)
        return self.matrix / np.where(totals > 0, totals, 1)

    def _colours(self, palette: theme.Palette) -> Pixels:
        # The root keeps rare mistakes visible.
        strength = np.sqrt(self._shares())
        right = np.eye(len(strength), dtype=bool)[..., None]
        return np.where(
            right, theme.sequential(strength, palette), theme.diverging(strength, palette)
        )

    def _format(self, value: float) -> str:
        return short_number(value)

    def _describe(self, position: QPointF) -> str:
        if (cell := self._cell_at(position)) is None:
            return ""
        return (
            f"{self._rows[cell[0]]}, predicted as {self._columns[cell[1]]}: "
            f"{self._format(self.matrix[cell])} ({self._shares()[cell]:.0%})"
        )
