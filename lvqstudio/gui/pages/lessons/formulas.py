"""Typeset formulas under their captions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from lvqstudio.lessons.working import Line
from lvqstudio.plots import theme
from lvqstudio.plots.board_drawing import force_colour

_EM = 100
_GAP = 0.28
_Placed = tuple[QRectF, "QSvgRenderer | Line"]


@dataclass(frozen=True)
class _Piece:
    drawing: QSvgRenderer
    box: QRectF
    """In em, with the baseline at 0."""


@lru_cache(maxsize=512)
def _typeset(latex: str, colour: str) -> _Piece:
    import ziamath

    # QtSvg cannot draw the symbols that SVG 2 reuses.
    ziamath.config.svg2 = False
    try:
        # The empty group gives a leading = or + the room that it has between two terms.
        svg = ziamath.Latex(f"{{}}{latex}", size=_EM, color=colour).svg()
    except Exception:  # The parser has no one kind of error for LaTeX that it cannot read.
        svg = ziamath.Latex(r"\text{(formula not understood)}", size=_EM, color=colour).svg()
    drawing = QSvgRenderer(svg.encode())
    box = drawing.viewBoxF()
    return _Piece(drawing, QRectF(box.topLeft() / _EM, box.size() / _EM))


class Formulas(QWidget):
    """Typesets one piece at a time between frames, and shows all lines together when they are done.

    So a drag is never held up, and the numbers on view always belong to one moment.
    """

    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[Line] = ()
        """What is on view."""
        self._wanted: Sequence[Line] = ()
        self._pieces: list[list[_Piece]] = []
        self._size = 13
        self._work: Iterator[None] = iter(())
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._go_on)
        self._heights: dict[int, int] = {}
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        theme.changed.connect(self._begin)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def set_lines(self, lines: Sequence[Line], *, at_once: bool = False) -> None:
        self._wanted = lines
        if at_once:
            self._timer.stop()
            for _ in self._set(lines):
                pass
        elif lines != self.lines and not self.busy:
            self._begin()

    def set_type_size(self, pixels: int) -> None:
        self._size, self._heights = pixels, {}
        self.updateGeometry()
        self.update()

    def _begin(self) -> None:
        self._work = self._set(self._wanted)
        self._timer.start()

    def _go_on(self) -> None:
        if next(self._work, "done"):
            self._timer.stop()
            self.set_lines(self._wanted)

    def _set(self, lines: Sequence[Line]) -> Iterator[None]:
        pieces: list[list[_Piece]] = []
        for line in lines:
            pieces.append([])
            for latex in filter(str.strip, line.formula.split(r"\quad")):
                misses = _typeset.cache_info().misses
                pieces[-1].append(_typeset(latex, theme.current().text))
                if _typeset.cache_info().misses > misses:
                    yield
        self.lines, self._pieces = lines, pieces
        self.setAccessibleName(". ".join(f"{line.caption} {line.formula}" for line in lines))
        self.set_type_size(self._size)

    def _font(self, size: float) -> QFont:
        font = QFont(self.font())
        font.setPixelSize(max(1, round(0.92 * size)))
        return font

    def _flow(self, width: float, size: float) -> tuple[list[_Placed], float]:
        """Return where each caption and piece goes, and the height of them all."""
        placed: list[_Placed] = []
        top, metrics = 0.0, QFontMetricsF(self._font(size))
        for line, pieces in zip(self.lines, self._pieces, strict=True):
            if line.caption:
                room = QRectF(0, top, width, 1e4)
                room.setHeight(
                    metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, line.caption).height()
                )
                placed.append((room, line))
                top = room.bottom() + 0.25 * size
            em = min(1.38 * size, width / max((p.box.width() for p in pieces), default=1))
            for run in _wrapped(pieces, width / em):
                rise = -min(piece.box.top() for piece in run)
                left = 0.0
                for piece in run:
                    box = piece.box
                    area = QRectF(left, top + (rise + box.top()) * em, 0, 0)
                    area.setSize(box.size() * em)
                    placed.append((area, piece.drawing))
                    left = area.right() + _GAP * em
                top += (rise + max(piece.box.bottom() for piece in run) + _GAP) * em
            top += 0.45 * size
        return placed, top

    def heightForWidth(self, width: int) -> int:
        # A layout asks dozens of times.
        if width not in self._heights:
            self._heights[width] = round(self._flow(max(width, 1), self._size)[1])
        return self._heights[width]

    def sizeHint(self) -> QSize:
        return QSize(260, self.heightForWidth(260))

    def paintEvent(self, event: QPaintEvent) -> None:
        size = float(self._size)
        placed, height = self._flow(self.width(), size)
        while height > self.height() + 1 and size > 7:
            placed, height = self._flow(self.width(), size := size - 0.5)
        with QPainter(self) as painter:
            painter.setFont(self._font(size))
            for area, item in placed:
                if isinstance(item, Line):
                    painter.setPen(QColor(force_colour(item.force, theme.current())))
                    painter.drawText(area, Qt.TextFlag.TextWordWrap, item.caption)
                else:
                    item.render(painter, area)


def _wrapped(pieces: list[_Piece], room: float) -> list[list[_Piece]]:
    runs: list[list[_Piece]] = []
    used = room
    for piece in pieces:
        if not runs or used + piece.box.width() > room:
            runs.append([])
            used = 0
        runs[-1].append(piece)
        used += piece.box.width() + _GAP
    return runs
