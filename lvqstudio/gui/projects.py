"""Saving the study as a project, autosaving it, and asking before work is lost."""

import uuid
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from lvqstudio.common.files import state_folder
from lvqstudio.common.progress import Progress
from lvqstudio.gui import preferences
from lvqstudio.gui.exporting import choose_model_file, write_file
from lvqstudio.gui.session import Session
from lvqstudio.gui.tasks import Task
from lvqstudio.gui.widgets import dialogs
from lvqstudio.model.model import MODEL_SUFFIX, Model
from lvqstudio.study.locating import with_all_digests
from lvqstudio.study.project import PROJECT_SUFFIX, save_project

PROJECT_FILTER = f"LVQ Studio projects (*{PROJECT_SUFFIX})"
_AUTOSAVE_MS = 2000
_Button = QMessageBox.StandardButton


def _autosave_folder() -> Path:
    return state_folder() / "autosave"


def _lock_of(autosave: Path) -> QLockFile:
    lock = QLockFile(str(autosave.with_suffix(".lock")))
    # However old it is, a lock is stale only once its process has ended.
    lock.setStaleLockTime(0)
    return lock


def abandoned_autosaves() -> list[Path]:
    """Return the work of windows that ended without closing, the newest first."""
    paths = _autosave_folder().glob(f"*{PROJECT_SUFFIX}")
    free = (path for path in paths if _lock_of(path).tryLock(0))
    return sorted(free, key=lambda path: path.stat().st_mtime, reverse=True)


class Projects(QObject):
    """Knows where the open study is saved, and whether it has changed since."""

    changed = Signal()

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self.path: Path | None = None
        self.autosaving = Task(self)
        self._saved_revision = self._autosaved_revision = 0
        self._autosave: tuple[Path, QLockFile] | None = None
        self._timer = QTimer(self, interval=_AUTOSAVE_MS, singleShot=True)
        self._timer.timeout.connect(self._save_a_copy)
        session.changed.connect(self._session_changed)
        session.replaced.connect(self._session_replaced)
        session.unsaved_model_left.connect(self._offer_to_save, Qt.ConnectionType.QueuedConnection)

    @property
    def unsaved(self) -> bool:
        history = self._session.history
        return history is not None and history.revision != self._saved_revision

    def opened(self, path: Path) -> None:
        """Take note that the study came from this project, or from this autosave."""
        if path.parent == _autosave_folder():
            self._saved_revision = -1
            self._hold(path)
        else:
            self.path = path
        self.changed.emit()

    def save(self, then: Callable[[], object] | None = None, *, ask: bool = False) -> None:
        """Save in the background, asking where if need be, and go on only if that worked."""
        if self._session.study is None:
            return
        path = self.path
        if path is None or ask:
            name = f"{self._session.study.loaded.title}{PROJECT_SUFFIX}"
            path = dialogs.choose_save(self._window, "Save project", name, PROJECT_FILTER)
        history = self._session.history
        if path is None or history is None:
            return
        study, revision = history.study, history.revision

        def work(progress: Progress) -> None:
            save_project(with_all_digests(study, progress), path)

        def saved() -> None:
            preferences.remember(path)
            if self._session.history is history:
                self.path, self._saved_revision = path, revision
                if not self.unsaved:
                    self.drop_autosave()
                self.changed.emit()
                if then:
                    self._when_project_is_safe(then)

        write_file(self._session, path, work, saved)

    def when_safe(self, action: Callable[[], object]) -> None:
        """Do something that ends the study, once its work is saved or given up."""
        unsaved = self._session.unsaved_model
        answer = self._ask_about_model(unsaved[1]) if unsaved else _Button.Discard
        if answer == _Button.Discard:
            self._when_project_is_safe(action)
        elif answer == _Button.Save and unsaved:
            self._save_model(*unsaved, lambda: self._when_project_is_safe(action))

    def drop_autosave(self) -> None:
        self._timer.stop()
        self.autosaving.abandon(wait=True)
        if self._autosave:
            (path, lock), self._autosave = self._autosave, None
            path.unlink(missing_ok=True)
            lock.unlock()

    def _when_project_is_safe(self, action: Callable[[], object]) -> None:
        question = "Save your edits and runs as a project first?"
        answer = self._ask(question) if self.unsaved else _Button.Discard
        if answer == _Button.Save:
            self.save(action)
        elif answer == _Button.Discard:
            action()

    def _offer_to_save(self, model: Model, name: str) -> None:
        """Ask until a model that is no longer the current one is saved or given up."""
        while self._ask_about_model(name, may_cancel=False) == _Button.Save:
            if self._save_model(model, name):
                return

    def _save_model(
        self, model: Model, name: str, then: Callable[[], object] = lambda: None
    ) -> bool:
        path = choose_model_file(self._window, name.replace(MODEL_SUFFIX, ""))
        if path is None:
            return False

        def saved() -> None:
            self._session.model_saved(model, path)
            then()

        write_file(self._session, path, lambda _: replace(model, pictures=()).save(path), saved)
        return True

    def _ask_about_model(self, name: str, may_cancel: bool = True) -> int:
        return self._ask(f"The model “{name}” was never saved. Save it now?", may_cancel)

    def _ask(self, question: str, may_cancel: bool = True) -> int:
        box = QMessageBox(QMessageBox.Icon.Question, "Unsaved work", question, parent=self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setStandardButtons(_Button.Save | _Button.Discard)
        if may_cancel:
            box.addButton(_Button.Cancel)
        box.setDefaultButton(_Button.Save)
        return box.exec()

    def _session_replaced(self) -> None:
        self.drop_autosave()
        self.path, self._saved_revision, self._autosaved_revision = None, 0, 0

    def _session_changed(self) -> None:
        history = self._session.history
        behind = history is not None and history.revision != self._autosaved_revision
        if behind and self.unsaved and not self._timer.isActive():
            self._timer.start()
        self.changed.emit()

    def _hold(self, path: Path) -> None:
        self._autosave = (path, _lock_of(path))
        self._autosave[1].tryLock(0)

    def _save_a_copy(self) -> None:
        history = self._session.history
        if history is None or self.autosaving.running:
            self._timer.start()
            return
        if self._autosave is None:
            _autosave_folder().mkdir(parents=True, exist_ok=True)
            self._hold(_autosave_folder() / f"{uuid.uuid4().hex}{PROJECT_SUFFIX}")
        assert self._autosave is not None
        study, path = history.study, self._autosave[0]
        self._autosaved_revision = history.revision
        self.autosaving.start(lambda _: save_project(study, path), lambda _: None)
