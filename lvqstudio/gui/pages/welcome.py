"""The first page: the ways in."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QToolButton, QWidget

from lvqstudio.data.loading import EXAMPLE_TABLES, Source
from lvqstudio.gui import preferences, style
from lvqstudio.gui.opening import Opener
from lvqstudio.gui.pages.base import Page
from lvqstudio.gui.projects import abandoned_autosaves
from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets.basics import Card, button, column, label, row
from lvqstudio.plots.text import plain_tooltip

_LONGEST_NAME = 40


class WelcomePage(Page):
    needs = "nothing"

    def __init__(self, session: Session, opener: Opener) -> None:
        super().__init__(session)
        self._opener = opener
        self.photos = _tile("Open photos", "folder-image", opener.ask_for_photos)
        self.table = _tile("Open table", "table", opener.ask_for_table)
        self.demo = _tile("Try the demo", "leaf", opener.open_demo)
        self.lessons = _tile("Lessons", "school", lambda: session.page_requested.emit("lessons"))
        tiles = (
            (self.photos, "A folder for each class, or photos with a label sheet"),
            (self.table, "CSV, TSV or xlsx, with a column for the class"),
            (self.demo, "Synthetic leaves: healthy, mosaic and spots"),
            (self.lessons, "How prototypes learn, step by step"),
        )
        ways = row(*((column(tile, _centred(text), None), 1) for tile, text in tiles), spacing=14)

        self.examples = {
            name: _link(
                name.capitalize(), "table", partial(opener.open_source, Source(example=name))
            )
            for name in EXAMPLE_TABLES
        }
        self.recent: list[QPushButton] = []
        self._no_recent = label("What you open or save will be listed here.", "hint", wrap=True)
        self._recent_list = column(self._no_recent, spacing=0)
        saved = (
            _link("Open a project…", "folder-open-outline", opener.ask_for_project),
            _link("Open a model…", "cube-outline", opener.ask_for_model),
        )
        cards = row(
            (Card(self._recent_list, None, title="Recent"), 2),
            (Card(column(*saved, spacing=0), None, title="Saved work"), 1),
            (Card(column(*self.examples.values(), spacing=0), None, title="Example tables"), 1),
            spacing=14,
        )
        middle = QWidget()
        middle.setMaximumWidth(900)
        headline = _centred("Turn leaf photos into a classifier that you can see into", "title")
        hint = _centred("Drop a folder or a file anywhere. Nothing leaves this computer.")
        middle.setLayout(column(None, column(headline, hint), ways, cards, None, spacing=24))
        self.content.setLayout(row(None, (middle, 100), None))

    def showEvent(self, event: QShowEvent) -> None:
        self._outdated = True
        super().showEvent(event)

    def refresh(self) -> None:
        for link in self.recent:
            link.hide()
            link.deleteLater()
        self.recent = [self._recent_link(path) for path in preferences.recent()]
        self._no_recent.setVisible(not self.recent)
        self.messages.clear("recovery")
        for path in abandoned_autosaves()[:1]:
            when = datetime.fromtimestamp(path.stat().st_mtime)
            text = f"LVQ Studio ended with unsaved work on {when:%d %B at %H:%M}."
            self.messages.info("recovery", text, ("Recover it", partial(self._opener.open, [path])))

    def _recent_link(self, path: Path) -> QPushButton:
        name = path.name if len(path.name) <= _LONGEST_NAME else f"{path.name[:_LONGEST_NAME]}…"
        link = _link(name.replace("&", "&&"), "history", partial(self._opener.open, [path]))
        link.setToolTip(plain_tooltip(str(path)))
        self._recent_list.addWidget(link)
        link.show()
        return link


def _tile(text: str, icon: str, action: Callable[[], object]) -> QToolButton:
    tile = QToolButton()
    tile.setText(text)
    tile.setIcon(style.icon(icon, "accent"))
    tile.setIconSize(QSize(52, 52))
    tile.setProperty("role", "tile")
    tile.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    tile.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    tile.clicked.connect(lambda: action())
    return tile


def _link(text: str, icon: str, action: Callable[[], object]) -> QPushButton:
    link = button(text, action, role="flat", icon=icon)
    link.setStyleSheet("text-align: left")
    return link


def _centred(text: str, role: str = "hint") -> QWidget:
    words = label(text, role, wrap=True)
    words.setAlignment(Qt.AlignmentFlag.AlignHCenter)
    return words
