"""One prototype's ε-ball, with every sample at its true distance."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF

from lvqstudio.plots import theme
from lvqstudio.plots.axes import Range, steady, ticks
from lvqstudio.plots.canvas import CENTRE, RIGHT, Canvas, Mark
from lvqstudio.plots.figure import Table
from lvqstudio.plots.points import PointFigure, State
from lvqstudio.plots.text import short_number

_REACH_PAST_THE_CLASS = 3


class BallPlot(PointFigure):
    """The prototype is the centre, so the circle holds exactly the samples within ε."""

    _range: Range | None = None

    def set_data(
        self,
        distances: ArrayLike,
        angles: ArrayLike,
        labels: ArrayLike,
        class_names: Sequence[str],
        prototype_label: int,
        epsilon: float,
        *,
        learned: bool = True,
    ) -> None:
        """Show samples by their distance to the prototype and their angle in radians."""
        self._set_samples(labels, class_names)
        self.distances, self._angles = np.asarray(distances, float), np.asarray(angles, float)
        self._prototype_labels = np.array([prototype_label])
        self._mark = Mark.LEARNED if learned else Mark.CHOSEN
        # Neither outliers nor far classes may squeeze the ball into the centre.
        finite = np.isfinite(self.distances)
        every = np.append(self.distances[finite], 0)
        own = np.append(self.distances[finite & (self.labels == prototype_label)], 0)
        nearby = _REACH_PAST_THE_CLASS * np.quantile(own, 0.9) or np.inf
        reach = min(every.max(), 1.5 * np.quantile(every, 0.9), nearby)
        self._range = steady(self._range, (0, reach or 1.0))
        self._changed(empty=not len(self.distances))
        self.set_epsilon(epsilon)

    def set_epsilon(self, epsilon: float) -> None:
        """Resize the ball, and set the samples' states with regard to this ball alone."""
        self.epsilon = epsilon
        if self.is_empty:
            return
        inside, own = self.distances <= epsilon, self.labels == self._prototype_labels[0]
        self.set_states(
            np.select(
                [own & inside, own, inside],
                [State.COVERED, State.UNCOVERED, State.INTRUDING],
                State.OTHER,
            )
        )

    def table(self) -> Table:
        rows = [
            [i + 1, self._class_name(self.labels[i]), *place, self._state_name(i)]
            for i, place in enumerate(np.column_stack([self.distances, self._angles]).tolist())
        ]
        return ["sample", "class", "distance", "angle", "state"], rows

    def _draw(self, canvas: Canvas, area: QRectF) -> None:
        assert self._range
        painter, line, centre = canvas.painter, canvas.line_height, area.center()
        reach = max(self._range[1], self.epsilon)
        radius = min(area.width(), area.height()) / 2 - 4
        scale = radius / reach
        rings = ticks((0, reach), radius / (18 * canvas.unit))[1:]
        canvas.outline(canvas.palette.border)
        for distance, _ in rings:
            painter.drawEllipse(centre, distance * scale, distance * scale)
        colour = theme.class_colour(int(self._prototype_labels[0]), canvas.palette)
        ball = self.epsilon * scale
        painter.setBrush(theme.translucent(colour, 0.12))
        painter.drawEllipse(centre, ball, ball)
        self._prototype_pixels = np.array([[centre.x(), centre.y()]])
        directions = np.column_stack([np.cos(self._angles), -np.sin(self._angles)])
        lengths = np.where(self.distances <= reach, self.distances * scale, np.nan)
        self._pixels = self._prototype_pixels + lengths[:, None] * directions
        self._draw_points(canvas, [self._mark])
        canvas.outline(canvas.palette.text, 1.5)
        painter.drawEllipse(centre, ball, ball)
        for distance, text in rings:
            tag = QRectF(0, 0, canvas.width_of(text) + 2, line - 3)
            tag.moveCenter(centre + QPointF(0, min(distance * scale, radius - 3)))
            canvas.box(tag, theme.translucent(canvas.palette.surface, 0.8), 3)
            canvas.text(tag, text, CENTRE)
        corner = QRectF(area.left(), area.top(), area.width(), line)
        canvas.text(corner, f"ε = {short_number(self.epsilon)}", colour=canvas.palette.text)
        if beyond := np.count_nonzero(self.distances > reach):
            canvas.text(corner, f"{beyond:,} farther out", RIGHT)
