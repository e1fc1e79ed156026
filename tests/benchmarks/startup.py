"""How soon the window shows, against merely importing PySide6, pyqtgraph and numpy."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

ROUNDS = 7
TARGET = 2.0

YARDSTICK = "import os, PySide6.QtWidgets, pyqtgraph, numpy; os._exit(0)"
WINDOW = """
import os
from lvqstudio.cli import main
from lvqstudio.gui.window import MainWindow
from PySide6.QtCore import QTimer

# The timer fires once the whole of the first picture is painted.
MainWindow.paintEvent = lambda *_: QTimer.singleShot(0, lambda: os._exit(0))
main([])
"""


def seconds(script: str, environment: dict[str, str]) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", script], env=environment, check=True, capture_output=True)
    return time.perf_counter() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as state:
        environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "LVQSTUDIO_STATE": state}
        rounds = [
            (seconds(YARDSTICK, environment), seconds(WINDOW, environment))
            for _ in range(ROUNDS + 1)
        ]
    # The first round fills the caches.
    imports, window = map(statistics.median, zip(*rounds[1:], strict=True))
    print(f"Importing PySide6, pyqtgraph and numpy: {imports:.2f} s")
    print(f"From the command to the painted window: {window:.2f} s")
    print(f"Ratio: {window / imports:.2f} (target: at most {TARGET:g})")


if __name__ == "__main__":
    main()
