"""Which samples lie within ε of the selected prototypes."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from lvqstudio.common.arrays import Mask
from lvqstudio.gui.pages.train.views import Sight, View, draw_map
from lvqstudio.gui.widgets.basics import button, column, label, row
from lvqstudio.plots.ball_plot import BallPlot
from lvqstudio.plots.points import State, states_from
from lvqstudio.selection.coverage import coverage, default_epsilon

_STEPS = 200


class Balls(View):
    """ε follows the run at its best value until the user sets one."""

    def __init__(self) -> None:
        super().__init__()
        tip = "Every sample lies at its true distance from this prototype, so the circle is exact."
        empty = "Open the data that this model reads, to see what its prototypes cover."
        self.ball = BallPlot("Ball", tip, "Dissimilarity √D from the centre", empty=empty)
        self.ball.legend_on_screen = False
        self._listen_to(self.ball)
        self.map = self._new_map("", "A map bends distances, so no circles are drawn on it.")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_STEPS)
        self.slider.setAccessibleName("Radius ε")
        self.slider.valueChanged.connect(lambda at: self._set(at / _STEPS * self._reach))
        self.automatic = button("Auto", lambda: self._set(None))
        self.automatic.setToolTip("The radius at which covered samples most outnumber intruders")
        self.counts = {
            name: button(name, partial(self._select, name), role="flat")
            for name in ("Covered", "Not covered", "Intruders")
        }
        for name, count in self.counts.items():
            count.setToolTip("Show these samples")
            count.setMinimumWidth(self.fontMetrics().horizontalAdvance(f"{name}: 0,000") + 20)
        controls = row(label("Radius ε"), (self.slider, 1), self.automatic, *self.counts.values())
        self.setLayout(column(controls, (row((self.ball, 1), (self.map, 1)), 1)))
        self.forget()

    def forget(self) -> None:
        self._sight: Sight | None = None
        self._epsilon: float | None = None
        self._members: dict[str, Mask] = {}
        self._reach = 1.0
        self.map.reset_view()

    def draw(self, sight: Sight) -> None:
        self._sight, frame = sight, sight.frame
        draw_map(self.map, sight)
        self.slider.setEnabled(bool(frame.cast.names))
        self.automatic.setEnabled(self._epsilon is not None)
        for count in self.counts.values():
            count.setVisible(bool(frame.cast.names))
        if not frame.cast.names:
            self.map.set_title("Map")
            self.ball.clear()
            return
        chosen = list(sight.chosen or range(len(sight.prototype_labels)))
        d, labels, own = frame.distances[:, chosen], sight.labels, sight.prototype_labels[chosen]
        epsilon = default_epsilon(d, labels, own) if self._epsilon is None else self._epsilon
        self._reach = max(float(np.quantile(d[:, 0], 0.95)), epsilon) or 1.0
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(epsilon / self._reach * _STEPS))

        found, concerned = coverage(d, labels, own, epsilon), np.isin(labels, own)
        masks = (found.covered, found.uncovered & concerned, found.intruding)
        self._members = dict(zip(self.counts, masks, strict=True))
        for name, mask in self._members.items():
            self.counts[name].setText(f"{name}: {mask.sum():,}")
        states = states_from(found.covered, found.intruding)
        self.map.set_states(np.where(concerned | found.intruding, states, State.OTHER))
        which = "the selected prototypes" if sight.chosen else "all prototypes"
        self.map.set_title(f"Coverage by {which}")

        first, learned = chosen[0], frame.model.selected_rows is None
        # As on the map, the first direction points up.
        angles, names = np.pi / 2 - frame.projection.angles(first), sight.class_names
        self.ball.set_title(f"The ball around {frame.prototype_names[first]}")
        self.ball.set_data(d[:, 0], angles, labels, names, int(own[0]), epsilon, learned=learned)
        self.ball.set_sample_names(frame.cast.names)
        self.ball.set_selection(sight.selected)

    def _set(self, epsilon: float | None) -> None:
        self._epsilon = epsilon
        if self._sight:
            self.draw(self._sight)

    def _select(self, name: str) -> None:
        self.samples_chosen.emit(np.flatnonzero(self._members.get(name, [])).tolist(), name)
