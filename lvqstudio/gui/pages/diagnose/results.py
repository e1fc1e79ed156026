"""The diagnosed photos or rows, and the keys that accept or correct them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QEvent, QItemSelectionModel, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QMenu, QStackedWidget, QWidget

from lvqstudio.data.dataset import PhotoSet
from lvqstudio.data.spelling import counted
from lvqstudio.gui.session import Session
from lvqstudio.gui.tasks import Task
from lvqstudio.gui.widgets.basics import ElidedLabel, button, column, row
from lvqstudio.gui.widgets.cells import Cell, CellGrid
from lvqstudio.gui.widgets.gallery import Gallery, GalleryItem
from lvqstudio.model.diagnosis import Verdict
from lvqstudio.plots import theme
from lvqstudio.study.outcomes import DOUBTS, Filter, Outcome
from lvqstudio.study.reviewing import Reviews

_COLOURS = {"ok": "text", "unsure": "warning", "unfamiliar": "error", "unreadable": "muted"}
_FILTERS = {
    "Everything": Filter(),
    **{status.capitalize(): Filter(status=status) for status in DOUBTS},
    "Not reviewed": Filter(reviewed=False),
    "Reviewed": Filter(reviewed=True),
}
_DIGITS = "123456789"
_MOST_REDRAWN_AT_ONCE = 500


@dataclass(frozen=True)
class _Listing:
    outcome: Outcome
    positions: list[int]
    """For each place in the view, the sample's position in the batch."""
    tiles: list[GalleryItem]
    summary: str
    selected: list[int]


class ResultsView(QWidget):
    focused = Signal()
    """`current` may be another sample."""
    reviewed = Signal()

    def __init__(self, session: Session, reviews: Reviews, task: Task) -> None:
        super().__init__()
        self._session, self._reviews, self._task = session, reviews, task
        self._outcome: Outcome | None = None
        self._listing: _Listing | None = None
        self._colours: dict[str, int] = {}
        self._filters = dict(_FILTERS)
        self.summary = ElidedLabel(role="hint")
        self.only, self.order = QComboBox(maxVisibleItems=20), QComboBox()
        self.only.setAccessibleName("Show only")
        self.only.setFixedWidth(130)
        self.only.view().setMinimumWidth(220)
        self.order.setAccessibleName("Order")
        self.order.addItems(["Least sure first", "As given"])
        self.gallery, self.grid = Gallery(tile=124, empty="None of these."), CellGrid("Results")
        self.gallery.setAccessibleName("Results")
        self._views = QStackedWidget()
        for view in (self.gallery, self.grid):
            self._views.addWidget(view)
            view.installEventFilter(self)
            view.selection_changed.connect(self._selection_changed)
        self.accept = button("Accept", partial(self._review, None), icon="check")
        self.correct = button("Correct to")
        self.classes = QMenu(self.correct)
        self.classes.aboutToShow.connect(self._fill_classes)
        self.correct.setMenu(self.classes)
        self.take_back = button("Take back", partial(self._review, ""), role="flat")
        self.take_back.setToolTip("Remove the review (Backspace)")
        self.keys = ElidedLabel(role="hint")
        top = row((self.summary, 1), self.only, self.order)
        foot = row(self.accept, self.correct, self.take_back, None)
        self.setLayout(column(top, (self._views, 1), foot, self.keys, spacing=6))
        self.only.activated.connect(self._list)
        self.order.activated.connect(self._list)

    @property
    def view(self) -> Gallery | CellGrid:
        return self.gallery if self._views.currentWidget() is self.gallery else self.grid

    @property
    def current(self) -> int | None:
        """The position in the batch of the first selected sample."""
        runs, listing = self.view.selectionModel().selection().toList(), self._listing
        return listing.positions[min(run.top() for run in runs)] if listing and runs else None

    def show_outcome(self, outcome: Outcome | None) -> None:
        """Show a diagnosis. For the same batch, the filter and the selection stay."""
        same = outcome and self._outcome and outcome.batch is self._outcome.batch
        self._outcome = outcome
        if not same:
            self._listing = None
            self.gallery.set_items(())
            self.grid.set_cells((), 0, lambda *_: Cell(""))
            self.summary.clear()
        if outcome:
            study = self._session.study
            names = (*outcome.diagnosis.model.classes, *(study.classes if study else ()))
            self._colours = {name: self._session.class_index(name) for name in names}
            digits = (f"{key}  {name}" for key, name in zip(_DIGITS, self._colours, strict=False))
            self.keys.setText("  ·  ".join(["Keys:  Enter accepts", *digits]))
            title = self.only.currentText() if same else "Everything"
            self._offer(title, self._filters.get(title, Filter()))
        self._list()

    def show_only(self, title: str, only: Filter) -> None:
        self._offer(title, only)
        self._list()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        choices: dict[str, str | None] = dict(zip(_DIGITS, self._colours, strict=False))
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # Holding the key down is no review of the photos that fly past.
            if not event.isAutoRepeat():
                self._review(None)
        elif event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete):
            self._review("")
        elif event.text() in choices:
            if not event.isAutoRepeat():
                self._review(choices[event.text()])
        else:
            return False
        return True

    def _offer(self, title: str, only: Filter) -> None:
        by_class = {f"Class: {name}": Filter(label=name) for name in self._colours}
        self._filters = _FILTERS | by_class | {title: only}
        self.only.clear()
        self.only.addItems(list(self._filters))
        self.only.setCurrentIndex(list(self._filters).index(title))

    def _list(self) -> None:
        self._task.abandon()
        if self._outcome is None:
            return
        outcome = replace(self._outcome, reviews=dict(self._reviews.labels))
        only, least_sure = self._filters[self.only.currentText()], self.order.currentIndex() == 0
        colours, selected = self._colours, set(self._selected())

        def work(_: object) -> _Listing:
            positions, photos = outcome.positions(only, least_sure), _has_photos(outcome)
            tiles = [
                _tile(outcome, at, outcome.reviewed[at], colours) for at in positions if photos
            ]
            counts = Counter(verdict.status for verdict in outcome.diagnosis.verdicts)
            parts = [counted(counts.total(), "photo" if photos else "row")]
            parts += [f"{counts[status]:,} {status}" for status in DOUBTS if counts[status]]
            places = [place for place, at in enumerate(positions) if at in selected]
            return _Listing(outcome, positions, tiles, " · ".join(parts), places)

        self._task.start(work, self._show)

    def _show(self, listing: _Listing) -> None:
        first, self._listing = self._listing is None, listing
        self.summary.setText(listing.summary)
        if _has_photos(listing.outcome):
            self.gallery.set_items(listing.tiles)
            self._views.setCurrentWidget(self.gallery)
        else:
            headings = ("Row", "Class", "Margin", "Status", "Review")
            self.grid.set_cells(headings, len(listing.positions), partial(self._cell, listing))
            self._views.setCurrentWidget(self.grid)
        self._select(listing.selected or [0][: len(listing.positions)])
        if first:
            self.view.setFocus()

    def _cell(self, listing: _Listing, place: int, part: int) -> Cell:
        at, outcome = listing.positions[place], listing.outcome
        verdict = outcome.diagnosis.verdicts[at]
        review = self._reviews.labels.get(outcome.batch.keys[at], "")
        return (
            Cell(verdict.name),
            Cell(verdict.predicted, class_index=self._colours.get(verdict.predicted)),
            Cell(f"{verdict.margin:.2f}"),
            Cell(verdict.status, _COLOURS[verdict.status]),
            Cell(review, class_index=self._colours.get(review)),
        )[part]

    def _selected(self) -> list[int]:
        listing = self._listing
        return [listing.positions[place] for place in self.view.selected()] if listing else []

    def _select(self, places: list[int]) -> None:
        view = self.view
        view.set_selected(places)
        if places:
            index = view.model().index(places[0], 0)
            view.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
        self._selection_changed()

    def _selection_changed(self) -> None:
        for widget in (self.accept, self.correct, self.take_back):
            widget.setEnabled(self.view.selectionModel().hasSelection())
        self.focused.emit()

    def _fill_classes(self) -> None:
        self.classes.clear()
        for at, (name, colour) in enumerate(self._colours.items()):
            text = f"{name.replace('&', '&&')}\t{_DIGITS[at : at + 1]}"
            self.classes.addAction(theme.class_icon(colour), text, partial(self._review, name))

    def _review(self, label: str | None) -> None:
        """Give the selected samples a class, with None their predicted one, with "" none."""
        listing, places = self._listing, self.view.selected()
        if listing is None or not places:
            return
        outcome, given = listing.outcome, self._reviews.labels
        verdicts, keys, positions = (
            outcome.diagnosis.verdicts,
            outcome.batch.keys,
            listing.positions,
        )
        # In the batch's order, memory is read straight through, which is several times faster.
        chosen = sorted(map(positions.__getitem__, places))
        if label == "":
            self._reviews.take_back(map(keys.__getitem__, chosen))
        else:
            # What is accepted is what is shown, and that may be an earlier correction.
            self._reviews.give(
                {
                    keys[at]: label or given.get(keys[at]) or verdicts[at].predicted
                    for at in chosen
                    if verdicts[at].status != "unreadable"
                }
            )
        many = len(places) > _MOST_REDRAWN_AT_ONCE
        if listing.tiles and not many:
            for place in places:
                at = positions[place]
                listing.tiles[place] = _tile(outcome, at, given.get(keys[at], ""), self._colours)
            self.gallery.set_items(listing.tiles)
        self.grid.viewport().update()
        if label != "":
            self._select([min(places[-1] + 1, len(listing.positions) - 1)])
        if self._task.running or (many and listing.tiles):
            self._list()
        self.view.setFocus()
        self.reviewed.emit()


def _has_photos(outcome: Outcome) -> bool:
    return isinstance(outcome.batch.dataset, PhotoSet)


def _tile(outcome: Outcome, at: int, review: str, colours: Mapping[str, int]) -> GalleryItem:
    data, verdict = outcome.batch.dataset, outcome.diagnosis.verdicts[at]
    assert isinstance(data, PhotoSet)
    named = review or (verdict.predicted if verdict.status in ("ok", "unsure") else "")
    badge, colour = _badge(verdict, review)
    return GalleryItem(
        data.paths[at],
        caption=verdict.name.rpartition("/")[2],
        detail=review or (f"{verdict.margin:.2f}  {named}" if named else "No answer"),
        class_index=colours.get(named),
        badge=badge,
        badge_colour=colour,
        tooltip=verdict.name,
    )


def _badge(verdict: Verdict, review: str) -> tuple[str, str]:
    if review:
        return ("Accepted", "accent") if review == verdict.predicted else ("Corrected", "info")
    return "" if verdict.status == "ok" else verdict.status.capitalize(), _COLOURS[verdict.status]
