"""The playground: one to three planes, the picked point's numbers, and the run."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from lvqstudio.data.dataset import Table
from lvqstudio.data.loading import Source, load
from lvqstudio.gui.pages.lessons.controls import Dial, Transport
from lvqstudio.gui.pages.lessons.plane_tools import ColumnsDialog, PlaneTools
from lvqstudio.gui.pages.lessons.stage import Film, Stage
from lvqstudio.gui.source_dialog import TABLE_FILTER
from lvqstudio.gui.widgets import dialogs
from lvqstudio.gui.widgets.basics import Card, button, column, label, row
from lvqstudio.gui.widgets.messages import Messages
from lvqstudio.gui.widgets.task_bar import TaskBar
from lvqstudio.lessons.animation import thinned
from lvqstudio.lessons.board import METHOD_TITLES, Board
from lvqstudio.lessons.playground import Playground, Problem, Solved
from lvqstudio.lessons.point_sets import table_points
from lvqstudio.lessons.scenes import MOST_PER_CLASS, Plane, Points
from lvqstudio.lessons.working import working
from lvqstudio.plots.curves import Curves, Series
from lvqstudio.plots.plane import PlaneFigure, Tool

_DIALS = {
    "per_class": ("Per class", 1, MOST_PER_CLASS, 1),
    "epsilon": ("Radius ε", 0.1, 4, 0.05),
    "cost": ("Cost λ", 0, 10, 0.1),
    "margin": ("Margin γ", 0, 3, 0.05),
    "softness": ("Softness τ", 0.05, 4, 0.05),
}


class PlaneStage(Stage):
    def __init__(self, messages: Messages) -> None:
        super().__init__(messages)
        self.playground = Playground(Plane())
        self._solving, self._reading = self.new_task("solving"), self.new_task("table")
        self.tools = PlaneTools()
        self.planes = [PlaneFigure() for _ in range(3)]
        self.curves = Curves("Learning", "Lower is better.")
        self.hint = label(role="hint", wrap=True)
        self._side = QWidget()
        numbers = Card(self.hint, (self.formulas, 1), title="The numbers")
        self._side.setLayout(column((numbers, 4), (self.curves, 3)))
        self.transport = Transport(lambda: self.playground.run)
        self.new_start = button(
            "New start", self._edit(Playground.new_start), icon="dice-5-outline"
        )
        self.new_start.setToolTip("Draw other starting places")
        self.best = button("Find the best", self._edit(Playground.leave_to_solver), role="primary")
        self.dials = {name: Dial(*spec) for name, spec in _DIALS.items()}
        self.foot.addLayout(row(self.transport, self.new_start, self.best, None, spacing=6))
        self.foot.addLayout(row(*((dial, 9) for dial in self.dials.values()), None, spacing=14))
        middle = row(*((plane, 15) for plane in self.planes), (self._side, 8))
        self.setLayout(column(self.tools, TaskBar(self._reading), (middle, 1), self.foot))
        self._connect()

    def _connect(self) -> None:
        self.transport.moved.connect(self._edit(Playground.follow_run))
        self.tools.tool_chosen.connect(self._use_tool)
        self.tools.set_chosen.connect(self._use_points)
        self.tools.table_wanted.connect(self._ask_for_table)
        self.tools.changed.connect(self._change)
        for name, dial in self.dials.items():
            dial.moved.connect(partial(self._turn, name))
        for plane in self.planes:
            plane.point_picked.connect(self._edit(Playground.pick))
            plane.point_toggled.connect(self._edit(Playground.toggle))
            plane.point_moved.connect(self._edit(Playground.move_point))
            plane.prototype_moved.connect(self._edit(Playground.move_prototype))
            plane.erased.connect(self._edit(Playground.erase))
            plane.painted.connect(self._paint)

    def open(self, scene: Plane) -> None:
        self.transport.pause()
        self._solving.abandon()
        self._reading.abandon()
        self.playground = Playground(scene)
        for plane in self.planes:
            plane.set_view(self.playground.board.extent)
        self.tools.tools["move" if len(self.playground.board.points) else "paint"].click()
        self._show()

    def scene(self) -> Plane:
        return self.playground.saved()

    @property
    def has_run(self) -> bool:
        return self.playground.board.learns and self.playground.board.classifies

    def film(self) -> Film:
        board, run, figure = self.playground.board, self.playground.run, PlaneFigure()
        moments = run.whole()
        trail = [moment.prototypes for moment in moments]
        figure.set_view(np.concatenate([board.points, *trail]))

        def frame(step: int) -> QImage:
            then = moments[step].on(board)
            figure.set_title(f"{_title(then, step)} · {then.summary}")
            figure.set_data(then, None, trail[: step + 1])
            return figure.image(720, 520, 1)

        steps = thinned(range(len(moments)))
        return len(steps), map(frame, steps)

    def _edit(self, change: Callable[..., None]) -> Callable[..., None]:
        """Return a slot that applies a change to the playground and shows the result."""

        def slot(*arguments: Any) -> None:
            change(self.playground, *arguments)
            self._show()

        return slot

    def _change(self, fields: dict[str, Any]) -> None:
        if "method" in fields:
            self._solving.abandon()
            self.messages.clear("solving")
        self.playground.change(**fields)
        self._show()

    def _turn(self, name: str, value: float) -> None:
        self._change({name: int(value) if name == "per_class" else value})

    def _paint(self, place: Any) -> None:
        self.playground.add_point(place, self.tools.brush.currentIndex())
        self._show()

    def _use_tool(self, tool: Tool) -> None:
        for plane in self.planes:
            plane.tool = tool

    def _use_points(self, points: str | Points) -> None:
        self.messages.clear("table")
        self.open(self.playground.scene.for_points(points))

    def _ask_for_table(self) -> None:
        if path := dialogs.choose_file(self, "Open a table", TABLE_FILTER):
            self._reading.start(partial(load, Source((path,))), self._ask_for_columns)

    def _ask_for_columns(self, table: object) -> None:
        if not isinstance(table, Table):
            self.messages.error("table", "That file is no table. Choose a CSV, TSV or xlsx file.")
            return
        dialog = ColumnsDialog(table, self)

        def read() -> None:
            x, y = dialog.across.currentIndex(), dialog.up.currentIndex()
            self._reading.start(lambda _: table_points(table, x, y), self._use_table)

        dialog.accepted.connect(read)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _use_table(self, found: tuple[Points, str]) -> None:
        points, note = found
        self._use_points(points)
        if note:
            self.messages.info("table", note)

    def _solved(self, problem: Problem, solved: Solved) -> None:
        self.playground.accept(problem, solved)
        self.messages.clear("solving")
        self._show()

    def _show(self) -> None:
        playground = self.playground
        board, run, boards = playground.board, playground.run, playground.boards
        # One solve at a time, never cut short: under a moving hand none would ever finish.
        if playground.needs_solving and not self._solving.running:
            problem = playground.problem()
            self._solving.start(problem.solve, partial(self._solved, problem))
        for at, plane in enumerate(self.planes):
            plane.setVisible(at < len(boards))
        for at, (plane, each) in enumerate(zip(self.planes, boards, strict=False)):
            main = at == 0 and board.learns
            # Where solvers are compared, the hand moves the points and leaves the choice to them.
            plane.moves_prototypes = main or len(boards) == 1
            plane.set_title(_title(each, run.position if main else 0))
            plane.set_tip(each.summary or self._waiting_for(each))
            past = [moment.prototypes for moment in run.past] if main else ()
            plane.set_data(each, playground.picked if at else playground.in_focus, past)
        self._side.setVisible(len(boards) == 1)
        if len(boards) == 1:
            self._show_numbers()
        self._show_controls(boards)
        self.changed.emit()

    def _waiting_for(self, board: Board) -> str:
        if len(np.unique(board.labels)) < 2:
            return "Paint points of two classes."
        return "Choosing…" if self._solving.running else "Each class needs a prototype."

    def _show_numbers(self) -> None:
        playground = self.playground
        board, past = playground.board, playground.run.past
        self.formulas.set_lines(working(board, playground.in_focus))
        hints = ["Click a point to see its numbers."] * (playground.in_focus is None)
        hints += ["Double-click one to make it a prototype."] * (board.selects and bool(hints))
        self.hint.setText(" ".join(hints))
        self.hint.setVisible(bool(hints))
        self.curves.setVisible(board.learns)
        steps = np.arange(len(past))
        self.curves.set_labels(_unit(board).capitalize(), "")
        self.curves.set_data(
            [
                Series("mean μ", steps, [moment.cost for moment in past]),
                Series("share wrong", steps, [moment.error for moment in past], colour="error"),
            ],
            x_range=(0, max(len(past) - 1, 20)),
            y_range=(-1, 1),
        )

    def _show_controls(self, boards: list[Board]) -> None:
        board = boards[0]
        self.tools.show_scene(board.scene)
        self.transport.setVisible(board.learns)
        self.new_start.setVisible(board.learns)
        self.best.setVisible(board.selects and (len(boards) == 1 or self.playground.by_hand))
        self.best.setEnabled(self.playground.by_hand)
        wanted = {name for each in boards for name in each.parameters}
        wanted |= {"epsilon"} if board.shows_balls else set()
        for name, dial in self.dials.items():
            dial.setVisible(name in wanted)
            dial.show_value(getattr(board.scene, name))


def _unit(board: Board) -> str:
    return "step" if board.scene.method == "lvq1" else "epoch"


def _title(board: Board, step: int) -> str:
    title = METHOD_TITLES[board.scene.method]
    return f"{title}, {_unit(board)} {step}" if step else title
