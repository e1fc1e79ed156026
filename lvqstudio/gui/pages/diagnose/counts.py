"""How many samples of each class, in all and for each folder or farm."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from lvqstudio.gui.session import Session
from lvqstudio.gui.tasks import Task
from lvqstudio.gui.widgets.basics import ElidedLabel, column, label, row
from lvqstudio.gui.widgets.cells import Cell, CellGrid
from lvqstudio.plots.bars import Bars
from lvqstudio.study.outcomes import DOUBTS, Counts, Filter, Outcome

_MOST_BARS = 10


class CountsView(QWidget):
    picked = Signal(str, Filter)
    """A title for some of the samples, and which they are."""

    def __init__(self, session: Session, task: Task) -> None:
        super().__init__()
        self._session, self._task = session, task
        self._outcome: Outcome | None = None
        self._counts: Counts | None = None
        self.bars = Bars("Found in all", x_label="Samples")
        self.group = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.group.setAccessibleName("Count by")
        self.group.setMaximumWidth(200)
        self.grid = CellGrid("Counts")
        self.grid.setSelectionMode(CellGrid.SelectionMode.SingleSelection)
        self.grid.horizontalHeader().setResizeContentsPrecision(20)
        self.by_group = QWidget()
        hint = ElidedLabel("Click a line to see its samples.", "hint")
        self.by_group.setLayout(row(label("For each"), self.group, (hint, 1)))
        self.setLayout(column((self.bars, 3), self.by_group, (self.grid, 2)))
        self.group.activated.connect(self._count)
        self.grid.selection_changed.connect(self._pick)

    def show_outcome(self, outcome: Outcome | None) -> None:
        self._outcome, self._counts = outcome, None
        self._count()

    def showEvent(self, event: QShowEvent) -> None:
        self._count()

    def _count(self) -> None:
        self._task.abandon()
        outcome, chosen = self._outcome, self.group.currentText()
        if outcome and self.isVisible():

            def work(_: object) -> Counts:
                groups = outcome.groups
                return outcome.counts(chosen if chosen in groups else next(iter(groups), ""))

            self._task.start(work, self._show)

    def _show(self, counts: Counts) -> None:
        assert self._outcome is not None
        self._counts = counts
        self.group.clear()
        self.group.addItems(self._outcome.groups)
        self.group.setCurrentText(counts.group)
        self.by_group.setVisible(bool(self._outcome.groups))
        totals, classes = counts.totals, counts.classes
        commonest = sorted(range(len(classes)), key=lambda at: -totals[at])[:_MOST_BARS]
        names = [classes[at] for at in commonest]
        doubts = zip(totals[len(classes) :], DOUBTS, strict=False)
        left_out = ", ".join(f"{count:,} {status}" for count, status in doubts if count)
        self.bars.set_title("Commonest classes" if len(classes) > _MOST_BARS else "Classes found")
        self.bars.set_tip(f"Not counted until reviewed: {left_out}." if left_out else "All count.")
        colours = [self._session.class_index(name) for name in names]
        self.bars.set_data(names, [totals[at] for at in commonest], classes=colours)
        self.bars.setMaximumHeight(100 + 34 * len(names))

        def cell(line: int, place: int) -> Cell:
            if not place:
                return Cell(counts.values[line] or "none")
            count = counts.cells[line][place - 1]
            return Cell(f"{count:,}", "text" if count else "faint")

        self.grid.set_cells(counts.header, len(counts.values), cell)
        if len(classes) <= _MOST_BARS:
            self.grid.resizeColumnsToContents()

    def _pick(self, lines: list[int]) -> None:
        if self._counts and lines and self.group.count():
            group, value = self._counts.group, self._counts.values[lines[0]]
            self.picked.emit(f"{group}: {value or 'none'}", Filter(group=(group, value)))
