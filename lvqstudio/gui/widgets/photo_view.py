"""One photo, large, with what the computer sees in it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPixmap
from PySide6.QtWidgets import QSizePolicy, QWidget

from lvqstudio.common.arrays import Floats, Pixels
from lvqstudio.gui.widgets.thumbnails import Source, thumbnails
from lvqstudio.plots import theme
from lvqstudio.plots.canvas import Canvas
from lvqstudio.plots.heatmap import as_image

_SIZES = (256, 640, 1280, 2560)


class PhotoView(QWidget):
    """Overlays are stretched over the whole photo, and go when another photo is set."""

    clicked = Signal()

    def __init__(self, empty: str = "No photo") -> None:
        super().__init__()
        self.empty_message = empty
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.set_photo(None)
        thumbnails().arrived.connect(self._arrived)

    def set_photo(self, source: Source | Pixels | None) -> None:
        """Show a file, a file's content, decoded pixels, or nothing."""
        self.source: Source | None = None
        self.picture: QPixmap | None = None
        if isinstance(source, np.ndarray):
            self.picture = QPixmap.fromImage(as_image(source))
        else:
            self.source = source
        self._awaited = False
        self.keypoints: Floats | None = None
        self._overlays: dict[str, QImage | None] = {"mask": None, "heat": None}
        self.update()

    def set_keypoints(self, keypoints: ArrayLike | None) -> None:
        """Ring rows of (x, y, radius): x and radius as shares of the width, y of the height."""
        self.keypoints = None if keypoints is None else np.asarray(keypoints, float).reshape(-1, 3)
        self.update()

    def set_heat(self, heat: ArrayLike | None, classes: Sequence[int] = ()) -> None:
        """Lay a signed grid over the photo, in orange and blue or in two classes' colours."""
        self._overlays["heat"] = None
        if heat is not None:
            values = np.nan_to_num(np.asarray(heat, float))
            values = values / (np.abs(values).max() or 1)
            opacity = (200 * np.abs(values)).astype(np.uint8)
            colours = theme.diverging(np.sign(values), theme.LIGHT)
            if classes:
                plus, minus = (theme.class_colour(at, theme.LIGHT).getRgb()[:3] for at in classes)  # type: ignore[index]
                # Among many classes, two can share a colour.
                colours[:] = (255, 255, 255) if minus == plus else minus
                colours[values > 0] = plus
            self._overlays["heat"] = as_image(np.dstack([colours, opacity]))
        self.update()

    def set_mask(self, mask: ArrayLike | None) -> None:
        """Darken the photo where a grid is False."""
        self._overlays["mask"] = None
        if mask is not None:
            shade = np.zeros((*np.shape(mask), 4), np.uint8)
            shade[~np.asarray(mask, bool), 3] = 185
            self._overlays["mask"] = as_image(shade)
        self.update()

    def _arrived(self) -> None:
        if self._awaited:
            self.update()

    def _fetch(self) -> str:
        """Take the picture at the size now needed; return what to say while there is none."""
        if self.source is None:
            return self.empty_message
        needed = max(self.width(), self.height()) * self.devicePixelRatioF()
        size = next((size for size in _SIZES if size >= needed), _SIZES[-1])
        picture = thumbnails().get(self.source, size)
        self._awaited = picture is None
        if picture is not None:
            self.picture = picture
        return thumbnails().problem(self.source)

    def sizeHint(self) -> QSize:
        return QSize(280, 220)

    def minimumSizeHint(self) -> QSize:
        return QSize(64, 64)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        message, area = self._fetch(), QRectF(self.rect())
        with QPainter(self) as painter:
            canvas = Canvas(painter, theme.current(), self.font(), exporting=False)
            if self.picture is None:
                canvas.box(area, canvas.palette.hover, 8)
                canvas.paragraph(area.adjusted(8, 0, -8, 0), message, Qt.AlignmentFlag.AlignCenter)
                return
            fitted = self.picture.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
            frame = QRectF(QPointF(), fitted.toSizeF())
            frame.moveCenter(area.center())
            rounded = QPainterPath()
            rounded.addRoundedRect(frame, 8, 8)
            painter.setClipPath(rounded)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(frame, self.picture, QRectF(self.picture.rect()))
            if self._overlays["heat"] is not None:
                # Soil and lesions are orange too, so the photo gives up most of its colour.
                grey = self.picture.toImage().convertToFormat(QImage.Format.Format_Grayscale8)
                painter.setOpacity(0.7)
                painter.drawImage(frame, grey)
                painter.setOpacity(1)
            for overlay in self._overlays.values():
                if overlay is not None:
                    painter.drawImage(frame, overlay)
            if self.keypoints is not None:
                canvas.outline("#ffe14d")
                scale = (frame.width(), frame.height(), frame.width())
                for x, y, radius in (self.keypoints * scale).tolist():
                    ring = max(radius, 1.5)
                    painter.drawEllipse(frame.topLeft() + QPointF(x, y), ring, ring)
