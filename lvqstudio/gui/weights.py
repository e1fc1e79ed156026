"""Getting the deep block's weights, with the user's consent."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from lvqstudio.common.progress import Progress
from lvqstudio.features import weights
from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets import dialogs


def ensure_weights(parent: QWidget, session: Session, then: Callable[[], object]) -> None:
    """Call `then` once the weights are there: now, after fetching them, or never on Cancel."""
    if weights.weights_path():
        then()
        return

    def fetch(work: Callable[[Progress], object]) -> None:
        session.loading.start(work, lambda _: then())

    def from_file() -> None:
        if file := dialogs.choose_file(parent, "Choose the weights", "Deep weights (*.onnx)"):
            fetch(lambda _: weights.install_weights(file))

    def from_folder() -> None:
        if folder := dialogs.choose_folder(parent, "Choose the folder that holds DINOv2-small"):
            fetch(partial(weights.make_weights, folder))

    def from_hub() -> None:
        fetch(partial(weights.make_weights, weights.HUB_MODEL))

    ways = {"Choose the file…": from_file}
    text = f"Choose the file {weights.FILE_NAME}, copied from a machine that has it"
    if weights.can_make_weights():
        ways |= {"Choose a folder…": from_folder, "Download": from_hub}
        text += (
            f", or a folder that holds {weights.HUB_MODEL}. Or download that network from the "
            "Hugging Face hub, about 90 MB. Nothing of yours is sent."
        )
    else:
        text += (
            '. To make that file here, run pip install "lvqstudio[deep]" and choose the deep '
            "features again."
        )
    box = QMessageBox(
        QMessageBox.Icon.Information,
        "Deep features",
        f"The deep features need the weights of the network DINOv2-small.\n\n{text}",
        QMessageBox.StandardButton.Cancel,
        parent,
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for name, way in ways.items():
        box.addButton(name, QMessageBox.ButtonRole.ActionRole).clicked.connect(way)
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    box.open()
