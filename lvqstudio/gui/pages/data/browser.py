"""The photos or rows, with the controls that filter and sort them."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QStackedWidget, QWidget

from lvqstudio.data.dataset import UNLABELLED, Skipped, Table
from lvqstudio.data.spelling import in_natural_order
from lvqstudio.gui import style
from lvqstudio.gui.inspector import sample_items
from lvqstudio.gui.session import Session
from lvqstudio.gui.tasks import Task
from lvqstudio.gui.widgets.basics import button, column, row
from lvqstudio.gui.widgets.cells import Cell, CellGrid
from lvqstudio.gui.widgets.gallery import Gallery, GalleryItem
from lvqstudio.study.browsing import CLASS, NAME, Column, View
from lvqstudio.study.locating import MISSING
from lvqstudio.study.study import Study

_MOST_GROUP_VALUES = 200


@dataclass(frozen=True)
class _Shown:
    study: Study
    rows: list[int]
    positions: dict[str, int]
    items: list[GalleryItem]
    filters: dict[str, View]


class Browser(QWidget):
    shown = Signal()
    reset = Signal()
    """The user has asked for all samples again."""

    def __init__(self, session: Session, task: Task) -> None:
        super().__init__()
        self._session, self._task = session, task
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.addAction(style.icon("magnify"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.setAccessibleName("Search names, classes and groups")
        self.only, self.order = _choice("Show only"), _choice("Sort")
        self.show_all = button("Show all", self.clear_filters, icon="filter-remove-outline")
        """The page puts this beside its count of what is shown."""
        self.gallery = Gallery(tile=124, empty="No photo fits these filters.")
        self.gallery.setAccessibleName("Photos")
        self.grid, self.skipped = CellGrid("Rows"), CellGrid("What was left out")
        self.views = QStackedWidget()
        for view in (self.gallery, self.grid, self.skipped):
            self.views.addWidget(view)
        self.tools = row((self.search, 2), self.only, self.order, None)
        self.setLayout(column(self.tools, (self.views, 1)))
        self.forget()

        self.search.textEdited.connect(lambda text: self.narrow(text=text))
        self.only.textActivated.connect(self._only_picked)
        self.order.activated.connect(
            lambda at: self.narrow(order=self._orders[at], descending=False)
        )
        self.grid.horizontalHeader().sectionClicked.connect(self._heading_clicked)
        self.gallery.selection_changed.connect(self._select)
        self.grid.selection_changed.connect(self._select)
        session.selection_changed.connect(self._follow_selection)

    def forget(self) -> None:
        self.view = View()
        self.names: list[str] = []
        self._shown: _Shown | None = None
        self._unreadable: Set[str] = frozenset()
        self._orders: list[Column | None] = [None]
        self._lists_skipped = False
        self._followed: tuple[str, ...] | None = None
        self.search.clear()
        for box in (self.only, self.order):
            box.clear()
        self.show_all.hide()
        self.gallery.empty_message = ""
        self.gallery.set_items(())
        self.grid.set_cells((), 0, lambda *_: Cell(""))

    def narrow(self, **conditions: object) -> None:
        self.view = replace(self.view, **conditions)  # type: ignore[arg-type]
        self._lists_skipped = False
        self.refresh(self._unreadable)

    def clear_filters(self) -> None:
        self.view = View(order=self.view.order, descending=self.view.descending)
        self.search.clear()
        self.only.setCurrentIndex(0)
        self.reset.emit()
        self.narrow()

    def show_only(self, names: tuple[str, ...]) -> None:
        """Show these samples, in this order."""
        self.clear_filters()
        self.narrow(names=names, order=None)

    def list_skipped(self, skipped: Sequence[Skipped]) -> None:
        self.skipped.set_cells(
            ("Left out", "Why"),
            len(skipped),
            lambda at, why: Cell(skipped[at].reason if why else skipped[at].path),
        )
        self._lists_skipped = True
        self.views.setCurrentWidget(self.skipped)
        self.show_all.show()

    def refresh(self, unreadable: Set[str]) -> None:
        session, study, view = self._session, self._session.study, self.view
        self._unreadable = unreadable
        if study is None:
            return

        def work(_: object) -> _Shown:
            rows = view.rows(study)
            every = view == View()
            names = study.loaded.names
            positions = study.rows if every else {names[row]: at for at, row in enumerate(rows)}
            photos = {} if isinstance(study.loaded, Table) else positions
            tiles = zip(photos, sample_items(session, photos), strict=False)
            missing = (f.samples for f in study.loaded.findings if f.code == MISSING)
            faults = dict.fromkeys(unreadable, "Unreadable")
            faults |= dict.fromkeys(next(missing, ()), "Missing")
            items = [_marked(item, name, study, faults) for name, item in tiles]
            return _Shown(study, rows, positions, items, _filters(study))

        self._task.start(work, self._show)

    def selected(self) -> list[str]:
        """Return the selected samples that pass the filters: no edit touches a hidden one."""
        if self._shown is None or self._lists_skipped:
            return []
        return list(filter(self._shown.positions.__contains__, self._session.selection.names))

    def _show(self, shown: _Shown) -> None:
        data, view = shown.study.dataset, self.view
        old, self._shown, self.names = self._shown, shown, list(shown.positions)
        if not (old and old.study.loaded is shown.study.loaded and old.rows == shown.rows):
            self._followed = None
        if list(shown.filters) != [self.only.itemText(at) for at in range(self.only.count())]:
            chosen = self.only.currentText()
            self.only.clear()
            self.only.addItems(list(shown.filters))
            self.only.setCurrentText(chosen)
        self._orders = [None, NAME, CLASS, *(("group", name) for name in data.groups)]
        self.order.clear()
        self.order.addItems(["As loaded", "By name", "By class", *(f"By {g}" for g in data.groups)])
        self.order.setCurrentIndex(self._sorted_by())
        self.order.setVisible(not isinstance(data, Table))
        if isinstance(data, Table):
            self._show_rows(shown, data)
        else:
            self.gallery.empty_message = "No photo fits these filters."
            self.gallery.set_items(shown.items)
        if not self._lists_skipped:
            self.views.setCurrentWidget(self.grid if isinstance(data, Table) else self.gallery)
            self.show_all.setVisible(view != View(order=view.order, descending=view.descending))
        self._follow_selection(scroll=False)
        self.shown.emit()

    def _show_rows(self, shown: _Shown, table: Table) -> None:
        edits, texts = shown.study.edits, (table.names, table.labels, *table.groups.values())
        indices = {name: index for index, name in enumerate(shown.study.classes)}

        def cell(position: int, place: int) -> Cell:
            at = shown.rows[position]
            label, excluded = table.labels[at], table.names[at] in edits.excluded
            colour = "faint" if excluded or label in edits.unused_classes else "text"
            if place == 1:
                text = f"{label or 'No class'}{' (excluded)' if excluded else ''}"
                return Cell(text, colour, indices.get(label))
            if place < len(texts):
                return Cell(texts[place][at], colour)
            value = table.values[at, place - len(texts)]
            return Cell(f"{value:.6g}", colour) if value == value else Cell("empty", "warning")

        self.grid.set_cells(("Row", "Class", *table.groups, *table.columns), len(shown.rows), cell)
        self._orders += [("feature", name) for name in table.columns]
        header, way = self.grid.horizontalHeader(), Qt.SortOrder(self.view.descending)
        sorted_by = self._sorted_by()
        header.setSortIndicatorShown(sorted_by > 0)
        header.setSortIndicator(sorted_by - 1, way)

    def _sorted_by(self) -> int:
        return self._orders.index(self.view.order) if self.view.order in self._orders else 0

    def _only_picked(self, title: str) -> None:
        if self._shown:
            picked = self._shown.filters[title]
            self.narrow(value=picked.value, excluded=picked.excluded)

    def _heading_clicked(self, place: int) -> None:
        order = self._orders[place + 1]
        self.narrow(order=order, descending=order == self.view.order and not self.view.descending)

    def _select(self, positions: list[int]) -> None:
        self._followed = tuple(map(self.names.__getitem__, positions))
        self._session.select(self._followed)

    def _follow_selection(self, scroll: bool = True) -> None:
        names = self._session.selection.names
        if (shown := self._shown) and names != self._followed:
            self._followed = names
            view = self.grid if isinstance(shown.study.loaded, Table) else self.gallery
            view.set_selected(
                (shown.positions[name] for name in names if name in shown.positions), scroll=scroll
            )


def _choice(name: str) -> QComboBox:
    box = QComboBox(minimumContentsLength=10, maxVisibleItems=20)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.view().setMinimumWidth(220)
    box.setAccessibleName(name)
    return box


def _filters(study: Study) -> dict[str, View]:
    filters = {
        "Everything": View(),
        "Without a class": View(value=(CLASS, UNLABELLED)),
        "Excluded": View(excluded=True),
    }
    for name, values in study.loaded.groups.items():
        if len(set(values)) <= _MOST_GROUP_VALUES:
            for value in in_natural_order(values):
                filters[f"{name}: {value or 'none'}"] = View(value=(("group", name), value))
    return filters


def _marked(item: GalleryItem, name: str, study: Study, faults: dict[str, str]) -> GalleryItem:
    if name in faults:
        return replace(item, badge=faults[name], badge_colour="error")
    if item.dimmed:
        return replace(item, badge="Excluded", badge_colour="muted")
    unused = study.dataset.labels[study.rows[name]] in study.edits.unused_classes
    return replace(item, dimmed=True) if unused else item
