"""The confusion matrix, whose cells open their samples."""

from PySide6.QtWidgets import QWidget

from lvqstudio.evaluation.summary import Summary
from lvqstudio.gui.pages.results.grid_view import GridView
from lvqstudio.gui.pages.results.parts import Evidence
from lvqstudio.gui.session import Session
from lvqstudio.gui.tasks import Task
from lvqstudio.gui.widgets.basics import Card, ElidedLabel, button, label, row
from lvqstudio.gui.widgets.gallery import Gallery, GalleryItem
from lvqstudio.plots.evidence import Confusion
from lvqstudio.reports.grids import mistake_grid

_MOST_SHOWN = 2000


class MistakesTab(QWidget):
    def __init__(self, session: Session, finding: Task) -> None:
        super().__init__()
        self._session, self._finding = session, finding
        self._shown: tuple[Evidence, Summary] | None = None
        self._suspects: tuple[str, ...] = ()
        self.confusion, self.table = Confusion(), GridView("The commonest mistakes")
        self.confusion.cell_clicked.connect(self.open_cell)
        self.table.row_chosen.connect(self._open_mistake)
        self.tip = label(role="hint", wrap=True)
        self.suspects = button(
            "", lambda: session.select(self._suspects, "May be mislabelled"), icon="tag-search"
        )
        self.suspects.setToolTip("Models that had not seen them were sure of another class.")
        # The inspector knows only the study's samples, so those of a test set are shown here.
        self.gallery_title, self.gallery = (
            ElidedLabel(role="heading"),
            Gallery(96, "There are none."),
        )
        parts = (self.table, 2), self.gallery_title, (self.gallery, 3), self.suspects
        card = Card(self.tip, *parts, title="The commonest mistakes")
        card.body.setSpacing(4)
        card.setMinimumWidth(440)
        self.setLayout(row((self.confusion, 3), (card, 2)))

    def show_evidence(self, evidence: Evidence, summary: Summary) -> None:
        if self._shown and self._shown[1] is summary:
            return
        self._finding.abandon()
        self._shown = evidence, summary
        self.confusion.show_summary(summary)
        classes = summary.validation.classes
        colours = [self._session.class_index(classes[each.true]) for each in summary.mistakes]
        self.table.set_grid(mistake_grid(summary), colours)
        tip = "Click a line, or a cell of the matrix, to see its samples."
        self.tip.setText(tip if summary.mistakes else "No tested sample got a wrong class.")
        suspected = (f.samples for f in evidence.findings if f.code == "likely-mislabelled")
        self._suspects = next(suspected, ())
        self.suspects.setText(f"Show {len(self._suspects)} that may be mislabelled")
        self.suspects.setVisible(bool(self._suspects))
        self.gallery_title.hide()
        self.gallery.hide()

    def open_cell(self, true: int, predicted: int | None) -> None:
        """Show the samples of a class that were taken for another; with None, for any other."""
        if self._shown is None:
            return
        evidence, summary = self._shown
        validation = evidence.validation
        name = validation.classes[true]
        if predicted is None:
            title = f"{name}, missed"
        elif predicted == true:
            title = f"{name}, recognised"
        else:
            title = f"{name}, taken for {validation.classes[predicted]}"
        if (repeats := len(validation.class_scores)) > 1:
            title += f" in any of {repeats} repeats"

        def show(names: list[str]) -> None:
            if not names:
                self._session.notified.emit(f"No samples: {title}")
            if evidence.separate:
                self._show_here(evidence, names, title)
            else:
                self._session.select(names, title)

        self._finding.start(lambda _: summary.samples_in(true, predicted), show)

    def _open_mistake(self, at: int) -> None:
        if self._shown:
            mistake = self._shown[1].mistakes[at]
            self.confusion.selected = mistake.true, mistake.predicted
            self.confusion.update()
            self.open_cell(mistake.true, mistake.predicted)

    def _show_here(self, evidence: Evidence, names: list[str], title: str) -> None:
        assert evidence.separate is not None
        paths = dict(zip(evidence.validation.names, evidence.separate.paths, strict=False))
        self.gallery.set_items(
            [
                GalleryItem(
                    paths.get(name),
                    name.rpartition("/")[2] if paths else f"Row {name}",
                    tooltip=name,
                )
                for name in names[:_MOST_SHOWN]
            ]
        )
        self.gallery_title.setText(f"{title}: {len(names):,}")
        self.gallery_title.show()
        self.gallery.show()
