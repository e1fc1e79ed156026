"""The Results page: the test plan, and tabs with what the tests of the current model found."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from lvqstudio.common.progress import Progress
from lvqstudio.data.source import Source
from lvqstudio.data.spelling import counted
from lvqstudio.evaluation.separate import SeparateTest, try_on_source
from lvqstudio.evaluation.summary import Summary
from lvqstudio.evaluation.validation import Validation
from lvqstudio.gui.pages.base import Page
from lvqstudio.gui.pages.results.comparison import ComparisonTab
from lvqstudio.gui.pages.results.inside import PrototypesTab, RecordTab
from lvqstudio.gui.pages.results.mistakes import MistakesTab
from lvqstudio.gui.pages.results.new_data import NewDataTab
from lvqstudio.gui.pages.results.parts import Evidence
from lvqstudio.gui.pages.results.plan_bar import PlanBar, narrow_combo
from lvqstudio.gui.pages.results.scores import BlocksTab, ScoresTab
from lvqstudio.gui.reporting import save_report
from lvqstudio.gui.session import Session
from lvqstudio.gui.source_dialog import TABLE_FILTER
from lvqstudio.gui.widgets import dialogs
from lvqstudio.gui.widgets.basics import ElidedLabel, EmptyState, button, column, row
from lvqstudio.gui.widgets.task_bar import TaskBar
from lvqstudio.learning.network import Network
from lvqstudio.study.comparing import with_run_changed

TABS = {
    "scores": "Scores",
    "mistakes": "Mistakes",
    "blocks": "Blocks",
    "prototypes": "Prototypes",
    "new": "New data",
    "runs": "Compare runs",
    "simpler": "Simpler model",
}
_OF_ONE_TEST = ("scores", "mistakes", "blocks")


class ResultsPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._scoring, self._finding = self.new_task("scoring"), self.new_task("finding")
        self._testing, self._leaving = self.new_task("testing"), self.new_task("leaving-out")
        self._comparing = self.new_task("comparing")
        self._summaries: dict[Validation, Summary] = {}
        self._evidence: list[Evidence] = []
        self._wanted: Validation | None = None
        self._loose_test: tuple[Network, SeparateTest] | None = None
        """The test of a model that has no run to keep it."""
        self._tabs: dict[str, Any] = {}

        self.plan = PlanBar(session)
        self.tab_bar = QTabBar(expanding=False)
        for title in TABS.values():
            self.tab_bar.addTab(title)
        self.tab_bar.currentChanged.connect(self.refresh)
        self.report_button = button(
            "Save report…", lambda: save_report(self, session), icon="file-document-outline"
        )
        self.diagnose_button = button(
            "Diagnose", lambda: session.page_requested.emit("diagnose"), icon="arrow-right"
        )
        self.source = narrow_combo("Which test to show", 20)
        self.source.activated.connect(lambda at: self._show_test(self._evidence[at].validation))
        self.origin = ElidedLabel(role="hint")
        self._source_row = QWidget()
        self._source_row.setLayout(row(self.source, (self.origin, 1)))
        self.first_step = button("", session.build, role="primary")
        self.waiting = EmptyState("chart-box-outline", "", "", self.first_step)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.waiting)
        heading = row((self.tab_bar, 1), self.report_button, self.diagnose_button)
        bars = (TaskBar(task) for task in (self._testing, self._leaving, self._comparing))
        self.content.setLayout(
            column(self.plan, heading, self._source_row, (self._stack, 1), *bars)
        )
        session.building.busy_changed.connect(self.first_step.setDisabled)

    def tab(self, name: str) -> Any:
        """Return a tab. Each is built on first use."""
        if name not in self._tabs:
            self._tabs[name] = self._new_tab(name)
            self._stack.addWidget(self._tabs[name])
        return self._tabs[name]

    def go_to(self, name: str) -> None:
        self.tab_bar.setCurrentIndex(list(TABS).index(name))

    def forget(self) -> None:
        self._summaries, self._evidence, self._wanted, self._loose_test = {}, [], None, None

    def refresh(self) -> None:
        session = self.session
        self.plan.refresh()
        self.report_button.setEnabled(session.run is not None)
        self.report_button.setVisible(session.study is not None)
        self.diagnose_button.setEnabled(session.model is not None)
        self._warn_if_stale()
        self._evidence = self._gather_evidence()
        shown = self._choose_evidence()
        name = self._offer_tabs()
        self._source_row.setVisible(name in _OF_ONE_TEST and shown is not None)
        if name == "simpler" and session.study:
            self._stack.setCurrentWidget(self.tab(name))
        elif not self._summarise():
            self._wait("Working out the scores…")
        elif name in _OF_ONE_TEST and shown:
            summary = self._summaries[shown.validation]
            noun = "photo" if session.model and session.model.recipe.photos else "row"
            self.origin.setText(
                f"Measured on {counted(summary.tested, noun)}: {shown.validation.description}."
            )
            self.tab(name).show_evidence(shown, summary)
            self._stack.setCurrentWidget(self.tab(name))
        elif self._has_content(name):
            tab = self.tab("record" if name == "scores" else name)
            tab.refresh()
            self._stack.setCurrentWidget(tab)
        else:
            text = "Models are trained on most of the samples and tested on the rest, in turn."
            self._wait("No scores yet", text, self.plan.start.text())

    def test_separately(self) -> None:
        """Ask for other photos or another table, and test the current model on them."""
        session, model, run = self.session, self.session.model, self.session.run
        if model is None:
            return
        if model.recipe.photos:
            path = dialogs.choose_folder(self, "Choose labelled photos to test on")
        else:
            path = dialogs.choose_file(self, "Choose a table to test on", TABLE_FILTER)
        if path is None:
            return
        like_ours = run and session.study and not model.recipe.photos and session.study.source
        source = Source((path,), label_column=like_ours.label_column if like_ours else None)

        def keep(test: SeparateTest) -> None:
            if run and session.study:
                kept = with_run_changed(
                    session.study, run, lambda r: replace(r, separate_test=test)
                )
                session.change(kept)
            else:
                self._loose_test = model.network, test
            self.go_to("scores")
            self._show_test(test.validation)

        self._testing.start(lambda progress: try_on_source(model, source, progress), keep)

    def _lack(self) -> tuple[str, str, str] | None:
        return None if self.session.model else super()._lack()

    def _new_tab(self, name: str) -> QWidget:
        if name == "scores":
            scores = ScoresTab(self.session)
            scores.samples_chosen.connect(self._show_missed)
            return scores
        if name == "mistakes":
            return MistakesTab(self.session, self._finding)
        if name == "blocks":
            return BlocksTab(self.session)
        if name == "record":
            return RecordTab(self.session, self.test_separately)
        if name == "prototypes":
            return PrototypesTab(self.session)
        if name == "new":
            return NewDataTab(self.session, self._leaving, self.test_separately)
        if name == "runs":
            return ComparisonTab(self.session, self._comparing)
        from lvqstudio.gui.simpler import SimplerModelView

        return SimplerModelView(self.session)

    def _offer_tabs(self) -> str:
        """Hide the tabs that have nothing to say of this model, and return the current one."""
        session, bar = self.session, self.tab_bar
        without_run = session.model is not None and session.run is None
        offered = {
            "mistakes": bool(self._evidence) or not without_run,
            "prototypes": without_run,
            "runs": session.study is not None,
            "simpler": session.study is not None,
        }
        with QSignalBlocker(bar):
            if not offered.get(list(TABS)[bar.currentIndex()], True):
                bar.setCurrentIndex(0)
            for at, name in enumerate(TABS):
                # Qt forgets to lay the bar out again if the last call changes nothing.
                if bar.isTabVisible(at) != offered.get(name, True):
                    bar.setTabVisible(at, offered.get(name, True))
        return list(TABS)[bar.currentIndex()]

    def _has_content(self, name: str) -> bool:
        study = self.session.study
        if name == "runs":
            return bool(study and (study.runs or study.recipe.photos or name in self._tabs))
        return self.session.model is not None

    def _gather_evidence(self) -> list[Evidence]:
        run, model, found = self.session.run, self.session.model, []
        separate = run.separate_test if run else None
        if run:
            found.append(Evidence("Ordinary test", run.validation, run.findings))
            if test := run.site_test:
                findings = (*test.validation.findings, *run.cautions)
                found.append(Evidence(f"At a new {test.group}", test.validation, findings))
        elif model and self._loose_test and self._loose_test[0] is model.network:
            separate = self._loose_test[1]
        if separate:
            validation = separate.validation
            found.append(
                Evidence(f"Separate: {separate.title}", validation, validation.findings, separate)
            )
        return found

    def _choose_evidence(self) -> Evidence | None:
        if not self._evidence:
            return None
        at = next((i for i, e in enumerate(self._evidence) if e.validation is self._wanted), 0)
        self.source.clear()
        self.source.addItems([each.title for each in self._evidence])
        self.source.setCurrentIndex(at)
        self.source.setVisible(len(self._evidence) > 1)
        return self._evidence[at]

    def _show_test(self, validation: Validation) -> None:
        self._wanted = validation
        self.refresh()

    def _show_missed(self, label: int) -> None:
        shown = self._choose_evidence()
        if shown and (summary := self._summaries.get(shown.validation)):
            if shown.separate:
                self.go_to("mistakes")
            self.tab("mistakes").show_evidence(shown, summary)
            self.tab("mistakes").open_cell(label, None)

    def _summarise(self) -> bool:
        """Say whether all scores are worked out, and if not, have that done."""
        runs = self.session.study.runs if self.session.study else ()
        sites = [run.site_test for run in runs if run.site_test]
        needed = [run.validation for run in runs] + [test.validation for test in sites]
        needed += [each.validation for each in self._evidence]
        known = self._summaries = {v: self._summaries[v] for v in needed if v in self._summaries}
        if known.keys() >= set(needed):
            return True

        def work(progress: Progress) -> dict[Validation, Summary]:
            for test in sites:
                progress("Scoring", 0, len(test.sites))
            return {each: known.get(each) or Summary.of(each) for each in set(needed)}

        def done(summaries: dict[Validation, Summary]) -> None:
            self._summaries = summaries
            self.refresh()

        self._scoring.start(work, done)
        return False

    def _warn_if_stale(self) -> None:
        session, run = self.session, self.session.run
        reason = session.why_stale(run) if run and session.prepared else None
        text = f"These results are out of date: {reason}." if reason else ""
        if not text:
            self.messages.clear("stale")
        elif text != self.messages.text("stale"):
            self.messages.warning("stale", text)

    def _wait(self, title: str, text: str = "", step: str = "") -> None:
        self.waiting.set_text(title, text)
        self.first_step.setText(step)
        self.first_step.setVisible(bool(step))
        self._stack.setCurrentWidget(self.waiting)
