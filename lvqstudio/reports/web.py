"""A report as one HTML file that needs no other."""

import base64
import io

import jinja2
from PIL import Image
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from lvqstudio.common.files import shipped
from lvqstudio.common.progress import Progress
from lvqstudio.plots import theme
from lvqstudio.reports.document import PHOTOS_IN_A_ROW, WIDTH, Document, Drawing
from lvqstudio.reports.offscreen import paint_drawing

_SCALE = 2


def as_html(document: Document, progress: Progress) -> bytes:
    def png(drawing: Drawing) -> bytes:
        progress("Writing the report", 0, 0)
        return _png(drawing)

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(shipped("resources", "report")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "kind": lambda part: type(part).__name__,
        "png": png,
        "base64": lambda content: base64.b64encode(content).decode(),
    }
    page = environment.get_template("report.html").render(
        document=document, colours=theme.LIGHT, width=WIDTH, photos_in_a_row=PHOTOS_IN_A_ROW
    )
    return page.encode(errors="replace")


def _png(drawing: Drawing) -> bytes:
    """As SVG, its labels would be set in the reader's fonts, for which they were not spaced."""
    size = _SCALE * WIDTH, _SCALE * drawing.height
    image = QImage(*size, QImage.Format.Format_RGBX8888)
    image.fill(theme.LIGHT.surface)
    with QPainter(image) as painter:
        paint_drawing(painter, drawing, QRectF(image.rect()))
    file = io.BytesIO()
    Image.frombytes("RGBX", size, bytes(image.constBits())).convert("RGB").save(file, "PNG")
    return file.getvalue()
