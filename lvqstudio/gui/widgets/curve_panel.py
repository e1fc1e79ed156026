"""A curve of accuracy against size, with the button that measures it."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from lvqstudio.evaluation.sizes import Curve
from lvqstudio.gui.tasks import Task
from lvqstudio.gui.widgets.basics import button, column, label, row
from lvqstudio.gui.widgets.messages import Messages
from lvqstudio.gui.widgets.task_bar import TaskBar
from lvqstudio.plots.curves import Reference
from lvqstudio.plots.size_curve import SizeCurve, SizedModel


class CurvePanel(QWidget):
    """Further buttons go at the end of `foot`."""

    def __init__(self, plot: SizeCurve, action: str, on_click: Callable[[], object]) -> None:
        super().__init__()
        self.plot, self.task, self.messages = plot, Task(self), Messages()
        self._invitation = plot.empty_message
        self.start_button = button(action, on_click, icon="chart-line")
        self.note = label(role="hint", wrap=True)
        self.note.setMinimumWidth(60)
        self.foot = row(self.start_button, (self.note, 1), spacing=12)
        self.setLayout(column(self.messages, (plot, 1), TaskBar(self.task), self.foot))
        self.task.failed.connect(lambda text: self.messages.error("curve", text))
        self.task.busy_changed.connect(self._show_busy)

    def show_curve(
        self, curve: Curve, names: Sequence[str], sizes: Sequence[int], whole: str
    ) -> None:
        """Draw the points, and under the name `whole` the accuracy that they are up against."""
        kinds = ["Real samples" if p.candidate.selection else "Learned" for p in curve.points]
        accuracies = [point.accuracy for point in curve.points]
        models = list(map(SizedModel, names, kinds, sizes, accuracies))
        front = curve.front() if len(set(kinds)) > 1 else []
        self.plot.set_models(models, front, Reference(whole, y=curve.whole))

    def reset(self, reason: str = "") -> None:
        """Stop, and drop the curve."""
        self.task.abandon()
        self.messages.clear()
        self.plot.clear(f"{reason} {self._invitation}".strip())
        self.note.clear()

    def _show_busy(self, busy: bool) -> None:
        self.start_button.setEnabled(not busy)
        if busy:
            self.messages.clear()
