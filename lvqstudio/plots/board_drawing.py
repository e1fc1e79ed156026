"""The layers of a plane: regions, margins, balls, trails, points and one point's forces."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPolygonF

from lvqstudio.common.arrays import Floats
from lvqstudio.lessons import geometry
from lvqstudio.lessons.board import Board
from lvqstudio.lessons.working import arrows
from lvqstudio.plots import theme
from lvqstudio.plots.axes import Axes
from lvqstudio.plots.canvas import CENTRE, Canvas, Mark

_MARGIN_GRID = (72, 52)
_MOST_SHADED = 100
"""With more prototypes the cells are too small for shading to show anything."""
_ARROW_PIXELS = 62
_ARROW_STUB = 26
"""The length of the shortest arrow, which must clear its prototype's marker."""
INTRUDER_OPACITY = 0.3


def force_colour(force: str, palette: theme.Palette) -> str:
    return {"pull": palette.accent, "push": palette.error}.get(force, palette.muted)


def counts_cover(board: Board) -> bool:
    """Say whether the method asks who lies inside the ε-balls."""
    return "epsilon" in board.parameters


class BoardDrawing:
    """Draws one board into one pair of axes."""

    def __init__(self, canvas: Canvas, axes: Axes, board: Board) -> None:
        self._canvas, self._axes, self._board = canvas, axes, board
        self._painter, self._palette = canvas.painter, canvas.palette

    def regions(self) -> None:
        board, painter = self._board, self._painter
        if not board.classifies or "regions" not in board.scene.show:
            return
        view = np.array([(x, y) for x in self._axes.x_range for y in self._axes.y_range])
        regions = geometry.regions(board, view)
        corners = self._places(regions.corners)
        shaded = "margins" in board.scene.show and len(board.prototypes) <= _MOST_SHADED
        tints = [self._tint(at, 0.27 if shaded else 0.16) for at in range(len(board.class_names))]
        # Smoothed edges would leave seams between the cells of one class.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        # The class with the most cells is the ground, so that none of its own need drawing.
        ground, *others = np.argsort(-np.bincount(board.prototype_labels)).tolist()
        painter.fillRect(self._axes.area, tints[ground])
        for label in others:
            painter.setBrush(tints[label])
            for cell in np.flatnonzero(board.prototype_labels == label).tolist():
                painter.drawConvexPolygon(QPolygonF([corners[at] for at in regions.cells[cell]]))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if shaded:
            self._fade_narrow_margins()
        ends = self._axes.pixels(*regions.borders.reshape(-1, 2).T).reshape(-1, 4)
        # Qt strokes many hairlines far faster than many wide lines.
        self._canvas.outline(self._palette.muted, 1.5 * self._canvas.unit if len(ends) < 99 else 0)
        painter.drawLines([QLineF(*line) for line in ends.tolist()])

    def balls(self) -> None:
        board = self._board
        if board.shows_balls and len(board.prototypes) <= _MOST_SHADED:
            outline = geometry.ball(board, board.scene.epsilon)
            for centre, label in zip(board.prototypes, board.prototype_labels, strict=True):
                self._ball(centre + outline, theme.class_colour(label, self._palette))

    def trails(self, past: Sequence[Floats]) -> None:
        if "trails" in self._board.scene.show and len(past) > 1:
            for trail in np.stack(past, axis=1):
                self._canvas.curve(self._axes.pixels(*trail.T), self._palette.muted, 1.2)

    def points(self, size: float = 1) -> None:
        board, canvas = self._board, self._canvas
        pixels = self._axes.pixels(*board.points.T)
        radius = size * (6 if len(pixels) <= 45 else 4.4 if len(pixels) <= 300 else 3)
        marks = np.full(len(pixels), Mark.FILLED)
        if counts_cover(board) and board.classifies:
            cover = board.coverage
            marks[cover.uncovered] = Mark.HOLLOW
            halo = theme.translucent(self._palette.error, INTRUDER_OPACITY)
            for centre in self._places(board.points[cover.intruding]):
                self._disc(centre, 2.4 * radius, halo)
        canvas.markers(pixels, board.labels, marks, radius)
        canvas.outline(self._palette.error, 1.2 * canvas.unit * size)
        reach = (1.5 * radius + 1.5 * size) * canvas.unit
        for centre in self._places(board.points[board.wrong]):
            self._painter.drawEllipse(centre, reach, reach)

    def prototypes(self, size: float = 1) -> None:
        board = self._board
        if board.learns or board.selects:
            mark = Mark.LEARNED if board.learns else Mark.CHOSEN
            radius = size * (9.5 if len(board.prototypes) <= 15 else 6.5)
            for centre, label in zip(
                self._places(board.prototypes), board.prototype_labels.tolist(), strict=True
            ):
                self._canvas.marker(label, centre, radius, mark)

    def ties(self, point: int) -> None:
        """Join a point to its winners, and draw its own ball where the loss has one."""
        board, canvas = self._board, self._canvas
        place = board.points[point]
        if not board.classifies:
            return
        winners = board.winners(point)
        if "margin" in board.parameters and "margins" in board.scene.show:
            near = board.d[point, winners[0]]
            self._ball(place + geometry.ball(board, near + board.scene.margin), self._palette.text)
            canvas.outline(self._palette.muted, canvas.unit, dashed=True)
            self._painter.drawPolygon(self._places(place + geometry.ball(board, near)))
        ties = [(arrow.prototype, arrow.force) for arrow in arrows(board, point)]
        for winner, force in ties or zip(winners, ("pull", "push"), strict=True):
            canvas.outline(force_colour(force, self._palette), 1.4 * canvas.unit, dashed=True)
            self._painter.drawLine(*self._places(np.array([place, board.prototypes[winner]])))

    def forces(self, point: int) -> None:
        """Draw a point's pull and push; the stronger has the longer arrow."""
        found = arrows(self._board, point)
        longest = max((float(np.hypot(*arrow.move)) for arrow in found), default=0)
        target = complex(*self._axes.pixels(*self._board.points[point])[0])
        starts = [
            complex(*self._axes.pixels(*self._board.prototypes[a.prototype])[0]) for a in found
        ]
        # Arrows shorten near the point, so that a pull does not shoot far past it.
        gap = min((abs(target - start) for start in starts), default=0) / self._canvas.unit
        scale = np.clip(gap - 2 * _ARROW_STUB, 30, _ARROW_PIXELS) / (longest or 1)
        for arrow, start in zip(found, starts, strict=True):
            if move := complex(arrow.move[0], -arrow.move[1]) * scale:
                self._arrow(start, move, arrow.force)

    def ring(self, place: Floats) -> None:
        """Mark the point or prototype that is in focus."""
        self._canvas.outline(self._palette.text, 2 * self._canvas.unit)
        reach = 17 * self._canvas.unit
        self._painter.drawEllipse(self._places(place[None])[0], reach, reach)

    def _arrow(self, start: complex, move: complex, force: str) -> None:
        canvas, colour = self._canvas, force_colour(force, self._palette)
        along = move / abs(move) * canvas.unit
        tip = start + along * (_ARROW_STUB + abs(move))
        canvas.outline(colour, 3.2 * canvas.unit)
        self._painter.drawLine(_point(start), _point(tip - 9 * along))
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(QColor(colour))
        self._painter.drawPolygon([_point(tip + along * z) for z in (0, -12 + 6j, -12 - 6j)])
        canvas.set_font(12, bold=True)
        label = QRectF(0, 0, canvas.width_of(force) + 8, canvas.line_height)
        side = 1j * along if (1j * along).imag < 0 else -1j * along
        label.moveCenter(_point(tip - 6 * along + side * (19 + 12 * abs(side.real) / canvas.unit)))
        canvas.box(label, theme.translucent(self._palette.surface, 0.85), 5)
        canvas.text(label, force, CENTRE, colour)
        canvas.set_font()

    def _fade_narrow_margins(self) -> None:
        (left, right), (low, high) = self._axes.x_range, self._axes.y_range
        across, down = ((np.arange(count) + 0.5) / count for count in _MARGIN_GRID)
        x, y = np.meshgrid(left + across * (right - left), high - down * (high - low))
        margins = geometry.margins(self._board, np.column_stack([x.ravel(), y.ravel()]))
        veil = np.empty((len(margins), 4), np.uint8)
        veil[:, :3] = QColor(self._palette.surface).getRgb()[:3]  # type: ignore[index]
        veil[:, 3] = 225 * (1 - margins)
        image = QImage(veil.data, *_MARGIN_GRID, QImage.Format.Format_RGBA8888)
        self._painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self._painter.drawImage(self._axes.area, image)
        self._painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)

    def _tint(self, label: int, share: float) -> QColor:
        colours = QColor(self._palette.surface), theme.class_colour(label, self._palette)
        ground, ink = (np.array(colour.getRgb()) for colour in colours)
        return QColor(*np.rint(ground + share * (ink - ground)).astype(int).tolist())

    def _ball(self, outline: Floats, colour: QColor | str) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(theme.translucent(colour, 0.09))
        self._painter.drawConvexPolygon(QPolygonF(self._places(outline)))
        self._canvas.curve(self._axes.pixels(*np.vstack([outline, outline[:1]]).T), colour, 1.5)

    def _disc(self, centre: QPointF, radius: float, colour: QColor) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(colour)
        self._painter.drawEllipse(centre, radius * self._canvas.unit, radius * self._canvas.unit)

    def _places(self, places: Floats) -> list[QPointF]:
        return [QPointF(x, y) for x, y in self._axes.pixels(*places.T).tolist()]


def _point(place: complex) -> QPointF:
    return QPointF(place.real, place.imag)


def bounds(places: Floats) -> Floats:
    """Return the lowest and the highest corner of a view that holds the places with some room."""
    if len(places) < 2 or not np.ptp(places, axis=0).any():
        return np.array([[-4.0, -3.0], [4.0, 3.0]]) + (places[0] if len(places) else 0)
    room = 0.09 * np.ptp(places, axis=0).max()
    return np.array([places.min(axis=0) - room, places.max(axis=0) + room])


def even_axes(area: QRectF, corners: Floats) -> Axes:
    """Return axes that fill the area, hold the corners, and have one scale both ways."""
    size = np.array([area.width(), area.height()])
    half = size / 2 * (np.ptp(corners, axis=0) / size).max()
    (left, low), (right, high) = corners.mean(axis=0) - half, corners.mean(axis=0) + half
    return Axes(area, (left, right), (low, high))
