"""The Diagnose page: new samples in, and for each a class, a margin, a status and the reasons."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QStackedWidget, QTabWidget

from lvqstudio.common.progress import Progress
from lvqstudio.data.dataset import UNLABELLED
from lvqstudio.data.headings import PHOTO_SUFFIXES
from lvqstudio.data.loading import is_table
from lvqstudio.data.spelling import counted, some_of
from lvqstudio.features.weights import weights_path
from lvqstudio.gui.exporting import SHEET_FILTER, write_file
from lvqstudio.gui.pages.base import Page
from lvqstudio.gui.pages.diagnose.counts import CountsView
from lvqstudio.gui.pages.diagnose.results import ResultsView
from lvqstudio.gui.pages.diagnose.threshold import ThresholdView
from lvqstudio.gui.pages.diagnose.why import WhyView
from lvqstudio.gui.session import Session
from lvqstudio.gui.sites import adapt_model
from lvqstudio.gui.source_dialog import TABLE_FILTER
from lvqstudio.gui.weights import ensure_weights
from lvqstudio.gui.widgets import dialogs
from lvqstudio.gui.widgets.basics import Card, ElidedLabel, EmptyState, button, column, row
from lvqstudio.gui.widgets.task_bar import TaskBar
from lvqstudio.lessons import LESSON_SUFFIX
from lvqstudio.model.diagnosis import Diagnosis, diagnose
from lvqstudio.model.model import MODEL_SUFFIX, Model
from lvqstudio.study.browsing import noun_for
from lvqstudio.study.outcomes import Outcome
from lvqstudio.study.project import PROJECT_SUFFIX
from lvqstudio.study.reviewing import Batch, Reviews, with_reviews

_PHOTO_FILTER = f"Photos (*{' *'.join(PHOTO_SUFFIXES)});;All files (*)"
_FOR_THE_WINDOW = (MODEL_SUFFIX, PROJECT_SUFFIX, LESSON_SUFFIX)

Reader = Callable[[Model, Progress], Batch]


class DiagnosePage(Page):
    needs = "model"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.reviews = Reviews()
        self.outcome: Outcome | None = None
        """What the current model says; None while that is being found."""
        self._read: Reader | None = None
        self._latest: Outcome | None = None
        self._model: Model | None = None
        self.diagnosing = self.new_task("diagnosing")

        self.choose_folder = button("Choose a folder…", self._ask_for_folder, icon="folder-open")
        self.choose_files = button("", self._ask_for_files, icon="file-outline")
        self.unlabelled = button("", self._take_unlabelled, icon="help-circle-outline")
        self.save = button("Save results…", self._save_results, icon="table-arrow-right")
        self.retrain = button("", self._add_and_retrain, role="primary")
        self.waiting = ElidedLabel(role="hint")
        self.see_into = button(
            "See into the model", lambda: session.page_requested.emit("results"), icon="eye-outline"
        )
        self.invitation = EmptyState("tray-arrow-down", "", "", self.see_into)
        self.results = ResultsView(session, self.reviews, self.new_task("listing"))
        self.why = WhyView(session, self.new_task("explaining"), self.new_task("regions"))
        self.counts = CountsView(session, self.new_task("counting"))
        self.threshold = ThresholdView(session)
        self._left, self.tabs = QStackedWidget(), QTabWidget()
        self._left.addWidget(Card((self.invitation, 1)))
        self._left.addWidget(self.results)
        self.tabs.addTab(self.why, "Why?")
        self.tabs.addTab(self.counts, "Counts")
        self.tabs.addTab(self.threshold, "When to say “unsure”")
        sources = (self.choose_folder, self.choose_files, self.unlabelled)
        keeping = (self.waiting, self.save, self.retrain)
        tools = row(*sources, (TaskBar(self.diagnosing), 100), None, *keeping)
        views = row((self._left, 1), (self.tabs, 1), spacing=12)
        self.content.setLayout(column(tools, (views, 1)))

        self.results.focused.connect(self._explain)
        self.results.reviewed.connect(self._show_reviews)
        self.counts.picked.connect(self.results.show_only)
        self.diagnosing.failed.connect(self._given_up)
        self.diagnosing.cancelled.connect(self._given_up)
        self._show(None)

    def take_drop(self, paths: list[Path]) -> bool:
        for_the_window = any(path.suffix.lower() in _FOR_THE_WINDOW for path in paths)
        model = self.session.model
        if model is None or for_the_window:
            return False
        if model.recipe.photos and self.session.study and all(map(is_table, paths)):
            return False  # It may be a label sheet.
        self._diagnose(lambda model, progress: Batch.read(paths, model.recipe, progress))
        return True

    def refresh(self) -> None:
        model, study = self.session.model, self.session.study
        assert model is not None
        photos = model.recipe.photos is not None
        self.choose_folder.setVisible(photos)
        self.see_into.setVisible(self.session.run is None)
        self.choose_files.setText("Choose photos…" if photos else "Choose a table…")
        self.invitation.set_text(
            "Drop new photos here" if photos else "Drop a table here",
            f"Each {'photo' if photos else 'row'} gets a class, and you see why.",
        )
        alike = study and photos == (study.recipe.photos is not None)
        self.unlabelled.setVisible(bool(study and alike and UNLABELLED in study.dataset.labels))
        if study:
            self.unlabelled.setText(f"The project's unlabelled {noun_for(study)}s")
        self.threshold.refresh()
        if model is not self._model and self._read:
            self._diagnose(self._read)
        self._show_reviews()

    def forget(self) -> None:
        self._model = None
        self._show(None)
        # Reviews wait, with their batch, for the project that they can be added to.
        if not self.reviews.not_added:
            self._read = self._latest = None
            self.reviews.take_back(list(self.reviews.labels))

    def may_close(self) -> bool:
        return not self.reviews.at_risk or self._ask_to_discard()

    def _ask_to_discard(self) -> bool:
        question = (
            f"You have {counted(len(self.reviews.at_risk), 'review')} on the Diagnose page that "
            "you have neither added to a project nor saved with the results. Close anyway?"
        )
        discard, cancel = QMessageBox.StandardButton.Discard, QMessageBox.StandardButton.Cancel
        answer = QMessageBox.question(self, "Unsaved reviews", question, discard | cancel, cancel)
        return answer == discard

    def _ask_for_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "Diagnose a folder of photos"):
            self.take_drop([folder])

    def _ask_for_files(self) -> None:
        model = self.session.model
        filters = _PHOTO_FILTER if model and model.recipe.photos else TABLE_FILTER
        if paths := dialogs.choose_files(self, "Diagnose", filters):
            self.take_drop(paths)

    def _take_unlabelled(self) -> None:
        if study := self.session.study:
            self._diagnose(lambda *_: Batch.unlabelled(study))

    def _diagnose(self, read: Reader) -> None:
        """Diagnose a new batch or, given the last reader again, the same one under a new model."""
        model = self.session.model
        assert model is not None
        latest = self._latest if read is self._read else None
        self._read, self._latest, self._model = read, latest, model
        if not (latest and latest.diagnosis.model.network is model.network):
            self._show(None)
        if model.recipe.photos and "deep" in model.recipe.photos.blocks and not weights_path():
            self.diagnosing.abandon()
            get = partial(ensure_weights, self, self.session, self._diagnose_again)
            text = "This model needs the weights of its deep block."
            self.messages.warning("diagnosing", text, ("Get the weights…", get))
            return

        def work(progress: Progress) -> tuple[Outcome, list[str]]:
            if latest and model.recipe.columns == latest.diagnosis.model.recipe.columns:
                batch, diagnosis = latest.batch, latest.diagnosis.under(model, progress)
            else:
                batch = read(model, progress)
                diagnosis = diagnose(model, batch.dataset, progress)
            return Outcome(batch, diagnosis, {}), _notes(diagnosis)

        self.diagnosing.start(work, lambda found: self._diagnosed(*found))

    def _diagnose_again(self) -> None:
        if self._read and self.session.model:
            self._diagnose(self._read)

    def _diagnosed(self, outcome: Outcome, notes: list[str]) -> None:
        self._latest = outcome
        self._show(outcome)
        if notes:
            self.messages.info("batch", " ".join(notes))
        if drift := outcome.diagnosis.drift:
            adapt = partial(adapt_model, self, self.session)
            self.messages.warning("drift", drift.message, ("Adapt…", adapt))

    def _given_up(self) -> None:
        if self._latest is None:
            self._read = None
        self._show(None)

    def _show(self, outcome: Outcome | None) -> None:
        arrived, self.outcome = outcome and not self.outcome, outcome
        self.messages.clear("batch", "drift", "regions")
        self.results.show_outcome(outcome)
        self._left.setCurrentIndex(int(outcome is not None))
        if outcome is None:
            self.tabs.setCurrentWidget(self.threshold)
            self._explain()
        for tab in (self.why, self.counts):
            self.tabs.setTabEnabled(self.tabs.indexOf(tab), outcome is not None)
        if arrived:
            self.tabs.setCurrentWidget(self.why)
        self.save.setEnabled(outcome is not None)
        self._show_reviews()

    def _explain(self) -> None:
        self.why.show_sample(self.outcome.diagnosis if self.outcome else None, self.results.current)

    def _reviewed_outcome(self) -> Outcome | None:
        shown = self.outcome
        return shown and Outcome(shown.batch, shown.diagnosis, dict(self.reviews.labels))

    def _show_reviews(self) -> None:
        study = self.session.study
        count = len(self.reviews.for_study(study)) if study else 0
        self.retrain.setVisible(count > 0)
        self.retrain.setText(f"Add {counted(count, 'review')} and retrain")
        self.counts.show_outcome(self._reviewed_outcome())
        waiting = next(iter(self.reviews.not_added), None) if not count else None
        self.waiting.setVisible(waiting is not None)
        self.waiting.setText(
            "Your reviews wait here until you open the project to retrain."
            if isinstance(waiting, Path)
            else "Reviews of these rows are saved with the results."
        )

    def _add_and_retrain(self) -> None:
        session = self.session
        if session.study and (labels := self.reviews.for_study(session.study)):

            def added() -> None:
                self.reviews.mark_kept(labels, added=True)
                self._show_reviews()
                session.build()

            session.change_slowly(
                lambda study, progress: with_reviews(study, labels, progress),
                f"Add {counted(len(labels), 'review')}",
                added,
            )

    def _save_results(self) -> None:
        if (outcome := self._reviewed_outcome()) is None:
            return
        name = f"{outcome.batch.dataset.title} results.csv"
        if path := dialogs.choose_save(self, "Save results", name, SHEET_FILTER):
            write_file(
                self.session,
                path,
                lambda _: outcome.write(path),
                lambda: self.reviews.mark_kept(outcome.own_reviews, added=False),
            )


def _notes(diagnosis: Diagnosis) -> list[str]:
    data = diagnosis.dataset
    notes = [finding.message for finding in data.findings]
    if data.skipped:
        first = data.skipped[0]
        others = f" Also left out: {some_of((s.path for s in data.skipped[1:]), 3)}."
        notes.append(f"Left out {first.path}: {first.reason}{others if data.skipped[1:] else ''}")
    if seen := diagnosis.seen_in_training:
        notes.append(f"The model was trained on {seen:,} of these, so they are no test of it.")
    return notes
