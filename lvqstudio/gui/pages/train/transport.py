"""Play, Pause, Step, Stop and the timeline."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from lvqstudio.gui import style
from lvqstudio.gui.pages.train.player import Player, State
from lvqstudio.gui.widgets.basics import button, label, row


class Transport(QWidget):
    used = Signal()

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self.play_button = button("Play", self._play_or_pause, role="primary", icon="play")
        self.play_button.setMinimumWidth(7 * self.fontMetrics().height())
        self.step_button = button("Step", player.step, icon="step-forward")
        self.step_button.setToolTip("Train for one epoch: one pass over the samples")
        self.stop_button = button("Stop", player.stop, icon="stop")
        self.stop_button.setToolTip("End this run without making a model")
        self.timeline = QSlider(Qt.Orientation.Horizontal)
        self.timeline.setAccessibleName("Epoch")
        self.timeline.setToolTip("Drag to go back to any epoch")
        self.timeline.valueChanged.connect(self._seek)
        self.position = label(role="hint")
        self.position.setFixedWidth(self.fontMetrics().horizontalAdvance("Epoch 0000 of 0000"))
        self._icons = {"Play": style.icon("play", "on_accent")}
        self._icons["Pause"] = style.icon("pause", "on_accent")
        buttons = (self.play_button, self.step_button, self.stop_button)
        self.setLayout(row(*buttons, (self.timeline, 1), self.position))
        self.step_button.clicked.connect(self.used)
        player.changed.connect(self._refresh)
        self._refresh()

    def _play_or_pause(self) -> None:
        player = self._player
        (player.pause if player.state is State.PLAYING else player.play)()
        self.used.emit()

    def _seek(self, epoch: int) -> None:
        self._player.seek(epoch)
        self.used.emit()

    def _refresh(self) -> None:
        player, live = self._player, self._player.live
        text = "Pause" if player.state is State.PLAYING else "Play"
        if text != self.play_button.text():
            self.play_button.setText(text)
            self.play_button.setIcon(self._icons[text])
        self.stop_button.setEnabled(player.can_stop)
        self.timeline.setEnabled(player.frame is not None)
        with QSignalBlocker(self.timeline):
            self.timeline.setMaximum(live.length if live else 1)
            # While a frame is being made again, the handle stays where the user put it.
            self.timeline.setValue(player.wanted if player.frame else 0)
        self.position.setText(
            f"Epoch {player.epoch} of {live.length}" if live and player.frame else ""
        )
