"""The lessons as tiles, each with a picture of its first scene."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QSizePolicy, QWidget

from lvqstudio.common.arrays import Pixels
from lvqstudio.gui.widgets.basics import ElidedLabel, button, column, row
from lvqstudio.lessons.board import Board
from lvqstudio.lessons.catalogue import Entry
from lvqstudio.lessons.scenes import Histograms
from lvqstudio.plots import theme
from lvqstudio.plots.board_drawing import BoardDrawing, bounds, even_axes
from lvqstudio.plots.canvas import LEFT, Canvas
from lvqstudio.plots.heatmap import as_image

_COLUMNS = 4


class Tile(QPushButton):
    def __init__(self, entry: Entry, number: int) -> None:
        super().__init__()
        self._entry = entry
        self._title = f"{number}. {entry.lesson.title}" if number else entry.lesson.title
        self.setAccessibleName(entry.lesson.title)
        self.setAccessibleDescription(entry.lesson.summary)
        self.setProperty("role", "tile")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(QSize(120, 110))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            canvas = Canvas(painter, theme.current(), self.font(), exporting=False)
            area = QRectF(self.rect()).adjusted(8, 8, -8, -6)
            words = area.adjusted(4, area.height() - 3.4 * canvas.line_height, -2, 0)
            canvas.set_font(11.4, bold=True)
            heading = QRectF(words.left(), words.top(), words.width(), canvas.line_height)
            canvas.text(heading, self._title, LEFT, canvas.palette.text)
            canvas.set_font(10)
            canvas.paragraph(
                words.adjusted(0, heading.height() + 2, 0, 0), self._entry.lesson.summary, LEFT
            )
            area.setBottom(words.top() - 6)
            frame = QPainterPath()
            frame.addRoundedRect(area, 7, 7)
            painter.setClipPath(frame)
            canvas.box(area, canvas.palette.window)
            picture = self._entry.picture
            if isinstance(picture, Board):
                _draw_board(canvas, area, picture)
            elif isinstance(picture, Histograms):
                _draw_bars(canvas, area, picture)
            else:
                _draw_photos(canvas, area, picture)


def _draw_board(canvas: Canvas, area: QRectF, board: Board) -> None:
    drawing = BoardDrawing(canvas, even_axes(area, bounds(board.extent)), board)
    drawing.regions()
    drawing.balls()
    if board.scene.picked is not None:
        drawing.ties(board.scene.picked)
    drawing.points(0.5)
    drawing.prototypes(0.55)


def _draw_bars(canvas: Canvas, area: QRectF, scene: Histograms) -> None:
    heights = np.transpose([scene.sample, scene.prototype])
    pitch = area.width() / (len(heights) + 1)
    for (at, side), height in np.ndenumerate(0.85 * area.height() * heights / heights.max()):
        left = area.left() + (at + 0.65 + 0.35 * side) * pitch
        bar = QRectF(left, area.bottom() - height, 0.32 * pitch, height)
        canvas.box(bar, theme.translucent(theme.class_colour(side), 0.8), 2)


def _draw_photos(canvas: Canvas, area: QRectF, photos: list[Pixels]) -> None:
    canvas.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    width = area.width() / len(photos)
    for at, photo in enumerate(photos):
        cell = QRectF(area.left() + at * width, area.top(), width - 1, area.height())
        part = QRectF(QPointF(), cell.size() * len(photo) / max(width, area.height()))
        part.moveCenter(QPointF(len(photo), len(photo)) / 2)
        canvas.painter.drawImage(cell, as_image(photo), part)


class Shelf(QWidget):
    chosen = Signal(Path)
    file_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.tiles: dict[str, Tile] = {}
        self._grid = QGridLayout()
        self._grid.setSpacing(10)
        intro = ElidedLabel("Each lesson is a few steps that you can touch. Pick one.", "hint")
        opener = button("Open a lesson file…", self.file_wanted.emit, icon="folder-open-outline")
        self.drafts = button("Unsaved drafts ", icon="pencil-outline")
        self.drafts.setMenu(QMenu(self))
        self.setLayout(column(row((intro, 1), self.drafts, opener), (self._grid, 1)))

    def show_drafts(self, paths: Sequence[Path]) -> None:
        """Offer the lessons that were edited and never saved."""
        menu = self.drafts.menu()
        menu.clear()
        for path in paths:
            written = datetime.fromtimestamp(path.stat().st_mtime)
            menu.addAction(f"Draft of {written:%Y-%m-%d %H:%M}", partial(self.chosen.emit, path))
        self.drafts.setVisible(bool(paths))

    def fill(self, entries: Sequence[Entry]) -> None:
        for number, entry in enumerate(entries):
            tile = self.tiles[entry.name] = Tile(entry, number)
            tile.clicked.connect(lambda _=False, path=entry.path: self.chosen.emit(path))
            self._grid.addWidget(tile, *divmod(number, _COLUMNS))
