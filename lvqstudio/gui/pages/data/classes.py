"""The classes, with their counts and their ticks."""

from PySide6.QtCore import QEvent, QItemSelectionModel, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTreeWidget, QTreeWidgetItem

from lvqstudio.gui.widgets.gallery import Index
from lvqstudio.plots import theme
from lvqstudio.plots.text import plain_tooltip
from lvqstudio.study.browsing import Overview

_MIDDLE = Qt.AlignmentFlag.AlignVCenter
_TICK_WIDTH = 26
_MOST_IN_VIEW = 8


class ClassList(QTreeWidget):
    ticked = Signal(str, bool)

    def __init__(self) -> None:
        super().__init__()
        self._classes: tuple[str, ...] = ()
        self.setAccessibleName("Classes")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.itemChanged.connect(self._changed)
        theme.changed.connect(self._draw_markers)

    def forget(self) -> None:
        self._classes = ()
        self.clear()

    def show_overview(self, overview: Overview) -> None:
        study, counts = overview.study, overview.counts
        with QSignalBlocker(self):
            if study.classes != self._classes:
                chosen, self._classes = self.chosen(), study.classes
                self.clear()
                for name in study.classes:
                    item = QTreeWidgetItem(self, [name])
                    item.setToolTip(0, plain_tooltip(name))
                    item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | _MIDDLE)
                    item.setSelected(name in chosen)
                self._draw_markers()
                self.updateGeometry()
            for item, (name, (kept, count)) in zip(self._items(), counts.items(), strict=True):
                unused = name in study.edits.unused_classes
                item.setCheckState(0, Qt.CheckState.Unchecked if unused else Qt.CheckState.Checked)
                item.setText(1, f"{kept:,} of {count:,}" if kept < count else f"{count:,}")

    def chosen(self) -> list[str]:
        return [item.text(0) for item in self.selectedItems()]

    def _items(self) -> list[QTreeWidgetItem]:
        return self.findItems("", Qt.MatchFlag.MatchContains)

    def _draw_markers(self) -> None:
        with QSignalBlocker(self):
            for index, item in enumerate(self._items()):
                item.setIcon(0, theme.class_icon(index))

    def _changed(self, item: QTreeWidgetItem) -> None:
        self.ticked.emit(item.text(0), item.checkState(0) == Qt.CheckState.Checked)

    def selectionCommand(
        self, index: Index, event: QEvent | None = None
    ) -> QItemSelectionModel.SelectionFlag:
        """Ticking a class does not also show it alone."""
        if isinstance(event, QMouseEvent) and event.position().x() < _TICK_WIDTH:
            return QItemSelectionModel.SelectionFlag.NoUpdate
        return super().selectionCommand(index, event)

    def sizeHint(self) -> QSize:
        rows = min(len(self._classes), _MOST_IN_VIEW + 0.5)
        return QSize(200, round(rows * self.sizeHintForRow(0)) + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()
