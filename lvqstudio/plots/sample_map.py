"""Samples and prototypes on a plane."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF

from lvqstudio.plots import theme
from lvqstudio.plots.axes import Axes, Range, span, steady
from lvqstudio.plots.canvas import Canvas, Key, Mark
from lvqstudio.plots.figure import Table
from lvqstudio.plots.points import PointFigure


class SampleMap(PointFigure):
    """Both directions have one scale, and the view holds still while the points fit."""

    _x_range: Range | None = None
    _y_range: Range | None = None

    def set_data(
        self,
        points: ArrayLike,
        labels: ArrayLike,
        class_names: Sequence[str],
        prototypes: ArrayLike = (),
        prototype_labels: ArrayLike = (),
        *,
        learned: ArrayLike = True,
    ) -> None:
        """Show points of shape (n, 2). `learned` is False for prototypes that are samples."""
        self._set_samples(labels, class_names)
        self.points = np.asarray(points, float).reshape(-1, 2)
        self.prototypes = np.asarray(prototypes, float).reshape(-1, 2)
        self._prototype_labels = np.asarray(prototype_labels, int)
        self._marks = [
            Mark.LEARNED if flag else Mark.CHOSEN
            for flag in np.broadcast_to(np.asarray(learned), len(self.prototypes))
        ]
        self._changed(empty=not len(self.points) + len(self.prototypes))

    def reset_view(self) -> None:
        """Fit the view closely to the data again."""
        self._x_range = self._y_range = None
        self.update()

    def table(self) -> Table:
        rows = [
            ["sample", i + 1, self._class_name(self.labels[i]), *point, self._state_name(i)]
            for i, point in enumerate(self.points.tolist())
        ]
        rows += [
            ["prototype", i + 1, self._class_name(self._prototype_labels[i]), *point, ""]
            for i, point in enumerate(self.prototypes.tolist())
        ]
        return ["kind", "number", "class", self.x_label or "x", self.y_label or "y", "state"], rows

    def _keys(self, palette: theme.Palette) -> list[Key]:
        kinds = {Mark.LEARNED: "learned prototype", Mark.CHOSEN: "selected prototype"}
        keys = [Key(name, None, -1, mark) for mark, name in kinds.items() if mark in self._marks]
        return super()._keys(palette) + keys

    def _draw(self, canvas: Canvas, area: QRectF) -> None:
        x, y = np.concatenate([self.points, self.prototypes]).T
        self._x_range = steady(self._x_range, span(x, pad=0.01))
        self._y_range = steady(self._y_range, span(y, pad=0.01))
        canvas.outline(canvas.palette.grid)
        canvas.painter.drawRect(area.toRect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5))
        inner = area.adjusted(10, 10, -10, -10)
        width, height = np.ptp(self._x_range), np.ptp(self._y_range)
        scale = min(inner.width() / width, inner.height() / height)
        shown = QRectF(0, 0, width * scale, height * scale)
        shown.moveCenter(inner.center())
        axes = Axes(shown, self._x_range, self._y_range)
        self._pixels = axes.pixels(*self.points.T)
        self._prototype_pixels = axes.pixels(*self.prototypes.T)
        self._draw_points(canvas, self._marks)
