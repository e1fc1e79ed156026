"""A block of words as the small pictures that set each prototype apart."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter

from lvqstudio.common.arrays import Pixels
from lvqstudio.plots.canvas import Canvas
from lvqstudio.plots.figure import Figure, Table
from lvqstudio.plots.heatmap import as_image

_MOST_WORDS = 12
_LEAST_SIDE, _LARGEST_SIDE, _GAP = 17, 52, 2


class WordPatches(Figure):
    """A row for each prototype, with the words that it has most in excess of other classes."""

    row_clicked = Signal(int)

    _cells: Sequence[tuple[QRectF, int, int]] = ()

    def set_data(
        self,
        shares: ArrayLike,
        labels: ArrayLike,
        class_names: Sequence[str],
        pictures: Pixels,
        *,
        sample: ArrayLike | None = None,
        sample_name: str = "This photo",
        emphasised: Sequence[int] = (),
    ) -> None:
        """Show shares of shape (p, words): the `emphasised` rows, or else all of them."""
        self._shares, self._labels = np.asarray(shares, float), np.asarray(labels, int)
        self._names = [class_names[label] for label in self._labels]
        self._rows = list(emphasised) or list(range(len(self._labels)))
        self._prototypes, self._pictures = len(self._labels), pictures
        if sample is not None:
            self._shares = np.vstack([self._shares, np.asarray(sample, float)])
            self._labels = np.append(self._labels, -1)
            self._names.append(sample_name)
            self._rows.insert(0, self._prototypes)
        self._cells = ()
        self._changed(empty=not self._shares.size)

    def telling_words(self, row: int) -> list[int]:
        """Return the words of a row, the most telling first."""
        # Roots keep the few words that fill every photo from leading every row.
        roots = np.sqrt(np.maximum(self._shares, 0))
        others = (self._labels != self._labels[row]) & (self._labels >= 0)
        excess = roots[row] - (roots[others].mean(axis=0) if others.any() else 0)
        return np.argsort(-excess, kind="stable")[:_MOST_WORDS].tolist()

    def table(self) -> Table:
        rows = [
            [self._names[row], word + 1, float(self._shares[row, word])]
            for row in self._rows
            for word in self.telling_words(row)
        ]
        return ["prototype", "word", "share"], rows

    def _draw(self, canvas: Canvas, area: QRectF) -> None:
        rows, room = self._rows, max(1, int(area.height() / _LEAST_SIDE))
        columns = min(-(-len(rows) // room), max(1, int(area.width() / 150)))
        if (hidden := len(rows) - room * columns) > 0:
            hidden += columns
            rows = rows[:-hidden]
            note = QRectF(area.left(), area.bottom() - _LEAST_SIDE, area.width(), _LEAST_SIDE)
            canvas.text(note, f"+{hidden} more")
            area.setBottom(note.top())
        depth, width = max(1, -(-len(rows) // columns)), area.width() / columns
        gutter = min(max(map(canvas.width_of, self._names)) + 20, 0.4 * width)
        side = int(min(area.height() / depth, _LARGEST_SIDE, (width - gutter) / 4))
        count = int((width - gutter - 6 * (columns > 1)) / max(side, 1))
        canvas.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        cells = []
        for place, row in enumerate(rows):
            left, top = area.left() + place // depth * width, area.top() + place % depth * side
            canvas.marker(int(self._labels[row]), QPointF(left + 6, top + side / 2 - 1), 4)
            name = QRectF(left + 15, top, gutter - 17, side - _GAP)
            canvas.text(name, self._names[row], colour=canvas.palette.text)
            for rank, word in enumerate(self.telling_words(row)[:count]):
                cell = QRectF(int(left + gutter) + rank * side, int(top), side - _GAP, side - _GAP)
                picture = self._pictures[word]
                canvas.painter.drawImage(cell, _image(picture.tobytes(), picture.shape))
                cells.append((cell, row, word))
        self._cells = cells

    def _cell_at(self, position: QPointF) -> tuple[int, int] | None:
        found = ((row, word) for cell, row, word in self._cells if cell.contains(position))
        return None if self.is_empty else next(found, None)

    def _describe(self, position: QPointF) -> str:
        if (found := self._cell_at(position)) is None:
            return ""
        return f"{self._names[found[0]]}\nWord {found[1] + 1}: {self._shares[found]:.1%}"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (found := self._cell_at(event.position())) and found[0] < self._prototypes:
            self.row_clicked.emit(found[0])


@lru_cache(maxsize=2048)
def _image(content: bytes, shape: tuple[int, ...]) -> QImage:
    return as_image(np.frombuffer(content, np.uint8).reshape(shape))
