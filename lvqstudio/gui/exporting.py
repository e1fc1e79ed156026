"""Saving the current model."""

from PySide6.QtWidgets import QWidget

from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets import dialogs
from lvqstudio.model.model import MODEL_SUFFIX

MODEL_FILTER = f"LVQ Studio models (*{MODEL_SUFFIX})"
SHEET_FILTER = "CSV table (*.csv);;Excel workbook (*.xlsx)"


def save_model(parent: QWidget, session: Session) -> None:
    """Ask where to save the current model, and save it."""
    model = session.model
    name = f"{session.study.loaded.title if session.study else 'model'}{MODEL_SUFFIX}"
    if model and (path := dialogs.choose_save(parent, "Save model", name, MODEL_FILTER)):
        session.writing.start(
            lambda _: model.save(path), lambda _: session.notified.emit(f"Saved {path.name}")
        )
