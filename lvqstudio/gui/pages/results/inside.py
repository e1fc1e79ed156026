"""What a model shows of itself where no run stands behind it: its scores and its prototypes."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from lvqstudio.gui.pages.results.parts import Cautions, TileRow, scrolling
from lvqstudio.gui.pages.results.plan_bar import narrow_combo
from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets.basics import Card, button, column, label, row
from lvqstudio.gui.widgets.block_view import BlockView
from lvqstudio.gui.widgets.gallery import Gallery, GalleryItem
from lvqstudio.plots.legend import names_by_colour
from lvqstudio.reports import record
from lvqstudio.study.frames import Frame, frame_of_model


class RecordTab(QWidget):
    def __init__(self, session: Session, test: Callable[[], object]) -> None:
        super().__init__()
        self._session = session
        self.origin, self.tiles, self.cautions = label(role="hint"), TileRow(), Cautions()
        self.about, self.test = label(wrap=True), button("", test, role="primary")
        advice = label("Only a test on your own data says how it does for you.", "hint", wrap=True)
        untested = Card(row((advice, 1), self.test), title="This model was not tested here")
        about = Card(self.about, title="What it is")
        parts = self.origin, self.tiles, self.cautions, about, untested
        self.setLayout(column(scrolling(column(*parts, None))))

    def refresh(self) -> None:
        model = self._session.model
        assert model is not None
        self.origin.setText(
            f"Its maker measured these scores: {model.validation}."
            if model.scores
            else "The model carries no score."
        )
        self.tiles.set_lines(record.scores_of(model))
        self.cautions.show_texts(record.cautions_of(model))
        self.about.setText(record.describe(model))
        self.test.setText("Test on labelled photos…" if model.recipe.photos else "Test on a table…")


class PrototypesTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._frame: Frame | None = None
        self.block, self.view, self.gallery = narrow_combo("Block", 24), BlockView(), Gallery(112)
        self.gallery.setAccessibleName("Prototypes")
        tip = label("Select some to bring them out.", "hint")
        side = Card(tip, (self.gallery, 1), title="Prototypes")
        side.body.setSpacing(4)
        side.setFixedWidth(300)
        self._choice = QWidget()
        self._choice.setLayout(row(label("Block"), self.block, None))
        self.setLayout(row(side, (column(self._choice, (self.view, 1)), 1)))
        self.block.activated.connect(self._draw)
        self.gallery.selection_changed.connect(self._draw)
        self.view.prototype_clicked.connect(self._bring_out)

    def refresh(self) -> None:
        model = self._session.model
        assert model is not None
        if self._frame is None or model.network is not self._frame.model.network:
            self._frame, importance = frame_of_model(model, None), list(model.importance.values())
            self.block.clear()
            self.block.addItems(model.recipe.block_titles)
            self.block.setCurrentIndex(importance.index(max(importance)))
            self._choice.setVisible(len(importance) > 1)
            self.gallery.set_items(())
        self._colours = {name: self._session.class_index(name) for name in model.classes}
        pictures = model.pictures or (None,) * len(model.network.labels)
        cards = zip(
            pictures,
            self._frame.prototype_names,
            model.prototype_classes,
            model.prototype_counts.tolist(),
            strict=True,
        )
        self.gallery.set_items(
            [
                GalleryItem(picture, title, f"stands for {count:,}", self._colours[name])
                for picture, title, name, count in cards
            ]
        )
        self._draw()

    def _bring_out(self, prototype: int) -> None:
        self.gallery.set_selected([prototype])
        self._draw()

    def _draw(self) -> None:
        assert self._frame is not None
        model, block = self._frame.model, self.block.currentIndex()
        values, unit = self._frame.block_values(block)
        self.view.set_data(
            model.recipe,
            block,
            values,
            [self._colours[name] for name in model.prototype_classes],
            names_by_colour(self._colours, self._colours.__getitem__),
            emphasised=self.gallery.selected(),
            unit=unit,
        )
