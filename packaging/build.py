"""Build the application that needs no Python, as an archive in `dist`.

Run it where the project is installed with the extra `package`:

    python packaging/build.py [--weights FILE.onnx]
"""

import argparse
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from notices import notices
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from lvqstudio import __version__
from lvqstudio.features.weights import FILE_NAME

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
SYSTEM = {"darwin": "macos", "win32": "windows"}.get(sys.platform, "linux")
ICON = ROOT / "resources" / "icon.svg"


def draw_icon(path: Path) -> None:
    image = QImage(1024, 1024, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    path.parent.mkdir(exist_ok=True)
    image.save(str(path))


def build(weights: Path | None) -> str:
    """Return the path of the archive."""
    work, dist = ROOT / "build", ROOT / "dist"
    draw_icon(work / "icon.png")
    options = ["--noconfirm", f"--workpath={work}", f"--distpath={dist}"]
    spec = HERE / "lvqstudio.spec"
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, spec], check=True)

    folder = programs = dist / "lvqstudio"
    if SYSTEM == "macos":
        shutil.rmtree(folder)
        folder.mkdir()
        programs = (dist / "LVQ Studio.app").rename(folder / "LVQ Studio.app") / "Contents/MacOS"
    else:
        shutil.copytree(HERE / SYSTEM, folder, dirs_exist_ok=True)
    if SYSTEM == "linux":
        shutil.copy(ICON, folder / "lvqstudio.svg")
    if weights:
        shutil.copy(weights, programs / FILE_NAME)
    (folder / "NOTICES.txt").write_text(notices(folder, bool(weights)), encoding="utf-8")

    name = dist / f"lvqstudio-{__version__}-{SYSTEM}-{platform.machine().lower()}"
    # A zip would lose the links and permissions that Linux and macOS need.
    kind = "zip" if SYSTEM == "windows" else "gztar"
    return shutil.make_archive(str(name), kind, dist, folder.name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weights", type=Path, help="carry this file of deep weights")
    print(build(parser.parse_args().weights))
