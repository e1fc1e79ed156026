"""The Prototypes page: cards, their balls, and the selection of real samples."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress
from lvqstudio.data.dataset import Table
from lvqstudio.evaluation.runs import Run
from lvqstudio.gui.announcing import announce_run
from lvqstudio.gui.pages.base import Page
from lvqstudio.gui.pages.prototypes.cards import Cards
from lvqstudio.gui.pages.prototypes.controls import Controls
from lvqstudio.gui.pages.prototypes.loss_bar import LossBar
from lvqstudio.gui.pages.prototypes.suggest import Suggest
from lvqstudio.gui.pages.prototypes.views import BallsView, Misfits
from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets.basics import button, column, row
from lvqstudio.gui.widgets.task_bar import TaskBar
from lvqstudio.model.model import Model
from lvqstudio.selection import SelectionSettings
from lvqstudio.study import selecting
from lvqstudio.study.balls import Balls
from lvqstudio.study.picks import Distance, Picks, Solved
from lvqstudio.study.study import Study
from lvqstudio.study.yardstick import Ruler

_INVITATION = "Press “Select real samples”, or mark samples in any view and press “Add”."


class PrototypesPage(Page):
    needs = "samples"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.viewing, self.solving = self.new_task("view"), self.new_task("select")
        self.summing = self.new_task("loss")
        self.controls, self.cards = Controls(self.select), Cards(session)
        self.ball_view, self.suggest = BallsView(session), Suggest(self._suggest)
        tip = "In no ball of their class, the farthest first. These are the unusual ones."
        self.uncovered = Misfits(session, "Not covered", tip, "None. Try a smaller ε.")
        tip = "Inside a ball of another class, the deepest first. Check their labels."
        self.intruders = Misfits(session, "Intruders", tip, "None. Try a larger ε.")
        self.tabs = QTabWidget()
        for view in (self.ball_view, self.uncovered, self.intruders, self.suggest):
            self.tabs.addTab(view, "Balls" if view is self.ball_view else "Suggest")
        self.loss_bar = LossBar()
        self.train_button = button("Train from these", partial(self._run, selecting.run_from_picks))
        self.train_button.setToolTip("Start learning at these samples, and cross-validate that")
        self.use_button = button("Use as the model", partial(self._run, selecting.run_of_picks))
        self.use_button.setToolTip("Cross-validate the selection, and classify by these samples")

        # Most views are ready in a moment, so this bar waits for a first sign of long work.
        self._slow_view = QWidget()
        self._slow_view.setLayout(row(TaskBar(self.viewing)))
        self._slow_view.hide()
        middle = row((self.cards, 5), (self.tabs, 6), spacing=10)
        bars = ((self.loss_bar, 1), (self._slow_view, 2), (TaskBar(self.solving), 2))
        foot = row(*bars, self.train_button, self.use_button)
        self.content.setLayout(column(self.controls, (middle, 1), foot))
        self._connect()
        self.forget()

    def _connect(self) -> None:
        self.controls.setting_changed.connect(self._set)
        self.controls.distance_changed.connect(self._set_distance)
        self.controls.epsilon_dragged.connect(self._show_epsilon)
        self.controls.refused.connect(self._refuse)
        self.cards.tabs.currentChanged.connect(self._turn_to)
        self.cards.chosen.connect(self.ball_view.show_cards)
        self.cards.edited.connect(self._edit)
        self.tabs.currentChanged.connect(self._show_misfits)
        self.suggest.taken.connect(self._take)
        self.viewing.progressed.connect(self._slow_view.show)
        self.viewing.busy_changed.connect(self._slow_view.hide)
        self.viewing.failed.connect(self._view_failed)
        self.viewing.cancelled.connect(self._view_cancelled)
        for task in (self.solving, self.session.building):
            task.busy_changed.connect(self._offer)
        self.session.selection_changed.connect(self._follow_selection)

    def forget(self) -> None:
        self._rulers: list[Ruler] = []
        self._asked: tuple[object, ...] = ()
        self._model: Model | None = None
        self._shows_picks = False
        self._epsilon = 0.0
        self.suggest.forget()
        self._show_nothing("")

    def refresh(self) -> None:
        session, study, model = self.session, self.session.study, self.session.model
        if model and (self._model is None or model.network is not self._model.network):
            self._shows_picks &= model.selected_rows is not None
        self._model = model
        if session.run is None or session.why_stale(session.run):
            self.messages.clear("score")
        self.cards.show_tabs(self._shows_picks)
        for part in (self.controls, self.tabs, self.train_button, self.use_button):
            part.setVisible(study is not None)
        if study is None or session.prepared is None:
            self._show_nothing("Open this model's data to see what each prototype covers.", model)
            return
        picks, samples = study.picks, session.prepared.samples
        is_table = isinstance(study.loaded, Table)
        self.controls.show_data(len(samples.classes), len(samples), picks.distance, is_table)
        ruler = self._ruler()
        self.suggest.follow(ruler, picks.settings.loss)
        shown = None if self.cards.shows_picks else model
        if shown:
            ruler = self._kept(Ruler(session.prepared, study.plan, shown))
        asked = (ruler, shown or picks.chosen, picks.settings.loss, picks.settings.count)
        if asked != self._asked:
            self._look(asked, ruler, shown, picks)
        elif self.balls and not self.viewing.running:
            self._show_settings()
        self._offer()

    def select(self) -> None:
        """Let the solver choose, around the pinned samples."""
        ruler, picks = self._ruler(), self._study.picks

        def done(found: tuple[tuple[str, ...], Solved]) -> None:
            now = self._study.picks
            same_hand = (now.pinned, now.banned) == (picks.pinned, picks.banned)
            if same_hand and self.session.prepared and self._ruler() == ruler:
                self._edit(replace(now, chosen=found[0], solved=found[1]), "Select real samples")

        self.solving.start(partial(selecting.solve, ruler, picks), done, keep_after_cancel=True)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_selection()

    def _lack(self) -> tuple[str, str, str] | None:
        return None if self.session.model and not self.session.study else super()._lack()

    @property
    def _study(self) -> Study:
        assert self.session.study is not None
        return self.session.study

    def _ruler(self) -> Ruler:
        assert self.session.prepared is not None
        return self._kept(Ruler.for_picks(self._study, self.session.prepared, self.session.model))

    def _kept(self, ruler: Ruler) -> Ruler:
        """Return an equal ruler from before, whose yardstick may be made already."""
        ruler = next((old for old in self._rulers if old == ruler), ruler)
        others = [old for old in self._rulers if old != ruler and old.prepared is ruler.prepared]
        self._rulers = [ruler, *others[:1]]
        return ruler

    def _look(
        self, asked: tuple[object, ...], ruler: Ruler, model: Model | None, picks: Picks
    ) -> None:
        def work(progress: Progress) -> Balls:
            yardstick = ruler.yardstick(progress)
            if model:
                return Balls.of_model(yardstick, model, picks.settings)
            return Balls.of_picks(yardstick, picks)

        # After an edit by hand the old cards may stay for the moment that the new ones take.
        if self._asked[:1] != (ruler,) or isinstance(self._asked[1], Model) != bool(model):
            self._show_nothing("Measuring distances…")
        self._asked = asked
        self.viewing.start(work, partial(self._show, bool(model and model.selected_rows is None)))

    def _view_failed(self) -> None:
        self._show_nothing("", None if self.cards.shows_picks else self.session.model)

    def _view_cancelled(self) -> None:
        self._asked = ()
        self._show_nothing("")
        self.messages.info("view", "The distances were not measured.", ("Measure", self.refresh))

    def _show_nothing(self, reason: str, model: Model | None = None) -> None:
        self.balls: Balls | None = None
        self.summing.abandon()
        self.messages.clear("lacking")
        self.cards.gallery.empty_message = reason
        self.cards.show_alone(model)
        self.cards.status.setText(reason if model else "")
        self.ball_view.clear(reason or "No samples to show.")
        self.loss_bar.show_text("")
        self._show_misfits()
        self._offer()

    def _show(self, learned: bool, balls: Balls) -> None:
        self.balls, self._learned = balls, learned
        self.cards.gallery.empty_message = f"No real samples are selected yet. {_INVITATION}"
        if balls.names:
            self.ball_view.show_balls(balls, learned)
        else:
            self.ball_view.clear("Each prototype gets a ball that should hold its class alone.")
        self._show_settings()
        self._offer()

    def _show_settings(self) -> None:
        balls, picks = self.balls, self._study.picks
        assert balls is not None
        given = picks.settings_in(balls.yardstick.units)
        self.controls.show_settings(given, balls.automatic, balls.reach)
        self.cards.show_balls(balls)
        self._show_epsilon(balls.settings(picks).epsilon or 0.0)
        self._follow_selection()
        self.cards.status.setText(self._status(balls, picks))
        if self.cards.shows_picks and balls.names and balls.lacking:
            text = f"{selecting.lack_of_prototypes(balls.lacking)} Add one, or fill in the rest."
            self.messages.warning("lacking", text)
        else:
            self.messages.clear("lacking")

    def _status(self, balls: Balls, picks: Picks) -> str:
        if not balls.names:
            return ""
        if self.cards.shows_picks:
            status = selecting.verdict(balls.yardstick, picks)
        elif self._learned:
            status = "Learned prototypes are not real samples. Each card shows the nearest one."
        else:
            status = "The current model classifies by these real samples."
        if self._epsilon == 0:
            return f"{status} With ε = 0, a ball holds only samples equal to its centre."
        if self._epsilon >= balls.farthest:
            return f"{status} At this ε every ball holds everything; make it smaller."
        return status

    def _show_epsilon(self, epsilon: float) -> None:
        """Recolour everything. This runs at every step of the slider."""
        self._epsilon, balls = epsilon, self.balls
        if balls is None:
            return
        self.cards.show_counts(epsilon)
        self.ball_view.set_epsilon(epsilon)
        self._show_misfits()
        settings = replace(balls.settings(self._study.picks), epsilon=epsilon)
        show = partial(self.loss_bar.show_terms, settings.loss)
        self.summing.abandon()
        if not balls.names:
            self.loss_bar.show_text("")
        elif balls.is_quick_to_sum:
            try:
                show(balls.terms(settings))
            except InputError as error:
                self.loss_bar.show_text(str(error))
        else:
            self.loss_bar.show_text("The loss follows when ε rests.")
            if not self.controls.slider.isSliderDown():
                self.summing.start(lambda _: balls.terms(settings), show)

    def _show_misfits(self) -> None:
        balls = self.balls if self.balls and self.balls.names else None
        for view, find in ((self.uncovered, Balls.uncovered), (self.intruders, Balls.intruders)):
            rows = find(balls, self._epsilon) if balls else np.empty(0, int)
            count = f" ({len(rows):,})" if balls else ""
            self.tabs.setTabText(self.tabs.indexOf(view), view.title + count)
            if view is self.tabs.currentWidget():
                view.show_rows(balls, rows)

    def _follow_selection(self) -> None:
        if not self.isVisible():
            return
        for view in (self.cards, self.ball_view, self.uncovered, self.intruders):
            view.follow_selection()

    def _offer(self) -> None:
        """Enable the buttons that can work now."""
        study, balls = self.session.study, self.balls
        by_hand = study is not None and bool(study.picks.pinned or study.picks.banned)
        select = self.controls.select_button
        select.setText("Fill in the rest" if by_hand else "Select real samples")
        select.setEnabled(not self.solving.running)
        whole = self.cards.shows_picks and balls is not None and not balls.lacking
        busy = any(task.running for task in (self.viewing, self.solving, self.session.building))
        for each in (self.train_button, self.use_button):
            each.setEnabled(whole and not busy)

    def _turn_to(self, tab: int) -> None:
        self._shows_picks = tab == 1
        self.refresh()

    def _change(self, picks: Picks, description: str) -> None:
        self.messages.clear("select", "number", "score")
        if picks != self._study.picks:
            self.session.change(replace(self._study, picks=picks), description)
        elif self.session.prepared:
            self.refresh()

    def _edit(self, picks: Picks, description: str) -> None:
        self.solving.abandon()
        self._shows_picks = True
        self._change(picks, description)

    def _with_settings(self, **changes: object) -> Picks:
        picks = self._study.picks
        units = self.balls.yardstick.units if self.balls else picks.units
        return picks.with_settings(units, **changes)

    def _set(self, name: str, value: object) -> None:
        # A price means something else to each method.
        reset = {"cost": None} if name == "loss" else {}
        self._change(self._with_settings(**{name: value}, **reset), "Change the selection settings")

    def _set_distance(self, distance: Distance) -> None:
        self._edit(replace(self._study.picks, distance=distance), "Change the distance")

    def _refuse(self, problem: str) -> None:
        self.messages.error("number", problem)
        self.refresh()

    def _suggest(self) -> None:
        self.suggest.start(self._ruler(), self._study.picks)

    def _take(self, settings: SelectionSettings) -> None:
        picks = self._study.picks
        taken = replace(settings, exact=picks.settings.exact)
        self._edit(replace(picks, settings=taken), "Take the suggestion")
        self.select()

    def _run(self, make: Callable[..., Run]) -> None:
        work = partial(make, self._ruler(), self._study.picks, self._study.recipe)
        self.session.building.start(work, self._add_run)

    def _add_run(self, run: Run) -> None:
        self.session.add_run(run)
        results = ("See the results", partial(self.session.page_requested.emit, "results"))
        announce_run(self.messages, self.session, results)
