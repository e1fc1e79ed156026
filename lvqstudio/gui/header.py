"""The strip above every page: its question, and the one current model."""

from collections.abc import Iterable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from lvqstudio.gui.exporting import save_model
from lvqstudio.gui.rail import Stop
from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets.basics import ElidedLabel, IconLabel, button, label, row
from lvqstudio.plots.text import plain_tooltip


class Header(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.title = label(role="title")
        self.question = ElidedLabel(role="hint")
        self.caution = IconLabel("alert", "warning")
        self.model = ElidedLabel()
        self.save_button = button(
            "Save model…", lambda: save_model(self, session), icon="content-save-outline"
        )
        self.save_button.setObjectName("split-left")
        self.save_button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.more = button("", icon="chevron-down")
        self.more.setObjectName("split-right")
        self.more.setAccessibleName("Other ways to save")
        self.more.setToolTip("Other ways to save")
        self.more.setMenu(QMenu(self.more))
        self.more.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        saving = row(self.save_button, self.more, spacing=0)
        left = (self.title, self.question)
        self.setLayout(row(*left, None, self.caution, self.model, saving, spacing=10))
        session.changed.connect(self._refresh)
        self._refresh()

    def offer(self, actions: Iterable[QAction]) -> None:
        """List these beside "Save model…"."""
        self.more.menu().addActions(list(actions))

    def show_stop(self, stop: Stop) -> None:
        self.title.setText(stop.title if stop.question else "")
        self.question.setText(stop.question)

    def _refresh(self) -> None:
        session, model, run = self._session, self._session.model, self._session.run
        doubts = [finding.message for finding in run.cautions] if run else []
        parts = [f"Model: {session.model_name}" if model else "No model yet"]
        if model and model.scores:
            parts.append(f"{100 * model.scores['balanced_accuracy']:.1f} %")
        if model and model.cautions:
            shortcut = any(code.endswith("-shortcut") for code in model.cautions)
            parts.append("may use a shortcut" if shortcut else "not fully tested")
        if model and model.synthetic:
            parts.append("synthetic data")
        if run and (reason := session.why_stale(run)):
            parts.append("out of date")
            doubts.insert(0, f"Out of date: {reason}.")
        self.model.setText(" · ".join(parts))
        self.model.setVisible(bool(model or session.study))
        self.caution.setToolTip(plain_tooltip("\n\n".join(doubts)))
        self.caution.setVisible(bool(doubts or (model and model.cautions)))
        self.save_button.setVisible(model is not None)
        self.more.setVisible(model is not None)
