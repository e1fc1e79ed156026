"""The harder tests: at a farm or with a camera that was left out, and on separate samples."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from lvqstudio.evaluation.sites import MOST_SITES, SiteTest
from lvqstudio.gui.pages.results.grid_view import GridView
from lvqstudio.gui.pages.results.parts import Cautions, TileRow, scrolling
from lvqstudio.gui.pages.results.plan_bar import narrow_combo
from lvqstudio.gui.session import Session
from lvqstudio.gui.tasks import Task
from lvqstudio.gui.widgets.basics import Card, button, column, label, row
from lvqstudio.reports.grids import Share, Tile, site_grid, site_score
from lvqstudio.study.comparing import try_new_sites, with_run_changed


class NewDataTab(QWidget):
    def __init__(self, session: Session, task: Task, test_separately: Callable[[], object]) -> None:
        super().__init__()
        self._session, self._task = session, task
        self.separate_button = button("", test_separately, icon="folder-open-outline")
        self.separate_tip = label(role="hint", wrap=True)
        line = row((self.separate_tip, 1), self.separate_button, spacing=16)
        separate = Card(line, title="Test on separate samples")

        self.group = narrow_combo("What to leave out", 12)
        self.start = button("Leave out each in turn", self._start, icon="map-marker-off-outline")
        self.site_tip = label(role="hint", wrap=True)
        self.tiles, self.cautions, self.table = TileRow(), Cautions(), GridView("Scores by site")
        self.table.row_chosen.connect(self._show_site)
        self._result = QWidget()
        scores = column(self.tiles, (self.table, 1))
        self.cautions.setFixedWidth(400)
        beside = row((scores, 1), column(self.cautions, None), spacing=12)
        beside.setContentsMargins(0, 6, 0, 0)
        self._result.setLayout(beside)
        line = row((self.site_tip, 1), self.group, self.start)
        sites = Card(line, (self._result, 1000), None, title="Test on a new site")
        for card in (separate, sites):
            card.body.setSpacing(4)
        self.setLayout(column(scrolling(column(separate, (sites, 1)))))
        task.busy_changed.connect(lambda _: self._enable())

    def refresh(self) -> None:
        session, model, prepared = self._session, self._session.model, self._session.prepared
        if model is None:
            return
        if model.recipe.photos:
            text, needs = "Test on other photos…", "a folder of labelled photos"
        else:
            text, needs = "Test on another table…", "a table of labelled rows"
        self.separate_button.setText(text)
        self.separate_tip.setText(
            f"Choose {needs} that the model has not seen. The test does not change the model."
        )
        test, chosen = session.run.site_test if session.run else None, self.group.currentText()
        self.group.clear()
        # The data's own groups, such as the farm, come before the camera.
        groups = {**prepared.samples.dataset.groups, **prepared.samples.groups} if prepared else {}
        self.group.addItems(list(groups))
        self.group.setCurrentText(chosen or (test.group if test else ""))
        self._enable()
        self._result.setVisible(test is not None)
        if test and session.run:
            validation = session.run.validation
            ordinary = Share(validation.scores.balanced_accuracy)
            usual = Tile("Ordinary test", ordinary, "Balanced accuracy", validation.description)
            self.tiles.set_tiles([usual, site_score(test)])
            self.cautions.show_findings((*test.validation.findings, *session.run.findings))
            self.table.set_grid(site_grid(test))
            self.table.setMinimumHeight(min(self.table.whole_height(), 200))

    def _obstacle(self) -> str:
        run, prepared = self._session.run, self._session.prepared
        if run is None:
            return "This test trains new models, so it needs a run on the open data."
        if prepared is None:
            return "The samples are not measured yet."
        if not prepared.samples.groups:
            return (
                "The data does not say where its samples come from. Add a column such as farm to "
                "the table or the label sheet, or use photos from several cameras."
            )
        if run.data_key != prepared.data_key:
            return "The data has changed since this run. Cross-validate again first."
        return ""

    def _enable(self) -> None:
        obstacle = self._obstacle()
        self.site_tip.setText(
            obstacle
            or "Will it work on another farm, or with another camera? Each is tested by a model "
            f"that learned only from the others. At most {MOST_SITES} can be left out."
        )
        self.group.setVisible(self.group.count() > 0)
        self.start.setEnabled(not obstacle and not self._task.running)

    def _start(self) -> None:
        session, group = self._session, self.group.currentText()
        run, prepared = session.run, session.prepared
        if run is None or prepared is None:
            return

        def keep(test: SiteTest) -> None:
            if session.study:
                session.change(
                    with_run_changed(session.study, run, lambda r: replace(r, site_test=test))
                )

        self._task.start(lambda progress: try_new_sites(run, prepared, group, progress), keep)

    def _show_site(self, site: int) -> None:
        if (run := self._session.run) and (test := run.site_test):
            self._session.select(test.samples_at(site), f"{test.group}: {test.names[site]}")
