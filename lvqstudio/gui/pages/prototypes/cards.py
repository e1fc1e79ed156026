"""A card for each prototype, and the buttons that edit a selection."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QKeySequence, QShortcut, Qt
from PySide6.QtWidgets import QTabBar, QWidget

from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets.basics import Card, button, column, label, row
from lvqstudio.gui.widgets.gallery import Gallery, GalleryItem
from lvqstudio.model.model import Model
from lvqstudio.study.balls import Balls
from lvqstudio.study.picks import Picks


class Cards(QWidget):
    """Either the current model's prototypes, or the samples that are selected."""

    chosen = Signal(list)
    """The user has chosen these cards."""
    edited = Signal(object, str)
    """New picks, and what Undo should call the change."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._balls: Balls | None = None
        self._items: list[GalleryItem] = []
        self.tabs = QTabBar(expanding=False)
        self.tabs.addTab("")
        self.tabs.addTab("")
        self.gallery = Gallery(tile=150, largest=420, by_caption=True)
        self.gallery.setAccessibleName("Prototypes")
        self.gallery.selection_changed.connect(self._select)
        self.status = label(role="hint", wrap=True)
        self.status.setMinimumWidth(60)
        self.add_button = button("Add", self._add, icon="plus")
        self.add_button.setToolTip("Make prototypes of the samples that are marked in any view")
        self.pin_button = button("Pin", self._pin, icon="pin-outline")
        self.pin_button.setToolTip("The solver keeps pinned samples and fills in the rest")
        self.remove_button = button("Remove", self._remove, icon="minus")
        self.remove_button.setToolTip("The solver will not bring a removed sample back (Delete)")
        self.clear_button = button("Clear", self._clear, role="flat")
        self.clear_button.setToolTip("Forget all selected, pinned and removed samples")
        delete = QShortcut(QKeySequence.StandardKey.Delete, self.gallery, self.remove_button.click)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        edits = row(self.add_button, self.pin_button, self.remove_button, None, self.clear_button)
        card = Card((self.gallery, 1), self.status, edits, margin=8)
        self.setLayout(column(self.tabs, (card, 1)))

    @property
    def shows_picks(self) -> bool:
        return self.tabs.currentIndex() == 1

    def show_tabs(self, shows_picks: bool) -> None:
        model, study = self._session.model, self._session.study
        kind = "Learned" if model is None or model.selected_rows is None else "In the model"
        with QSignalBlocker(self.tabs):
            self.tabs.setTabText(0, f"{kind} ({len(model.network.labels)})" if model else kind)
            self.tabs.setTabText(1, f"Real samples ({len(self._picks.chosen)})")
            self.tabs.setTabEnabled(0, model is not None)
            self.tabs.setTabEnabled(1, study is not None)
            self.tabs.setCurrentIndex(int(model is None or (shows_picks and study is not None)))

    def show_balls(self, balls: Balls) -> None:
        """Make the cards. `show_counts` then puts them on view."""
        session, self._balls = self._session, balls
        self._items = []
        for name, own in zip(balls.names, balls.classes, strict=True):
            photo, (badge, colour) = session.photo(name), self._badge(name)
            nearest = "Not a real sample. The nearest is " if badge == "Learned" else ""
            item = GalleryItem(
                photo,
                own if photo else f"{own} · {'near ' * bool(nearest)}row {name}",
                class_index=session.class_index(own),
                badge=badge,
                badge_colour=colour,
                tooltip=f"{nearest}{'' if photo else 'row '}{name}",
            )
            self._items.append(item)
        self.gallery.set_tile_size(150 if any(item.source for item in self._items) else 220)

    def show_counts(self, epsilon: float) -> None:
        assert self._balls is not None
        details = (
            f"{own:,} covered · {other:,} intruder{'s' * (other != 1)}"
            for own, other in self._balls.counts(epsilon)
        )
        pairs = zip(self._items, details, strict=True)
        self.gallery.set_items([replace(item, detail=detail) for item, detail in pairs])

    def show_alone(self, model: Model | None) -> None:
        """Show what a model knows of its prototypes without any samples."""
        self._balls, items = None, []
        badge, colour = self._badge("")
        for at, own in enumerate(model.prototype_classes if model else ()):
            assert model is not None
            picture = model.pictures[at] if model.pictures else None
            detail = f"Stands for {model.prototype_counts[at]:,}"
            items.append(
                GalleryItem(picture, own, detail, self._session.class_index(own), badge, colour)
            )
        self.gallery.set_items(items)
        self.follow_selection()

    def follow_selection(self) -> None:
        """Highlight the cards of the marked samples, and offer what can be done with those."""
        marked, picks = set(self._session.selection.names), self._picks
        names = self._balls.names if self._balls else []
        if marked != {names[at] for at in self.gallery.selected() if at < len(names)}:
            self.gallery.set_selected(at for at, name in enumerate(names) if name in marked)
        addable, chosen = self._addable(), self._marked_picks()
        self.add_button.setEnabled(bool(addable))
        self.add_button.setText(f"Add {len(addable):,}" if len(addable) > 1 else "Add")
        self.pin_button.setText("Unpin" if chosen and picks.pinned.issuperset(chosen) else "Pin")
        for each in (self.pin_button, self.remove_button):
            each.setEnabled(bool(chosen))
        self.clear_button.setEnabled(self.shows_picks and bool(picks.chosen or picks.banned))

    @property
    def _picks(self) -> Picks:
        return self._session.study.picks if self._session.study else Picks()

    def _badge(self, name: str) -> tuple[str, str]:
        model = self._session.model
        if not self.shows_picks and model and model.selected_rows is None:
            return "Learned", "info"
        pinned = self.shows_picks and name in self._picks.pinned
        return ("Pinned", "warning") if pinned else ("Real", "accent")

    def _addable(self) -> list[str]:
        usable, chosen = self._balls.yardstick.rows if self._balls else {}, set(self._picks.chosen)
        return [n for n in self._session.selection.names if n in usable and n not in chosen]

    def _marked_picks(self) -> list[str]:
        marked = set(self._session.selection.names) if self.shows_picks else ()
        return [name for name in self._picks.chosen if name in marked]

    def _select(self, cards: list[int]) -> None:
        if balls := self._balls:
            learned = self._badge("")[0] == "Learned"
            title = "Nearest to the prototype" if learned else "Prototype"
            self.chosen.emit(cards)
            self._session.select([balls.names[at] for at in cards], title + "s" * (len(cards) > 1))

    def _add(self) -> None:
        self.edited.emit(self._picks.adding(self._addable()), "Add prototypes")

    def _pin(self) -> None:
        names = self._marked_picks()
        pin = not self._picks.pinned.issuperset(names)
        self.edited.emit(self._picks.pinning(names, pin), f"{'Pin' if pin else 'Unpin'} prototypes")

    def _remove(self) -> None:
        self.edited.emit(self._picks.removing(self._marked_picks()), "Remove prototypes")

    def _clear(self) -> None:
        self.edited.emit(self._picks.cleared(), "Clear the selected samples")
