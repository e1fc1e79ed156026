"""The bar above the plane: what the hand does, which points, which method, and what is drawn."""

from functools import partial
from typing import get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QMenu,
    QWidget,
)

from lvqstudio.data.dataset import Table
from lvqstudio.gui.pages.lessons.controls import choice
from lvqstudio.gui.widgets.basics import button, row
from lvqstudio.lessons.board import METHOD_TITLES
from lvqstudio.lessons.point_sets import POINT_SETS, points_of
from lvqstudio.lessons.scenes import Layer, Plane
from lvqstudio.plots import theme

_TOOLS = {
    "move": ("cursor-move", "Pick or drag a point or a prototype (N, P and the arrow keys)"),
    "paint": ("brush", "Click or drag to add points (A)"),
    "erase": ("eraser", "Click or drag to remove points (Delete)"),
}
_LAYERS = ("Decision regions", "Margins", "ε-balls", "Trails of the prototypes")


class PlaneTools(QWidget):
    tool_chosen = Signal(str)
    set_chosen = Signal(str)
    table_wanted = Signal()
    changed = Signal(dict)
    """Fields of the scene with their new values."""

    def __init__(self) -> None:
        super().__init__()
        self.tools, group = {}, QButtonGroup(self)
        for tool, (icon, tip) in _TOOLS.items():
            each = self.tools[tool] = button(
                tool.capitalize(), partial(self.tool_chosen.emit, tool), role="flat", icon=icon
            )
            each.setCheckable(True)
            each.setToolTip(tip)
            group.addButton(each)
        self.brush = choice("Class to paint")
        self.brush.setFixedWidth(84)
        self.brush.view().setMinimumWidth(220)
        self.brush.activated.connect(self.tools["paint"].click)
        self._classes: tuple[str, ...] = ()

        self.sets = QMenu(self)
        for name in POINT_SETS:
            self.sets.addAction(name.capitalize(), partial(self.set_chosen.emit, name))
        self.sets.addSeparator()
        self.sets.addAction("Two columns of a table…", self.table_wanted.emit)
        layers = QMenu(self)
        self.layers = {
            layer: layers.addAction(text)
            for layer, text in zip(get_args(Layer), _LAYERS, strict=True)
        }
        for action in self.layers.values():
            action.setCheckable(True)
            action.triggered.connect(self._layers_chosen)
        points, show = button("Points "), button("Show ")
        points.setMenu(self.sets)
        show.setMenu(layers)
        self.method = choice("Method")
        for method, title in METHOD_TITLES.items():
            self.method.addItem(title, method)
        self.method.activated.connect(
            lambda: self.changed.emit({"method": self.method.currentData()})
        )
        move, paint, erase = self.tools.values()
        self.setLayout(
            row(move, paint, self.brush, erase, None, points, self.method, show, spacing=6)
        )
        theme.changed.connect(self._fill_brush)

    def show_scene(self, scene: Plane) -> None:
        self.method.setCurrentIndex(self.method.findData(scene.method))
        for layer, action in self.layers.items():
            action.setChecked(layer in scene.show)
        if (classes := points_of(scene.points).classes) != self._classes:
            self._classes = classes
            self._fill_brush()

    def _fill_brush(self) -> None:
        self.brush.clear()
        for at, name in enumerate(self._classes):
            self.brush.addItem(theme.class_icon(at), name)

    def _layers_chosen(self) -> None:
        shown = tuple(layer for layer, action in self.layers.items() if action.isChecked())
        self.changed.emit({"show": shown})


class ColumnsDialog(QDialog):
    """Asks which two columns of a table become the plane."""

    def __init__(self, table: Table, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Two columns of a table")
        form = QFormLayout(self)
        self.across, self.up = QComboBox(), QComboBox()
        for at, (name, box) in enumerate((("Across", self.across), ("Up", self.up))):
            box.addItems(table.columns)
            box.setCurrentIndex(min(at, len(table.columns) - 1))
            box.setMaximumWidth(400)
            form.addRow(name, box)
        choices = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(choices.Ok | choices.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form.addRow(buttons)
