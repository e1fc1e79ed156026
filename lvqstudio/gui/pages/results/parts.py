"""What several tabs of the page are made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from lvqstudio.data.dataset import Finding
from lvqstudio.evaluation.runs import affects_score
from lvqstudio.evaluation.separate import SeparateTest
from lvqstudio.evaluation.validation import Validation
from lvqstudio.gui.widgets.basics import Card, ElidedLabel, label, row
from lvqstudio.gui.widgets.messages import Messages
from lvqstudio.plots.text import plain_tooltip
from lvqstudio.reports.grids import Tile


@dataclass(frozen=True)
class Evidence:
    """One of the ways in which the current model was tested."""

    title: str
    validation: Validation
    findings: tuple[Finding, ...]
    separate: SeparateTest | None = None
    """Given where the samples are not the study's."""


def scrolling(layout: QLayout) -> QScrollArea:
    """Return a layout that scrolls when cautions leave it too little room."""
    content, area = QWidget(), QScrollArea(widgetResizable=True)
    content.setLayout(layout)
    area.setWidget(content)
    return area


class Cautions(Messages):
    def show_findings(self, findings: Iterable[Finding]) -> None:
        texts = dict.fromkeys(each.message for each in findings if affects_score(each))
        if list(texts) != self.names():
            self.clear()
            for text in texts:
                self.warning(text, text)


class _TileCard(Card):
    def __init__(self) -> None:
        self.title, self.value = ElidedLabel(role="heading"), label(role="figure")
        self.interval, self.remark = ElidedLabel(role="hint"), ElidedLabel(role="hint")
        super().__init__(self.title, self.value, self.interval, self.remark, margin=10)
        self.body.setSpacing(0)


class TileRow(QWidget):
    """The main scores in large figures."""

    def __init__(self) -> None:
        super().__init__()
        self._cards = [_TileCard() for _ in range(4)]
        self.setLayout(row(*((card, 1) for card in self._cards)))

    def set_tiles(self, tiles: Sequence[Tile]) -> None:
        for card, tile in zip(self._cards, tiles, strict=False):
            card.title.setText(tile.title)
            card.value.setText(tile.share.value)
            card.interval.setText(f"95 % interval {tile.share.interval}")
            card.remark.setText(tile.remark)
            card.setToolTip(plain_tooltip(tile.meaning))
        for at, card in enumerate(self._cards):
            card.setVisible(at < len(tiles))
