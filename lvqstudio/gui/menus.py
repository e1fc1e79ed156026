"""One table of actions, from which the menus and the shortcuts are built."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence

from lvqstudio.gui import preferences
from lvqstudio.gui.exporting import export_parameters, prototype_pictures, save_model
from lvqstudio.gui.manual import Manual, show_about
from lvqstudio.gui.rail import STOPS
from lvqstudio.gui.reporting import save_report
from lvqstudio.gui.sites import adapt_model, merge_models

if TYPE_CHECKING:
    from lvqstudio.gui.window import MainWindow

_Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class _Entry:
    name: str
    text: str
    act: Callable[[], object]
    shortcut: str | _Key = ""
    needs: Callable[[], object] = lambda: True


def _table(window: MainWindow) -> dict[str, list[_Entry | None]]:
    session, opener, projects = window.session, window.opener, window.projects

    def study() -> object:
        return session.study

    def model() -> object:
        return session.model

    def undoable() -> object:
        return session.history and session.history.to_undo

    def redoable() -> object:
        return session.history and session.history.to_redo

    return {
        "&File": [
            _Entry("photos", "Open &photos…", opener.ask_for_photos, _Key.Open),
            _Entry("table", "Open &table…", opener.ask_for_table, "Ctrl+T"),
            _Entry("project", "&Open project…", opener.ask_for_project, "Ctrl+Shift+O"),
            _Entry("model", "Open mo&del…", opener.ask_for_model),
            None,
            _Entry("save", "&Save project", projects.save, _Key.Save, study),
            _Entry(
                "save-as",
                "Save project &as…",
                partial(projects.save, ask=True),
                "Ctrl+Shift+S",
                study,
            ),
            _Entry(
                "save-model", "Save &model…", partial(save_model, window, session), "Ctrl+E", model
            ),
            _Entry(
                "save-pictures",
                "Save model &with pictures…",
                partial(save_model, window, session, pictures=True),
                needs=partial(prototype_pictures, session),
            ),
            _Entry(
                "export",
                "&Export prototypes and Λ…",
                partial(export_parameters, window, session),
                needs=model,
            ),
            _Entry(
                "save-report",
                "Save &report…",
                partial(save_report, window, session),
                "Ctrl+R",
                lambda: session.run,
            ),
            None,
            _Entry("quit", "&Quit", window.close, "Ctrl+Q"),
        ],
        "&Edit": [
            _Entry("undo", "&Undo", session.undo, _Key.Undo, undoable),
            _Entry("redo", "&Redo", session.redo, _Key.Redo, redoable),
            None,
            _Entry(
                "deselect",
                "&Clear selection",
                partial(session.select, ()),
                "Esc",
                lambda: session.selection.names,
            ),
        ],
        "&Model": [
            _Entry(
                "adapt", "&Adapt to a new site…", partial(adapt_model, window, session), "", model
            ),
            _Entry("merge", "&Merge models…", partial(merge_models, window, session)),
        ],
        "&View": [
            *(
                _Entry(f"go-{name}", stop.title, partial(window.go_to, name), f"Ctrl+{place}")
                for place, (name, stop) in enumerate(STOPS.items())
            ),
            None,
            _Entry("look-system", "Colours of the &system", partial(window.set_look, "system")),
            _Entry("look-light", "&Light", partial(window.set_look, "light")),
            _Entry("look-dark", "&Dark", partial(window.set_look, "dark")),
        ],
        "&Help": [
            _Entry("manual", "&Manual", lambda: Manual(window).show(), "F1"),
            _Entry("demo", "Try the &demo", opener.open_demo),
            None,
            _Entry("about", "&About LVQ Studio", partial(show_about, window)),
        ],
    }


class Menus:
    """Fills the window's menu bar, and keeps each action enabled only while it can work."""

    def __init__(self, window: MainWindow) -> None:
        self._session = window.session
        self.actions: dict[str, QAction] = {}
        self._entries: list[_Entry] = []
        looks = QActionGroup(window)
        for title, entries in _table(window).items():
            menu = window.menuBar().addMenu(title)
            for entry in entries:
                if entry is None:
                    menu.addSeparator()
                    continue
                action = self.actions[entry.name] = menu.addAction(entry.text)
                action.setShortcut(QKeySequence(entry.shortcut))
                action.triggered.connect(lambda _=False, act=entry.act: act())
                self._entries.append(entry)
                if entry.name.startswith("look-"):
                    looks.addAction(action).setCheckable(True)
        self.actions[f"look-{preferences.look()}"].setChecked(True)
        self._session.changed.connect(self._refresh)
        self._session.selection_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        for entry in self._entries:
            self.actions[entry.name].setEnabled(bool(entry.needs()))
        history = self._session.history
        steps = (history.to_undo, history.to_redo) if history else (None, None)
        for name, step in zip(("undo", "redo"), steps, strict=True):
            what = f": {step.replace('&', '&&')}" if step else ""
            self.actions[name].setText(f"&{name.capitalize()}{what}")
