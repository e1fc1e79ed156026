"""A grid of photos that draws only what is in view."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QPointF,
    QRectF,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QBrush, QHelpEvent, QPainter, QPaintEvent, QResizeEvent, QTransform
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from lvqstudio.data.spelling import natural_key
from lvqstudio.gui import style
from lvqstudio.gui.widgets.thumbnails import Source, thumbnails
from lvqstudio.plots import theme
from lvqstudio.plots.canvas import CENTRE, Canvas
from lvqstudio.plots.text import plain_tooltip

Index = QModelIndex | QPersistentModelIndex

_PADDING = 5
_PICTURE_SHAPE = 0.8


@dataclass(frozen=True, slots=True)
class GalleryItem:
    """A photo, or with no `source` a row of a table."""

    source: Source | None
    caption: str
    detail: str = ""
    class_index: int | None = None
    badge: str = ""
    badge_colour: str = "accent"
    """A field of the palette, such as "warning" or "error"."""
    dimmed: bool = False
    tooltip: str = ""


class Gallery(QListView):
    """Thumbnails with captions. Signals and methods speak of positions in the items."""

    selection_changed = Signal(list)
    """The user has changed the selection."""
    item_clicked = Signal(int)
    item_activated = Signal(int)

    def __init__(
        self, tile: int = 128, empty: str = "", *, largest: int = 0, by_caption: bool = False
    ) -> None:
        """A few photos grow from `tile` up to `largest` pixels, as far as all stay in view."""
        super().__init__()
        self._largest, self._by_caption = largest, by_caption
        self._order: Sequence[int] = ()
        """The position of the item in each row of the view."""
        self.items: Sequence[GalleryItem] = ()
        self.empty_message = empty
        self._tile = tile
        self._has_pictures = self._has_details = self._quiet = False
        # A model written in Python would be called for every row each time the grid is laid out.
        self._model = QStringListModel(self)
        self.setObjectName("gallery")
        self.setModel(self._model)
        self.setItemDelegate(_Tile(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setUniformItemSizes(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(24)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(self._clicked)
        self.activated.connect(self._activated)
        self.selectionModel().selectionChanged.connect(self._selection_changed)
        thumbnails().arrived.connect(self._redraw)

    def set_items(self, items: Sequence[GalleryItem]) -> None:
        """Show items. If their captions are the same as before, selection and place are kept."""
        captions = [item.caption for item in items]
        same = captions == [item.caption for item in self.items]
        self.items = tuple(items)
        self._has_pictures = any(item.source is not None for item in items)
        self._has_details = any(item.detail for item in items)
        if not same:
            self._order = range(len(items))
            if self._by_caption:
                self._order = sorted(self._order, key=lambda at: natural_key(captions[at]))
                captions = [captions[at] for at in self._order]
            self._model.setStringList(captions)
        self._fit()
        self._redraw()

    def set_tile_size(self, tile: int) -> None:
        self._tile = tile
        self._fit()

    def selected(self) -> list[int]:
        runs = self.selectionModel().selection().toList()
        return sorted({at for run in runs for at in self._order[run.top() : run.bottom() + 1]})

    def set_selected(self, positions: Iterable[int], *, scroll: bool = True) -> None:
        """Select items without emitting `selection_changed`."""
        rows = np.unique(np.fromiter(positions, int))
        if rows.tolist() == self.selected():
            return
        if self._by_caption:
            rows = np.flatnonzero(np.isin(self._order, rows))
        selection, flags = QItemSelection(), QItemSelectionModel.SelectionFlag
        if len(rows):
            for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1):
                selection.select(self._model.index(int(run[0])), self._model.index(int(run[-1])))
        self._quiet = True
        self.selectionModel().clearSelection()
        self.selectionModel().select(selection, flags.Select)
        self._quiet = False
        if len(rows) and scroll:
            first = self._model.index(int(rows[0]))
            self.selectionModel().setCurrentIndex(first, flags.NoUpdate)
            self.scrollTo(first)

    def position_of(self, position: int) -> QPoint:
        """Return the centre of an item in the viewport."""
        return self.visualRect(self._model.index(self._order.index(position))).center()

    def item_at(self, index: Index) -> GalleryItem:
        return self.items[self._order[index.row()]]

    def _clicked(self, index: Index) -> None:
        self.item_clicked.emit(self._order[index.row()])

    def _activated(self, index: Index) -> None:
        self.item_activated.emit(self._order[index.row()])

    def _selection_changed(self) -> None:
        if not self._quiet:
            self.selection_changed.emit(self.selected())

    def _redraw(self) -> None:
        self.viewport().update()

    def _fit(self) -> None:
        """Widen the tiles to fill the rows, always leaving room for the scroll bar."""
        room = self.contentsRect().width() - self.verticalScrollBar().sizeHint().width() - 2
        fitting = room / (self._tile + 2 * _PADDING)
        # A picture may shrink a little; a caption alone would be cut.
        columns = max(1, round(fitting) if self._has_pictures else int(fitting))
        width = max(room // columns, 40)
        text = (self.fontMetrics().height() + 2) * (1 + self._has_details) + 2 * _PADDING
        for fewer in range(1, columns if self._has_pictures else 0):
            row_height = self.contentsRect().height() // math.ceil(len(self.items) / fewer) - 1
            wider = min(room // fewer, self._largest, int((row_height - text) / _PICTURE_SHAPE))
            if wider * fewer >= 0.8 * room:
                width = max(width, wider)
        size = QSize(width, text + (round(_PICTURE_SHAPE * width) if self._has_pictures else 4))
        if size != self.gridSize():
            self.setGridSize(size)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.items:
            super().paintEvent(event)
            return
        with QPainter(self.viewport()) as painter:
            canvas = Canvas(painter, theme.current(), self.font(), exporting=False)
            canvas.set_font(12)
            area = QRectF(self.viewport().rect()).adjusted(12, 0, -12, 0)
            canvas.paragraph(area, self.empty_message, Qt.AlignmentFlag.AlignCenter)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (index := self.indexAt(event.pos())).isValid():
            item = self.item_at(index)
            problem = "" if item.source is None else thumbnails().problem(item.source)
            lines = filter(None, [item.caption, item.detail, item.badge, item.tooltip, problem])
            QToolTip.showText(event.globalPos(), plain_tooltip("\n".join(lines)), self)
            return True
        return super().viewportEvent(event)


class _Tile(QStyledItemDelegate):
    def _gallery(self) -> Gallery:
        gallery = self.parent()
        assert isinstance(gallery, Gallery)
        return gallery

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._gallery().gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        gallery, palette = self._gallery(), theme.current()
        item, state = gallery.item_at(index), option.state
        painter.save()
        canvas = Canvas(painter, palette, option.font, exporting=False)
        tile = QRectF(option.rect).adjusted(1.5, 1.5, -1.5, -1.5)
        if state & QStyle.StateFlag.State_Selected:
            canvas.outline(palette.accent, 1.5)
            painter.setBrush(QBrush(palette.accent_soft))
            painter.drawRoundedRect(tile, 9, 9)
        elif state & QStyle.StateFlag.State_MouseOver or not gallery._has_pictures:
            canvas.box(tile, palette.hover, 9)
        if state & QStyle.StateFlag.State_HasFocus:
            canvas.outline(palette.accent, 1.5, dashed=True)
            painter.drawRoundedRect(tile, 9, 9)
        inner = QRectF(option.rect).adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
        line = option.fontMetrics.height() + 2
        top = inner.bottom() - line * (1 + gallery._has_details)
        caption = QRectF(inner.left() + 2, top, inner.width() - 4, line)
        painter.setOpacity(0.35 if item.dimmed else 1)
        if gallery._has_pictures:
            _draw_picture(canvas, item, inner.adjusted(0, 0, 0, top - inner.bottom() - 3))
        else:
            caption.translate(0, -2)
        canvas.text(caption.translated(0, line), item.detail)
        if item.class_index is not None:
            canvas.marker(item.class_index, QPointF(caption.left() + 5, caption.center().y()), 4)
            caption.setLeft(caption.left() + 14)
        painter.setOpacity(1)
        if item.badge:
            canvas.set_font(10, bold=True)
            widest = inner.width() * (0.9 if gallery._has_pictures else 0.55)
            badge = QRectF(0, 0, min(canvas.width_of(item.badge) + 10, widest), line)
            if gallery._has_pictures:
                badge.moveTopRight(inner.topRight() + QPointF(-4, 4))
            else:
                badge.moveTopRight(caption.topRight())
                caption.setRight(badge.left() - 2)
            canvas.box(badge, getattr(palette, item.badge_colour), line / 2)
            canvas.text(badge.adjusted(4, 0, -4, 0), item.badge, CENTRE, palette.surface)
        canvas.set_font(11.6)
        colour = palette.faint if item.dimmed else palette.text
        # Names such as "mosaic 2" and "IMG_0017.jpg" differ at their ends.
        canvas.text(caption, item.caption, colour=colour, cut=Qt.TextElideMode.ElideMiddle)
        painter.restore()


def _draw_picture(canvas: Canvas, item: GalleryItem, area: QRectF) -> None:
    painter = canvas.painter
    # In steps, so that resizing the window does not decode everything again.
    size = 128 * int(np.ceil(1.3 * area.width() * painter.device().devicePixelRatioF() / 128))
    picture = None if item.source is None else thumbnails().get(item.source, size)
    if picture is None:
        canvas.box(area, canvas.palette.hover, 6)
        if item.source is None or thumbnails().problem(item.source):
            name = "table-row" if item.source is None else "image-broken-variant"
            middle = QRectF(area.center() - QPointF(14, 14), area.center() + QPointF(14, 14))
            style.icon(name, "faint").paint(painter, middle.toRect())
        return
    zoom = max(area.width() / picture.width(), area.height() / picture.height())
    corner = area.center() - QPointF(picture.width(), picture.height()) * zoom / 2
    brush = QBrush(picture)
    brush.setTransform(QTransform(zoom, 0, 0, zoom, corner.x(), corner.y()))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(area, 6, 6)
