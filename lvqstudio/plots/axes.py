"""Ranges, ticks, and the step from data to pixels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF

from lvqstudio.common.arrays import Floats
from lvqstudio.plots.canvas import CENTRE, RIGHT, Canvas

Range = tuple[float, float]
Ticks = Sequence[tuple[float, str]]


def span(*arrays: ArrayLike, pad: float = 0.05) -> Range:
    """Return a range of positive width that holds all finite values."""
    values = np.concatenate([np.ravel(array) for array in arrays])
    values = values[np.isfinite(values)]
    if not len(values):
        return 0.0, 1.0
    low, high = float(values.min()), float(values.max())
    flat = high - low <= 1e-9 * abs(high)
    room = (abs(high) * 0.1 or 1.0) if flat else (high - low) * pad
    return low - room, high + room


def steady(shown: Range | None, needed: Range) -> Range:
    """Keep the range that is shown while the data fits and fills half of it."""
    if shown is None:
        return needed
    width = needed[1] - needed[0]
    if shown[0] <= needed[0] and needed[1] <= shown[1] and 2 * width > shown[1] - shown[0]:
        return shown
    return needed[0] - 0.08 * width, needed[1] + 0.08 * width


def ticks(limits: Range, count: float, *, percent: bool = False, whole: bool = False) -> Ticks:
    """Return at most about `count` round values with their labels."""
    low, high = limits
    rough = max((high - low) / max(count, 2.5), 1 if whole else 1e-300)
    power = 10 ** np.floor(np.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough * 0.999)
    values = np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1) * step + 0.0
    labels = [f"{100 * value:.6g}%" if percent else f"{value:,.6g}" for value in values]
    return [(value, text.replace("-", "−")) for value, text in zip(values, labels, strict=True)]


@dataclass(frozen=True)
class Axes:
    """The rectangle on the screen in which two ranges are shown."""

    area: QRectF
    x_range: Range
    y_range: Range

    def x(self, value: ArrayLike) -> Floats:
        low, high = self.x_range
        return self.area.left() + (np.asarray(value) - low) * (self.area.width() / (high - low))

    def y(self, value: ArrayLike) -> Floats:
        low, high = self.y_range
        return self.area.bottom() - (np.asarray(value) - low) * (self.area.height() / (high - low))

    def pixels(self, x: ArrayLike, y: ArrayLike) -> Floats:
        return np.column_stack([self.x(x), self.y(y)])

    def upright(self, x: float) -> tuple[QPointF, QPointF]:
        """Return the ends of the line across the area at `x`."""
        at = round(float(self.x(x))) + 0.5
        return QPointF(at, self.area.top()), QPointF(at, self.area.bottom())

    def level(self, y: float) -> tuple[QPointF, QPointF]:
        """Return the ends of the line across the area at `y`."""
        at = round(float(self.y(y))) + 0.5
        return QPointF(self.area.left(), at), QPointF(self.area.right(), at)


def draw_x_ticks(canvas: Canvas, axes: Axes, marks: Ticks, gap: float = 3) -> None:
    """Draw upright grid lines, and their labels `gap` below the area."""
    room = axes.area.width() / max(len(marks), 1)
    for value, text in marks:
        top, bottom = axes.upright(value)
        canvas.outline(canvas.palette.grid)
        canvas.painter.drawLine(top, bottom)
        width = min(canvas.width_of(text), max(room - 4, 40 * canvas.unit))
        left = min(bottom.x() - width / 2, axes.area.right() + 10 - width)
        canvas.text(QRectF(left, bottom.y() + gap, width, canvas.line_height), text, CENTRE)


def draw_axes(
    canvas: Canvas,
    area: QRectF,
    x_range: Range,
    y_range: Range,
    x_ticks: Callable[[float], Ticks],
    *,
    y_percent: bool = False,
    gap: float = 3,
) -> Axes:
    """Draw a labelled grid; `x_ticks` is told how many ticks there is room for."""
    line = canvas.line_height
    inner = area.adjusted(0, line / 3, -4, -line - gap)
    y_ticks = ticks(y_range, inner.height() / (2.2 * line), percent=y_percent)
    gutter = max([canvas.width_of(text) for _, text in y_ticks] + [canvas.width_of("0.00")])
    axes = Axes(inner.adjusted(gutter + 5, 0, 0, 0), x_range, y_range)
    for value, text in y_ticks:
        left, right = axes.level(value)
        canvas.outline(canvas.palette.border if value == 0 else canvas.palette.grid)
        canvas.painter.drawLine(left, right)
        canvas.text(QRectF(area.left(), left.y() - line / 2, gutter, line), text, RIGHT)
    draw_x_ticks(canvas, axes, x_ticks(axes.area.width() / (55 * canvas.unit)), gap)
    return axes


def nearest(pixels: Floats, position: QPointF, reach: float) -> int | None:
    """Return the point closest to a position, if it is within `reach` pixels."""
    gaps = np.hypot(*(pixels - (position.x(), position.y())).T)
    close = np.flatnonzero(gaps <= reach)
    return int(close[gaps[close].argmin()]) if len(close) else None
