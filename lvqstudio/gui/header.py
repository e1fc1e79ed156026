"""The strip above every page: its question, and the one current model."""

from PySide6.QtWidgets import QWidget

from lvqstudio.gui.exporting import PicturesTick, save_model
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
        self.pictures = PicturesTick(session)
        left, saving = (self.title, self.question), (self.save_button, self.pictures)
        self.setLayout(row(*left, None, self.caution, self.model, *saving, spacing=10))
        session.changed.connect(self._refresh)
        self._refresh()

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
