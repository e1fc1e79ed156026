"""The tabs that look at one photo, above a strip to pick it from."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from lvqstudio.gui.inspector import sample_items
from lvqstudio.gui.pages.base import Page
from lvqstudio.gui.pages.features.lookup import Lookup
from lvqstudio.gui.pages.features.tabs import BlockTab, ColoursTab, MaskTab, Subject
from lvqstudio.gui.widgets.basics import column
from lvqstudio.gui.widgets.gallery import Gallery, GalleryItem
from lvqstudio.study.averages import classes_in_turn
from lvqstudio.study.study import Study

_TILE = 72


class PhotoViews(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._session, self._block = page.session, ""
        self.colours, self.block, self.masks = ColoursTab(page), BlockTab(page), MaskTab(page)
        self._tabs = (self.colours, self.block, self.masks)
        self.tabs = QTabWidget()
        titles = ("Colours and keypoints", "The chosen block", "Leaf mask")
        for tab, title in zip(self._tabs, titles, strict=True):
            self.tabs.addTab(tab, title)
        self.strip = Gallery(_TILE)
        self.strip.setAccessibleName("The photo to look at")
        self.strip.setWrapping(False)
        self.strip.setSelectionMode(Gallery.SelectionMode.SingleSelection)
        self.strip.setHorizontalScrollMode(Gallery.ScrollMode.ScrollPerPixel)
        self.strip.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.strip.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.strip.setFixedHeight(_TILE + self.fontMetrics().height() + 22)
        self.setLayout(column((self.tabs, 1), self.strip, spacing=4))
        self._tiles = Lookup[tuple[list[str], list[GalleryItem]]](
            page.new_task("strip"), self._fill_strip
        )
        self.tabs.currentChanged.connect(self._show_tab)
        self.strip.selection_changed.connect(self._picked)
        self.forget()

    def forget(self) -> None:
        self.name = ""
        self._names: list[str] = []
        self.strip.set_items(())
        self._tiles.forget()
        for tab in self._tabs:
            tab.forget()

    def show_block(self, study: Study, block: str) -> None:
        session, self._block = self._session, block
        skipped = session.prepared.measured.dataset.skipped if session.prepared else ()
        unreadable = frozenset(each.path for each in skipped)

        def work(_: object) -> tuple[list[str], list[GalleryItem]]:
            names = classes_in_turn(study, unreadable)
            tiles = zip(names, sample_items(session, names), strict=False)
            return names, [
                GalleryItem(t.source, t.detail, "", t.class_index, dimmed=t.dimmed, tooltip=name)
                for name, t in tiles
            ]

        self._tiles.ask((study.loaded, study.edits, unreadable), work)
        self._show_tab()

    def _fill_strip(self) -> None:
        self._names, items = self._tiles.result or ([], [])
        self.strip.set_items(items)
        self._show_tab()

    def _picked(self, positions: list[int]) -> None:
        if positions:
            self._session.select([self._names[positions[0]]])

    def _show_tab(self) -> None:
        session, study = self._session, self._session.study
        wanted = (*session.selection.names[:1], self.name, *self._names[:1])
        self.name = next((name for name in wanted if session.photo(name)), "")
        if study is None or (path := session.photo(self.name)) is None:
            return
        if self.name in self._names:
            self.strip.set_selected([self._names.index(self.name)])
        subject = Subject(study, session.prepared, path, self._block)
        self._tabs[self.tabs.currentIndex()].show_subject(subject)
