"""The recipe: a preset, two plain choices, and the expert's settings."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QSizePolicy,
    QWidget,
)

from lvqstudio.gui.session import Session
from lvqstudio.gui.weights import ensure_weights
from lvqstudio.gui.widgets.basics import FoldOut, column, label, row
from lvqstudio.model.presets import PRESETS
from lvqstudio.study.recipes import with_preset


class _Choice(QComboBox):
    def __init__(self, options: dict[Any, str] | None = None) -> None:
        super().__init__()
        self._options: dict[Any, str] = {}
        self.set_options(options or {})

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling through the settings must not change them.
        event.ignore()

    def set_options(self, options: dict[Any, str]) -> None:
        if options != self._options:
            self._options = options
            self.clear()
            self.addItems(list(options.values()))

    def show_value(self, value: object) -> None:
        values = list(self._options)
        self.setCurrentIndex(values.index(value) if value in values else -1)

    def on_change(self, action: Callable[[Any], object]) -> None:
        self.activated.connect(lambda at: action(list(self._options)[at]))


class _Number(QDoubleSpinBox):
    """With a text for `unset`, the lowest value stands for None."""

    def __init__(self, low: float, high: float, step: float = 1, unset: str = "") -> None:
        super().__init__()
        self.setKeyboardTracking(False)
        self.setSpecialValueText(unset)
        self.setDecimals(0 if step >= 1 else 2 if step >= 0.1 else 3)
        self.setRange(low, high)
        self.setSingleStep(step)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def show_value(self, value: object) -> None:
        with QSignalBlocker(self):
            self.setValue(value if isinstance(value, int | float) else self.minimum())

    def on_change(self, action: Callable[[Any], object]) -> None:
        def pass_on(value: float) -> None:
            unset = self.specialValueText() and value == self.minimum()
            action(None if unset else value if self.decimals() else round(value))

        self.valueChanged.connect(pass_on)


class _Switch(QCheckBox):
    def show_value(self, value: object) -> None:
        self.setChecked(bool(value))

    def on_change(self, action: Callable[[Any], object]) -> None:
        self.clicked.connect(lambda: action(self.isChecked()))


Field = _Choice | _Number | _Switch
_ONLY_WITH = {
    "slope": ("activation", "sigmoid"),
    "noise": ("solver", "adam"),
    "batch_size": ("solver", "adam"),
}


def _expert_fields() -> list[tuple[str, str, Field, str]]:
    """Return each setting's name, caption, widget and tooltip."""
    forms = {"full": "Full", "signed": "Signed", "diagonal": "Diagonal", "fixed": "Fixed"}
    solvers = {"adam": "Adam", "lbfgs": "L-BFGS", "waypoint": "Waypoint"}
    costs = {"identity": "Identity", "sigmoid": "Sigmoid"}
    weights = {"balanced": "Balanced", None: "By size"}
    starts = {"informed": "Informed", "plain": "Plain"}
    return [
        ("relevance", "Form of Λ", _Choice(forms), "Only a signed Λ can have negative entries."),
        ("relevance_per_class", "Λ per class", _Switch(), "Each class weighs the blocks itself."),
        ("activation", "Cost", _Choice(costs), "The sigmoid attends to borderline samples."),
        ("slope", "Slope", _Number(0, 100, 0.5, "Auto"), "A steep sigmoid is closer to the error."),
        ("class_weights", "Class weights", _Choice(weights), "Balanced classes count alike."),
        ("regularisation", "Regularisation", _Number(0, 10, 0.005), "Keeps matrices' ranks up."),
        ("noise", "Noise", _Number(0, 10, 0.1), "Shakes the features, against overfitting."),
        ("patience", "Early stopping", _Number(0, 999, unset="Off"), "Epochs to wait for a gain."),
        ("start", "Start", _Choice(starts), "A plain start has identity matrices."),
        ("solver", "Solver", _Choice(solvers), "The method that lowers the cost."),
        ("step", "Step size", _Number(0.01, 100, 0.1), "A factor on the solver's own step."),
        ("batch_size", "Batch size", _Number(1, 1e6, 64), "Samples for each of Adam's steps."),
        ("epochs", "Epochs", _Number(0, 9999, 10), "Passes over the samples, at most."),
        ("seed", "Seed", _Number(0, 2**32 - 1), "The same seed gives the same model."),
    ]


class SettingsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.preset, self.correction = _Choice(), _Choice()
        self.preset.setAccessibleName("Recipe")
        self.preset.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.preset.on_change(self._choose_preset)
        self.description = label(role="hint", wrap=True)
        self.correction.on_change(self._correct_for)
        self.correction.setToolTip("Learn to ignore what differs between farms, cameras or days.")
        self.expert = FoldOut()
        self.expert.form.setContentsMargins(0, 0, 0, 0)
        self.expert.form.setSpacing(3)
        self.fields: dict[str, Field] = {}
        self._lines: dict[str, QWidget] = {}
        count, tip = _Number(0, 50, unset="Auto"), "More suit a class that looks several ways."
        count_line = self._add("prototypes_per_class", "Prototypes per class", count, tip)
        count.setFixedWidth(5 * self.fontMetrics().height() + 4)
        self._correction_line = self._line("Correct for", self.correction)
        for field in _expert_fields():
            self.expert.form.addRow(self._add(*field))
        parts = (label("Recipe", "heading"), self.preset, self.description, count_line)
        self.setLayout(column(*parts, self._correction_line, self.expert, None, spacing=6))

    def refresh(self) -> None:
        study, prepared = self._session.study, self._session.prepared
        if study is None:
            return
        recipe = study.recipe
        usable = {name: p for name, p in PRESETS.items() if p.for_tables or recipe.photos}
        self.preset.set_options({name: preset.title for name, preset in usable.items()})
        self.preset.show_value(recipe.preset)
        self.description.setText(PRESETS[recipe.preset].description)
        groups = [*(prepared.samples if prepared else study.loaded).groups, recipe.correct_for]
        options = {None: "Nothing"} | {group: group for group in groups if group}
        self.correction.set_options(options)
        self.correction.show_value(recipe.correct_for)
        self._correction_line.setVisible(len(options) > 1)
        for name, field in self.fields.items():
            field.show_value(getattr(recipe.training, name))
        for name, (other, needed) in _ONLY_WITH.items():
            self.expert.form.setRowVisible(
                self._lines[name], getattr(recipe.training, other) == needed
            )

    def _line(self, caption: str, field: Field) -> QWidget:
        field.setAccessibleName(caption)
        field.setFixedWidth(15 * self.fontMetrics().height() // 2)
        line = QWidget()
        line.setLayout(row((label(caption), 1), field, spacing=4))
        return line

    def _add(self, name: str, caption: str, field: Field, tip: str) -> QWidget:
        field.setToolTip(tip)
        field.on_change(partial(self._set, name, caption))
        self.fields[name], self._lines[name] = field, self._line(caption, field)
        return self._lines[name]

    def _set(self, name: str, caption: str, value: Any) -> None:
        if study := self._session.study:
            training = replace(study.recipe.training, **{name: value})
            self._change(f"Change {caption[0].lower()}{caption[1:]}", training=training)

    def _correct_for(self, group: str | None) -> None:
        self._change("Change the correction", correct_for=group)

    def _change(self, description: str, **changes: Any) -> None:
        study = self._session.study
        if study and (recipe := replace(study.recipe, **changes)) != study.recipe:
            self._session.change(replace(study, recipe=recipe), description)

    def _choose_preset(self, name: str) -> None:
        session, study = self._session, self._session.study
        if study is None:
            return

        def choose() -> None:
            if session.study and session.study.loaded is study.loaded:
                session.change(with_preset(session.study, name), "Change the recipe")

        if "deep" in PRESETS[name].photo_blocks:
            self.refresh()
            ensure_weights(self, session, choose)
        else:
            choose()
