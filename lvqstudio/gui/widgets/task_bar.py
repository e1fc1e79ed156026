"""The progress of a task, with Cancel."""

import time

from PySide6.QtWidgets import QProgressBar, QWidget

from lvqstudio.gui.tasks import Task
from lvqstudio.gui.widgets.basics import ElidedLabel, button, label, row


class TaskBar(QWidget):
    """Shows a task's stage, progress and time left, and hides while it is idle."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        self.stage = ElidedLabel()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setMinimumWidth(60)
        self.remaining = label(role="hint")
        self.cancel_button = button("Cancel", task.cancel)
        self.setLayout(row(self.stage, (self.bar, 1), self.remaining, self.cancel_button))
        self._stage_began = (time.monotonic(), 0)
        task.progressed.connect(self._show_progress)
        task.busy_changed.connect(self._show_busy)
        self._show_progress("Working…", 0, 0)
        if not task.running:
            self.hide()

    def _show_busy(self, busy: bool) -> None:
        self._show_progress("Working…", 0, 0)
        self.setVisible(busy)

    def _show_progress(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if stage != self.stage.text() or done < self.bar.value():
            self._stage_began = (now, done)
        self.stage.setText(stage)
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        began, done_then = self._stage_began
        text = f"{done:,} of {total:,}" if total else ""
        if done_then < done < total and now - began > 1.5:
            seconds = (now - began) * (total - done) / (done - done_then)
            left = f"{seconds / 60:.0f} min" if seconds > 90 else f"{max(seconds, 1):.0f} s"
            text += f" · about {left} left"
        self.remaining.setText(text)
