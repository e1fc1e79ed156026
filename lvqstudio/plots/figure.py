"""What all figures share: the card, its words, and saving."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QEvent, QMarginsF, QPointF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QGuiApplication,
    QHelpEvent,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPaintEvent,
    QPdfWriter,
    QResizeEvent,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QMenu, QMessageBox, QSizePolicy, QToolButton, QToolTip, QWidget

from lvqstudio.common.errors import InputError
from lvqstudio.common.files import atomic_write
from lvqstudio.plots import saving, theme
from lvqstudio.plots.canvas import CENTRE, LEFT, Canvas, Key
from lvqstudio.plots.legend import draw_legend
from lvqstudio.plots.text import plain_tooltip

Table = tuple[list[str], Sequence[Sequence[Any]]]
"""A header and rows."""

_PAPER = (640, 440)
_PRINT_SCALE = 300 / 96
_FORMATS = {"png": "PNG picture", "svg": "SVG drawing", "pdf": "PDF", "csv": "CSV numbers"}


class Figure(QWidget):
    """A card with a title, a tip, labelled axes and a legend.

    Setting data only stores it, and all work happens when Qt paints, so a hidden figure costs
    nothing. The same `_draw` serves the screen and every file format.
    """

    legend_on_screen = True
    """False where a neighbour already has the same legend."""

    def __init__(
        self,
        title: str = "",
        tip: str = "",
        x_label: str = "",
        y_label: str = "",
        empty: str = "Nothing to show yet.",
    ) -> None:
        super().__init__()
        self.x_label, self.y_label, self.empty_message = x_label, y_label, empty
        self.is_empty = True
        self._body = QRectF()
        self.set_title(title)
        self.set_tip(tip)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.menu_button = QToolButton(self)
        self.menu_button.setText("···")
        self.menu_button.setToolTip("Save or copy this figure")
        self.menu_button.setAccessibleName(self.menu_button.toolTip())
        self.menu_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.menu_button.setMenu(self.menu)
        self.menu_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.menu_button.hide()
        theme.changed.connect(self._restyle)

    def set_title(self, title: str) -> None:
        self.title = title
        self.setAccessibleName(title)
        self.update()

    def set_tip(self, tip: str) -> None:
        self.tip = tip
        self.setAccessibleDescription(tip)
        self.update()

    def set_labels(self, x_label: str, y_label: str) -> None:
        self.x_label, self.y_label = x_label, y_label
        self.update()

    def clear(self, message: str = "") -> None:
        """Show a message in place of the data."""
        self.empty_message = message or self.empty_message
        self._changed(empty=True)

    def table(self) -> Table:
        """Return the numbers that are shown."""
        raise NotImplementedError

    def image(self, width: int = _PAPER[0], height: int = _PAPER[1], scale: float = 2.0) -> QImage:
        """Return the figure on white, with `scale` pixels for each unit of width and height."""
        image = QImage(round(width * scale), round(height * scale), QImage.Format.Format_RGB32)
        self._export(image, width, height, scale)
        image.setDotsPerMeterX(round(scale * 96 / 0.0254))
        image.setDotsPerMeterY(image.dotsPerMeterX())
        return image

    def svg(self, width: int = _PAPER[0], height: int = _PAPER[1]) -> str:
        """Return the figure on white as an SVG document."""
        buffer = QBuffer()
        generator = QSvgGenerator()
        generator.setOutputDevice(buffer)
        generator.setResolution(96)
        generator.setSize(QSize(width, height))
        generator.setViewBox(QRect(0, 0, width, height))
        generator.setTitle(self.title)
        generator.setDescription(self.tip)
        self._export(generator, width, height)
        return bytes(buffer.data().data()).decode()

    def save(self, path: Path) -> None:
        """Write the figure as PNG, SVG or PDF, or else its numbers as a sheet."""
        suffix = path.suffix.lower()
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if suffix == ".png":
            self.image(scale=_PRINT_SCALE).save(buffer, "PNG")  # type: ignore[call-overload]
        elif suffix == ".svg":
            buffer.write(self.svg().encode())
        elif suffix == ".pdf":
            writer = QPdfWriter(buffer)
            writer.setResolution(96)
            writer.setPageSize(QPageSize(QSizeF(*_PAPER) * 0.75, QPageSize.Unit.Point))
            writer.setPageMargins(QMarginsF())
            self._export(writer, *_PAPER)
        else:
            from lvqstudio.data.writing import write_sheet

            write_sheet(path, *self.table())
            return
        with atomic_write(path) as file:
            file.write(buffer.data().data())

    def _draw(self, canvas: Canvas, area: QRectF) -> None:
        raise NotImplementedError

    def _keys(self, palette: theme.Palette) -> list[Key]:
        return []

    def _describe(self, position: QPointF) -> str:
        """Return the tooltip for a position among the data."""
        return ""

    def _changed(self, *, empty: bool) -> None:
        self.is_empty = empty
        self.menu_button.setVisible(not empty)
        self.update()

    def _restyle(self) -> None:
        self.update()

    def _lay_out(self) -> None:
        """Paint once, so that the positions that painting records are up to date."""
        self.grab()

    def _export(self, device: QPaintDevice, width: int, height: int, scale: float = 1) -> None:
        with QPainter(device) as painter:
            painter.scale(scale, scale)
            painter.fillRect(0, 0, width, height, QColor(theme.LIGHT.surface))
            canvas = Canvas(painter, theme.LIGHT, self.font(), exporting=True)
            self._compose(canvas, QRectF(0, 0, width, height))
        # The recorded positions are now those of the export.
        self.update()

    def _compose(self, canvas: Canvas, whole: QRectF) -> None:
        area = whole.adjusted(12, 9, -12, -8)
        if self.title:
            canvas.set_font(13, bold=True)
            heading = QRectF(area.left(), area.top(), area.width() - 24, canvas.line_height)
            canvas.text(heading, self.title, LEFT, canvas.palette.text)
            area.setTop(heading.bottom())
            canvas.set_font()
        line = canvas.line_height
        if self.is_empty:
            canvas.set_font(12)
            canvas.paragraph(area, self.empty_message, Qt.AlignmentFlag.AlignCenter)
            return
        if self.tip and not canvas.exporting:
            strip = area.adjusted(0, 0, 0 if self.title else -24, 0)
            if canvas.width_of(self.tip) < 1.8 * strip.width() and area.height() > 10 * line:
                area.setTop(area.top() + canvas.paragraph(strip, self.tip, LEFT))
            else:
                strip.setHeight(line)
                canvas.text(strip, self.tip)
                area.setTop(strip.bottom())
        area.setTop(area.top() + 6)
        if self.legend_on_screen or canvas.exporting:
            area.setBottom(area.bottom() - draw_legend(canvas, area, self._keys(canvas.palette)))
        self._body = area.adjusted(
            line + 2 if self.y_label else 0, 0, 0, -line if self.x_label else 0
        )
        if min(self._body.width(), self._body.height()) > 2 * line:
            canvas.painter.save()
            self._draw(canvas, QRectF(self._body))
            canvas.painter.restore()
            canvas.set_font()
            self._draw_labels(canvas, self._body)

    def _draw_labels(self, canvas: Canvas, body: QRectF) -> None:
        line = canvas.line_height
        canvas.text(QRectF(body.left(), body.bottom(), body.width(), line), self.x_label, CENTRE)
        start = QPointF(body.left() - line / 2 - 3, body.bottom())
        canvas.turned_text(start, body.height(), self.y_label, CENTRE)

    def _fill_menu(self) -> None:
        if not self.menu.isEmpty():
            return
        for suffix, name in _FORMATS.items():
            action = self.menu.addAction(f"Save as {name}…")
            action.setData(suffix)
            action.triggered.connect(self._ask_and_save)
        self.menu.addAction("Copy picture").triggered.connect(self._copy)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setImage(self.image())

    def _ask_and_save(self) -> None:
        suffix = self.sender().data()  # type: ignore[attr-defined]
        name = "-".join(re.findall(r"\w+", self.title.lower())) or "figure"
        filters = f"{_FORMATS[suffix]} (*.{suffix})"
        if path := saving.choose_save(self, "Save the figure", f"{name}.{suffix}", filters):
            try:
                self.save(path)
            except InputError as error:
                box = QMessageBox(QMessageBox.Icon.Warning, "Not saved", str(error), parent=self)
                box.setTextFormat(Qt.TextFormat.PlainText)
                box.open()

    def _is_on_a_panel(self) -> bool:
        parent = self.parentWidget()
        while parent and parent.objectName() not in ("card", "inspector"):
            parent = parent.parentWidget()
        return parent is not None

    def sizeHint(self) -> QSize:
        return QSize(360, 260)

    def minimumSizeHint(self) -> QSize:
        return QSize(180, 150)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            canvas = Canvas(painter, theme.current(), self.font(), exporting=False)
            if not self._is_on_a_panel():
                canvas.outline(canvas.palette.border)
                painter.setBrush(QColor(canvas.palette.surface))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 10, 10)
            self._compose(canvas, QRectF(self.rect()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.menu_button.setGeometry(self.width() - 38, 5, 32, 22)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self.is_empty:
            self.menu.popup(event.globalPos())

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent) or event.type() != QEvent.Type.ToolTip:
            return super().event(event)
        if self.is_empty or event.y() < self._body.top():
            text = f"{self.title}\n{self.tip}".strip()
        elif event.y() > self._body.bottom():
            text = " · ".join(key.name for key in self._keys(theme.current()))
        else:
            text = self._describe(QPointF(event.pos()))
        QToolTip.showText(event.globalPos(), plain_tooltip(text), self)
        return True
