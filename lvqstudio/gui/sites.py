"""Merging models, and adapting the current one to a new site."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from lvqstudio.common.progress import Progress
from lvqstudio.data.loading import Source, load
from lvqstudio.evaluation.adaptation import Adaptation, adapt_and_test
from lvqstudio.evaluation.gathering import gather
from lvqstudio.gui.exporting import MODEL_FILTER
from lvqstudio.gui.session import Session
from lvqstudio.gui.source_dialog import TABLE_FILTER
from lvqstudio.gui.widgets import dialogs
from lvqstudio.model.merging import merge_files
from lvqstudio.model.model import Model


def merge_models(parent: QWidget, session: Session) -> None:
    """Ask for models, and make their merger the current model."""
    paths = dialogs.choose_files(parent, "Choose the models to merge", MODEL_FILTER)

    def merged(model: Model) -> None:
        message = (
            f"Merged {len(paths)} models. The result has no score yet, so test it on labelled "
            "samples on the Results page."
        )
        _present(session, model, f"{len(paths)} models merged", message)

    if paths:
        session.combining.start(lambda _: merge_files(paths), merged)


def adapt_model(parent: QWidget, session: Session) -> None:
    """Ask for a few labelled samples from a new site, and adapt the current model to them."""
    model, name = session.model, session.model_name
    if model is None:
        return
    if model.recipe.photos:
        path = dialogs.choose_folder(parent, "Photos from the new site, in a folder for each class")
    else:
        path = dialogs.choose_file(parent, "Labelled rows from the new site", TABLE_FILTER)

    def work(path: Path, progress: Progress) -> tuple[Adaptation, int]:
        samples = gather(load(Source((path,)), progress), model.recipe.photos, progress)
        unused = len(samples.dataset.skipped) + int((samples.labels < 0).sum())
        return adapt_and_test(model, samples, progress), unused

    def adapted(result: tuple[Adaptation, int]) -> None:
        adaptation, unused = result
        left_out = f" Left out as unreadable or unlabelled: {unused}." if unused else ""
        _present(session, adaptation.model, f"{name}, adapted", adaptation.message + left_out)

    if path:
        session.combining.start(lambda progress: work(path, progress), adapted)


def _present(session: Session, model: Model, name: str, message: str) -> None:
    session.use_model(model, name)
    session.page_requested.emit("diagnose")
    session.informed.emit(f"{message} Save the model to keep it.")
