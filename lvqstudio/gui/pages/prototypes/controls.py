"""The two plain controls of a selection, and the expert's settings."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QSlider, QSpinBox, QWidget

from lvqstudio.gui.widgets.basics import Card, ElidedLabel, FoldOut, button, label, row
from lvqstudio.selection import LOSSES, METHOD_TITLES, SelectionSettings
from lvqstudio.study.picks import Distance

_STEPS = 500
_LENGTHS = {
    "epsilon": ("Radius ε", "How far from its prototype a sample still counts as covered."),
    "cost": ("Price λ", "The price of a prototype. Raise it to get fewer."),
    "margin": ("Margin", "How much further away other classes' prototypes should be."),
    "softness": ("Softness", "The width of a ball's edge."),
}
_EXACTNESS = {None: "If quick", True: "Always", False: "Never"}
_DISTANCES = {"model": "The model's", "standard": "Plain, standardised", "raw": "Plain, unscaled"}


class LengthField(QLineEdit):
    """A number of any scale, or nothing for the automatic value."""

    entered = Signal(object)
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("auto: 0.00000") + 20)
        self.editingFinished.connect(self._read)

    def show_value(self, value: float | None, automatic: float | None) -> None:
        self.setPlaceholderText("auto" if automatic is None else f"auto: {automatic:.3g}")
        if not self.isModified():
            self.setText("" if value is None else f"{value:.6g}")

    def _read(self) -> None:
        if not self.isModified():
            return
        self.setModified(False)
        text = self.text().strip()
        try:
            value = float(text.replace(",", ".")) if text else None
        except ValueError:
            value = math.nan
        if value is None or 0 <= value < math.inf:
            self.entered.emit(value)
        else:
            self.refused.emit(f"{self.accessibleName()} must be a number of at least 0, or empty.")


class Controls(Card):
    setting_changed = Signal(str, object)
    """A field of `SelectionSettings`, and its new value."""
    distance_changed = Signal(str)
    epsilon_dragged = Signal(float)
    """The slider is still held; `setting_changed` follows when it is let go."""
    refused = Signal(str)

    def __init__(self, select: Callable[[], object]) -> None:
        super().__init__(margin=8)
        self._reach = 1.0
        self.lengths = {name: LengthField() for name in _LENGTHS}
        for name, field in self.lengths.items():
            field.setAccessibleName(_LENGTHS[name][0])
            field.setToolTip(f"{_LENGTHS[name][1]} Leave it empty to suit the data.")
            field.entered.connect(partial(self.setting_changed.emit, name))
            field.refused.connect(self.refused)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_STEPS)
        self.slider.setSingleStep(_STEPS // 100)
        self.slider.setPageStep(_STEPS // 10)
        self.slider.setAccessibleName(_LENGTHS["epsilon"][0])
        self.slider.setToolTip(_LENGTHS["epsilon"][1])
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderReleased.connect(self._slid)
        self.count = QSpinBox()
        self.count.setKeyboardTracking(False)
        self.count.setSpecialValueText("auto")
        self.count.setAccessibleName("How many examples")
        self.count.setToolTip("How many examples in all. Each class gets at least one.")
        self.count.valueChanged.connect(self._counted)
        self.select_button = button("Select real samples", select, role="primary")

        self.method = _choice({name: f"{title} ({name})" for name, title in METHOD_TITLES.items()})
        self.method.activated.connect(self._method_chosen)
        self.exact = _choice(_EXACTNESS)
        self.exact.setToolTip("Whether to prove that no set is better. A proof can take very long.")
        self.exact.activated.connect(self._exactness_chosen)
        self.distance = _choice(_DISTANCES)
        self.distance.setToolTip("Until there is a model, the plain standardised distance serves.")
        self.distance.activated.connect(self._distance_chosen)
        self.sentence = ElidedLabel(role="hint")
        self.expert = FoldOut()
        self.expert.form.addRow(self._expert_grid())

        radius = (label(" Radius ε"), (self.slider, 1), self.lengths["epsilon"])
        number = (label("  Examples"), self.count)
        self.body.addLayout(row(*radius, *number, self.select_button, self.expert.toggle))
        self.body.addWidget(self.expert.content)
        self.expert.setParent(self)
        self.expert.hide()

    def _expert_grid(self) -> QGridLayout:
        fields: dict[str, QWidget] = {"Method": self.method}
        fields |= {_LENGTHS[name][0]: self.lengths[name] for name in ("cost", "margin", "softness")}
        fields |= {"Proof": self.exact, "Distance": self.distance}
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        for at, (name, field) in enumerate(fields.items()):
            field.setAccessibleName(name)
            grid.addWidget(label(name, "hint"), 0, at)
            grid.addWidget(field, 1, at)
        grid.addWidget(self.sentence, 2, 0, 1, len(fields) + 1)
        grid.setColumnStretch(len(fields), 1)
        return grid

    def show_data(self, classes: int, samples: int, distance: Distance, is_table: bool) -> None:
        with QSignalBlocker(self.count):
            # The lowest value reads as "auto".
            self.count.setRange(max(classes - 1, 0), max(samples, classes))
        if self.distance.count() != 2 + is_table:
            self.distance.clear()
            self.distance.addItems(list(_DISTANCES.values())[: 2 + is_table])
        self.distance.setCurrentIndex(min(list(_DISTANCES).index(distance), 1 + is_table))

    def show_settings(
        self, given: SelectionSettings, automatic: SelectionSettings, reach: float
    ) -> None:
        """Show what the user has set, and greyed the values that stand in for the rest."""
        loss, self._reach = LOSSES[given.loss], reach
        for name, field in self.lengths.items():
            field.show_value(getattr(given, name), getattr(automatic, name))
            field.setEnabled(name == "epsilon" or name in loss.parameters)
        self.method.setCurrentIndex(list(METHOD_TITLES).index(given.loss))
        self.exact.setCurrentIndex(list(_EXACTNESS).index(given.exact))
        self.sentence.setText(loss.sentence)
        self.count.setEnabled("count" in loss.parameters)
        with QSignalBlocker(self.count):
            self.count.setValue(given.count or 0)
        epsilon = automatic.epsilon if given.epsilon is None else given.epsilon
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(min((epsilon or 0) / reach, 1) * _STEPS))

    def _slid(self) -> None:
        epsilon = float(f"{self.slider.value() / _STEPS * self._reach:.4g}")
        if self.slider.isSliderDown():
            self.lengths["epsilon"].setText(f"{epsilon:g}")
            self.epsilon_dragged.emit(epsilon)
        else:
            self.setting_changed.emit("epsilon", epsilon)

    def _counted(self, count: int) -> None:
        self.setting_changed.emit("count", count if count > self.count.minimum() else None)

    def _method_chosen(self, at: int) -> None:
        self.setting_changed.emit("loss", list(METHOD_TITLES)[at])

    def _exactness_chosen(self, at: int) -> None:
        self.setting_changed.emit("exact", list(_EXACTNESS)[at])

    def _distance_chosen(self, at: int) -> None:
        self.distance_changed.emit(list(_DISTANCES)[at])


def _choice(options: dict[str, str] | dict[bool | None, str]) -> QComboBox:
    choice = QComboBox()
    choice.addItems(list(options.values()))
    return choice
