"""The reasons for one sample's class."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QCheckBox, QComboBox, QStackedWidget, QWidget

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
from lvqstudio.plots.bars import Bars

_MOST_BARS = 10
_PHOTOS = -1


class _Picture(QWidget):
    def __init__(self, role: str) -> None:
        super().__init__()
        self.photo, self.caption = PhotoView(), ElidedLabel()
        self.setLayout(column(ElidedLabel(role, "hint"), (self.photo, 1), self.caption, spacing=3))


class WhyView(QStackedWidget):
    def __init__(self, session: Session, explaining: Task, mapping: Task) -> None:
        super().__init__()
        self._session, self._explaining, self._mapping = session, explaining, mapping
        self._shown: tuple[Diagnosis, int] | None = None
        self._explanation: Explanation | None = None
        self._pictures: Sequence[Path | bytes] = ()
        self._bar_blocks: list[int] = []
        self.regions: Floats | None = None
        self.empty = EmptyState("stethoscope", "")
        self.heading, self.sentence = ElidedLabel(role="title"), label(role="hint", wrap=True)
        self.sentence.setMinimumWidth(60)
        self.compare = QComboBox(maxVisibleItems=20)
        self.compare.setAccessibleName("Compare by")
        self.compare.setFixedWidth(160)
        self.sample, self.winner, self.runner_up = map(
            _Picture, ("This photo", "Nearest prototype", "Runner-up")
        )
        self.overlay = QCheckBox("Show the regions", checked=True)
        self.overlay.setToolTip("Orange regions speak for the class, blue ones for the runner-up")
        self.sample.layout().replaceWidget(self.sample.caption, self.overlay)  # type: ignore[union-attr]
        self.sample.caption.hide()
        self.curves, self.bars = BlockView(), Bars(x_label="Part of the margin")
        beside = row((self.sample, 4), (self.winner, 3), (self.runner_up, 3), (self.curves, 6))
        top = Card(row((self.heading, 1), self.compare), self.sentence, (beside, 1))
        top.body.setSpacing(4)
        self.reasons = QWidget()
        self.reasons.setLayout(column((top, 6), (self.bars, 4)))
        self.addWidget(self.empty)
        self.addWidget(self.reasons)
        self.compare.currentIndexChanged.connect(self._show_comparison)
        self.overlay.toggled.connect(lambda: self._show_regions(self.regions))
        self.bars.bar_clicked.connect(
            lambda at: self.compare.setCurrentIndex(self.compare.findData(self._bar_blocks[at]))
        )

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
        own, other = (why.model.prototype_classes[at] for at in (why.winner, why.runner_up))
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
        self.sample.photo.set_photo(photo)
        self.regions = None
        if photo:
            self._mapping.start(lambda progress: why.regions(photo, progress), self._show_regions)
        pictures = self._pictures
        for picture, at, name in (
            (self.winner, why.winner, own),
            (self.runner_up, why.runner_up, other),
        ):
            picture.photo.set_photo(pictures[at] if pictures else None)
            picture.caption.setText(name)
        self._show_parts(why, parts, own, other)
        self._offer(why.model.recipe.block_titles, bool(pictures))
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
        self.bars.set_data([names[at] for at in order], parts[order].round(3))

    def _offer(self, blocks: list[str], with_photos: bool) -> None:
        """Keep the user's choice from sample to sample; at first, photos or the strongest block."""
        choices = {_PHOTOS: "Nearest photos"} if with_photos else {}
        choices |= dict(enumerate(blocks))
        box = self.compare
        if list(choices.values()) != [box.itemText(at) for at in range(box.count())]:
            box.blockSignals(True)
            box.clear()
            for block, title in choices.items():
                box.addItem(title, block)
            box.setCurrentIndex(0 if with_photos else self._bar_blocks[0])
            box.blockSignals(False)
        box.setVisible(len(choices) > 1)
        self._show_comparison()

    def _show_comparison(self) -> None:
        why, block = self._explanation, self.compare.currentData()
        if why is None or block is None:
            return
        for picture in (self.winner, self.runner_up):
            picture.setVisible(block == _PHOTOS)
        self.curves.setVisible(block != _PHOTOS)
        if block == _PHOTOS:
            return
        model, pair = why.model, [why.winner, why.runner_up]
        names = {self._session.class_index(model.prototype_classes[at]): at for at in pair}
        sample, prototypes, unit = why.profiles(block)
        self.curves.set_data(
            model.recipe,
            block,
            prototypes,
            list(names),
            [model.prototype_classes[names.get(index, 0)] for index in range(max(names) + 1)],
            sample=sample,
            sample_name="This photo" if model.recipe.photos else "This row",
            unit=unit,
        )

    def _show_regions(self, regions: Floats | None) -> None:
        self.regions = regions
        self.sample.photo.set_heat(regions if self.overlay.isChecked() else None)


def _by_column(why: Explanation) -> bool:
    """A table with one block has only its columns to tell apart."""
    return len(why.raw) == 1 and not why.model.recipe.photos
