"""What all pages share: the open study, its measured samples, the model and the selection."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from lvqstudio.common.progress import Progress
from lvqstudio.data.dataset import PhotoSet
from lvqstudio.evaluation.runs import Run, build
from lvqstudio.gui.tasks import Task, TaskQueue
from lvqstudio.model.model import MODEL_SUFFIX, Model
from lvqstudio.study.history import History
from lvqstudio.study.preparation import Prepared, prepare
from lvqstudio.study.study import Study


@dataclass(frozen=True)
class Selection:
    """The samples that the inspector shows and every view highlights."""

    names: tuple[str, ...] = ()
    title: str = ""


class Session(QObject):
    changed = Signal()
    """The study, its samples or the model is now another."""
    replaced = Signal()
    """Other data was opened, so all work on the old data must stop."""
    selection_changed = Signal()
    page_requested = Signal(str)
    notified = Signal(str)
    """A line for the foot of the window, such as "Saved"."""
    informed = Signal(str)
    """A message that stays above the page."""
    unsaved_model_left = Signal(object, str)
    """Another model has taken the place of this one, which exists nowhere else."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history: History | None = None
        self.selection = Selection()
        self.problem = ""
        """Why the samples could not be measured."""
        self.loading, self.preparing, self.building = Task(self), Task(self), Task(self)
        self.writing = TaskQueue(self)
        """For the user's files, such as projects, models and reports."""
        self.combining = Task(self)
        """For merging and adapting."""
        self._latest: Prepared | None = None
        self._opened: tuple[Model, str] | None = None
        self._waiting: list[Callable[[], object]] = []
        self.preparing.failed.connect(self._not_prepared)
        self.preparing.cancelled.connect(self._not_prepared)

    @property
    def study(self) -> Study | None:
        return self.history.study if self.history else None

    @property
    def prepared(self) -> Prepared | None:
        """The study's samples as numbers; None while they are being measured."""
        study, latest = self.study, self._latest
        return latest if study and latest and latest.study.has_samples_of(study) else None

    @property
    def run(self) -> Run | None:
        """The current run; None when there is none or the model came from a file."""
        return self.study.run if self.study and not self._opened else None

    @property
    def model(self) -> Model | None:
        """The one current model, which Save and Diagnose use."""
        return self._opened[0] if self._opened else self.run.model if self.run else None

    @property
    def model_name(self) -> str:
        return self._opened[1] if self._opened else self.run.name if self.run else ""

    @property
    def unsaved_model(self) -> tuple[Model, str] | None:
        """The current model and its name, if that is the name of neither a run nor a file."""
        opened = self._opened
        return opened if opened and not opened[1].lower().endswith(MODEL_SUFFIX) else None

    def why_stale(self, run: Run) -> str | None:
        """Say what has changed since a run was made, if anything."""
        study, prepared = self.study, self.prepared
        if study and prepared:
            return prepared.why_stale(run, study)
        return "the samples are not measured yet"

    def class_index(self, name: str) -> int:
        """Return the number that gives a class its colour and marker everywhere."""
        own = self.study.classes if self.study else ()
        known = dict.fromkeys((*own, *(self.model.classes if self.model else ()), name))
        return list(known).index(name)

    def photo(self, name: str) -> Path | None:
        """Return the file of one of the study's samples; None for a row of a table."""
        study = self.study
        if study is None or not isinstance(study.loaded, PhotoSet) or name not in study.rows:
            return None
        return study.loaded.paths[study.rows[name]]

    def start(self, study: Study) -> None:
        """Leave the present study for another."""
        self._waiting.clear()
        self.building.abandon()
        self.combining.abandon()
        self.history, self._latest, self._opened = History(study), None, None
        self.select(())
        self.replaced.emit()
        self.measure()

    def change(self, study: Study, description: str | None = None) -> None:
        """Go on to a changed study. With a description, such as "Relabel", it can be undone."""
        assert self.history is not None
        before = self.history.study
        self.history.change(study, description)
        self._moved_from(before)

    def change_slowly(
        self,
        work: Callable[[Study, Progress], Study],
        description: str,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Make a change that takes time. It starts again if the study changes meanwhile."""
        history, study = self.history, self.study
        assert study is not None

        def done(changed: Study) -> None:
            if self.study is study:
                self.change(changed, description)
                then()
            elif self.history is history:
                self.change_slowly(work, description, then)

        self.loading.start(lambda progress: work(study, progress), done)

    def undo(self) -> None:
        self._step(History.undo)

    def redo(self) -> None:
        self._step(History.redo)

    def measure(self) -> None:
        """Measure the samples and check them, in the background."""
        study, latest = self.study, self._latest
        assert study is not None
        self.problem = ""
        self.preparing.start(lambda progress: prepare(study, latest, progress), self._prepared)
        self.changed.emit()

    def when_prepared(self, action: Callable[[], object]) -> None:
        """Act now, or as soon as the samples are measured."""
        if self.prepared:
            action()
        elif self.study:
            self._waiting = [action]
            if not self.preparing.running:
                self.measure()

    def build(self) -> None:
        """Cross-validate the study's recipe, refit it, and make that the current model."""
        study, prepared = self.study, self.prepared
        if study is None or prepared is None:
            self.when_prepared(self.build)
            return

        def work(progress: Progress) -> Run:
            return build(prepared.samples, study.recipe, study.plan, prepared.findings, progress)

        self.building.start(work, self.add_run)

    def add_run(self, run: Run, make_current: bool = True) -> None:
        assert self.study is not None
        if make_current:
            self._replace_opened(None)
        self.change(self.study.with_run(run, make_current))

    def use_run(self, position: int) -> None:
        assert self.study is not None
        self._replace_opened(None)
        self.change(replace(self.study, current=position))

    def use_model(self, model: Model, name: str) -> None:
        """Make a model that belongs to no run, such as one from a file, the current one."""
        self._replace_opened((model, name))
        self.changed.emit()

    def model_saved(self, model: Model, path: Path) -> None:
        """Name the current model after its file, if it is this one and belongs to no run."""
        if self._opened and self._opened[0] is model:
            self._opened = (model, path.name)
            self.changed.emit()

    def update_model(self, model: Model) -> None:
        """Keep a change to the current model, such as another threshold."""
        if self.study and self.run:
            self.change(self.study.with_current_run(replace(self.run, model=model)))
        else:
            self._opened = (model, self.model_name)
            self.changed.emit()

    def select(self, names: Iterable[str], title: str = "") -> None:
        """Show these samples of the study in the inspector."""
        selection = Selection(tuple(names), title)
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def _replace_opened(self, opened: tuple[Model, str] | None) -> None:
        left, self._opened = self.unsaved_model, opened
        if left:
            self.unsaved_model_left.emit(*left)

    def _step(self, move: Callable[[History], None]) -> None:
        if self.history:
            before = self.history.study
            move(self.history)
            self._moved_from(before)

    def _moved_from(self, before: Study) -> None:
        study = self.study
        assert study is not None
        if study.has_samples_of(before):
            self.changed.emit()
        elif self.prepared:
            self.preparing.abandon()
            self.problem = ""
            self.changed.emit()
        elif self._still_measuring(study) and study.has_features_of(before):
            # Starting again at every edit would read all the photos again.
            self.changed.emit()
        else:
            self.measure()

    def _still_measuring(self, study: Study) -> bool:
        measured = self._latest is not None and self._latest.study.has_features_of(study)
        return self.preparing.running and not measured

    def _prepared(self, prepared: Prepared) -> None:
        assert self.history is not None
        self._latest = prepared
        self.history.learn_digests(prepared.digests)
        if self.prepared is None:
            self.measure()
            return
        waiting, self._waiting = self._waiting, []
        self.changed.emit()
        for action in waiting:
            action()

    def _not_prepared(self, problem: str = "") -> None:
        self.problem = problem
        self._waiting.clear()
        self.changed.emit()
