"""The reasons for one sample's class."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QCheckBox, QComboBox, QSizePolicy, QStackedWidget, QWidget

from lvqstudio.common.arrays import Floats
from lvqstudio.data.dataset import PhotoSet
from lvqstudio.gui.exporting import prototype_pictures
from lvqstudio.gui.session import Session
from lvqstudio.gui.tasks import Task
from lvqstudio.gui.widgets.basics import Card, ElidedLabel, EmptyState, column, label, row
from lvqstudio.gui.widgets.block_view import BlockView
from lvqstudio.gui.widgets.photo_view import PhotoView
from lvqstudio.model.diagnosis import Diagnosis, Verdict
from lvqstudio.model.explanation import Explanation
from lvqstudio.plots import theme
from lvqstudio.plots.bars import Bars

_MOST_BARS = 10
_PHOTOS = -1


class _Prototype(QWidget):
    def __init__(self, role: str) -> None:
        super().__init__()
        self.photo, self.marker, self.name = PhotoView(), label(), ElidedLabel()
        self.photo.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        named = row(self.marker, (self.name, 1), spacing=4)
        words = column(None, ElidedLabel(role, "hint"), named, None, spacing=2)
        self.setLayout(row((self.photo, 4), (words, 5)))

    def show_class(self, name: str, colour: int, picture: Path | bytes | None) -> None:
        self.name.setText(name)
        self.marker.setPixmap(theme.class_icon(colour).pixmap(14, 14))
        self.photo.set_photo(picture)


class WhyView(QStackedWidget):
    def __init__(self, session: Session, explaining: Task, mapping: Task) -> None:
        super().__init__()
        self._session, self._explaining, self._mapping = session, explaining, mapping
        self._shown: tuple[Diagnosis, int] | None = None
        self._explanation: Explanation | None = None
        self._pictures: Sequence[Path | bytes] = ()
        self._chosen = _PHOTOS
        self._colours: list[int] = []
        self._bar_blocks: list[int] = []
        self.regions: Floats | None = None
        self.empty = EmptyState("stethoscope", "")
        self.heading, self.sentence = ElidedLabel(role="title"), label(role="hint", wrap=True)
        self.sentence.setMinimumWidth(60)
        self.compare = QComboBox(maxVisibleItems=20)
        self.compare.setAccessibleName("Compare by")
        self.compare.setFixedWidth(160)
        self.photo, self.overlay = PhotoView(), QCheckBox("Mark what spoke for each class")
        self.overlay.setChecked(True)
        self.overlay.setToolTip("A region takes the colour of the class that it speaks for")
        self.winner, self.runner_up = _Prototype("Nearest prototype"), _Prototype("Runner-up")
        self.sample, self.prototypes = QWidget(), QWidget()
        self.sample.setLayout(column((self.photo, 1), row(None, self.overlay, None), spacing=4))
        self.prototypes.setLayout(column((self.winner, 1), (self.runner_up, 1)))
        self.curves, self.bars = BlockView(), Bars(x_label="Part of the margin")
        beside = row((self.sample, 5), (self.prototypes, 6), (self.curves, 6))
        words = column(row((self.heading, 1), self.compare), self.sentence, spacing=0)
        top = Card(words, (beside, 1))
        top.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.reasons = QWidget()
        self.reasons.setLayout(column((top, 6), (self.bars, 4)))
        self.addWidget(self.empty)
        self.addWidget(self.reasons)
        self.compare.activated.connect(lambda: self._choose(self.compare.currentData()))
        self.overlay.toggled.connect(lambda: self._show_regions(self.regions))
        self.bars.bar_clicked.connect(lambda at: self._choose(self._bar_blocks[at]))

    def show_sample(self, diagnosis: Diagnosis | None, position: int | None) -> None:
        """Explain the sample at this position in the batch."""
        shown = None if diagnosis is None or position is None else (diagnosis, position)
        if shown is not None and shown == self._shown:
            return
        self._shown = shown
        self._explaining.abandon()
        self._mapping.abandon()
        if shown is None:
            self._say("Pick a result", "Its reasons appear here.")
            return
        found, at = shown
        verdict, data = found.verdicts[at], found.dataset
        if (readable := verdict.row) is None:
            self._say("This file cannot be read", verdict.reason)
            return
        photo = data.paths[at] if isinstance(data, PhotoSet) else None
        model = self._session.model
        is_current = model is not None and model.network is found.model.network
        self._pictures = prototype_pictures(self._session) if is_current else ()

        def work(_: object) -> tuple[Explanation, Floats]:
            why = Explanation.of(found, readable)
            return why, why.column_parts(0) if _by_column(why) else why.block_parts()

        self._explaining.start(work, lambda result: self._show(verdict, photo, *result))

    def _say(self, title: str, text: str) -> None:
        self._explanation = None
        self.empty.set_text(title, text)
        self.setCurrentWidget(self.empty)

    def _show(self, verdict: Verdict, photo: Path | None, why: Explanation, parts: Floats) -> None:
        self._explanation = why
        own, other = (why.model.prototype_classes[at] for at in why.pair)
        margin = f"{verdict.margin:.2f}"
        heading, sentence = {
            "ok": (own, f"Ahead of {other} by a margin of {margin}, where 0 is a tie."),
            "unsure": (f"Unsure: {own}?", f"Ahead of {other} by a margin of only {margin}."),
            "unfamiliar": (
                "Unfamiliar",
                f"Unlike the training samples, so its nearest class, {own}, means little.",
            ),
        }[verdict.status]
        self.heading.setText(heading)
        self.sentence.setText(sentence)
        self.sample.setVisible(photo is not None)
        self.photo.set_photo(photo)
        self.regions = None
        if photo:
            self._mapping.start(lambda progress: why.regions(photo, progress), self._show_regions)
        self._colours = [self._session.class_index(name) for name in (own, other)]
        near, far = (self._pictures[at] if self._pictures else None for at in why.pair)
        self.winner.show_class(own, self._colours[0], near)
        self.runner_up.show_class(other, self._colours[1], far)
        self._show_parts(why, parts, own, other)
        self._show_comparison()
        self.setCurrentWidget(self.reasons)

    def _show_parts(self, why: Explanation, parts: Floats, own: str, other: str) -> None:
        recipe, by_column = why.model.recipe, _by_column(why)
        names = recipe.blocks[0].columns if by_column else recipe.block_titles
        strongest = np.argsort(-np.abs(parts), kind="stable")[:_MOST_BARS].tolist()
        order = sorted(strongest, key=lambda at: -parts[at])
        self._bar_blocks = [0] * len(order) if by_column else order
        some = f": the {_MOST_BARS} strongest" if len(parts) > _MOST_BARS else ""
        self.bars.set_title(f"What decided{some}")
        self.bars.set_tip(f"To the right for {own}, to the left for {other}.")
        self.bars.setMinimumHeight(92 + 12 * len(order))
        colours = [self._colours[int(parts[at] < 0)] for at in order]
        self.bars.set_data([names[at] for at in order], parts[order].round(3), classes=colours)

    def _choose(self, block: int) -> None:
        self._chosen = block
        self._show_comparison()

    def _show_comparison(self) -> None:
        """Show what the user chose; until then, the photos or else the strongest block."""
        if (why := self._explanation) is None:
            return
        model = why.model
        choices = {_PHOTOS: "Nearest photos"} if self._pictures else {}
        choices |= dict(enumerate(model.recipe.block_titles))
        block = next(at for at in (self._chosen, _PHOTOS, self._bar_blocks[0]) if at in choices)
        self.compare.clear()
        for at, title in choices.items():
            self.compare.addItem(title, at)
        self.compare.setCurrentIndex(self.compare.findData(block))
        self.compare.setVisible(len(choices) > 1)
        self.prototypes.setVisible(block == _PHOTOS)
        self.curves.setVisible(block != _PHOTOS)
        if block == _PHOTOS:
            return
        names = [""] * (max(self._colours) + 1)
        for colour, at in zip(self._colours, why.pair, strict=True):
            names[colour] = model.prototype_classes[at]
        sample, prototypes, unit = why.profiles(block)
        self.curves.set_data(
            model.recipe,
            block,
            prototypes,
            self._colours,
            names,
            sample=sample,
            sample_name="This photo" if model.recipe.photos else "This row",
            unit=unit,
        )

    def _show_regions(self, regions: Floats | None) -> None:
        self.regions = regions
        self.photo.set_heat(regions if self.overlay.isChecked() else None, self._colours)


def _by_column(why: Explanation) -> bool:
    """A table with one block has only its columns to tell apart."""
    return len(why.raw) == 1 and not why.model.recipe.photos
