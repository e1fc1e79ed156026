"""Held-out accuracy against the number of selected samples."""

from collections.abc import Callable

from PySide6.QtCore import Signal

from lvqstudio.common.progress import Progress
from lvqstudio.evaluation.sizes import Curve, suggest
from lvqstudio.gui.widgets.curve_panel import CurvePanel
from lvqstudio.plots.size_curve import SizeCurve
from lvqstudio.study.picks import Picks
from lvqstudio.study.yardstick import Ruler


class Suggest(CurvePanel):
    taken = Signal(object)
    """The `SelectionSettings` of the point that was clicked."""

    def __init__(self, on_click: Callable[[], object]) -> None:
        plot = SizeCurve(
            "How many examples are enough?",
            "Take the fewest at which the curve levels off. A click on a point selects that many.",
            "Number of examples",
            "“Suggest” selects more and more examples, and tests them on samples that it held out.",
        )
        super().__init__(plot, "Suggest", on_click)
        self.curve: Curve | None = None
        self._basis: tuple[object, str] | None = None
        plot.picked.connect(self._take)

    def start(self, ruler: Ruler, picks: Picks) -> None:
        def work(progress: Progress) -> tuple[Curve, bool]:
            yardstick = ruler.yardstick(progress)
            settings = picks.settings_in(yardstick.units)
            curve = suggest(yardstick.samples, yardstick.recipe, ruler.plan, settings, progress)
            return curve, bool(yardstick.recipe.training.epochs)

        self.forget()
        self._basis = ruler.method, picks.settings.loss
        self.task.start(work, lambda found: self._show(*found))

    def follow(self, ruler: Ruler, loss: str) -> None:
        """Drop a curve that was made for something else."""
        if self._basis and self._basis != (ruler.method, loss):
            self.forget("The data, the distance or the method has changed.")

    def forget(self, reason: str = "") -> None:
        self.curve = self._basis = None
        self.reset(reason)

    def _show(self, curve: Curve, learned: bool) -> None:
        self.curve = curve
        counts = [point.prototypes for point in curve.points]
        names = [f"{count} examples" for count in counts]
        self.show_curve(curve, names, counts, "Learned prototypes" if learned else "Class means")
        knee = curve.points[curve.knee()]
        self.note.setText(
            f"{knee.prototypes} examples are about as good as any number: {knee.accuracy:.1%} by "
            f"{curve.description}. A number picked here makes its later score a little optimistic."
        )

    def _take(self, point: int) -> None:
        assert self.curve is not None
        self.taken.emit(self.curve.points[point].candidate.selection)
