"""The figures of a validation, which the Results page and the report share."""

from collections.abc import Callable, Sequence

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.evaluation.summary import Summary
from lvqstudio.evaluation.validation import Validation
from lvqstudio.plots.bars import Bars
from lvqstudio.plots.curves import Curves, Series
from lvqstudio.plots.heatmap import ConfusionMatrix, Heatmap

_MOST_NAMED = 40


class RocCurves(Curves):
    def __init__(self) -> None:
        super().__init__(
            tip="The nearer a curve comes to the top left corner, the better its class stands out.",
            x_label="False alarms (1 − specificity)",
            y_label="Found (sensitivity)",
            empty="These curves need tested samples of two classes.",
        )

    def show_summary(self, summary: Summary, class_index: Callable[[str], int]) -> None:
        curves, classes = summary.curves, summary.scores.per_class
        some = f" of the {len(curves)} weakest classes" if 0 < len(curves) < len(classes) else ""
        self.set_title(f"ROC curves{some}")
        series = [Series(name, *curve, class_index(name)) for name, curve in curves.items()]
        if series:
            series.append(Series("Guessing", [0, 1], [0, 1], colour="faint", dashed=True))
        self.set_data(series, x_range=(0, 1), y_range=(0, 1), x_percent=True, y_percent=True)


class Confusion(ConfusionMatrix):
    def __init__(self) -> None:
        super().__init__("Confusion matrix")

    def show_summary(self, summary: Summary) -> None:
        repeats = len(summary.validation.class_scores)
        mean = f", as the mean of {repeats} repeats" if repeats > 1 else ""
        few = " Only some classes are named." * (len(summary.validation.classes) > _MOST_NAMED)
        self.set_tip(f"Right answers lie on the diagonal. Cells count samples{mean}.{few}")
        self.set_data(summary.scores.confusion, summary.validation.classes)


class _BlockBars(Bars):
    def _show_folds(self, folds: Floats, blocks: Sequence[str], validation: Validation) -> None:
        order = np.argsort(-np.einsum("fkk->k", validation.relevance), kind="stable")
        mean, spread = folds.mean(axis=0)[order], folds.std(axis=0)[order]
        self.set_data([blocks[at] for at in order], mean, spread=spread, percent=True)


class Importance(_BlockBars):
    def __init__(self) -> None:
        super().__init__(
            "Importance of each block",
            "Shares in the dissimilarity. Lines show ± one standard deviation over the folds.",
            "Share",
        )

    def show_validation(self, validation: Validation, blocks: Sequence[str]) -> None:
        self._show_folds(validation.relevance.diagonal(axis1=1, axis2=2), blocks, validation)


class ShuffleLoss(_BlockBars):
    def __init__(self) -> None:
        super().__init__(
            "Lost when a block is shuffled",
            "If nothing is lost, the block is useless or other blocks say the same.",
            "Balanced accuracy lost on held-out samples",
        )

    def show_validation(self, validation: Validation, blocks: Sequence[str]) -> None:
        self._show_folds(validation.shuffle_loss, blocks, validation)


class Relevance(Heatmap):
    def __init__(self) -> None:
        super().__init__(x_label="Block", y_label="Block")

    def show_validation(
        self, validation: Validation, blocks: Sequence[str], spread: bool = False
    ) -> None:
        """Show the mean of Λ over the folds or, on the same scale, its standard deviation."""
        mean = validation.relevance.mean(axis=0)
        if spread:
            self.set_title("How much Λ differs between folds")
            self.set_tip("The standard deviation of each entry. Pale cells are steady.")
        else:
            self.set_title("How the blocks combine (Λ)")
            self.set_tip("The diagonal is each block's importance; other cells weigh pairs.")
        shown = validation.relevance.std(axis=0) if spread else mean
        self.set_data(shown, blocks, limit=float(np.abs(mean).max()))
