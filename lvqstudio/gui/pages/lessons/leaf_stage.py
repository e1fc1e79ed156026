"""mb-GLVQ on the synthetic leaves: Λ or the photos, and how many are right."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QWidget

from lvqstudio.data.dataset import PhotoSet
from lvqstudio.gui.pages.lessons.controls import Transport
from lvqstudio.gui.pages.lessons.stage import Film, Stage
from lvqstudio.gui.widgets.basics import Card, ElidedLabel, column, row
from lvqstudio.gui.widgets.gallery import Gallery, GalleryItem
from lvqstudio.gui.widgets.messages import Messages
from lvqstudio.gui.widgets.task_bar import TaskBar
from lvqstudio.lessons.animation import thinned
from lvqstudio.lessons.leaves import Experiment, experiment
from lvqstudio.lessons.runs import Run
from lvqstudio.lessons.scenes import Leaves
from lvqstudio.plots.bars import Bars
from lvqstudio.plots.heatmap import Heatmap

_SWITCHES = {"noise": "Noise block", "signed": "Signed Λ", "shortcut": "Shortcut"}


class LeafStage(Stage):
    def __init__(self, messages: Messages) -> None:
        super().__init__(messages)
        self._scene, self.run = Leaves(), Run(0, iter(()))
        self.experiment: Experiment | None = None
        self._task = self.new_task("leaves")
        self.heatmap = Heatmap("Λ", "The diagonal is each block's importance.", "Block", "Block")
        self.gallery, self._caption = Gallery(tile=104), ElidedLabel(role="heading")
        self._photos = Card(self._caption, (self.gallery, 1))
        self.scores = Bars("Leaves classed right", "", "Share of the leaves")
        self._numbers = Card((self.formulas, 1), title="The numbers")
        self.transport = Transport(lambda: self.run)
        self.transport.moved.connect(self._show)
        self.switches = {name: QCheckBox(text) for name, text in _SWITCHES.items()}
        for name, box in self.switches.items():
            box.clicked.connect(partial(self._switch, name))
        self._task.cancelled.connect(lambda: self._clear("Stopped. Restart the step to go on."))
        side = QWidget()
        side.setLayout(column((self.scores, 3), (self._numbers, 5)))
        self._middle = row((self.heatmap, 8), (self._photos, 8), (side, 5))
        self.foot.addLayout(row(self.transport, None))
        self.foot.addLayout(row(None, *self.switches.values(), spacing=14))
        self.setLayout(column(TaskBar(self._task), (self._middle, 1), self.foot))

    def open(self, scene: Leaves) -> None:
        self._scene, self.experiment = scene, None
        for name, box in self.switches.items():
            box.setChecked(getattr(scene, name))
        photos, way = scene.view != "relevance", QBoxLayout.Direction
        self.heatmap.setVisible(not photos)
        self._numbers.setVisible(not photos)
        self._photos.setVisible(photos)
        self._middle.setDirection(way.TopToBottom if photos else way.LeftToRight)
        self._middle.setStretchFactor(self._photos, 11)
        self._clear("Preparing the synthetic leaves…")
        self._task.start(partial(experiment, scene), self._begin)

    def scene(self) -> Leaves:
        return replace(self._scene, trained=self.run.position > 0) if self.has_run else self._scene

    @property
    def has_run(self) -> bool:
        return self.experiment is not None

    def film(self) -> Film:
        found, figure = self.experiment, Heatmap("", "", "Block", "Block")
        assert found is not None

        def frame(epoch: int) -> QImage:
            _show_relevance(figure, found, epoch)
            return figure.image(560, 480, 1)

        epochs = thinned(range(len(found.epochs)))
        return len(epochs), map(frame, epochs)

    def set_type_size(self, pixels: int) -> None:
        super().set_type_size(pixels)
        self.gallery.set_tile_size(8 * pixels)

    def _switch(self, name: str) -> None:
        self.open(replace(self.scene(), **{name: self.switches[name].isChecked()}))  # type: ignore[arg-type]

    def _clear(self, message: str) -> None:
        self.transport.pause()
        self.transport.setEnabled(False)
        self.heatmap.clear(message)
        self.scores.clear(message)
        self.gallery.set_items([])
        self.formulas.set_lines([])
        self.changed.emit()

    def _begin(self, found: Experiment) -> None:
        self.experiment, self.run = found, Run(0, iter(range(1, len(found.epochs))))
        if self._scene.trained:
            self.run.finish()
        self.transport.setEnabled(True)
        self._show()

    def _show(self) -> None:
        found = self.experiment
        assert found is not None
        epoch = found.epochs[self.run.current]
        accuracies = found.accuracies(epoch)
        # Beside the training photos, the score on other backgrounds would give the game away.
        names = list(accuracies)[: 2 if self._scene.view == "training photos" else None]
        self.scores.set_data(names, [accuracies[name] for name in names], percent=True)
        if self._scene.view == "relevance":
            _show_relevance(self.heatmap, found, self.run.current)
            self.formulas.set_lines(epoch.working())
        else:
            name = list(found.sets)[0 if self._scene.view == "training photos" else -1]
            self._show_photos(found, name)
        self.changed.emit()

    def _show_photos(self, found: Experiment, name: str) -> None:
        samples, answers = found.sets[name], found.epochs[self.run.current].answers[name]
        assert isinstance(samples.dataset, PhotoSet)
        classes, labels = samples.classes, samples.labels
        # The classes take turns, so that the first rows show them all.
        order = np.arange(len(labels)).reshape(len(classes), -1).T.ravel()
        self._caption.setText(f"{name} (synthetic), epoch {self.run.current}")
        self.gallery.set_items(
            [
                GalleryItem(
                    samples.dataset.paths[at],
                    classes[labels[at]],
                    class_index=int(labels[at]),
                    badge="" if answers[at] == labels[at] else f"{classes[answers[at]]}?",
                    badge_colour="error",
                )
                for at in order
            ]
        )


def _show_relevance(figure: Heatmap, found: Experiment, epoch: int) -> None:
    figure.set_title(f"Λ on synthetic leaves, epoch {epoch}")
    figure.set_data(found.epochs[epoch].relevance, found.blocks, limit=0.6)
