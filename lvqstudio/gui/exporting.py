"""Saving the current model, and exporting its numbers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from lvqstudio.common.progress import Progress
from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets import dialogs
from lvqstudio.model.model import MODEL_SUFFIX
from lvqstudio.model.pictures import with_pictures
from lvqstudio.reports.parameters import write_parameters
from lvqstudio.study.sheets import refuse_own_files

MODEL_FILTER = f"LVQ Studio models (*{MODEL_SUFFIX})"
SHEET_FILTER = "CSV table (*.csv);;Excel workbook (*.xlsx)"
_PARAMETER_FILTER = "Excel workbook (*.xlsx);;NumPy arrays (*.npz);;MATLAB file (*.mat)"


def prototype_pictures(session: Session) -> Sequence[Path | bytes]:
    """Return a picture for each prototype of the current model, or none at all."""
    if session.run:
        photos = [session.photo(name) for name in session.run.prototype_names]
        return () if None in photos else list(filter(None, photos))
    return session.model.pictures if session.model else ()


def write_file(
    session: Session,
    path: Path,
    work: Callable[[Progress], object],
    then: Callable[[], object] = lambda: None,
) -> None:
    """Write one of the user's files in the background, and say so."""

    def written(_: object) -> None:
        session.notified.emit(f"Saved {path.name}")
        then()

    session.writing.start(work, written)


def save_model(parent: QWidget, session: Session, *, pictures: bool = False) -> None:
    """Ask where to save the current model, and save it."""
    model, run, study = session.model, session.run, session.study
    if not (model and (path := choose_model_file(parent, _title(session)))):
        return

    def work(progress: Progress) -> None:
        saved = model if pictures else replace(model, pictures=())
        if pictures and run and study:
            saved = with_pictures(model, study.loaded, run.prototype_names, progress)
        saved.save(path)

    write_file(session, path, work, lambda: session.model_saved(model, path))


def choose_model_file(parent: QWidget, title: str) -> Path | None:
    return dialogs.choose_save(parent, "Save model", f"{title}{MODEL_SUFFIX}", MODEL_FILTER)


def export_parameters(parent: QWidget, session: Session) -> None:
    """Ask where to write the current model's prototypes, metrics and Λ, and write them."""
    model, study, title = session.model, session.study, "Export prototypes and Λ"
    name = f"{_title(session)} prototypes.xlsx"
    if not (model and (path := dialogs.choose_save(parent, title, name, _PARAMETER_FILTER))):
        return

    def work(_: Progress) -> None:
        if study:
            refuse_own_files(study, path)
        write_parameters(model, path)

    write_file(session, path, work)


def _title(session: Session) -> str:
    if session.study and session.run:
        return session.study.loaded.title
    return session.model_name.replace(MODEL_SUFFIX, "")
