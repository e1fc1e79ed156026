"""A painter that knows the palette, and draws text, lines and many markers quickly."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Any

import numpy as np
import shiboken6
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontInfo,
    QFontMetricsF,
    QPainter,
    QPen,
    QPixmap,
    QPolygonF,
)

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.plots import theme

LEFT = Qt.AlignmentFlag.AlignLeft
CENTRE = Qt.AlignmentFlag.AlignHCenter
RIGHT = Qt.AlignmentFlag.AlignRight


class Mark(IntEnum):
    """How a class's marker is dressed."""

    FILLED = 0
    HOLLOW = 1
    ALARM = 2
    FAINT = 3
    HIGHLIGHTED = 4
    LEARNED = 5
    CHOSEN = 6


@dataclass(frozen=True)
class Key:
    """An entry of a legend: a line in `colour`, a class's marker, or both."""

    name: str
    colour: QColor | None = None
    class_index: int | None = None
    mark: Mark = Mark.FILLED
    dashed: bool = False
    width: float = 2


class Canvas:
    """Sizes follow the font: `unit` is 1 for type of 12 pixels."""

    def __init__(
        self, painter: QPainter, palette: theme.Palette, font: QFont, *, exporting: bool
    ) -> None:
        self.painter = painter
        self.palette = palette
        self.exporting = exporting
        self.unit = max(12, QFontInfo(font).pixelSize()) / 12
        self._font = QFont(font)
        self._density = painter.device().devicePixelRatioF()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.set_font()

    def set_font(self, size: float = 11, *, bold: bool = False) -> None:
        self._font.setPixelSize(round(size * self.unit))
        self._font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        self.painter.setFont(self._font)
        self._metrics = QFontMetricsF(self._font)
        self.line_height = self._metrics.height() + 2

    def width_of(self, text: str) -> float:
        return self._metrics.horizontalAdvance(text) + 2

    def text(
        self,
        area: QRectF,
        text: str,
        align: Qt.AlignmentFlag = LEFT,
        colour: str = "",
        cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
    ) -> None:
        """Write one line, centred in height and cut short where it does not fit."""
        self.painter.setPen(QColor(colour or self.palette.muted))
        shown = self._metrics.elidedText(text, cut, area.width())
        flags = Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine
        self.painter.drawText(area, (align | Qt.AlignmentFlag.AlignVCenter).value | flags, shown)

    def turned_text(
        self, start: QPointF, length: float, text: str, align: Qt.AlignmentFlag, colour: str = ""
    ) -> None:
        """Write one line upwards from `start`."""
        self.painter.save()
        self.painter.translate(start)
        self.painter.rotate(-90)
        self.text(QRectF(0, -self.line_height / 2, length, self.line_height), text, align, colour)
        self.painter.restore()

    def paragraph(self, area: QRectF, text: str, align: Qt.AlignmentFlag) -> float:
        """Write wrapped text and return its height."""
        self.painter.setPen(QColor(self.palette.muted))
        flags = align.value | Qt.TextFlag.TextWordWrap
        self.painter.drawText(area, flags, text)
        return self._metrics.boundingRect(area, flags, text).height()

    def outline(self, colour: QColor | str, width: float = 1, *, dashed: bool = False) -> None:
        """Draw the next shapes as outlines."""
        dash = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        self.painter.setPen(QPen(QColor(colour), width, dash))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)

    def box(self, area: QRectF, colour: QColor | str, radius: float = 0) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour))
        self.painter.drawRoundedRect(area, radius, radius)

    def curve(
        self, points: Floats, colour: QColor | str, width: float = 2, *, dashed: bool = False
    ) -> None:
        """Join points of shape (n, 2); a point that is not finite leaves a gap."""
        gaps = np.flatnonzero(~np.isfinite(points).all(axis=1))
        for start, stop in zip([0, *(gaps + 1)], [*gaps, len(points)], strict=True):
            if stop - start > 1:
                self._stroke(_polygon(points[start:stop]), colour, width * self.unit, dashed)

    def _stroke(self, line: QPolygonF, colour: QColor | str, width: float, dashed: bool) -> None:
        if self.exporting or (dashed and line.size() < 200):
            self.outline(colour, width, dashed=dashed)
            self.painter.drawPolyline(line)
            return
        # Qt strokes hairlines far faster than wide lines, so several side by side stand in.
        pixels = width * self._density
        pen = QPen(QColor(colour), 0)
        if dashed:
            pen.setDashPattern([4 * pixels, 3 * pixels])
        self.painter.setPen(pen)
        passes = 1 if pixels <= 1.2 else round(1.7 * pixels)
        for turn in np.exp(2j * np.pi * np.arange(passes) / passes):
            shift = turn * max(pixels - 1, 0) / 2 / self._density
            self.painter.drawPolyline(line.translated(shift.real, shift.imag))

    def marker(self, index: int, centre: QPointF, radius: float, mark: Mark = Mark.FILLED) -> None:
        _draw_mark(self.painter, self.palette, index, centre, radius * self.unit, mark)

    def markers(self, points: Floats, classes: Ints, marks: Ints, radius: float) -> None:
        """Draw a marker at each point, in order."""
        if self.exporting or not len(points):
            for (x, y), index, mark in zip(points, classes.tolist(), marks.tolist(), strict=True):
                self.marker(index, QPointF(x, y), radius, Mark(mark))
            return
        sheet, side = _sprites(
            self.palette, int(classes.max()) + 1, radius * self.unit, self._density
        )
        # Each row has the memory layout of a PixmapFragment, so one call draws them all.
        rows = np.zeros((len(points), 10))
        rows[:, :2] = np.round(points * self._density) / self._density
        rows[:, 2] = marks * side
        rows[:, 3] = (np.maximum(classes, -1) + 1) * side
        rows[:, 4:] = side, side, 1 / self._density, 1 / self._density, 0, 1
        first = shiboken6.wrapInstance(rows.ctypes.data, QPainter.PixmapFragment)
        self.painter.save()
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.drawPixmapFragments(first, len(rows), sheet)  # type: ignore[arg-type]
        self.painter.restore()


def _polygon(points: Floats) -> QPolygonF:
    polygon = QPolygonF()
    polygon.resize(len(points))
    pointer_to: Any = shiboken6.VoidPtr
    memory = pointer_to(polygon.data(), 16 * len(points), True)
    np.frombuffer(memory, np.float64).reshape(-1, 2)[:] = points
    return polygon


@lru_cache(maxsize=16)
def _sprites(
    palette: theme.Palette, class_count: int, radius: float, density: float
) -> tuple[QPixmap, int]:
    """Return the samples' markers, a row for each class from −1, and the side of one."""
    side = 2 * int(np.ceil((1.5 * radius + 3) * density))
    marks = [mark for mark in Mark if mark <= Mark.HIGHLIGHTED]
    sheet = QPixmap(side * len(marks), side * (class_count + 1))
    sheet.fill(Qt.GlobalColor.transparent)
    with QPainter(sheet) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(density, density)
        for index in range(-1, class_count):
            for mark in marks:
                centre = QPointF(mark + 0.5, index + 1.5) * (side / density)
                _draw_mark(painter, palette, index, centre, radius, mark)
    return sheet, side


def _draw_mark(
    painter: QPainter,
    palette: theme.Palette,
    index: int,
    centre: QPointF,
    radius: float,
    mark: Mark,
) -> None:
    colour = theme.class_colour(index, palette)
    painter.setBrush(QColor(palette.surface))
    pen = QPen(Qt.PenStyle.NoPen)
    if mark == Mark.ALARM:
        painter.setPen(QPen(QColor(palette.error), min(1.4, radius / 2.4)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(centre, 1.5 * radius + 0.5, 1.5 * radius + 0.5)
    elif mark == Mark.CHOSEN:
        # A real sample stands in a frame, like a photo.
        painter.setPen(QPen(QColor(palette.text), 1.5))
        corner = QPointF(radius, radius) * 1.25
        painter.drawRoundedRect(QRectF(centre - corner, centre + corner), 3, 3)
        radius *= 0.68
    elif mark == Mark.LEARNED:
        painter.setPen(QPen(QColor(palette.surface), 5))
        painter.drawPolygon(theme.class_shape(index, centre, radius))
        pen = QPen(QColor(palette.text), 1.8)
    elif mark == Mark.HIGHLIGHTED:
        pen, radius = QPen(QColor(palette.text), 1.5), radius + 1
    elif mark == Mark.HOLLOW:
        pen, colour = QPen(colour, 1.2), QColor(Qt.GlobalColor.transparent)
    else:
        colour.setAlphaF(0.25 if mark == Mark.FAINT else 0.85)
    painter.setPen(pen)
    painter.setBrush(colour)
    painter.drawPolygon(theme.class_shape(index, centre, radius))
