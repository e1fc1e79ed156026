"""A table of scores, in which each estimate has its interval in words and as a line."""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QPointF,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QTableView

from lvqstudio.plots import theme
from lvqstudio.plots.canvas import LEFT, RIGHT, Canvas
from lvqstudio.plots.text import plain_tooltip
from lvqstudio.reports.grids import Cell, Grid, Share

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_PAD = 8


class _Model(QAbstractTableModel):
    grid = Grid([], [])
    classes: list[int] | None = None

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.grid.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.grid.header)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        text = str(self.grid.rows[index.row()][index.column()])
        return plain_tooltip(text) if role == _Role.ToolTipRole else text

    def headerData(self, at: int, side: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if side != Qt.Orientation.Horizontal or at >= len(self.grid.header):
            return None
        if role == _Role.TextAlignmentRole:
            return (self.alignment(at) | Qt.AlignmentFlag.AlignVCenter).value
        return self.grid.header[at] if role == _Role.DisplayRole else None

    def has_shares(self, column: int) -> bool:
        return any(isinstance(row[column], Share) for row in self.grid.rows)

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return LEFT if column < self.grid.text_columns or self.has_shares(column) else RIGHT


class _Delegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        model = index.model()
        assert isinstance(model, _Model)
        cell, area = model.grid.rows[index.row()][index.column()], QRectF(option.rect)
        painter.save()
        canvas = Canvas(painter, theme.current(), option.font, exporting=False)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, canvas.palette.accent_soft)
        painter.fillRect(area.adjusted(0, area.height() - 1, 0, 0), canvas.palette.grid)
        area.adjust(_PAD, 0, -_PAD, 0)
        canvas.set_font(12)
        if model.classes and index.column() == 0:
            canvas.marker(
                model.classes[index.row()], QPointF(area.left() + 5, area.center().y()), 4.5
            )
            area.setLeft(area.left() + 18)
        if isinstance(cell, Share):
            _draw_share(canvas, area, cell)
        else:
            _draw_words(canvas, area, cell, model.alignment(index.column()))
        painter.restore()


def _widest(cell: Cell) -> str:
    # An interval is set smaller than its value.
    return "100.0 % 100.0–100." if isinstance(cell, Share) else cell


def _draw_words(canvas: Canvas, area: QRectF, text: str, align: Qt.AlignmentFlag) -> None:
    first, _, second = text.partition("\n")
    shift = canvas.line_height / 2 if second else 0
    # Long names of classes often differ only at the end.
    metrics = canvas.painter.fontMetrics()
    first = metrics.elidedText(first, Qt.TextElideMode.ElideMiddle, int(area.width()))
    canvas.text(area.translated(0, -shift), first, align, canvas.palette.text)
    canvas.set_font()
    canvas.text(area.translated(0, shift), second, align)


def _draw_share(canvas: Canvas, area: QRectF, share: Share) -> None:
    words, palette, estimate = area.translated(0, -5), canvas.palette, share.estimate
    canvas.set_font(12, bold=True)
    canvas.text(words, share.value, LEFT, palette.text)
    words.setLeft(words.left() + canvas.width_of(share.value) + 3)
    canvas.set_font(10)
    y, width = area.center().y() + 9, area.width() - 4
    canvas.text(words, share.interval)
    low, value, high = (
        area.left() + width * x for x in (estimate.low, estimate.value, estimate.high)
    )
    canvas.box(QRectF(area.left(), y - 2, width, 4), palette.grid, 2)
    canvas.box(QRectF(low, y - 2, high - low, 4), theme.translucent(palette.accent, 0.45), 2)
    canvas.box(QRectF(value - 3.5, y - 3.5, 7, 7), palette.accent, 3.5)


class GridView(QTableView):
    row_chosen = Signal(int)
    """By a click, or by the arrow keys."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setSectionsClickable(False)
        self.selectionModel().selectionChanged.connect(self._selected)

    @property
    def grid(self) -> Grid:
        return self._model.grid

    @property
    def chosen(self) -> int | None:
        return next((index.row() for index in self.selectionModel().selectedIndexes()), None)

    def set_grid(self, grid: Grid, classes: list[int] | None = None) -> None:
        """Show a grid; `classes` gives each row the marker of a class."""
        model = self._model
        if (grid, classes) == (model.grid, model.classes):
            return
        model.beginResetModel()
        model.grid, model.classes = grid, classes
        model.endResetModel()
        tall = any(map(model.has_shares, range(len(grid.header))))
        self.verticalHeader().setDefaultSectionSize(
            self.fontMetrics().height() + (27 if tall else 14)
        )
        self._fit_columns()

    def whole_height(self) -> int:
        rows = self.verticalHeader().defaultSectionSize() * len(self.grid.rows)
        return rows + self.horizontalHeader().sizeHint().height() + 2

    def position_of(self, row: int) -> QPoint:
        return self.visualRect(self._model.index(row, 0)).center()

    def minimumSizeHint(self) -> QSize:
        return QSize(260, 100)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _selected(self) -> None:
        if (row := self.chosen) is not None:
            self.row_chosen.emit(row)

    def _fit_columns(self) -> None:
        grid, advance = self.grid, self.fontMetrics().horizontalAdvance
        if not grid.header:
            return
        numbers = [
            max(advance(head), *(advance(_widest(row[at])) for row in grid.rows), 0) + 2 * _PAD + 4
            for at, head in enumerate(grid.header)
            if at >= grid.text_columns
        ]
        words = max((self.viewport().width() - sum(numbers)) // grid.text_columns, 90)
        for at, width in enumerate([words] * grid.text_columns + numbers):
            self.setColumnWidth(at, width)
