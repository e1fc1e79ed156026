"""A plane on which points are painted, moved and erased, and prototypes are dragged."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from lvqstudio.common.arrays import Floats
from lvqstudio.lessons.board import Board
from lvqstudio.lessons.point_sets import points_of
from lvqstudio.plots import theme
from lvqstudio.plots.axes import Axes, draw_x_ticks, nearest, ticks
from lvqstudio.plots.board_drawing import (
    INTRUDER_OPACITY,
    BoardDrawing,
    bounds,
    counts_cover,
    even_axes,
)
from lvqstudio.plots.canvas import RIGHT, Canvas, Key, Mark
from lvqstudio.plots.figure import Figure, Table

Tool = Literal["move", "paint", "erase"]

_REACH = 15
_KEY = Qt.Key
_ARROWS = {
    _KEY.Key_Left: (-1, 0),
    _KEY.Key_Right: (1, 0),
    _KEY.Key_Up: (0, 1),
    _KEY.Key_Down: (0, -1),
}
_CURSORS = {"paint": Qt.CursorShape.CrossCursor, "erase": Qt.CursorShape.PointingHandCursor}


class PlaneFigure(Figure):
    """It changes nothing itself: the signals say what the hand asks for, in the data's units."""

    point_picked = Signal(object)
    """A point, or None."""
    point_toggled = Signal(int)
    point_moved = Signal(int, object)
    prototype_moved = Signal(int, object)
    painted = Signal(object)
    erased = Signal(object)

    tool: Tool = "move"
    moves_prototypes = True
    _corners: Floats | None = None
    _axes = Axes(QRectF(0, 0, 1, 1), (0, 1), (0, 1))
    _held: tuple[bool, int] | None = None
    """Whether a prototype is being dragged, or else a point, and which."""
    _keyed: int | None = None
    """The prototype that the arrow keys move."""
    _last: QPointF | None = None

    def set_data(self, board: Board, focus: int | None = None, past: Sequence[Floats] = ()) -> None:
        """Show a board, the point whose forces are drawn, and where the prototypes have been."""
        self.board, self._focus, self._past = board, focus, past
        points = points_of(board.scene.points)
        self.set_labels(points.x_label, points.y_label)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        if self._keyed is not None and self._keyed >= len(board.prototypes):
            self._keyed = None
        if self._held and self._held[1] >= len(board.prototypes if self._held[0] else board.points):
            self._held = None
        self._changed(empty=False)

    def set_view(self, places: Floats) -> None:
        """Fit the view to these places. It then holds still until something leaves it."""
        self._corners, self._held, self._keyed = bounds(places), None, None
        self.update()

    def position_of(self, place: Floats) -> QPoint:
        self._lay_out()
        return QPointF(*self._axes.pixels(*place)[0]).toPoint()

    def table(self) -> Table:
        board = self.board
        kinds = (
            ("point", board.points, board.labels),
            ("prototype", board.prototypes, board.prototype_labels),
        )
        rows = [
            [kind, board.class_names[label], *place]
            for kind, places, labels in kinds
            for place, label in zip(places.tolist(), labels.tolist(), strict=True)
        ]
        return ["kind", "class", self.x_label, self.y_label], rows

    def _keys(self, palette: theme.Palette) -> list[Key]:
        board = self.board
        keys = [
            Key(board.class_names[at], class_index=at) for at in np.unique(board.labels).tolist()
        ]
        if board.learns or board.selects:
            keys.append(Key("prototype", None, -1, Mark.LEARNED if board.learns else Mark.CHOSEN))
        keys.append(Key("wrong", None, -1, Mark.ALARM))
        if counts_cover(board):
            keys.append(Key("not covered", None, -1, Mark.HOLLOW))
            keys.append(
                Key("intruder", theme.translucent(palette.error, INTRUDER_OPACITY), width=11)
            )
        return keys

    def _draw(self, canvas: Canvas, area: QRectF) -> None:
        line, board = canvas.line_height, self.board
        inner = area.adjusted(canvas.width_of("−0.5") + 3, 0, 0, -line - 3)
        axes = self._fit(inner.toRect().toRectF())
        if not canvas.exporting:
            self._axes = axes
        draw_x_ticks(canvas, axes, ticks(axes.x_range, inner.width() / (60 * canvas.unit)))
        for value, text in ticks(axes.y_range, inner.height() / (60 * canvas.unit)):
            left, right = axes.level(value)
            canvas.outline(canvas.palette.grid)
            canvas.painter.drawLine(left, right)
            cell = QRectF(area.left(), left.y() - line / 2, inner.left() - area.left() - 3, line)
            canvas.text(cell, text, RIGHT)
        canvas.outline(canvas.palette.border)
        canvas.painter.drawRect(axes.area.adjusted(-0.5, -0.5, 0.5, 0.5))
        canvas.painter.setClipRect(axes.area)
        drawing = BoardDrawing(canvas, axes, board)
        size = 1 if inner.width() > 300 * canvas.unit else 0.75
        drawing.regions()
        drawing.balls()
        drawing.trails(self._past)
        if self._focus is not None:
            drawing.ties(self._focus)
        drawing.points(size)
        if self._focus is not None:
            drawing.ring(board.points[self._focus])
            drawing.forces(self._focus)
        drawing.prototypes(size)
        if self._keyed is not None:
            drawing.ring(board.prototypes[self._keyed])

    def _fit(self, area: QRectF) -> Axes:
        places = np.concatenate([self.board.points, self.board.prototypes])
        if self._corners is not None:
            axes = even_axes(area, self._corners)
            low, high = np.transpose([axes.x_range, axes.y_range])
            if self._last is not None or ((low <= places) & (places <= high)).all():
                return axes
        self._corners = bounds(places)
        return even_axes(area, self._corners)

    def _place(self, position: QPointF) -> Floats:
        """Return the place under the pointer, kept inside the view."""
        axes, area = self._axes, self._axes.area
        shares = (
            (position.x() - area.left()) / area.width(),
            (area.bottom() - position.y()) / area.height(),
        )
        low, high = np.transpose([axes.x_range, axes.y_range])
        return low + np.clip(shares, 0.01, 0.99) * (high - low)

    def _thing_at(self, position: QPointF) -> tuple[bool, int] | None:
        board = self.board
        if self.moves_prototypes and (board.learns or board.selects):
            found = nearest(self._axes.pixels(*board.prototypes.T), position, _REACH)
            if found is not None:
                return True, found
        found = self._point_at(position)
        return None if found is None else (False, found)

    def _point_at(self, position: QPointF) -> int | None:
        return nearest(self._axes.pixels(*self.board.points.T), position, _REACH)

    def _describe(self, position: QPointF) -> str:
        if (thing := self._thing_at(position)) is None:
            return ""
        board, (is_prototype, at) = self.board, thing
        x, y = (board.prototypes if is_prototype else board.points)[at]
        name = board.class_names[(board.prototype_labels if is_prototype else board.labels)[at]]
        return f"{'Prototype' if is_prototype else 'Point'} of {name}\n({x:.2f}, {y:.2f})"

    def _brush(self, position: QPointF) -> None:
        self._last = position
        if self.tool == "paint":
            self.painted.emit(self._place(position))
            return
        gaps = np.hypot(*(self._axes.pixels(*self.board.points.T) - position.toTuple()).T)
        if (gaps <= _REACH).any():
            self.erased.emit(np.flatnonzero(gaps <= _REACH))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        inside = not self.is_empty and self._axes.area.contains(position)
        if not inside or event.button() != Qt.MouseButton.LeftButton:
            return
        if self.tool != "move":
            self._brush(position)
            return
        self._held, self._last, self._keyed = self._thing_at(position), position, None
        if self._held is None or not self._held[0]:
            self.point_picked.emit(self._held and self._held[1])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if self.is_empty:
            return
        if self._last is None:
            over = self.tool == "move" and self._thing_at(position)
            shape = _CURSORS.get(self.tool, Qt.CursorShape.ArrowCursor)
            self.setCursor(Qt.CursorShape.OpenHandCursor if over else shape)
        elif self.tool != "move":
            if self.tool == "erase" or (position - self._last).manhattanLength() > 22:
                self._brush(position)
        elif self._held and (position - self._last).manhattanLength() > 3:
            # From now on every move counts, however small.
            self._last = QPointF(-99, -99)
            moved = self.prototype_moved if self._held[0] else self.point_moved
            moved.emit(self._held[1], self._place(position))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = self._last = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.tool != "move" or self.is_empty:
            self.mousePressEvent(event)
        elif self.moves_prototypes and (point := self._point_at(event.position())) is not None:
            self.point_toggled.emit(point)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        board, key, focus = self.board, _KEY(event.key()), self._focus
        if key == _KEY.Key_N and len(board.points):
            self._keyed = None
            self.point_picked.emit(0 if focus is None else (focus + 1) % len(board.points))
        elif key == _KEY.Key_P and board.learns and self.moves_prototypes and board.classifies:
            self._keyed = 0 if self._keyed is None else (self._keyed + 1) % len(board.prototypes)
            self.update()
        elif key in _ARROWS:
            move = np.array(_ARROWS[key]) * np.ptp(self._axes.x_range) / 80
            if self._keyed is not None:
                self.prototype_moved.emit(self._keyed, board.prototypes[self._keyed] + move)
            elif focus is not None:
                self.point_picked.emit(focus)
                self.point_moved.emit(focus, board.points[focus] + move)
        elif key == _KEY.Key_A:
            self._keyed = None
            self.painted.emit(self._place(self._axes.area.center()))
            self.point_picked.emit(len(self.board.points) - 1)
        elif focus is not None and key in (_KEY.Key_Delete, _KEY.Key_Backspace):
            self.erased.emit(np.array([focus]))
        elif focus is not None and key in (_KEY.Key_Return, _KEY.Key_Enter):
            self.point_toggled.emit(focus)
        else:
            super().keyPressEvent(event)
