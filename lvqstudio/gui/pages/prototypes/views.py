"""The balls of the chosen cards, coverage over ε, and the samples that the balls get wrong."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout, QWidget

from lvqstudio.common.arrays import Ints
from lvqstudio.gui.inspector import sample_items
from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets.basics import Card, label
from lvqstudio.gui.widgets.gallery import Gallery
from lvqstudio.plots.ball_plot import BallPlot
from lvqstudio.plots.curves import Curves, Series
from lvqstudio.plots.legend import names_by_colour
from lvqstudio.study.balls import Balls

_MOST_BALLS = 3
_MOST_LISTED = 300
_BALL_TIP = "True distances: the circle is exact."


class BallsView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._balls: Balls | None = None
        self._learned, self._epsilon = False, 0.0
        self._cards = [0]
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self.plots = [BallPlot(x_label="Distance from the prototype") for _ in range(_MOST_BALLS)]
        for at, plot in enumerate(self.plots):
            plot.sample_clicked.connect(lambda sample: self._select([sample]))
            plot.samples_selected.connect(self._select)
            plot.prototype_clicked.connect(partial(self._select_prototype, at))
        tip = "Aim at many covered, few intruders. Not a test score."
        self.curve = Curves("Coverage by all balls", tip, "Radius ε", "Samples")

    def clear(self, message: str) -> None:
        self._balls, self._cards = None, [0]
        self._arrange()
        self.plots[0].set_title("Ball")
        self.plots[0].clear(message)
        self.curve.clear("Covered samples and intruders, for every radius.")

    def show_balls(self, balls: Balls, learned: bool) -> None:
        self._balls, self._learned = balls, learned
        covered, intruding = balls.curves
        series = [
            Series("Covered", balls.epsilons, covered, colour="accent"),
            Series("Intruders", balls.epsilons, intruding, colour="error", dashed=True),
        ]
        self.curve.set_data(series, x_range=(0, balls.reach), y_range=(0, 1), y_percent=True)
        self.show_cards([at for at in self._cards if at < len(balls.names)] or [0])

    def show_cards(self, cards: list[int]) -> None:
        """Draw the balls of the first few of these cards."""
        session, balls = self._session, self._balls
        if balls is None or balls.projection is None or not cards:
            return
        self._cards, samples, drawn = cards[:_MOST_BALLS], balls.yardstick.samples, balls.drawn
        legend = names_by_colour({*samples.classes, *balls.classes}, session.class_index)
        colours = np.array([session.class_index(name) for name in samples.classes])
        some = f" {len(drawn):,} random samples are drawn." if len(drawn) < len(samples) else ""
        for plot, card in zip(self.plots, self._cards, strict=False):
            own = balls.classes[card]
            photo = session.photo(balls.names[card])
            name = photo.name if photo else f"row {balls.names[card]}"
            plot.set_title(f"Ball of {own}, {'near' if self._learned else 'at'} {name}")
            plot.set_tip(_BALL_TIP + some)
            plot.set_data(
                balls.d[drawn, card],
                balls.projection.angles(card),
                colours[samples.labels[drawn]],
                legend,
                session.class_index(own),
                self._epsilon,
                learned=self._learned,
            )
            plot.set_sample_names([samples.dataset.names[row] for row in drawn.tolist()])
        self._arrange()
        self.follow_selection()

    def set_epsilon(self, epsilon: float) -> None:
        self._epsilon = epsilon
        self.curve.set_cursor(epsilon)
        for plot in self.plots[: len(self._cards)]:
            plot.set_epsilon(epsilon)

    def follow_selection(self) -> None:
        if balls := self._balls:
            rows = balls.yardstick.rows_of(self._session.selection.names)
            for plot in self.plots:
                plot.set_selection(np.flatnonzero(np.isin(balls.drawn, rows)))

    def _arrange(self) -> None:
        grid, count = self._grid, len(self._cards)
        for figure in (*self.plots, self.curve):
            grid.removeWidget(figure)
        for at, plot in enumerate(self.plots):
            grid.addWidget(plot, *divmod(at, 2))
            plot.setVisible(at < count)
        grid.addWidget(self.curve, *divmod(count, 2), 1, 2 if count == 2 else 1)
        for line in (0, 1):
            grid.setColumnStretch(line, (6, 5)[line] if count == 1 else 1)
            grid.setRowStretch(line, {1: (1, 0), 2: (3, 2)}.get(count, (1, 1))[line])

    def _select(self, points: list[int]) -> None:
        if balls := self._balls:
            names = balls.yardstick.samples.dataset.names
            self._session.select((names[row] for row in balls.drawn[points]), "Around the ball")

    def _select_prototype(self, plot: int, _: int) -> None:
        if balls := self._balls:
            title = "Nearest to the prototype" if self._learned else "Prototype"
            self._session.select([balls.names[self._cards[plot]]], title)


class Misfits(Card):
    """The worst of the samples that are not covered, or that intrude."""

    def __init__(self, session: Session, title: str, tip: str, empty: str) -> None:
        self.gallery = Gallery(tile=104, empty=empty)
        self.tip = label(tip, "hint", wrap=True)
        self.tip.setMinimumWidth(60)
        super().__init__(self.tip, (self.gallery, 1), margin=8)
        self._session, self.title, self._tip = session, title, tip
        self.names: list[str] = []
        self.gallery.setAccessibleName(title)
        self.gallery.selection_changed.connect(self._select)

    def show_rows(self, balls: Balls | None, rows: Ints) -> None:
        known = balls.yardstick.samples.dataset.names if balls else ()
        names = [known[row] for row in rows[:_MOST_LISTED].tolist()]
        more = f" The first {_MOST_LISTED} are shown." if len(rows) > _MOST_LISTED else ""
        self.tip.setText(self._tip + more)
        self.names = names
        self.gallery.set_items(sample_items(self._session, names))
        self.follow_selection()

    def follow_selection(self) -> None:
        marked = set(self._session.selection.names)
        places = (at for at, name in enumerate(self.names) if name in marked)
        self.gallery.set_selected(places, scroll=False)

    def _select(self, places: list[int]) -> None:
        self._session.select([self.names[at] for at in places], self.title)
