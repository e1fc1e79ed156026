"""Opening whatever the user picks or drops: photos, a table, a project, a model or a lesson."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress
from lvqstudio.data.loading import Source, is_table, preview
from lvqstudio.gui import preferences
from lvqstudio.gui.exporting import MODEL_FILTER
from lvqstudio.gui.projects import PROJECT_FILTER, Projects
from lvqstudio.gui.session import Session
from lvqstudio.gui.source_dialog import TABLE_FILTER, SourceDialog, choose_labels
from lvqstudio.gui.widgets import dialogs
from lvqstudio.gui.widgets.thumbnails import thumbnails
from lvqstudio.lessons import LESSON_SUFFIX
from lvqstudio.model.model import MODEL_SUFFIX, Model, load_model
from lvqstudio.study.extending import labels_photos
from lvqstudio.study.project import PROJECT_SUFFIX, open_project
from lvqstudio.study.study import Study


class Opener(QObject):
    lesson_requested = Signal(Path)

    def __init__(self, session: Session, projects: Projects, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._projects, self._window = session, projects, window

    def ask_for_photos(self) -> None:
        if folder := dialogs.choose_folder(self._window, "Open a folder of photos"):
            self.open([folder])

    def ask_for_table(self) -> None:
        if path := dialogs.choose_file(self._window, "Open a table", TABLE_FILTER):
            self.open_source(Source((path.absolute(),)))

    def ask_for_project(self) -> None:
        self._ask("Open a project", PROJECT_FILTER)

    def ask_for_model(self) -> None:
        self._ask("Open a model", MODEL_FILTER)

    def open(self, paths: Sequence[Path]) -> None:
        """Open one file of any kind, or folders of photos with or without a label sheet."""
        paths = [path.absolute() for path in paths]
        first, suffix = paths[0], "" if paths[0].is_dir() else paths[0].suffix.lower()
        sheets = [path for path in paths if is_table(path)]
        if suffix == MODEL_SUFFIX:
            self._session.loading.start(
                lambda _: load_model(first), lambda model: self._model_opened(model, first)
            )
        elif suffix == LESSON_SUFFIX:
            self.lesson_requested.emit(first)
        elif suffix == PROJECT_SUFFIX:
            self._load(lambda progress: open_project(first, progress), project=first)
        elif sheets == [first] == paths and (study := self._session.study):
            self._label_or_open(study, first)
        elif len(sheets) == 1 < len(paths):
            self.open_source(Source(tuple(p for p in paths if p != sheets[0]), labels=sheets[0]))
        else:
            self.open_source(Source(tuple(paths)))

    def open_source(self, source: Source) -> None:
        """Open data, asking for the worksheet or the columns where they are not clear."""

        def work(progress: Progress) -> Study | None:
            try:
                return Study.open(source, progress)
            except InputError:
                if preview(source, progress).needs_a_choice:
                    return None
                raise

        self._load(work, source)

    def open_demo(self) -> None:
        def work(progress: Progress) -> Study:
            from lvqstudio.data.demo import demo_folder

            return Study.open(Source((demo_folder(progress),)), progress)

        self._load(work)

    def _label_or_open(self, study: Study, sheet: Path) -> None:
        history = self._session.history

        def decided(labels_them: bool) -> None:
            if labels_them and self._session.history is history:
                self._session.page_requested.emit("data")
                choose_labels(self._window, self._session, sheet)
            else:
                self.open_source(Source((sheet,)))

        self._session.loading.start(lambda progress: labels_photos(sheet, study, progress), decided)

    def _ask(self, title: str, filters: str) -> None:
        if path := dialogs.choose_file(self._window, title, filters):
            self.open([path])

    def _load(
        self,
        work: Callable[[Progress], Study | None],
        source: Source | None = None,
        project: Path | None = None,
    ) -> None:
        def begin(study: Study) -> None:
            thumbnails().forget()
            self._session.start(study)
            if project:
                self._projects.opened(project)
            if origin := self._projects.path or (source and source.paths and source.paths[0]):
                preferences.remember(origin)
            self._session.page_requested.emit("data")
            codes = {finding.code for finding in study.loaded.findings}
            if source and "unused-sheet" in codes and not study.classes:
                choose_labels(self._window, self._session)

        def loaded(study: Study | None) -> None:
            if study:
                # Asking only now keeps the old work if the new data cannot be read.
                self._projects.when_safe(lambda: begin(study))
            elif source:
                SourceDialog(self._window, source, self.open_source).open()

        self._session.loading.start(work, loaded)

    def _model_opened(self, model: Model, path: Path) -> None:
        preferences.remember(path)
        self._session.use_model(model, path.name)
        self._session.page_requested.emit("diagnose")
