"""Asking where to cut a score into classes."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit, QScrollArea, QWidget

from lvqstudio.common.errors import InputError
from lvqstudio.data.spelling import counted, tidy
from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets.basics import button, column, label, row
from lvqstudio.gui.widgets.messages import Messages
from lvqstudio.study import scoring
from lvqstudio.study.browsing import noun_for


class ScoreDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, columns: list[str]) -> None:
        super().__init__(parent)
        assert session.study is not None
        self._session, self._study = session, session.study
        self.setWindowTitle("Classes from a score")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.score, self.cuts, self.messages = QComboBox(), QLineEdit(maxLength=200), Messages()
        self.names: list[QLineEdit] = []
        self.score.addItems(columns)
        form = QFormLayout()
        form.addRow("&Score", self.score)
        form.addRow("A &new class starts at", self.cuts)
        self._bands = QScrollArea(widgetResizable=True)
        self.use_button = button("Make these classes", self.accept, role="primary")
        hint = label("For scores of 1 to 5, “2, 4” gives the classes 1, 2 to 3 and 4 to 5.", "hint")
        foot = row(None, button("Cancel", self.reject), self.use_button)
        parts = (form, hint, (self._bands, 1), self.messages, foot)
        self.setLayout(column(*parts, margin=16, spacing=10))
        self.use_button.setDefault(True)
        self.resize(520, 380)
        self.score.currentIndexChanged.connect(self._score_picked)
        self.cuts.textChanged.connect(self._show_bands)
        self.accepted.connect(self._apply)
        session.replaced.connect(self.reject)
        self._score_picked()

    def _score_picked(self) -> None:
        self._scores = scoring.read_scores(self._study, self.score.currentText())
        self.cuts.clear()
        self.cuts.setText(f"{scoring.first_cut(self._scores):g}")

    def _show_bands(self) -> None:
        noun, bands = noun_for(self._study), []
        self.messages.clear()
        try:
            bands = scoring.bands(self._scores, scoring.read_cuts(self.cuts.text()))
        except InputError as error:
            self.messages.warning("cuts", str(error))
        if bands and (bare := int(np.isnan(self._scores).sum())):
            self.messages.info("bare", f"No score, and so no class, for {counted(bare, noun)}.")
        content = QWidget()
        form = QFormLayout(content)
        form.setContentsMargins(0, 8, 0, 0)
        self.names = [QLineEdit(f"{self.score.currentText()} {band.scores}") for band in bands]
        for band, name in zip(bands, self.names, strict=True):
            form.addRow(f"{band.scores} ({counted(band.count, noun)})", name)
            name.textChanged.connect(self._check_names)
        self._bands.setWidget(content)
        self._check_names()

    def _check_names(self) -> None:
        self.use_button.setEnabled(bool(self.names) and all(tidy(n.text()) for n in self.names))

    def _apply(self) -> None:
        score, cuts = self.score.currentText(), scoring.read_cuts(self.cuts.text())
        names = [name.text() for name in self.names]
        self._session.change_slowly(
            lambda study, _: scoring.with_score_classes(study, score, cuts, names),
            "Classes from a score",
        )
