"""Picking the sheet, the worksheet and the columns, with a preview of what they give."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QWidget

from lvqstudio.common.progress import Progress
from lvqstudio.data.folders import list_files
from lvqstudio.data.loading import Preview, Source, is_table, preview
from lvqstudio.data.spelling import counted
from lvqstudio.gui.session import Session
from lvqstudio.gui.tasks import Task
from lvqstudio.gui.widgets import dialogs
from lvqstudio.gui.widgets.basics import button, column, label, row
from lvqstudio.gui.widgets.cells import Cell, CellGrid
from lvqstudio.gui.widgets.messages import Messages
from lvqstudio.study.extending import read_again

TABLE_FILTER = "Tables (*.csv *.tsv *.xlsx);;All files (*)"


def without_options(message: str) -> str:
    """Drop the hints for the command line from a message of the loader."""
    return re.sub(r" \(--[a-z-]+\)", "", message)


def choose_labels(parent: QWidget, session: Session, sheet: Path | None = None) -> None:
    """Let the user say where the open study's classes come from."""
    history = session.history
    assert history is not None
    source = history.study.source

    def use(chosen: Source) -> None:
        if session.history is history:
            session.change_slowly(
                lambda study, progress: read_again(study, chosen, progress), "Choose the labels"
            )

    SourceDialog(parent, _with_sheet(source, sheet) if sheet else source, use).open()


def _with_sheet(source: Source, sheet: Path | None) -> Source:
    return Source(source.paths, labels=sheet)


class SourceDialog(QDialog):
    def __init__(self, parent: QWidget, source: Source, use: Callable[[Source], object]) -> None:
        super().__init__(parent)
        self.source, self._task = source, Task(self)
        self._is_table = is_table(source.paths[0])
        self._found: list[Path] | None = [] if self._is_table else None
        self.setWindowTitle("Choose the class column" if self._is_table else "Choose the labels")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.sheet, self.worksheet, self.file_column, self.class_column = (
            QComboBox(placeholderText="Choose…", minimumContentsLength=24) for _ in range(4)
        )
        self._sheet_row = row((self.sheet, 1), button("Another sheet…", self._browse))
        self._form = QFormLayout()
        self._form.addRow("Label sheet", self._sheet_row)
        self._form.addRow("&Worksheet", self.worksheet)
        self._form.addRow("The &photo is named in", self.file_column)
        self._form.addRow("The &class is in", self.class_column)
        self._form.setRowVisible(self._sheet_row, not self._is_table)
        self.sheet.setAccessibleName("Label sheet")
        self.grid, self.messages = CellGrid("The first rows"), Messages()
        self.grid.setSelectionMode(CellGrid.SelectionMode.NoSelection)
        self.use_button = button("Use these", self.accept, role="primary")
        self._hint = label("The first rows. A click on a heading makes it the class.", "hint")
        foot = row(None, button("Cancel", self.reject), self.use_button)
        parts = (self._form, self._hint, (self.grid, 1000), None, self.messages, foot)
        self.setLayout(column(*parts, margin=16, spacing=10))
        self.use_button.setDefault(True)
        self.resize(720, 540)

        self.sheet.activated.connect(
            lambda: self._try(_with_sheet(self.source, self.sheet.currentData()))
        )
        self.worksheet.textActivated.connect(
            lambda name: self._try(replace(_with_sheet(source, self.source.labels), worksheet=name))
        )
        self.file_column.textActivated.connect(
            lambda name: self._try(replace(self.source, file_column=name))
        )
        self.class_column.activated.connect(self._class_picked)
        self.grid.horizontalHeader().sectionClicked.connect(self._class_picked)
        self._task.failed.connect(lambda text: self.messages.error("match", text))
        self.accepted.connect(lambda: use(self.source))
        self.finished.connect(lambda: self._task.abandon())
        self._show(Preview())
        self._try(source)

    def _browse(self) -> None:
        if path := dialogs.choose_file(self, "Choose a label sheet", TABLE_FILTER):
            self._try(_with_sheet(self.source, path))

    def _class_picked(self, position: int) -> None:
        self._try(replace(self.source, label_column=self.class_column.itemData(position)))

    def _try(self, source: Source) -> None:
        self.source, known = source, self._found
        self.use_button.setEnabled(False)
        self.messages.info("match", "Reading…")

        def work(progress: Progress) -> tuple[Preview, list[Path]]:
            found = list(list_files(source.paths, progress).sheets) if known is None else known
            return preview(source, progress), found

        def done(result: tuple[Preview, list[Path]]) -> None:
            seen, self._found = result
            if known is None and self._found and not (seen.sheet or source.labels):
                self._try(_with_sheet(source, self._found[0]))
            else:
                self._show(seen)
                self._report(seen)

        self._task.start(work, done)

    def _show(self, seen: Preview) -> None:
        sheets = dict.fromkeys(filter(None, (*(self._found or ()), self.source.labels)))
        in_use = f" ({seen.sheet.name})" if seen.sheet and not self.source.labels else ""
        self.sheet.clear()
        self.sheet.addItem(f"As found in the folders{in_use}", None)
        for path in sheets:
            self.sheet.addItem(f"{path.parent.name}/{path.name}", path)
        self.sheet.setCurrentIndex([None, *sheets].index(self.source.labels))
        _fill(self.worksheet, seen.worksheets, seen.worksheet)
        _fill(self.file_column, seen.columns, seen.file_column)
        _fill(self.class_column, seen.columns, None)
        for level in seen.levels:
            self.class_column.addItem(f"The folders at level “{level}”", level)
        chosen = seen.label_column or self.source.label_column
        self.class_column.setCurrentIndex(self.class_column.findData(chosen))
        self._form.setRowVisible(self.worksheet, len(seen.worksheets) > 1)
        self._form.setRowVisible(self.file_column, bool(seen.columns) and not self._is_table)
        colours = {seen.file_column: "info", chosen: "accent"}
        self.grid.set_cells(
            seen.columns,
            len(seen.rows),
            lambda at, place: Cell(seen.rows[at][place], colours.get(seen.columns[place], "muted")),
        )
        for widget in (self._hint, self.grid):
            widget.setVisible(bool(seen.columns))

    def _report(self, seen: Preview) -> None:
        if seen.problem:
            say = self.messages.warning if seen.needs_a_choice else self.messages.error
            say("match", without_options(seen.problem))
            return
        noun = "row" if self._is_table else "photo"
        text = f"A class is found for {seen.matched:,} of "
        text += f"{counted(seen.matched + seen.unlabelled, noun)}."
        if seen.unmatched:
            text += f" No single photo fits {counted(seen.unmatched, 'row')} of the sheet."
        doubtful = seen.unlabelled or seen.unmatched
        (self.messages.warning if doubtful else self.messages.info)("match", text)
        self.use_button.setEnabled(True)


def _fill(box: QComboBox, names: Sequence[str], chosen: str | None) -> None:
    box.clear()
    for name in names:
        box.addItem(name, name)
    box.setCurrentIndex(box.findData(chosen))
