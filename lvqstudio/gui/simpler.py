"""Find a simpler model: accuracy against size, and a run from the point that the user picks."""

from functools import partial

from lvqstudio.data.dataset import Finding
from lvqstudio.evaluation.runs import Run
from lvqstudio.evaluation.simpler import Search, find_simpler
from lvqstudio.gui.announcing import announce_run
from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets.basics import button
from lvqstudio.gui.widgets.curve_panel import CurvePanel
from lvqstudio.model.recipe import Recipe
from lvqstudio.plots.size_curve import SizeCurve

_PICKED_AGAIN = Finding(
    "hand-picked",
    "Other simpler models were scored on the same held-back samples before this one, so those "
    "samples helped to pick it and the score is optimistic. Check it on new samples.",
)


class SimplerModelView(CurvePanel):
    def __init__(self, session: Session) -> None:
        plot = SizeCurve(
            "Accuracy against size",
            "Higher and further left is better. Click a point to pick that model.",
            "Size: prototypes × blocks",
            "A smaller model is easier to read, and often nearly as good. "
            "“Find a simpler model” tries fewer blocks and fewer prototypes.",
        )
        super().__init__(plot, "Find a simpler model", lambda: session.when_prepared(self._find))
        self._session = session
        self.search: Search | None = None
        self._basis: object = None
        """What the search, finished or not, was started on."""
        self._first_scored: dict[str, Recipe] = {}
        """For each data key, the one point that was picked with no held-back score in view."""
        self.use_button = button("Score and use this model", self._use, role="primary")
        self.foot.addWidget(self.use_button)
        plot.picked.connect(self._describe)
        session.changed.connect(self._refresh)
        session.replaced.connect(self._drop)
        session.building.busy_changed.connect(self._refresh)
        self._refresh()

    def _present_basis(self) -> object:
        study, prepared = self._session.study, self._session.prepared
        return study and prepared and (prepared.data_key, study.recipe, study.plan)

    def _refresh(self) -> None:
        session = self._session
        if self._basis and self._basis != self._present_basis():
            self._drop("The data or the settings have changed.")
        self.start_button.setEnabled(session.study is not None and not self.task.running)
        self.use_button.setVisible(self.search is not None)
        self.use_button.setEnabled(not session.building.running)

    def _drop(self, reason: str = "") -> None:
        self.search = self._basis = None
        self.reset(reason)
        self._refresh()

    def _find(self) -> None:
        study, prepared = self._session.study, self._session.prepared
        assert study is not None and prepared is not None
        self._basis = self._present_basis()
        work = partial(find_simpler, prepared.samples, study.recipe, study.plan)
        self.task.start(work, self._found)

    def _found(self, search: Search) -> None:
        self.search, curve = search, search.curve
        names = [search.name_of(at) for at in range(len(curve.points))]
        self.show_curve(curve, names, [point.size for point in curve.points], "The whole recipe")
        self.plot.set_current(curve.knee())
        self._describe(curve.knee())
        self._refresh()

    def _describe(self, point: int) -> None:
        search = self.search
        assert search is not None
        titles = search.recipe_of(point).block_titles
        fewer = f" ({', '.join(titles)})" if len(titles) < len(search.ranking) else ""
        self.note.setText(
            f"{search.name_of(point)}{fewer}: {search.curve.points[point].accuracy:.1%} on this "
            "curve. The best of many tries looks too good, so its score will come from "
            f"{search.held_back_count:,} samples that the curve has not seen."
        )

    def _use(self) -> None:
        session, search, point = self._session, self.search, self.plot.current
        if search is None or point is None or session.prepared is None:
            return
        recipe, findings = search.recipe_of(point), session.prepared.findings
        if self._first_scored.get(session.prepared.data_key, recipe) != recipe:
            findings += (_PICKED_AGAIN,)
        session.building.start(partial(search.run_of, point, findings), self._add)

    def _add(self, run: Run) -> None:
        self._first_scored.setdefault(run.data_key, run.model.recipe)
        self._session.add_run(run)
        announce_run(self.messages, self._session)
