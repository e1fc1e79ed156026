"""Accuracy against the size of a model, with one point picked."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent

from lvqstudio.common.arrays import Floats
from lvqstudio.plots.axes import Range, Ticks, span
from lvqstudio.plots.canvas import Canvas
from lvqstudio.plots.curves import Curves, Reference, Series
from lvqstudio.plots.figure import Table

_LEAST_SPAN = 0.1
_STEPS = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}


@dataclass(frozen=True)
class SizedModel:
    name: str
    kind: str
    """Models of one kind share a colour."""
    size: int
    accuracy: float


class SizeCurve(Curves):
    """Sizes lie on a logarithmic axis. A click or the arrow keys pick a model."""

    picked = Signal(int)

    models: Sequence[SizedModel] = ()
    current: int | None = None

    def __init__(self, title: str, tip: str, x_label: str, empty: str) -> None:
        super().__init__(title, tip, x_label, "Held-out balanced accuracy", empty)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.point_clicked.connect(lambda series, at: self._pick(self._members[series][at]))

    def set_models(
        self, models: Sequence[SizedModel], front: Sequence[int], reference: Reference
    ) -> None:
        """Show models, with a line through the `front`, or through all if none is given."""
        self.models, self.current, self._front = models, None, front
        kinds = sorted({model.kind for model in models}, reverse=True)
        self._members = [
            list(front or range(len(models))),
            *([at for at, model in enumerate(models) if model.kind == kind] for kind in kinds),
        ]
        x = np.log2([model.size for model in models])
        y = np.array([model.accuracy for model in models])
        best, *rest = self._members
        name = "Best for its size (Pareto front)" if front else ""
        series = [Series(name, x[best], y[best], colour="muted")]
        series += [
            Series(kind, x[own], y[own], colour=colour, line=False)
            for kind, own, colour in zip(kinds, rest, ("accent", "negative"), strict=False)
        ]
        # A closer view would make cliffs of differences that are only chance.
        low, high = span(y, [reference.y or 0])
        y_range = min(low, high - _LEAST_SPAN), high
        self.set_data(series, references=[reference], y_range=y_range, y_percent=True)

    def set_current(self, model: int | None) -> None:
        self.current = model
        self.update()

    def position_of_model(self, model: int) -> QPoint:
        return self.position_of(*self._place(model))

    def table(self) -> Table:
        header = ["model", self.x_label, self.y_label, "on the Pareto front"]
        rows = [[m.name, m.size, m.accuracy, at in self._front] for at, m in enumerate(self.models)]
        return (header, rows) if self._front else (header[:-1], [row[:-1] for row in rows])

    def _place(self, model: int) -> tuple[int, int]:
        series = next(at for at, own in enumerate(self._members) if model in own)
        return series, self._members[series].index(model)

    def _pick(self, model: int) -> None:
        self.set_current(model)
        self.picked.emit(model)

    def _x_ticks(self, x: Floats, x_range: Range, count: float) -> Ticks:
        marks: list[tuple[float, str]] = []
        for value in np.unique(x).tolist():
            if not marks or value - marks[-1][0] > 0.6 * (x_range[1] - x_range[0]) / count:
                marks.append((value, f"{2**value:,.0f}"))
        return marks

    def _draw(self, canvas: Canvas, area: QRectF) -> None:
        super()._draw(canvas, area)
        if self.current is not None:
            series, at = self._place(self.current)
            canvas.painter.setClipping(False)
            canvas.outline(canvas.palette.text, 2.5 if self.hasFocus() else 1.5)
            canvas.painter.drawEllipse(QPointF(*self._pixels[series][at]), 10, 10)

    def _describe(self, position: QPointF) -> str:
        if (found := self._point_at(position)) is None:
            return ""
        model = self.models[self._members[found[0]][found[1]]]
        return f"{model.name}\n{model.accuracy:.1%}"

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.is_empty or event.key() not in _STEPS:
            super().keyPressEvent(event)
            return
        order = sorted(range(len(self.models)), key=lambda at: self.models[at].size)
        at = 0 if self.current is None else order.index(self.current) + _STEPS[event.key()]
        self._pick(order[min(max(at, 0), len(order) - 1)])
