"""The tabs that show a frame. Only the one in view is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.gui.widgets.basics import column, row
from lvqstudio.gui.widgets.block_view import BlockView
from lvqstudio.plots.curves import Curves, Series
from lvqstudio.plots.heatmap import Heatmap
from lvqstudio.plots.points import PointFigure
from lvqstudio.plots.sample_map import SampleMap
from lvqstudio.study.frames import Frame

_MOST_IN_A_LEGEND = 16
_CELL_WIDTH, _CELL_HEIGHT, _ROW_HEIGHT = 290, 205, 17


@dataclass(frozen=True, eq=False)
class Sight:
    """A frame, and all else that a view needs to draw it."""

    frame: Frame
    colours: Ints
    """For each of the cast's classes, its number in the window."""
    class_names: Sequence[str]
    """By those numbers."""
    selected: Sequence[int]
    chosen: Sequence[int]
    """The prototypes that the user has selected."""
    block: int
    history: Floats
    """(epochs, 3): the cost and the errors on training and held-out samples."""
    epoch: int
    length: int

    @property
    def prototype_labels(self) -> Ints:
        return self.colours[self.frame.model.network.labels]

    @property
    def labels(self) -> Ints:
        return self.colours[self.frame.cast.labels]


class View(QWidget):
    prototype_clicked = Signal(int)
    samples_chosen = Signal(list, str)
    block_clicked = Signal(int)

    shows_one_block = False
    needs_several_blocks = False

    def draw(self, sight: Sight) -> None:
        raise NotImplementedError

    def forget(self) -> None:
        """Drop what belongs to the frames of an earlier run."""

    def _listen_to(self, figure: PointFigure) -> None:
        figure.sample_clicked.connect(lambda at: self.samples_chosen.emit([at], ""))
        figure.samples_selected.connect(lambda rows: self.samples_chosen.emit(rows, ""))

    def _new_map(self, title: str, tip: str) -> SampleMap:
        figure = SampleMap(title, tip, "Second direction", "First direction")
        figure.prototype_clicked.connect(self.prototype_clicked)
        self._listen_to(figure)
        return figure

    def _new_block_view(self) -> BlockView:
        view = BlockView()
        view.curves.legend_on_screen = False
        view.prototype_clicked.connect(self.prototype_clicked)
        return view


def draw_map(figure: SampleMap, sight: Sight) -> None:
    frame = sight.frame
    # The first direction is the longest, and so is the figure's height.
    figure.set_data(
        frame.projection.samples[:, ::-1],
        sight.labels,
        sight.class_names,
        frame.projection.prototypes[:, ::-1],
        sight.prototype_labels,
        learned=frame.model.selected_rows is None,
    )
    figure.set_sample_names(frame.cast.names)
    figure.set_selection(sight.selected, sight.chosen)


def draw_block(view: BlockView, sight: Sight, block: int) -> None:
    values, unit = sight.frame.block_values(block)
    labels, names = sight.prototype_labels, sight.class_names
    recipe = sight.frame.model.recipe
    view.set_data(recipe, block, values, labels, names, emphasised=sight.chosen, unit=unit)


def _draw_history(figure: Curves, sight: Sight, names: dict[int, str], percent: bool) -> None:
    epochs = np.arange(len(sight.history))
    series = [
        Series(name, epochs, sight.history[:, at], colour="positive" if at == 2 else "accent")
        for at, name in names.items()
        if np.isfinite(sight.history[:, at]).any()
    ]
    top = 1.1 * float(np.nanmax(sight.history[:, 1:], initial=0.02))
    x_range, y_range = (0, max(sight.length, 1)), (0, top) if percent else None
    figure.set_data(series, x_range=x_range, y_range=y_range, y_percent=percent)
    figure.set_cursor(sight.epoch if sight.epoch < len(epochs) - 1 else None)


def _new_cost(tip: str) -> Curves:
    return Curves("Cost", tip, "Epoch", "Cost")


def _draw_cost(figure: Curves, sight: Sight) -> None:
    _draw_history(figure, sight, {0: ""}, percent=False)


def _new_errors() -> Curves:
    return Curves("Errors", "Lower is better.", "Epoch", "Wrong")


def _draw_errors(figure: Curves, sight: Sight) -> None:
    settings = sight.frame.model.recipe.training
    # A finished model's own record is of the noisy samples that it was trained on.
    noisy = settings.noise and settings.solver == "adam" and not sight.frame.cast.held_out.any()
    training = "Training, with noise" if noisy else "Training"
    _draw_history(figure, sight, {1: training, 2: "Held out"}, percent=True)


class Overview(View):
    shows_one_block = True

    def __init__(self) -> None:
        super().__init__()
        self.map = self._new_map("Map", "")
        self.block, self.errors = self._new_block_view(), _new_errors()
        self.cost = _new_cost("What training lowers.")
        self.relevance = Heatmap("Block weights Λ", "The diagonal is each block's weight.")
        self.relevance.names_below = False
        self.relevance.cell_clicked.connect(lambda block, _: self.block_clicked.emit(block))
        above, below = (
            row((self.block, 1), (self.relevance, 1)),
            row((self.cost, 1), (self.errors, 1)),
        )
        self.setLayout(row((self.map, 1), (column((above, 5), (below, 4)), 2)))

    def forget(self) -> None:
        self.map.reset_view()

    def draw(self, sight: Sight) -> None:
        model, cast = sight.frame.model, sight.frame.cast
        some = f" A random {len(cast.names):,} are shown." if cast.total > len(cast.names) else ""
        self.map.set_tip(f"Near means alike to the model.{some}")
        self.map.legend_on_screen = len(cast.classes) <= _MOST_IN_A_LEGEND
        draw_map(self.map, sight)
        draw_block(self.block, sight, sight.block)
        _draw_errors(self.errors, sight)
        _draw_cost(self.cost, sight)
        titles = model.recipe.block_titles
        self.relevance.set_data(model.scaled_relevance.mean(axis=0), titles)
        self.relevance.setVisible(len(titles) > 1)


class AllBlocks(View):
    needs_several_blocks = True

    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[BlockView] = []
        self._columns = 0
        sheet = QWidget()
        self._grid = QGridLayout(sheet)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(8)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(sheet)
        self.setLayout(column(scroll))

    def draw(self, sight: Sight) -> None:
        count = len(sight.frame.model.recipe.blocks)
        if count != len(self.blocks):
            for view in self.blocks:
                view.hide()
                view.deleteLater()
            self.blocks, self._columns = [self._new_block_view() for _ in range(count)], 0
            self._arrange()
        # Patches take a row for each class.
        rows = min(len(sight.frame.model.classes), _MOST_IN_A_LEGEND)
        for block, view in enumerate(self.blocks):
            view.setMinimumHeight(max(_CELL_HEIGHT, (rows + 4) * _ROW_HEIGHT))
            draw_block(view, sight, block)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        columns = max(1, min(self.width() // _CELL_WIDTH, int(np.ceil(len(self.blocks) ** 0.5))))
        if columns != self._columns:
            self._columns = columns
            for at, view in enumerate(self.blocks):
                self._grid.addWidget(view, *divmod(at, columns))


class History(View):
    def __init__(self) -> None:
        super().__init__()
        tip = "What training lowers. Once it is level, more epochs will not help."
        self.cost, self.errors = _new_cost(tip), _new_errors()
        self.setLayout(row((self.cost, 1), (self.errors, 1)))

    def draw(self, sight: Sight) -> None:
        _draw_cost(self.cost, sight)
        _draw_errors(self.errors, sight)
