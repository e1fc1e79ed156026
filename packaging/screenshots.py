"""Make the manual's pictures from the synthetic demo: `python packaging/screenshots.py`."""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication

from lvqstudio.data.demo import write_demo
from lvqstudio.gui.style import apply_style
from lvqstudio.gui.tasks import Task, wait_for_all_tasks
from lvqstudio.gui.window import MainWindow

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"


def wait(until: Callable[[], object], at_least: float = 0.05) -> None:
    while True:
        loop = QEventLoop()
        QTimer.singleShot(round(1000 * at_least), loop.quit)
        loop.exec()
        if until():
            return


def main(scratch: Path) -> None:
    os.environ["LVQSTUDIO_STATE"] = str(scratch)
    app = QApplication([sys.argv[0], "-platform", "offscreen"])
    apply_style(app, "light")
    window = MainWindow()
    window.resize(1366, 768)
    window.show()

    def click(text: str) -> None:
        buttons = window.findChildren(QAbstractButton)
        next(b for b in buttons if b.isVisible() and b.text().strip() == text).click()

    def save(name: str) -> None:
        wait(lambda: not any(task.running for task in window.findChildren(Task)), at_least=1.5)
        window.grab().save(str(IMAGES / f"{name}.png"))

    IMAGES.mkdir(exist_ok=True)
    click("Try the demo")
    wait(lambda: window.session.prepared)
    save("data")
    click("Train")
    click("Play")
    wait(lambda: window.session.run)
    save("train")
    for page in ("Features", "Prototypes", "Results"):
        click(page)
        save(page.lower())
    click("Diagnose")
    window.page("diagnose").take_drop([write_demo(scratch / "new leaves", per_class=5, seed=1)])
    save("diagnose")
    window.open_lesson("pull-and-push")
    save("lesson")
    wait_for_all_tasks()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        main(Path(folder))
