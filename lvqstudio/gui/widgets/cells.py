"""Rows and columns of text, of which only those in view are ever made."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from lvqstudio.gui.widgets.gallery import Index
from lvqstudio.plots import theme
from lvqstudio.plots.text import plain_tooltip

_Role = Qt.ItemDataRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_COLUMNS_TO_FIT, _ROWS_TO_FIT = 16, 12
_WIDEST = 320


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    colour: str = "text"
    """A field of the palette."""
    class_index: int | None = None


class _Model(QAbstractTableModel):
    headings: Sequence[str] = ()
    count = 0
    cell: Callable[[int, int], Cell]

    def rowCount(self, parent: Index | None = None) -> int:
        return self.count

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        return self.headings[section] if across and role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        show = _SHOWN.get(role)
        return show and show(self.cell(index.row(), index.column()))


_SHOWN: dict[int, Callable[[Cell], Any]] = {
    _Role.DisplayRole: lambda cell: cell.text,
    _Role.ToolTipRole: lambda cell: plain_tooltip(cell.text),
    _Role.ForegroundRole: lambda cell: QColor(getattr(theme.current(), cell.colour)),
    _Role.DecorationRole: lambda cell: (
        None if cell.class_index is None else theme.class_icon(cell.class_index)
    ),
}


class CellGrid(QTableView):
    """Selects whole rows, and speaks of them as a `Gallery` does."""

    selection_changed = Signal(list)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._model, self._quiet = _Model(self), False
        self.setAccessibleName(name)
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = self.horizontalHeader()
        header.setDefaultAlignment(_LEFT)
        header.setStretchLastSection(True)
        # With the view's selection, painting a heading would visit every selected row.
        header.setSelectionModel(QItemSelectionModel(self._model, self))
        self.selectionModel().selectionChanged.connect(self._selection_changed)

    def set_cells(
        self, headings: Sequence[str], count: int, cell: Callable[[int, int], Cell]
    ) -> None:
        """Show `cell(row, column)`. A grid of the same shape keeps its place and selection."""
        model = self._model
        model.cell = cell
        if (headings, count) != (model.headings, model.count):
            model.beginResetModel()
            model.headings, model.count = headings, count
            model.endResetModel()
            for at, heading in enumerate(headings[:_COLUMNS_TO_FIT]):
                texts = [heading, *(cell(row, at).text for row in range(count)[:_ROWS_TO_FIT])]
                width = max(map(self.fontMetrics().horizontalAdvance, texts)) + 40
                self.setColumnWidth(at, min(width, _WIDEST))
        self.viewport().update()

    def text(self, row: int, column: int) -> str:
        return self._model.cell(row, column).text

    def selected(self) -> list[int]:
        runs = self.selectionModel().selection().toList()
        return sorted({row for run in runs for row in range(run.top(), run.bottom() + 1)})

    def set_selected(self, positions: Iterable[int], *, scroll: bool = True) -> None:
        """Select rows without emitting `selection_changed`."""
        rows = np.unique(np.fromiter(positions, int))
        if rows.tolist() == self.selected():
            return
        selection, index = QItemSelection(), self._model.index
        last = len(self._model.headings) - 1
        for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if len(rows) else ():
            selection.select(index(int(run[0]), 0), index(int(run[-1]), last))
        self._quiet = True
        self.selectionModel().clearSelection()
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.Select)
        self._quiet = False
        if len(rows) and scroll:
            self.scrollTo(index(int(rows[0]), 0))

    def _selection_changed(self) -> None:
        if not self._quiet:
            self.selection_changed.emit(self.selected())
