"""The tabs that show the scores and the blocks behind them."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from lvqstudio.evaluation.summary import Summary
from lvqstudio.gui.pages.results.grid_view import GridView
from lvqstudio.gui.pages.results.parts import Cautions, Evidence, TileRow, scrolling
from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets.basics import Card, EmptyState, column, label, row
from lvqstudio.plots.evidence import Importance, Relevance, RocCurves, ShuffleLoss
from lvqstudio.reports.grids import class_grid, main_scores, site_score


class ScoresTab(QWidget):
    samples_chosen = Signal(int)
    """A class whose missed samples the user wants to see."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.tiles, self.cautions, self.roc = TileRow(), Cautions(), RocCurves()
        self.table = GridView("Scores by class")
        self.table.row_chosen.connect(self.samples_chosen)
        self.roc.setMinimumSize(280, 250)
        tip = label(
            "Sensitivity: how much of a class is found. Specificity: how much of the rest is not "
            "taken for it. Click a class to see what was missed.",
            "hint",
            wrap=True,
        )
        by_class = Card(tip, (self.table, 1), title="Scores by class")
        by_class.body.setSpacing(2)
        by_class.setMinimumWidth(630)
        lower = row((by_class, 3), (self.roc, 2))
        whole = column(self.tiles, self.cautions, (lower, 1))
        self.setLayout(column(scrolling(whole)))

    def show_evidence(self, evidence: Evidence, summary: Summary) -> None:
        session, validation = self._session, evidence.validation
        run = session.run
        tiles = main_scores(summary)
        if run and run.site_test and validation is run.validation:
            tiles.append(site_score(run.site_test))
        self.tiles.set_tiles(tiles)
        self.cautions.show_findings(evidence.findings)
        colours = {name: session.class_index(name) for name in validation.classes}
        self.table.set_grid(class_grid(summary), list(colours.values()))
        self.roc.show_summary(summary, colours.__getitem__)


class BlocksTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._summary: Summary | None = None
        self._blocks: Sequence[str] = ()
        self.importance, self.lost, self.relevance = Importance(), ShuffleLoss(), Relevance()
        self.spread = QCheckBox("Show its spread over the folds")
        self.spread.toggled.connect(self._show_relevance)
        matrix = Card((self.relevance, 1), row(self.spread, margin=8), margin=1)
        matrix.body.setSpacing(0)
        self._figures = QWidget()
        self._figures.setLayout(row((column(self.importance, self.lost), 4), (matrix, 5)))
        self._single = EmptyState(
            "cube-outline", "This model has one block", "So there are no blocks to compare."
        )
        self.setLayout(column(self._figures, self._single))

    def show_evidence(self, evidence: Evidence, summary: Summary) -> None:
        assert self._session.model is not None
        self._summary, self._blocks = summary, self._session.model.recipe.block_titles
        self._figures.setVisible(len(self._blocks) > 1)
        self._single.setVisible(len(self._blocks) == 1)
        self.importance.show_validation(evidence.validation, self._blocks)
        self.lost.show_validation(evidence.validation, self._blocks)
        self.spread.setEnabled(len(evidence.validation.relevance) > 1)
        self._show_relevance()

    def _show_relevance(self) -> None:
        if self._summary:
            spread = self.spread.isChecked() and self.spread.isEnabled()
            self.relevance.show_validation(self._summary.validation, self._blocks, spread)
