"""The commands that change labels, classes and the set of samples."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QInputDialog, QWidget

from lvqstudio.data.dataset import UNLABELLED
from lvqstudio.data.spelling import counted, printable
from lvqstudio.gui.exporting import SHEET_FILTER
from lvqstudio.gui.session import Session
from lvqstudio.gui.source_dialog import TABLE_FILTER, choose_labels
from lvqstudio.gui.widgets import dialogs
from lvqstudio.gui.widgets.thumbnails import thumbnails
from lvqstudio.study.browsing import noun_for
from lvqstudio.study.edits import Edits, class_named
from lvqstudio.study.extending import add_photos
from lvqstudio.study.locating import locate_photos
from lvqstudio.study.sheets import write_labels
from lvqstudio.study.study import Study


class Editor:
    def __init__(self, session: Session, parent: QWidget) -> None:
        self._session, self._parent = session, parent

    @property
    def study(self) -> Study:
        assert self._session.study is not None
        return self._session.study

    def relabel(self, names: Sequence[str], label: str) -> None:
        if names:
            step = f"Label {self._count(names)} as {label or 'having no class'}"
            self._edit(self.study.edits.with_label(names, label), step)

    def relabel_as_new(self, names: Sequence[str]) -> None:
        if label := class_named(self._ask_name("New class"), self.study.classes):
            self.relabel(names, label)

    def toggle_excluded(self, names: Sequence[str]) -> None:
        if names:
            exclude = not self.study.edits.excluded.issuperset(names)
            step = f"{'Exclude' if exclude else 'Include'} {self._count(names)}"
            self._edit(self.study.edits.with_excluded(names, exclude), step)

    def use_class(self, name: str, used: bool) -> None:
        step = f"{'Use' if used else 'Leave out'} the class {name}"
        self._edit(self.study.edits.with_classes_used([name], used), step)

    def rename(self, old: Sequence[str]) -> None:
        """Rename a class. Several classes, or the name of another, make a merge."""
        text = self._ask_name("Merge classes" if len(old) > 1 else "Rename class", old[0])
        study = self.study
        new = class_named(text, (name for name in study.classes if name not in old))
        if new and [new] != old:
            verb = "Merge into" if len(old) > 1 or new in study.classes else "Rename class to"
            self._edit(study.edits.with_classes_renamed(study.dataset, old, new), f"{verb} {new}")

    def add_folder(self, unlabelled: Callable[[list[str], str], object]) -> None:
        """Add a folder, and pass on its photos that have no class, with its name as a class."""
        folder = dialogs.choose_folder(self._parent, "Add a folder of photos")
        if folder is None:
            return
        count = len(self.study.loaded)

        def added() -> None:
            data = self.study.dataset
            new = zip(data.names[count:], data.labels[count:], strict=True)
            if bare := [name for name, label in new if label == UNLABELLED]:
                unlabelled(bare, class_named(printable(folder.name), self.study.classes))

        self._session.change_slowly(
            lambda study, progress: add_photos(study, [folder], None, progress), "Add photos", added
        )

    def add_sheet(self) -> None:
        if sheet := dialogs.choose_file(self._parent, "Add a label sheet", TABLE_FILTER):
            choose_labels(self._parent, self._session, sheet)

    def locate(self) -> None:
        if folder := dialogs.choose_folder(self._parent, "Where are the photos now?"):
            thumbnails().forget()
            self._session.change_slowly(
                lambda study, progress: locate_photos(study, [folder], progress), "Find photos"
            )

    def export(self) -> None:
        session, study = self._session, self.study
        name = f"{study.loaded.title} labels.csv"
        if path := dialogs.choose_save(self._parent, "Export labels", name, SHEET_FILTER):
            session.writing.start(
                lambda progress: write_labels(study, path, progress),
                lambda _: session.notified.emit(f"Saved {path.name}"),
            )

    def _ask_name(self, title: str, text: str = "") -> str:
        history = self._session.history
        name, given = QInputDialog.getText(self._parent, title, "Name of the class", text=text)
        return name if given and self._session.history is history else ""

    def _count(self, names: Sequence[str]) -> str:
        return counted(len(names), noun_for(self.study))

    def _edit(self, edits: Edits, step: str) -> None:
        self._session.change(replace(self.study, edits=edits), step)
