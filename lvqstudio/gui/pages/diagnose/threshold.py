"""Choosing how small a margin is "unsure"."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QSlider, QWidget

from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets.basics import button, column, label, row
from lvqstudio.model.doubt import AnswerCurve
from lvqstudio.plots.curves import Curves, Series


class ThresholdView(QWidget):
    """The slider runs the same way as the plot: to the right, more is answered."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._curve: AnswerCurve | None = None
        self.plot = Curves(
            "Answer less, and be right more often",
            "From held-out samples. Click the curve or move the slider.",
            "Share answered",
            "Right among the answers",
            "This model was saved without validation, so it never says “unsure”.",
        )
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setTracking(False)
        self.slider.setAccessibleName("Share answered")
        self.accuracy = QDoubleSpinBox(suffix=" %", decimals=1, singleStep=0.5, maximum=100)
        self.accuracy.setKeyboardTracking(False)
        self.accuracy.setAccessibleName("Wanted accuracy")
        self.sentence = label(wrap=True)
        self.controls = QWidget()
        usual = button("Suggested", lambda: self._aim_at(None))
        usual.setToolTip("Aim at 95 % and at half of the errors, but answer half of the samples")
        wanted = row(label("Be right in at least"), self.accuracy, usual, None)
        self.controls.setLayout(column(self.slider, self.sentence, wanted))
        self.setLayout(column((self.plot, 1), self.controls))
        self.plot.point_clicked.connect(
            lambda line, at: None if line else self.slider.setValue(-at)
        )
        self.slider.sliderMoved.connect(lambda value: self._show_point(-value))
        self.slider.valueChanged.connect(lambda value: self._choose(-value))
        self.accuracy.valueChanged.connect(lambda percent: self._aim_at(percent / 100))

    def refresh(self) -> None:
        model = self._session.model
        curve = self._curve = model.answer_curve if model else None
        self.controls.setVisible(curve is not None)
        if model is None or curve is None:
            self.plot.clear()
            return
        at = min(int(np.searchsorted(curve.margins, model.unsure_below)), len(curve.margins) - 1)
        self.slider.blockSignals(True)
        self.slider.setRange(1 - len(curve.margins), 0)
        self.slider.setValue(-at)
        self.slider.blockSignals(False)
        if not self.accuracy.hasFocus():
            self.accuracy.blockSignals(True)
            self.accuracy.setValue(_percent(curve.accuracy[at]))
            self.accuracy.blockSignals(False)
        self._show_point(at)

    def _show_point(self, at: int) -> None:
        curve = self._curve
        assert curve is not None
        answered, accuracy, margin = curve.answered[at], curve.accuracy[at], curve.margins[at]
        chosen = Series("", [answered], [accuracy], colour="positive", line=False)
        self.plot.set_data(
            [Series("", curve.answered, curve.accuracy), chosen], x_percent=True, y_percent=True
        )
        self.plot.set_cursor(answered)
        rule = f"A margin below {margin:.2f} is “unsure”." if at else "Nothing is “unsure”."
        self.sentence.setText(
            f"{rule} The model answered {100 * answered:.0f} % of the held-out samples, and was "
            f"right in {_percent(accuracy):.1f} % of those. Expect less from a new farm or camera."
        )

    def _choose(self, at: int) -> None:
        if self._curve:
            self._keep(float(self._curve.margins[at]))

    def _aim_at(self, accuracy: float | None) -> None:
        if self._curve:
            self._keep(self._curve.margin_for(accuracy))

    def _keep(self, margin: float) -> None:
        model = self._session.model
        if model and model.unsure_below != margin:
            self._session.update_model(replace(model, unsure_below=margin))


def _percent(share: float) -> float:
    """Round down, so that asking for this accuracy gives the same threshold."""
    return int(1000 * share) / 10
