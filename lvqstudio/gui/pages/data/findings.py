"""What is wrong with the data, each with the way to its samples or to its remedy."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from lvqstudio.data.dataset import Finding
from lvqstudio.data.spelling import counted
from lvqstudio.gui.source_dialog import without_options
from lvqstudio.gui.widgets.basics import IconLabel, button, column, label, row
from lvqstudio.study.browsing import is_grave
from lvqstudio.study.locating import MISSING

SKIPPED = "skipped"
_MOST_SHOWN = 40
_REMEDIES = {
    MISSING: "Find them…",
    SKIPPED: "List them",
    **dict.fromkeys(
        ("unused-sheet", "unmatched-labels", "ambiguous-labels", "class-level", "other-worksheets"),
        "Choose labels…",
    ),
}


class FindingList(QScrollArea):
    samples_requested = Signal(Finding)
    remedy_requested = Signal(str)
    """The finding's code."""

    def __init__(self) -> None:
        super().__init__()
        self.findings: Sequence[Finding] = ()
        self.setAccessibleName("Findings")
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def set_findings(self, findings: Sequence[Finding], noun: str) -> None:
        if findings == self.findings:
            return
        self.findings, place = findings, self.verticalScrollBar().value()
        entries = [self._entry(finding, noun) for finding in findings[:_MOST_SHOWN]]
        if more := findings[_MOST_SHOWN:]:
            entries.append(label(f"And {len(more):,} more.", "hint"))
        if old := self.takeWidget():
            # One of its buttons may be what led here.
            old.setParent(self)
            old.hide()
            old.deleteLater()
        content = QWidget()
        content.setLayout(column(*entries, None, spacing=12))
        self.setWidget(content)
        self.verticalScrollBar().setValue(place)

    def _entry(self, finding: Finding, noun: str) -> QWidget:
        icon = IconLabel(*(("alert", "warning") if is_grave(finding) else ("information", "info")))
        words = label(without_options(finding.message), wrap=True)
        words.setMinimumWidth(60)
        links = []
        if finding.samples:
            text = f"Show {counted(len(set(finding.samples)), noun)}"
            links.append(_link(text, lambda: self.samples_requested.emit(finding)))
        if remedy := _REMEDIES.get(finding.code):
            links.append(_link(remedy, lambda: self.remedy_requested.emit(finding.code)))
        entry = QWidget()
        body = column(words, row(*links, None, spacing=4), spacing=4)
        entry.setLayout(row(column(icon, None), (body, 1)))
        return entry


def _link(text: str, action: Callable[[], object]) -> QWidget:
    link = button(text, action)
    link.setStyleSheet("padding: 3px 8px")
    return link
