"""The tabs that show what the model weighs: the blocks, and the features within one."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QComboBox

from lvqstudio.data.spelling import in_natural_order
from lvqstudio.gui.pages.train.views import Sight, View, draw_block
from lvqstudio.gui.widgets.basics import column, row
from lvqstudio.plots.bars import Bars
from lvqstudio.plots.curves import Curves, Series
from lvqstudio.plots.heatmap import Heatmap
from lvqstudio.study.frames import feature_relevance, relevance_note

_MOST_FEATURES, _MOST_BARS = 60, 20


class _ByClass(View):
    """Shows the mean over the classes or, where each has its own weights, those of one."""

    def __init__(self) -> None:
        super().__init__()
        self.owner = QComboBox()
        self.owner.setAccessibleName("Whose weights to show")
        self.owner.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.owner.activated.connect(lambda: self.draw(self._sight) if self._sight else None)
        self._sight: Sight | None = None
        self._offered: Sequence[str] = ()

    def forget(self) -> None:
        self._sight = None

    def _chosen_class(self, sight: Sight, has_own: bool) -> tuple[int | None, str]:
        """Offer the classes, and return the number of the chosen one and the end of a title."""
        self._sight, classes = sight, sight.frame.model.classes
        offered = in_natural_order(classes) if has_own else ()
        if offered != self._offered:
            self._offered = offered
            self.owner.clear()
            self.owner.addItems(["Mean of all classes", *offered])
        self.owner.setVisible(has_own)
        if self.owner.currentIndex() < 1:
            return None, ""
        name = offered[self.owner.currentIndex() - 1]
        return classes.index(name), f" for {name}"


class Weights(_ByClass):
    needs_several_blocks = True

    def __init__(self) -> None:
        super().__init__()
        tip = "The diagonal is each block's weight; other cells say how two count together."
        self.relevance = Heatmap("Block weights Λ", tip)
        self.importance = Bars(
            "Block importance", "How much each counts.", "Share of the dissimilarity"
        )
        self.importance.bar_clicked.connect(self.block_clicked)
        self.setLayout(row((self.relevance, 3), (column(self.owner, (self.importance, 1)), 2)))

    def draw(self, sight: Sight) -> None:
        model = sight.frame.model
        each = model.scaled_relevance
        label, whose = self._chosen_class(sight, len(each) > 1)
        relevance = each.mean(axis=0) if label is None else each[label]
        self.relevance.set_title(f"Block weights Λ{whose}")
        self.relevance.set_data(relevance, model.recipe.block_titles)
        self.importance.set_data(model.recipe.block_titles, relevance.diagonal(), percent=True)


class InsideBlock(_ByClass):
    shows_one_block = True

    def __init__(self) -> None:
        super().__init__()
        title, tip, share = "Feature relevance", "The model leans on the highest.", "Share of PᵀP"
        self.matrix = Heatmap()
        self.profile, self.bars = Curves(title, tip, "", share), Bars(title, tip, share)
        self.block = self._new_block_view()
        side = column(self.owner, (self.profile, 1), (self.bars, 1), (self.block, 1))
        self.setLayout(row((self.matrix, 1), (side, 1)))

    def draw(self, sight: Sight) -> None:
        recipe, network = sight.frame.model.recipe, sight.frame.model.network
        block, feature = recipe.blocks[sight.block], recipe.feature_block(sight.block)
        metrics, scope = network.metrics[sight.block], block.dissimilarity.scope
        label, whose = self._chosen_class(sight, scope != "shared")
        self.matrix.set_title(f"Feature matrix PᵀP{whose}")
        draw_block(self.block, sight, sight.block)
        few = len(block.columns) <= _MOST_BARS and not feature
        self.bars.setVisible(few and metrics is not None)
        self.profile.setVisible(not few and metrics is not None)
        self.block.setVisible(not few or metrics is None)
        if metrics is None:
            self.matrix.clear(
                f"This block is compared by {block.dissimilarity.title}, which learns no weights "
                "for its features. Choose a learned matrix for it on the Features page."
            )
            return
        if label is not None:
            metrics = metrics[[label] if scope == "class" else network.labels == label]
        profile, columns, matrix = feature_relevance(metrics, _MOST_FEATURES)
        note = relevance_note(metrics, _MOST_FEATURES, scope)
        self.matrix.set_tip(f"How features count, alone and in pairs.{note}")
        self.matrix.set_data(matrix, [str(c + 1) if feature else block.columns[c] for c in columns])
        self.bars.set_data(block.columns, profile, percent=True)
        self.profile.set_labels(feature.x_label if feature else "Feature", self.profile.y_label)
        curve = Series("", np.arange(len(profile)) + 1, profile)
        self.profile.set_data([curve], y_range=(0, 1.1 * profile.max()), y_percent=True)
