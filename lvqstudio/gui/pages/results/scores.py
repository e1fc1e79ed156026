"""The tabs that show the scores and the blocks behind them."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from lvqstudio.evaluation.summary import Summary
from lvqstudio.evaluation.validation import Validation
from lvqstudio.gui.pages.results.grid_view import GridView
from lvqstudio.gui.pages.results.parts import Cautions, Evidence, TileRow, scrolling
from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets.basics import Card, EmptyState, column, label, row
from lvqstudio.plots.bars import Bars
from lvqstudio.plots.evidence import Importance, Relevance, RocCurves, ShuffleLoss
from lvqstudio.plots.heatmap import Heatmap
from lvqstudio.plots.site_shares import SiteShares
from lvqstudio.reports.drawings import show_features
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
        self._validation: Validation | None = None
        self.importance, self.lost, self.relevance = Importance(), ShuffleLoss(), Relevance()
        self.sites, self.features, self.pairs = SiteShares(), Bars(), Heatmap()
        self.spread = QCheckBox("Show its spread over the folds")
        self.spread.toggled.connect(self._show_relevance)
        matrix = Card((self.relevance, 1), row(self.spread, margin=8), margin=1)
        matrix.body.setSpacing(0)
        self._bars, self._matrix = QWidget(), matrix
        self._bars.setLayout(column(self.importance, self.lost))
        self._single = EmptyState(
            "cube-outline", "This model has one block", "So there are no blocks to compare."
        )
        of_one = (self.features, 4), (self.pairs, 5), (self._single, 9)
        self.setLayout(row((self._bars, 4), (matrix, 5), *of_one, (self.sites, 3)))

    def show_evidence(self, evidence: Evidence, summary: Summary) -> None:
        self._show(evidence.validation)

    def refresh(self) -> None:
        """Show what the model itself holds, where it has had no test."""
        self._show(None)

    def _show(self, validation: Validation | None) -> None:
        model, self._validation = self._session.model, validation
        assert model is not None
        blocks, site = model.recipe.block_titles, model.recipe.correct_for
        for part in (self._bars, self._matrix):
            part.setVisible(len(blocks) > 1)
        weighs_features = len(blocks) == 1 and bool(model.metrics)
        for figure in (self.features, self.pairs):
            figure.setVisible(weighs_features)
        if weighs_features:
            show_features(model, self.features, self.pairs)
        self._single.setVisible(len(blocks) == 1 and not weighs_features)
        self.sites.setVisible(any(model.site_shares))
        self.sites.show_shares(site or "site", blocks, model.site_shares)
        self.lost.setVisible(validation is not None)
        folds = len(validation.relevance) if validation else 1
        self.spread.setVisible(folds > 1)
        over_folds = " Lines: ± one standard deviation over the folds." * (folds > 1)
        self.importance.set_tip(f"Shares in the dissimilarity.{over_folds}")
        if validation:
            self.importance.show_validation(validation, blocks)
            self.lost.show_validation(validation, blocks)
        else:
            ranked = sorted(zip(model.importance.values(), blocks, strict=True), reverse=True)
            shares, titles = zip(*ranked, strict=True)
            self.importance.set_data(titles, shares, percent=True)
        self._show_relevance()

    def _show_relevance(self) -> None:
        model, validation = self._session.model, self._validation
        assert model is not None
        blocks = model.recipe.block_titles
        if validation:
            spread = self.spread.isChecked() and len(validation.relevance) > 1
            self.relevance.show_validation(validation, blocks, spread)
        else:
            self.relevance.set_title("How the blocks combine (Λ)")
            self.relevance.set_tip("The diagonal is each block's importance.")
            self.relevance.set_data(model.scaled_relevance.mean(axis=0), blocks)
