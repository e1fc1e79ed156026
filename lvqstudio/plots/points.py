"""What the map and the ball plot share: samples that can be clicked and have a state."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from lvqstudio.common.arrays import Floats, Ints, Mask
from lvqstudio.plots import theme
from lvqstudio.plots.axes import nearest
from lvqstudio.plots.canvas import Canvas, Key, Mark
from lvqstudio.plots.figure import Figure
from lvqstudio.plots.legend import by_name


class State(IntEnum):
    """Where a sample stands towards the ε-balls."""

    COVERED = Mark.FILLED
    UNCOVERED = Mark.HOLLOW
    INTRUDING = Mark.ALARM
    OTHER = Mark.FAINT
    """Of no concern to the balls that are shown."""


def states_from(covered: Mask, intruding: Mask) -> Ints:
    """Return each sample's state; one that is covered and also intrudes shows as intruding."""
    return np.select([intruding, covered], [State.INTRUDING, State.COVERED], State.UNCOVERED)


_STATE_NAMES = {
    State.COVERED: "covered",
    State.UNCOVERED: "not covered",
    State.INTRUDING: "intruder",
}
_DEPTH = np.array([1, 1, 2, 0, 3], np.int8)
"""The layer of each mark: faint samples lie lowest, then intruders and the selection on top."""


class PointFigure(Figure):
    """Samples by class colour and marker."""

    sample_clicked = Signal(int)
    prototype_clicked = Signal(int)
    samples_selected = Signal(list)
    """The samples in a dragged box; none after a click on empty space."""

    states: Ints | None = None
    labels: Ints = np.empty(0, int)
    _highlighted: Ints = np.empty(0, int)
    _highlighted_prototypes: Sequence[int] = ()
    _pixels: Floats = np.empty((0, 2))
    _prototype_pixels: Floats = np.empty((0, 2))
    _prototype_labels: Ints = np.empty(0, int)
    _sample_names: Sequence[str] = ()
    _pressed: QPointF | None = None
    _band: QRectF | None = None

    def set_states(self, states: ArrayLike | None) -> None:
        """Give each sample a `State`, or None for plain markers."""
        self.states = None if states is None else np.asarray(states, int)
        self.update()

    def set_selection(self, samples: ArrayLike = (), prototypes: Sequence[int] = ()) -> None:
        """Highlight samples and prototypes by position."""
        self._highlighted, self._highlighted_prototypes = np.asarray(samples, int), prototypes
        self.update()

    def set_sample_names(self, names: Sequence[str]) -> None:
        """Name the samples in tooltips."""
        self._sample_names = names

    def position_of(self, index: int, *, prototype: bool = False) -> QPoint:
        self._lay_out()
        return QPointF(*(self._prototype_pixels if prototype else self._pixels)[index]).toPoint()

    def _set_samples(self, labels: ArrayLike, class_names: Sequence[str]) -> None:
        labels = np.asarray(labels, int)
        if len(labels) != len(self.labels):
            self.states, self._pixels = None, np.empty((0, 2))
        self.labels, self._class_names = labels, class_names

    def _class_name(self, label: int) -> str:
        return self._class_names[label] if label >= 0 else "no label"

    def _state_name(self, sample: int) -> str:
        return "" if self.states is None else _STATE_NAMES.get(self.states[sample], "")

    def _keys(self, palette: theme.Palette) -> list[Key]:
        labels = np.union1d(self.labels, self._prototype_labels).tolist()
        keys = by_name([Key(self._class_name(label), class_index=label) for label in labels])
        if self.states is None:
            return keys
        states = [Key(name, None, -1, Mark(state)) for state, name in _STATE_NAMES.items()]
        return states + keys

    def _draw_points(self, canvas: Canvas, prototype_marks: Sequence[Mark]) -> None:
        count = len(self.labels)
        marks = np.zeros(count, int) if self.states is None else self.states.copy()
        highlighted = self._highlighted[self._highlighted < count]
        if self.states is None:
            marks[highlighted] = Mark.HIGHLIGHTED
        # Samples come sorted by class; shuffled, no class hides the others.
        order = np.random.default_rng(0).permutation(count)
        order = order[np.isfinite(self._pixels[order]).all(axis=1)]
        order = order[np.argsort(_DEPTH[marks[order]], kind="stable")]
        room = self._body.width() * self._body.height() / max(count, 1)
        radius = 3.8 if room > 500 else 2.8 if room > 60 else 1.8
        canvas.markers(self._pixels[order], self.labels[order], marks[order], radius)
        if self.states is not None:
            on_top = order[np.isin(order, highlighted)]
            dress = np.full(len(on_top), Mark.HIGHLIGHTED)
            canvas.markers(self._pixels[on_top], self.labels[on_top], dress, radius)
        size = 7 if len(prototype_marks) <= 15 else 5.2
        for i, mark in enumerate(prototype_marks):
            centre = QPointF(*self._prototype_pixels[i])
            if i in self._highlighted_prototypes:
                canvas.outline(canvas.palette.accent, 2)
                canvas.painter.setBrush(theme.translucent(canvas.palette.accent, 0.25))
                canvas.painter.drawEllipse(centre, 15 * canvas.unit, 15 * canvas.unit)
            canvas.marker(int(self._prototype_labels[i]), centre, size, mark)
        if self._band:
            canvas.outline(canvas.palette.accent)
            canvas.painter.setBrush(theme.translucent(canvas.palette.accent, 0.12))
            canvas.painter.drawRect(self._band)

    def _prototype_at(self, position: QPointF) -> int | None:
        return nearest(self._prototype_pixels[: len(self._prototype_labels)], position, 10)

    def _describe(self, position: QPointF) -> str:
        if (i := self._prototype_at(position)) is not None:
            return f"Prototype of {self._class_name(self._prototype_labels[i])}"
        if (i := nearest(self._pixels, position, 8)) is None:
            return ""
        name = self._sample_names[i] if i < len(self._sample_names) else ""
        return f"{name}\n{self._class_name(self.labels[i])}\n{self._state_name(i)}".strip()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.is_empty and event.button() == Qt.MouseButton.LeftButton:
            self._pressed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and (event.position() - self._pressed).manhattanLength() > 5:
            self._band = QRectF(self._pressed, event.position()).normalized()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            return
        band, self._band, self._pressed = self._band, None, None
        self.update()
        if band is not None:
            x, y = self._pixels.T
            across = (band.left() <= x) & (x <= band.right())
            inside = across & (band.top() <= y) & (y <= band.bottom())
            self.samples_selected.emit(np.flatnonzero(inside).tolist())
        elif (i := self._prototype_at(event.position())) is not None:
            self.prototype_clicked.emit(i)
        elif (i := nearest(self._pixels, event.position(), 8)) is not None:
            self.sample_clicked.emit(i)
        else:
            self.samples_selected.emit([])
