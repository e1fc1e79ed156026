"""One block of some prototypes, drawn in the way that suits it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from lvqstudio.model.recipe import Recipe
from lvqstudio.plots.block_curves import BlockCurves
from lvqstudio.plots.word_patches import WordPatches

_MOST_APART = 12


class BlockView(QStackedWidget):
    """Curves, over a strip of hues where that helps, or the most telling patches of words."""

    prototype_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.curves = BlockCurves(tip="Gaps between curves tell classes apart.")
        self.patches = WordPatches(tip="What each has more of than the others.")
        self.addWidget(self.curves)
        self.addWidget(self.patches)
        self.curves.curve_clicked.connect(self._clicked)
        self.patches.row_clicked.connect(self._clicked)

    def set_data(
        self,
        recipe: Recipe,
        block: int,
        prototypes: ArrayLike,
        labels: ArrayLike,
        class_names: Sequence[str],
        *,
        sample: ArrayLike | None = None,
        sample_name: str = "This photo",
        emphasised: Sequence[int] = (),
        unit: str = "",
    ) -> None:
        """Show the recipe's `block` of prototypes, shape (p, width), as `Model.prototypes` has it.

        Patches are chosen against the other classes, so pass all prototypes and emphasise a few.
        With many and none emphasised, each class shows the mean of its own.
        """
        prototypes, labels = np.asarray(prototypes), np.asarray(labels)
        classes, firsts = np.unique(labels, return_index=True)
        pooled = not emphasised and len(labels) > max(_MOST_APART, len(classes))
        self._prototypes = firsts if pooled else np.arange(len(labels))
        if pooled:
            means = [prototypes[labels == label].mean(axis=0) for label in classes]
            prototypes, labels = np.array(means), classes
        feature, title = recipe.feature_block(block), recipe.block_titles[block]
        title += ": class means" * pooled
        if recipe.photos and feature and feature.display == "words":
            self.patches.set_title(title)
            self.patches.set_data(
                prototypes,
                labels,
                class_names,
                recipe.photos.vocabulary(feature.name)[f"{feature.name}.pictures"],
                sample=sample,
                sample_name=sample_name,
                emphasised=emphasised,
            )
            self.setCurrentWidget(self.patches)
            return
        counted = feature and feature.histogram
        columns = recipe.blocks[block].columns
        numbered = all(name.endswith(f".{at + 1}") for at, name in enumerate(columns))
        self.curves.set_title(title)
        self.curves.set_labels(
            feature.x_label if feature else "Feature", unit or ("Share" if counted else "Value")
        )
        self.curves.set_data(
            prototypes,
            labels,
            class_names,
            sample=sample,
            sample_name=sample_name,
            hue=bool(feature and feature.display == "hue"),
            columns=() if numbered else columns,
            emphasised=emphasised,
        )
        self.setCurrentWidget(self.curves)

    def _clicked(self, row: int) -> None:
        self.prototype_clicked.emit(int(self._prototypes[row]))
