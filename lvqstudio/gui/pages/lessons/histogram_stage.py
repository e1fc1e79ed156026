"""Two histograms, their divergence both ways, and how it depends on γ."""

from dataclasses import replace

import numpy as np

from lvqstudio.gui.pages.lessons.controls import Dial
from lvqstudio.gui.pages.lessons.stage import Stage
from lvqstudio.gui.widgets.basics import Card, button, column, row
from lvqstudio.gui.widgets.messages import Messages
from lvqstudio.lessons.histograms import both_ways, with_bar, working
from lvqstudio.lessons.scenes import LARGEST_GAMMA, Histograms
from lvqstudio.plots.curves import Curves, Series
from lvqstudio.plots.histogram_pair import HistogramPair

_GAMMAS = np.linspace(0, LARGEST_GAMMA, 31)


class HistogramStage(Stage):
    def __init__(self, messages: Messages) -> None:
        super().__init__(messages)
        self._scene = Histograms()
        self.bars = HistogramPair("Two histograms", "Drag a bar up or down.", "Bin", "Height")
        self.bars.bar_moved.connect(lambda *bar: self.open(with_bar(self._scene, *bar)))
        self.curves = Curves("Both ways", "Where the lines part, order matters.", "γ", "Divergence")
        self.gamma = Dial("γ", 0, LARGEST_GAMMA, 0.05)
        self.gamma.moved.connect(lambda gamma: self.open(replace(self._scene, gamma=gamma)))
        self.swap = button("Swap x and w", self._swap, icon="swap-horizontal")
        numbers = Card(
            (self.formulas, 1), title="The numbers, with each histogram scaled to sum to 1"
        )
        figures = row((self.bars, 1), (self.curves, 1))
        self.foot.addLayout(row((self.gamma, 3), self.swap, None, spacing=16))
        self.setLayout(column((figures, 7), (numbers, 3), self.foot))

    def open(self, scene: Histograms) -> None:
        self._scene = scene
        self.bars.set_data([scene.sample, scene.prototype], ["sample x", "prototype w"])
        there, back = np.transpose([both_ways(scene, gamma) for gamma in _GAMMAS])
        self.curves.set_data(
            [Series("d(x, w)", _GAMMAS, there), Series("d(w, x)", _GAMMAS, back, colour="error")],
            y_range=(0, max(0.05, 1.1 * there.max(), 1.1 * back.max())),
        )
        self.curves.set_cursor(scene.gamma)
        self.gamma.show_value(scene.gamma)
        self.formulas.set_lines(working(scene))
        self.changed.emit()

    def scene(self) -> Histograms:
        return self._scene

    def _swap(self) -> None:
        self.open(replace(self._scene, sample=self._scene.prototype, prototype=self._scene.sample))
