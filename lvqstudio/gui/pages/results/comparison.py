"""Runs side by side, and the paper's table for the user's photos."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QWidget

from lvqstudio.evaluation.runs import Run
from lvqstudio.gui.pages.results.grid_view import GridView
from lvqstudio.gui.pages.results.parts import Cautions, scrolling
from lvqstudio.gui.session import Session
from lvqstudio.gui.tasks import Task
from lvqstudio.gui.widgets.basics import Card, button, column, label, row
from lvqstudio.reports.grids import PAPER_NOTE, paper_grid, run_grid
from lvqstudio.study.comparing import make_paper_runs, paper_runs, with_run_changed, without_run

_LONGEST_NAME = 80


class ComparisonTab(QWidget):
    def __init__(self, session: Session, task: Task) -> None:
        super().__init__()
        self._session, self._task = session, task
        self._runs: tuple[Run, ...] = ()
        self._removed: list[Run] = []
        self.table, self.paper = GridView("Runs"), GridView("The paper's table")
        self.table.row_chosen.connect(self._show_chosen)
        self.table.activated.connect(self._use)
        self.name = QLineEdit(maxLength=_LONGEST_NAME)
        self.name.setAccessibleName("Name of the run")
        self.name.setToolTip("Type to rename the run")
        self.name.editingFinished.connect(self._rename)
        self.use = button("Make current", self._use, icon="check")
        self.remove = button("Remove", self._remove, icon="delete-outline")
        self.restore = button("Put back", self._put_back, icon="undo")
        self.restore.setToolTip("Put back the run that was removed last")
        actions = row(label("Name"), (self.name, 1), self.use, self.remove, self.restore)
        self._runs_card = Card((self.table, 1), actions, margin=8)

        self.make = button("Make the paper's table", self._make_paper_runs, icon="table-large")
        self.paper_tip, self.cautions = label(role="hint", wrap=True), Cautions()
        line = row((self.paper_tip, 1), self.make, spacing=16)
        self._paper_card = Card(
            line, self.paper, self.cautions, title="The paper's methods on your photos"
        )
        self._paper_card.body.setSpacing(2)
        self.setLayout(column(scrolling(column((self._runs_card, 1000), self._paper_card, None))))
        task.busy_changed.connect(self.make.setDisabled)
        session.replaced.connect(self._forget)

    def refresh(self) -> None:
        session, study, prepared = self._session, self._session.study, self._session.prepared
        runs = study.runs if study else ()
        chosen = self.table.chosen if len(runs) == len(self._runs) else None
        self._runs = runs
        self._runs_card.setVisible(bool(runs or self._removed))
        self.table.set_grid(run_grid(runs, [self._remarks(run) for run in runs]))
        self.table.setMinimumHeight(min(self.table.whole_height(), 196))
        if study and runs:
            self.table.selectRow((study.current or 0) if chosen is None else chosen)
        self._show_chosen()

        made = paper_runs(study, prepared.data_key if prepared else "") if study else {}
        complete = bool(made) and all(made.values())
        self._paper_card.setVisible(bool(made))
        self.make.setVisible(not complete)
        self.make.setEnabled(not self._task.running)
        self.paper.setVisible(complete)
        self.paper_tip.setText(
            PAPER_NOTE
            if complete
            else "Compare the three methods of Mwebaze and colleagues with the default, on the "
            "same folds. Your current model stays as it is."
        )
        self.cautions.show_findings(
            session.prepared.findings if complete and session.prepared else ()
        )
        if complete:
            self.paper.set_grid(paper_grid(made))
            self.paper.setFixedHeight(self.paper.whole_height())

    def _remarks(self, run: Run) -> list[str]:
        session, prepared = self._session, self._session.prepared
        remarks = ["Current"] * (run is session.run)
        if prepared and session.why_stale(run):
            remarks.append("other settings" if run.data_key == prepared.data_key else "out of date")
        return remarks

    def _chosen(self) -> Run | None:
        return None if self.table.chosen is None else self._runs[self.table.chosen]

    def _show_chosen(self) -> None:
        run = self._chosen()
        self.name.setText(run.name if run else "")
        self.name.setEnabled(run is not None)
        self.use.setEnabled(run is not None and run is not self._session.run)
        self.remove.setEnabled(run is not None)
        self.restore.setVisible(bool(self._removed))

    def _position(self) -> int | None:
        """Return where the chosen run is in the study, which may be ahead of the table."""
        run, study = self._chosen(), self._session.study
        return study.runs.index(run) if study and run and run in study.runs else None

    def _use(self) -> None:
        if (position := self._position()) is not None:
            self._session.use_run(position)

    def _rename(self) -> None:
        run, study, name = self._chosen(), self._session.study, " ".join(self.name.text().split())
        if study and run and name and name != run.name:
            self._session.change(
                with_run_changed(study, run, lambda each: replace(each, name=name))
            )

    def _remove(self) -> None:
        if (study := self._session.study) and (position := self._position()) is not None:
            self._removed.append(study.runs[position])
            self._session.change(without_run(study, position))

    def _put_back(self) -> None:
        if (study := self._session.study) and self._removed:
            runs = (*study.runs, self._removed.pop())
            self._session.change(replace(study, runs=runs, current=study.current or 0))

    def _forget(self) -> None:
        self._removed.clear()

    def _make_paper_runs(self) -> None:
        session, study, prepared = self._session, self._session.study, self._session.prepared
        if study is None or prepared is None:
            session.when_prepared(self._make_paper_runs)
            return

        def keep(runs: list[Run]) -> None:
            had_no_model = session.model is None
            for run in runs:
                session.add_run(run, make_current=had_no_model)

        self._task.start(lambda progress: make_paper_runs(study, prepared, progress), keep)
