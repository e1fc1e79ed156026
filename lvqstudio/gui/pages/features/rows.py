"""The class averages of one block of a table."""

from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from lvqstudio.common.arrays import Floats
from lvqstudio.data.dataset import Table
from lvqstudio.gui.pages.base import Page
from lvqstudio.gui.pages.features.lookup import Lookup
from lvqstudio.gui.widgets.basics import column
from lvqstudio.model.recipe import BlockRecipe
from lvqstudio.model.samples import Samples
from lvqstudio.model.scaling import Scaler
from lvqstudio.plots.block_curves import BlockCurves
from lvqstudio.study.averages import Averages, averages_of, values_in
from lvqstudio.study.study import Study

_TIP = "Each curve is a class's average. Columns where they lie apart tell the classes apart."
_SCALED_TIP = "The same after scaling, which gives every column an equal say at the start."


class _Seen(NamedTuple):
    values: Floats
    """Of every row, in use or not."""
    scaler: Scaler
    plain: Averages
    scaled: Averages


class RowViews(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._session = page.session
        self.plain = BlockCurves(tip=_TIP, x_label="Column", y_label="Value")
        self.scaled = BlockCurves("As training sees it", _SCALED_TIP, "Column", "Scaled value")
        self._seen = Lookup[_Seen](page.new_task("rows"), self._draw)
        self.setLayout(column(self.plain, self.scaled, spacing=10))

    def forget(self) -> None:
        self._seen.forget()

    def show_block(self, study: Study, position: int) -> None:
        block = study.recipe.blocks[position]
        self._study, self._block = study, block
        self._seen.ask((study.loaded, study.edits, block), lambda _: _look(study, block))
        self._draw()

    def _draw(self) -> None:
        study, block, seen = self._study, self._block, self._seen.result
        self.plain.set_title(f"Class averages of {block.name}")
        self.scaled.setVisible(block.dissimilarity.standardisable and block.scaling != "none")
        if seen is None:
            for figure in (self.plain, self.scaled):
                figure.clear("Averaging…")
            return
        name = next((name for name in self._session.selection.names if name in study.rows), "")
        row = seen.values[[study.rows[name]] if name else []]
        for figure, averages, own in (
            (self.plain, seen.plain, row),
            (self.scaled, seen.scaled, seen.scaler.apply(row)),
        ):
            figure.empty_message = "No class is in use."
            figure.set_data(
                averages.values,
                averages.labels,
                study.classes,
                sample=next(iter(own), None),
                sample_name=f"Row {name}",
                columns=block.columns,
            )


def _look(study: Study, block: BlockRecipe) -> _Seen:
    table = study.dataset
    assert isinstance(table, Table)
    values = values_in(Samples(table, table.columns, table.values), block.columns)
    used = study.edits.rows_in_use(table)
    own, labels = values[used], [table.labels[row] for row in used]
    scaler = Scaler.fit(own, block)
    plain, scaled = (averages_of(X, labels, study.classes) for X in (own, scaler.apply(own)))
    return _Seen(values, scaler, plain, scaled)
