"""Naming a block of a table and ticking its columns."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from lvqstudio.common.errors import InputError
from lvqstudio.gui.widgets.basics import button, column, row
from lvqstudio.gui.widgets.messages import Messages
from lvqstudio.model.recipe import Recipe
from lvqstudio.study.blocks import with_columns, without_columns

_State = Qt.CheckState


class BlockDialog(QDialog):
    """Edits the recipe's block at `position`, or adds one after the last."""

    def __init__(
        self,
        parent: QWidget,
        recipe: Recipe,
        position: int,
        columns: Sequence[str],
        use: Callable[[Recipe], object],
    ) -> None:
        super().__init__(parent)
        self._recipe, self._position, self._use = recipe, position, use
        block = next(iter(recipe.blocks[position:]), None)
        self._before = set(block.columns if block else ())
        self.setWindowTitle("Edit the block" if block else "New block")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.name = QLineEdit(block.name if block else f"block {position + 1}")
        self.name.selectAll()
        self.search = QLineEdit(placeholderText="Search the columns", clearButtonEnabled=True)
        self.columns, self.messages = QListWidget(), Messages()
        self.columns.setUniformItemSizes(True)
        self.columns.setSpacing(2)
        self.columns.setAccessibleName("Columns")
        self.items = [QListWidgetItem(name, self.columns) for name in columns]
        for item in self.items:
            item.setCheckState(_State.Checked if item.text() in self._before else _State.Unchecked)
        self.shared = QCheckBox("Newly ticked columns also stay in their other blocks")
        self.use_button = button("Use this block", self._apply, role="primary")
        self.all_button = button("Tick these", lambda: self._tick(_State.Checked))
        none_button = button("Untick these", lambda: self._tick(_State.Unchecked))
        form = QFormLayout()
        form.addRow("&Name", self.name)
        tools = row((self.search, 1), self.all_button, none_button)
        foot = row(None, button("Cancel", self.reject), self.use_button)
        parts = (form, tools, (self.columns, 1), self.shared, self.messages, foot)
        self.setLayout(column(*parts, margin=16, spacing=10))
        self.use_button.setDefault(True)
        self.resize(500, 540)
        self.search.textChanged.connect(self._filter)

    def _filter(self, text: str) -> None:
        for item in self.items:
            item.setHidden(text.casefold().strip() not in item.text().casefold())

    def _tick(self, state: _State) -> None:
        for item in self.items:
            if not item.isHidden():
                item.setCheckState(state)

    def _apply(self) -> None:
        ticked = [item.text() for item in self.items if item.checkState() == _State.Checked]
        try:
            recipe = with_columns(self._recipe, self._position, self.name.text(), ticked)
        except InputError as error:
            self.messages.error("block", str(error))
            return
        if not self.shared.isChecked():
            recipe = without_columns(recipe, set(ticked) - self._before, keep=self._position)
        self._use(recipe)
        self.accept()
