"""Three ways to look at one photo: its colours and keypoints, one block, and the leaf masks."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QRadioButton, QWidget

from lvqstudio.common.arrays import Floats, Mask
from lvqstudio.dissimilarities import Euclidean
from lvqstudio.features.blocks import BLOCKS
from lvqstudio.features.mask import MASKS
from lvqstudio.features.recipe import PhotoRecipe
from lvqstudio.gui.pages.base import Page
from lvqstudio.gui.pages.features.lookup import Lookup
from lvqstudio.gui.widgets.basics import Card, ElidedLabel, column, label, row
from lvqstudio.gui.widgets.block_view import BlockView
from lvqstudio.gui.widgets.photo_view import PhotoView
from lvqstudio.model.recipe import BlockRecipe, photo_columns
from lvqstudio.study.averages import Averages, photo_averages, photo_values
from lvqstudio.study.preparation import Prepared
from lvqstudio.study.study import Study

_CHANNELS = ("hue", "saturation", "value")
_MOST_RINGS = 400


@dataclass(frozen=True)
class Subject:
    """What the tabs look at."""

    study: Study
    prepared: Prepared | None
    path: Path
    block: str

    def measuring(self, *blocks: str) -> PhotoRecipe:
        assert self.study.recipe.photos is not None
        return replace(self.study.recipe.photos, blocks=blocks)


class _BesideAverages(QWidget):
    """A photo with marks on it, and some of its blocks beside the class averages."""

    def __init__(self, page: Page, views: int) -> None:
        super().__init__()
        self.photo, self.views = PhotoView(), [BlockView() for _ in range(views)]
        self.heading, self.tip = ElidedLabel(role="heading"), label(role="hint", wrap=True)
        self.card = Card(column(self.heading, self.tip, spacing=0), (self.photo, 1), margin=10)
        self._averages = Lookup[Averages](page.new_task("averages"), self._draw)
        self._own = Lookup[tuple[Floats, Floats]](page.new_task("photo"), self._draw)

    def forget(self) -> None:
        self._averages.forget()
        self._own.forget()

    def _look_at(self, subject: Subject, blocks: tuple[str, ...]) -> None:
        study, prepared, path = subject.study, subject.prepared, subject.path
        photos = subject.measuring(*blocks)
        self._study, self._photos = study, photos
        assert study.recipe.photos is not None
        from_all = bool(prepared) and set(blocks) <= set(study.recipe.photos.blocks)
        # Comparing the recipes themselves would hash their vocabularies on this thread.
        how = (blocks, photos.mask, photos.size)
        self._averages.ask(
            (study.loaded, study.edits, how, from_all),
            partial(photo_averages, study, prepared, photos),
        )
        self._own.ask(
            (path, how), lambda _: (photo_values(path, photos), self._marks(path, photos))
        )
        if self.photo.source != path:
            self.photo.set_photo(path)
        self._draw()

    @staticmethod
    def _marks(path: Path, photos: PhotoRecipe) -> Floats:
        raise NotImplementedError

    def _show_marks(self, marks: Floats | None) -> None:
        raise NotImplementedError

    def _draw(self) -> None:
        study, photos, averages = self._study, self._photos, self._averages.result
        values, marks = self._own.result or (None, None)
        self._show_marks(marks)
        if self._own.problem:
            self.tip.setText(self._own.problem)
        if averages is None:
            averages = Averages(np.empty((0, photos.width)), np.empty(0, int))
            tip = self._averages.problem or "Averaging the classes…"
        elif averages.per_class:
            tip = f"Beside averages of {averages.per_class} photos per class."
        else:
            tip = "Beside the average of each class."
        blocks = (BlockRecipe(name, photo_columns([name]), Euclidean()) for name in photos.blocks)
        recipe = replace(study.recipe, blocks=tuple(blocks), photos=photos)
        for at, (view, own) in enumerate(zip(self.views, photos.slices().values(), strict=True)):
            view.curves.empty_message = view.patches.empty_message = tip
            sample = None if values is None else values[own]
            means = averages.values[:, own]
            # Signed features differ far more from each other than the classes do.
            centred = len(means) > 1 and not BLOCKS[photos.blocks[at]].histogram
            if centred:
                centre = means.mean(axis=0)
                means, sample = means - centre, None if sample is None else sample - centre
            view.curves.set_tip(tip)
            unit = "Difference from the average of all classes" if centred else ""
            labels, classes = averages.labels, study.classes
            view.set_data(recipe, at, means, labels, classes, sample=sample, unit=unit)


class ColoursTab(_BesideAverages):
    def __init__(self, page: Page) -> None:
        super().__init__(page, len(_CHANNELS))
        self.heading.setText("SIFT keypoints")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(8)
        for place, part in enumerate((self.card, *self.views)):
            grid.addWidget(part, *divmod(place, 2))
            grid.setRowStretch(place // 2, 1)
            grid.setColumnStretch(place % 2, 1)

    def show_subject(self, subject: Subject) -> None:
        self._look_at(subject, _CHANNELS)

    @staticmethod
    def _marks(path: Path, photos: PhotoRecipe) -> Floats:
        from lvqstudio.features.views import keypoints, working_mask

        height, width = working_mask(path, photos).shape
        rings = keypoints(path, photos)[:, :3] / (width, height, 2 * width)
        return rings[np.argsort(-rings[:, 2])]

    def _show_marks(self, marks: Floats | None) -> None:
        self.photo.set_keypoints(None if marks is None else marks[:_MOST_RINGS])
        if marks is None:
            self.tip.setText("Looking for spots and corners…")
        elif len(marks) > _MOST_RINGS:
            self.tip.setText(f"The largest {_MOST_RINGS} of {len(marks):,} spots and corners.")
        else:
            self.tip.setText(f"Spots and corners found: {len(marks)}.")


class BlockTab(_BesideAverages):
    def __init__(self, page: Page) -> None:
        super().__init__(page, 1)
        self.heading.setText("Where it responds")
        self.setLayout(row((self.card, 2), (self.views[0], 3)))

    def show_subject(self, subject: Subject) -> None:
        self._look_at(subject, (subject.block,))

    @staticmethod
    def _marks(path: Path, photos: PhotoRecipe) -> Floats:
        from lvqstudio.features.views import response_map

        heat = response_map(path, photos, photos.blocks[0])
        # What is usual stays clear, and a few extreme pixels do not leave the rest too faint.
        usual, extreme = np.quantile(heat, (0.6, 0.99))
        return np.clip(heat, usual, extreme) - usual

    def _show_marks(self, marks: Floats | None) -> None:
        self.photo.set_heat(marks)
        self.tip.setText("Orange is what this block finds most unusual in the photo.")


class MaskTab(QWidget):
    chosen = Signal(str)

    def __init__(self, page: Page) -> None:
        super().__init__()
        self.photos = {name: PhotoView() for name in MASKS}
        self.choices = {name: QRadioButton(kind.title) for name, kind in MASKS.items()}
        self._masks = Lookup[dict[str, Mask]](page.new_task("masks"), self._draw)
        grid = QGridLayout()
        grid.setHorizontalSpacing(14)
        for place, (name, kind) in enumerate(MASKS.items()):
            self.choices[name].clicked.connect(lambda _=False, name=name: self.chosen.emit(name))
            self.choices[name].setMinimumWidth(60)
            self.photos[name].clicked.connect(self.choices[name].click)
            sentence = label(kind.sentence, "hint", wrap=True)
            sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
            grid.addWidget(self.photos[name], 2, place)
            grid.addWidget(self.choices[name], 0, place)
            grid.addWidget(sentence, 1, place)
            grid.setColumnStretch(place, 1)
        grid.setRowStretch(2, 1)
        tip = label("What is darkened does not count. Try a few photos first.", "hint", wrap=True)
        self.setLayout(column(Card(tip, (grid, 1), title="Which part of each photo is measured")))

    def forget(self) -> None:
        self._masks.forget()

    def show_subject(self, subject: Subject) -> None:
        path, photos = subject.path, subject.measuring()

        def work(_: object) -> dict[str, Mask]:
            from lvqstudio.features.views import working_mask

            return {name: working_mask(path, replace(photos, mask=name)) for name in MASKS}

        self.choices[photos.mask].setChecked(True)
        self._masks.ask(path, work)
        for view in self.photos.values():
            if view.source != path:
                view.set_photo(path)
        self._draw()

    def _draw(self) -> None:
        for name, view in self.photos.items():
            view.set_mask((self._masks.result or {}).get(name))
