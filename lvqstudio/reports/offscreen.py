"""Drawing with Qt where there is no display, and perhaps no font."""

import html
import re
import sys
import unicodedata
from collections.abc import Callable

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtGui import QFont, QFontDatabase, QFontInfo, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from lvqstudio.reports.document import Drawing

_SPARE_FAMILY = "Aileron"
_SPELLED_OUT = {"Λ": "Lambda", "γ": "gamma", "ε": "epsilon", "–": "-", "−": "-", "ß": "ss"}
_IN_SPARE_FONT = "…·“”±’"


def start_qt() -> None:
    """Make Qt ready to draw. Without any font of the system's, it gets the one inside Pillow."""
    if QApplication.instance():
        return
    # Windows and macOS need no display, and only their own platforms find their fonts.
    native = sys.platform in ("win32", "darwin")
    app = QApplication(["lvqstudio", *([] if native else ["-platform", "offscreen"])])
    if not QFontInfo(app.font()).family():
        from PIL import ImageFont

        spare = ImageFont.load_default(12).font_bytes  # type: ignore[union-attr]
        QFontDatabase.addApplicationFontFromData(QByteArray(spare))
        app.setFont(QFont(_SPARE_FAMILY, 9))


def has_only_spare_font() -> bool:
    return QApplication.font().family() == _SPARE_FAMILY


def legible(text: str, escape: Callable[[str], str] = str) -> str:
    """Return the text in letters that can be drawn; the spare font has little beyond ASCII."""

    def respell(match: re.Match[str]) -> str:
        bare = unicodedata.normalize("NFKD", match[0]).encode("ascii", "ignore").decode()
        return escape(_SPELLED_OUT.get(match[0], bare or "?"))

    return re.sub(f"[^\0-~{_IN_SPARE_FONT}]", respell, text) if has_only_spare_font() else text


def paint_drawing(painter: QPainter, drawing: Drawing, area: QRectF) -> None:
    # XML has no place for control characters, but a class's name may.
    svg = re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", legible(drawing.svg, html.escape))
    QSvgRenderer(QByteArray(svg.encode(errors="replace"))).render(painter, area)
