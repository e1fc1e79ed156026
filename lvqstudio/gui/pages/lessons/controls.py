"""The controls that the stages share."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFont, QHideEvent
from PySide6.QtWidgets import QComboBox, QPushButton, QSlider, QWidget

from lvqstudio.gui import style
from lvqstudio.gui.widgets.basics import button, label, row
from lvqstudio.lessons.runs import Run

_SPEEDS = {"Slow": 2, "Normal": 10, "Fast": 30}
"""Steps a second."""


def icon_button(
    name: str, icon: str, on_click: Callable[[], object], keys: str = ""
) -> QPushButton:
    """Return a flat button that shows only its icon."""
    widget = button("", on_click, role="flat", icon=icon)
    widget.setToolTip(f"{name} ({keys})" if keys else name)
    widget.setAccessibleName(name)
    return widget


def set_type(widget: QWidget, pixels: float, *, bold: bool = False) -> None:
    font = widget.font()
    font.setPixelSize(round(pixels))
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    widget.setFont(font)


def choice(name: str) -> QComboBox:
    """Return a drop-down list that has no label beside it."""
    widget = QComboBox()
    widget.setToolTip(name)
    widget.setAccessibleName(name)
    return widget


class Dial(QWidget):
    """A slider with its name and its value."""

    moved = Signal(float)

    def __init__(self, name: str, least: float, most: float, step: float) -> None:
        super().__init__()
        self._step, self._most = step, most
        self.slider, self._value = QSlider(Qt.Orientation.Horizontal), label()
        self.slider.setAccessibleName(name)
        self.slider.setRange(round(least / step), round(most / step))
        self.slider.setMinimumWidth(50)
        self.slider.valueChanged.connect(lambda at: self.moved.emit(round(at * step, 2)))
        self._value.setMinimumWidth(
            self.fontMetrics().horizontalAdvance("0.00" if step < 1 else "0")
        )
        self.setLayout(row(label(name), (self.slider, 1), self._value, spacing=6))
        self.setMaximumWidth(340)

    def show_value(self, value: float) -> None:
        self.slider.blockSignals(True)
        if not self.slider.isSliderDown():
            self.slider.setMaximum(round(max(self._most, value) / self._step))
        self.slider.setValue(round(value / self._step))
        self.slider.blockSignals(False)
        self._value.setText(f"{value:g}")


class Transport(QWidget):
    """Play, Step, Back, Reset and the speed, for the run that `source` returns."""

    moved = Signal()

    def __init__(self, source: Callable[[], Run[Any]]) -> None:
        super().__init__()
        self._source = source
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self.play = button("Pause", self._toggle, role="primary", icon="pause")
        self.play.setMinimumWidth(self.play.sizeHint().width() + 6)
        self.back = button("Back", lambda: self._go(Run.back), icon="step-backward")
        self.step = button("Step", lambda: self._go(Run.step), icon="step-forward")
        self.reset = button("Reset", lambda: self._go(Run.reset), icon="skip-backward")
        self.reset.setToolTip("Go back to the same start")
        self.speed = choice("Speed")
        self.speed.addItems(list(_SPEEDS))
        self.speed.currentTextChanged.connect(lambda s: self._timer.setInterval(1000 // _SPEEDS[s]))
        self.speed.setCurrentText("Normal")
        self.setLayout(row(self.play, self.speed, self.back, self.step, self.reset, spacing=6))
        self._set_playing(False)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def pause(self) -> None:
        self._set_playing(False)

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()

    def _set_playing(self, playing: bool) -> None:
        self._timer.start() if playing else self._timer.stop()
        self.play.setText("Pause" if playing else "Play")
        self.play.setIcon(style.icon("pause" if playing else "play", "on_accent"))

    def _toggle(self) -> None:
        if not self.playing and self._source().at_end:
            self._go(Run.reset)
        self._set_playing(not self.playing)

    def _go(self, move: Callable[[Run[Any]], None]) -> None:
        self.pause()
        move(self._source())
        self.moved.emit()

    def _tick(self) -> None:
        run = self._source()
        if run.at_end:
            self.pause()
        else:
            run.step()
            self.moved.emit()
