"""A frame on show: the list of prototypes, the tabs, and what clicks in them select."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QComboBox, QTabWidget, QWidget

from lvqstudio.common.arrays import Floats
from lvqstudio.gui.pages.train.balls import Balls
from lvqstudio.gui.pages.train.views import AllBlocks, History, Overview, Sight, View
from lvqstudio.gui.pages.train.weights import InsideBlock, Weights
from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets.basics import Card, ElidedLabel, column, row
from lvqstudio.gui.widgets.gallery import Gallery, GalleryItem
from lvqstudio.plots.legend import names_by_colour
from lvqstudio.study.frames import Frame, telling_block

_NEIGHBOURS = 12
_PHOTO_MS = 300
_VIEWS: dict[str, type[View]] = {
    "Overview": Overview,
    "All blocks": AllBlocks,
    "Weights": Weights,
    "Inside a block": InsideBlock,
    "Coverage": Balls,
    "Cost": History,
}


class Tabs(QTabWidget):
    """`prototypes` belongs to it, but the page decides where that stands."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.sight: Sight | None = None
        self._wanted_block = ""
        """The block that the user chose. Until then, the most telling is shown."""
        self._views: dict[str, View] = {}
        self.gallery = Gallery(
            empty="They appear here when you press Play.", largest=220, by_caption=True
        )
        self.gallery.setAccessibleName("Prototypes")
        self.gallery.selection_changed.connect(self._choose)
        self._caption = ElidedLabel(role="hint")
        self.prototypes = Card(self._caption, (self.gallery, 1), title="Prototypes", margin=10)
        self.prototypes.body.setSpacing(2)
        # Photos that changed with every epoch would only flicker.
        self._photo_timer = QTimer(self, singleShot=True, interval=_PHOTO_MS)
        self._photo_timer.timeout.connect(self._list_prototypes)
        self.block = QComboBox()
        self.block.setAccessibleName("The block to show")
        self.block.setToolTip("The block to show")
        self.block.setFixedWidth(10 * self.fontMetrics().height())
        self.block.activated.connect(self._show_block)
        corner = QWidget()
        corner.setLayout(row(self.block))
        self.setCornerWidget(corner, Qt.Corner.TopRightCorner)
        for name in _VIEWS:
            holder = QWidget()
            holder.setLayout(column())
            self.addTab(holder, name)
        self.currentChanged.connect(self._draw)
        session.selection_changed.connect(self._selection_changed)

    @property
    def view(self) -> View:
        """The view of the open tab, which is built on first use."""
        name = self.tabText(self.currentIndex())
        if name not in self._views:
            view = self._views[name] = _VIEWS[name]()
            view.prototype_clicked.connect(self._click_prototype)
            view.samples_chosen.connect(self._select_samples)
            view.block_clicked.connect(self._show_block)
            layout = self.currentWidget().layout()
            assert layout is not None
            layout.addWidget(view)
            view.show()
        return self._views[name]

    def clear_frame(self) -> None:
        self.sight = None
        self.gallery.set_items(())
        self._caption.clear()
        for view in self._views.values():
            view.forget()

    def show_frame(self, frame: Frame, history: Floats, epoch: int, length: int) -> None:
        old = self.sight
        if old and old.frame.cast is frame.cast:
            self.sight = replace(old, frame=frame, history=history, epoch=epoch, length=length)
            if epoch == length:
                self.sight = replace(self.sight, block=self._choose_block(frame))
            if frame.nearest != old.frame.nearest and not self._photo_timer.isActive():
                self._photo_timer.start()
        else:
            self.clear_frame()
            colours = np.array([self._session.class_index(name) for name in frame.cast.classes])
            names = names_by_colour(frame.cast.classes, self._session.class_index)
            titles = frame.model.recipe.block_titles
            self.block.clear()
            self.block.addItems(titles)
            block = self._choose_block(frame)
            selected = self._selected_rows(frame)
            self.sight = Sight(frame, colours, names, selected, (), block, history, epoch, length)
            for tab, kind in enumerate(_VIEWS.values()):
                self.setTabVisible(tab, len(titles) > 1 or not kind.needs_several_blocks)
            self._list_prototypes()
        self._draw()

    def _choose_block(self, frame: Frame) -> int:
        titles, wanted = frame.model.recipe.block_titles, self._wanted_block
        block = titles.index(wanted) if wanted in titles else telling_block(frame.model)
        self.block.setCurrentIndex(block)
        return block

    def _draw(self) -> None:
        if self.sight:
            self.block.setVisible(self.view.shows_one_block and self.block.count() > 1)
            self.view.draw(self.sight)

    def _list_prototypes(self) -> None:
        if self.sight is None:
            return
        frame, items = self.sight.frame, []
        pictures = frame.model.pictures
        for at, name in enumerate(frame.prototype_names):
            nearest = frame.nearest[at] if frame.nearest else ""
            source = self._session.photo(nearest) or (pictures[at] if pictures else None)
            is_row = nearest and not frame.model.recipe.photos
            detail, colour = f"Row {nearest}" if is_row else "", self.sight.prototype_labels[at]
            tip = "" if is_row else nearest
            items.append(GalleryItem(source, name, detail, int(colour), tooltip=tip))
        photos = any(item.source for item in items)
        self._caption.setText(
            f"Each with its nearest {'photo' if photos else 'row'}" * bool(photos or frame.nearest)
        )
        # Tiles are as narrow as their names allow, so that many are in view.
        longest = max(map(self.fontMetrics().horizontalAdvance, frame.prototype_names)) + 20
        least = 64 if len(items) > 6 else 100
        self.gallery.set_tile_size(min(max(longest, least), 100 if photos else 200))
        self.gallery.set_items(items)

    def _show_block(self, block: int) -> None:
        if self.sight:
            self.sight = replace(self.sight, block=block)
            self.block.setCurrentIndex(block)
            self._wanted_block = self.block.currentText()
            self._draw()

    def _click_prototype(self, prototype: int) -> None:
        self.gallery.set_selected([prototype])
        self._choose([prototype])

    def _choose(self, prototypes: Sequence[int]) -> None:
        if self.sight is None:
            return
        frame = self.sight.frame
        self.sight = replace(self.sight, chosen=tuple(prototypes))
        self._draw()
        if len(prototypes) == 1:
            title = f"Nearest to {frame.prototype_names[prototypes[0]]}"
            self._session.select(frame.neighbours(prototypes[0], _NEIGHBOURS), title)
        else:
            nearest = (frame.nearest[at] for at in prototypes if frame.nearest)
            self._session.select(dict.fromkeys(nearest), "Nearest to these prototypes")

    def _select_samples(self, rows: Sequence[int], title: str) -> None:
        if self.sight:
            if not rows and not title:
                self.gallery.set_selected(())
                self._choose(())
            self._session.select((self.sight.frame.cast.names[row] for row in rows), title)

    def _selected_rows(self, frame: Frame) -> list[int]:
        rows = frame.cast.rows
        return [rows[name] for name in self._session.selection.names if name in rows]

    def _selection_changed(self) -> None:
        if self.sight:
            self.sight = replace(self.sight, selected=self._selected_rows(self.sight.frame))
            self._draw()
