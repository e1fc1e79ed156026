"""The blocks of features, and what they make of a photo or of each class."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget, QWidget

from lvqstudio.common.errors import InputError
from lvqstudio.data.dataset import Table
from lvqstudio.data.spelling import counted, some_of
from lvqstudio.dissimilarities import Dissimilarity
from lvqstudio.features.blocks import BLOCKS
from lvqstudio.features.mask import MASKS
from lvqstudio.gui.exporting import SHEET_FILTER
from lvqstudio.gui.pages.base import Page
from lvqstudio.gui.pages.features.block_dialog import BlockDialog
from lvqstudio.gui.pages.features.comparison import ComparisonForm
from lvqstudio.gui.pages.features.lookup import Lookup
from lvqstudio.gui.pages.features.photos import PhotoViews
from lvqstudio.gui.pages.features.rows import RowViews
from lvqstudio.gui.session import Session
from lvqstudio.gui.weights import ensure_weights
from lvqstudio.gui.widgets import dialogs
from lvqstudio.gui.widgets.basics import Card, ElidedLabel, button, column, label, row
from lvqstudio.model.recipe import Recipe, Scaling
from lvqstudio.model.samples import write_features
from lvqstudio.model.scaling import split_blocks
from lvqstudio.plots.text import plain_tooltip
from lvqstudio.study import blocks
from lvqstudio.study.sheets import refuse_own_files
from lvqstudio.study.study import Study

_State = Qt.CheckState


class FeaturesPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.photos, self.rows, self._stack = PhotoViews(self), RowViews(self), QStackedWidget()
        self._stack.addWidget(self.photos)
        self._stack.addWidget(self.rows)
        self._names: list[str] = []
        self._range = Lookup[bool](self.new_task("range"), self._show_range)
        self.summary = ElidedLabel(role="hint")
        self.export_button = button("Export features…", self._export, icon="export-variant")
        onward = button("Next: Train", lambda: session.page_requested.emit("train"), role="primary")
        foot = row((self.summary, 1), self.export_button, onward)
        self.content.setLayout(row(self._side(), (column((self._stack, 1), foot), 1), spacing=12))
        self.blocks.itemChanged.connect(self._ticked)
        self.blocks.currentRowChanged.connect(self._block_chosen)
        self.blocks.itemClicked.connect(self._block_chosen)
        self.expert.chosen.connect(self._compare)
        self.photos.masks.chosen.connect(
            lambda mask: self._change(partial(blocks.with_mask, mask=mask), "Change the leaf mask")
        )
        session.selection_changed.connect(self._session_changed)

    def _side(self) -> QWidget:
        self.blocks, self.expert = QListWidget(), ComparisonForm()
        self.blocks.setAccessibleName("Blocks")
        self.blocks.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sentence = label(role="hint", wrap=True)
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.sentence.setMinimumSize(60, 3 * self.fontMetrics().lineSpacing())
        self.new_button = button("New…", lambda: self._edit(len(self._names)))
        self.edit_button = button("Edit…", lambda: self._edit(self.blocks.currentRow()))
        self.remove_button = button("Remove", self._remove)
        self._regrouping = QWidget()
        self._regrouping.setLayout(row(self.new_button, self.edit_button, self.remove_button))
        side = Card((self.blocks, 1), self.sentence, self._regrouping, self.expert, title="Blocks")
        side.setFixedWidth(270)
        return side

    @property
    def _study(self) -> Study:
        assert self.session.study is not None
        return self.session.study

    @property
    def _position(self) -> int | None:
        """The chosen block's place in the recipe."""
        recipe, at = self._study.recipe, self.blocks.currentRow()
        return blocks.reader_of(recipe, self._names[at]) if recipe.photos else at

    def forget(self) -> None:
        self._names = []
        for part in (self.photos, self.rows, self._range):
            part.forget()

    def refresh(self) -> None:
        study, prepared = self._study, self.session.prepared
        recipe, photos = study.recipe, study.recipe.photos
        self._list_blocks(recipe)
        name, position = self._names[self.blocks.currentRow()], self._position
        if position is None:
            self.expert.show_block(None, "")
        else:
            self.expert.show_block(recipe.blocks[position], recipe.block_titles[position])
        self._stack.setCurrentWidget(self.photos if photos else self.rows)
        self._regrouping.setVisible(not photos)
        self.remove_button.setEnabled(len(recipe.blocks) > 1)
        self.export_button.setVisible(bool(photos))
        self.export_button.setEnabled(bool(prepared))
        if photos:
            self.sentence.setText(BLOCKS[name].description)
            self.photos.show_block(study, name)
            width = f"{photos.width:,} numbers per photo · {MASKS[photos.mask].title}"
        else:
            assert position is not None and isinstance(study.loaded, Table)
            columns = recipe.blocks[position].columns
            self.sentence.setText(f"{counted(len(columns), 'column')}: {some_of(columns, 4)}.")
            self.rows.show_block(study, position)
            width = f"{len(recipe.columns):,} of {counted(len(study.loaded.columns), 'column')}"
        used = len(photos.blocks if photos else recipe.blocks)
        self.summary.setText(f"{counted(used, 'block')} · {width}")
        if prepared:
            own, names = prepared.samples, prepared.samples.dataset.names
            self._range.ask(
                (prepared, recipe.blocks),
                lambda _: bool(split_blocks(own.values, own.columns, recipe.blocks, names)),
            )
        else:
            self._range.forget()
        self._show_range()

    def _show_range(self) -> None:
        self.messages.clear("range")
        if self._range.problem:
            self.messages.error("range", self._range.problem)

    def _list_blocks(self, recipe: Recipe) -> None:
        names = list(BLOCKS) if recipe.photos else [block.name for block in recipe.blocks]
        with QSignalBlocker(self.blocks):
            if names != self._names:
                at = min(self.blocks.currentRow(), len(names) - 1) if self._names else 0
                self._names = names
                self.blocks.clear()
                for name in names:
                    block = BLOCKS[name] if recipe.photos else None
                    item = QListWidgetItem(block.title if block else name, self.blocks)
                    item.setToolTip(plain_tooltip(block.description if block else name))
                self.blocks.setCurrentRow(at)
            if recipe.photos:
                for at, name in enumerate(names):
                    state = _State.Checked if name in recipe.photos.blocks else _State.Unchecked
                    self.blocks.item(at).setCheckState(state)
        self.blocks.viewport().update()

    def _block_chosen(self) -> None:
        self.refresh()
        self.photos.tabs.setCurrentWidget(self.photos.block)

    def _change(self, change: Callable[[Recipe], Recipe], step: str) -> None:
        self.messages.clear("recipe")
        try:
            recipe = change(self._study.recipe)
        except InputError as error:
            self.messages.warning("recipe", str(error))
            return
        if recipe != self._study.recipe:
            self.session.change(replace(self._study, recipe=recipe), step)

    def _ticked(self, item: QListWidgetItem) -> None:
        name, used = self._names[self.blocks.row(item)], item.checkState() == _State.Checked
        step, history = f"{'Use' if used else 'Leave out'} {item.text()}", self.session.history

        def tick() -> None:
            if self.session.history is history:
                self._change(partial(blocks.with_photo_block, name=name, used=used), step)

        if name == "deep" and used:
            ensure_weights(self, self.session, tick)
        else:
            tick()
        self.refresh()

    def _compare(self, dissimilarity: Dissimilarity, scaling: Scaling, everywhere: bool) -> None:
        places = [
            at for at in range(len(self._study.recipe.blocks)) if everywhere or at == self._position
        ]
        self._change(
            lambda recipe: blocks.with_comparison(recipe, places, dissimilarity, scaling),
            "Change the dissimilarity",
        )

    def _edit(self, position: int) -> None:
        study, table = self._study, self._study.loaded
        assert isinstance(table, Table)

        def use(recipe: Recipe) -> None:
            if self._study.loaded is table:
                self._change(lambda _: recipe, "Regroup the columns")
                self.blocks.setCurrentRow(min(position, len(recipe.blocks) - 1))

        BlockDialog(self, study.recipe, position, table.columns, use).open()

    def _remove(self) -> None:
        at = self.blocks.currentRow()
        self._change(partial(blocks.without_block, position=at), f"Remove {self._names[at]}")

    def _export(self) -> None:
        session, study, prepared = self.session, self._study, self.session.prepared
        name = f"{study.loaded.title} features.csv"
        if prepared and (path := dialogs.choose_save(self, "Export features", name, SHEET_FILTER)):

            def work(_: object) -> None:
                refuse_own_files(study, path)
                write_features(prepared.samples, path)

            session.writing.start(work, lambda _: session.notified.emit(f"Saved {path.name}"))
