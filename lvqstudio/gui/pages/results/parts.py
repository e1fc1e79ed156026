"""What several tabs of the page are made of."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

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
        self.show_texts(each.message for each in findings if affects_score(each))

    def show_texts(self, texts: Iterable[str]) -> None:
        texts = list(dict.fromkeys(texts))
        if texts != self.names():
            self.clear()
            for text in texts:
                self.warning(text, text)


class _TileCard(Card):
    def __init__(self) -> None:
        self.title, self.value = ElidedLabel(role="heading"), label(role="figure")
        self.remarks = [ElidedLabel(role="hint") for _ in range(2)]
        super().__init__(self.title, self.value, *self.remarks, margin=10)
        self.body.setSpacing(0)


class TileRow(QWidget):
    """The main scores in large figures."""

    def __init__(self) -> None:
        super().__init__()
        self._cards = [_TileCard() for _ in range(4)]
        self.setLayout(row(*((card, 1) for card in self._cards)))

    def set_tiles(self, tiles: Sequence[Tile]) -> None:
        self.set_lines(
            [(t.title, t.share.value, f"95 % interval {t.share.interval}", t.remark) for t in tiles]
        )
        for card, tile in zip(self._cards, tiles, strict=False):
            card.setToolTip(plain_tooltip(tile.meaning))

    def set_lines(self, tiles: Sequence[Sequence[str]]) -> None:
        """Give each tile its title, its value and up to two remarks."""
        for at, card in enumerate(self._cards):
            lines = tiles[at] if at < len(tiles) else ()
            for part, text in zip_longest((card.title, card.value, *card.remarks), lines):
                part.setText(text or "")
                part.setVisible(bool(text))
            card.setVisible(bool(lines))
