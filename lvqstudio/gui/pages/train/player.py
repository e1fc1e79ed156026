"""Playing a live run: training goes at full speed, and a timer shows it at a watchable one."""

import time
from enum import Enum, auto

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from lvqstudio.gui.session import Session
from lvqstudio.gui.tasks import Task
from lvqstudio.study.frames import Frame
from lvqstudio.study.live import LiveRun

_TICK_MS = 25
# Most happens in the first epochs, so the pace starts slowly and grows with the epoch.
_LEAST_EPOCHS_A_SECOND, _GROWTH_A_SECOND = 12, 1.5
_LONGEST_LEAP_SECONDS = 0.1


class State(Enum):
    IDLE = auto()
    PLAYING = auto()
    PAUSED = auto()
    STOPPED = auto()
    FINISHED = auto()


class Player(QObject):
    changed = Signal()

    def __init__(self, session: Session, training: Task, recalling: Task) -> None:
        super().__init__(session)
        self._session, self._training, self._recalling = session, training, recalling
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._ticked_at = 0.0
        self._validated: LiveRun | None = None
        """The run whose recipe the session is cross-validating."""
        session.building.busy_changed.connect(self._building_changed)
        training.failed.connect(self.reset)
        session.changed.connect(self._session_changed)
        self.reset()

    @property
    def is_under_way(self) -> bool:
        return self.state in (State.PLAYING, State.PAUSED)

    @property
    def can_stop(self) -> bool:
        return self.is_under_way or self._validated is not None

    @property
    def wanted(self) -> int:
        """The epoch that is shown, or is about to be."""
        return int(self._wanted)

    def reset(self) -> None:
        """Drop the run."""
        self.live: LiveRun | None = None
        self.frame: Frame | None = None
        self.epoch = 0
        """The epoch of `frame`."""
        self._wanted = 0.0
        self._halt(State.IDLE)

    def play(self) -> None:
        self._go(State.PLAYING)

    def pause(self) -> None:
        self._wanted = self.epoch
        self._halt(State.PAUSED if self.frame else State.IDLE)

    def step(self) -> None:
        """Go on by one epoch; a new run shows its start."""
        if self.is_under_way and self.frame:
            self._wanted = self.wanted + 1
        self._go(State.PAUSED)

    def stop(self) -> None:
        """End the run. What it has done so far can still be looked at."""
        if self._validated:
            self._session.building.cancel()
        self._wanted = self.epoch
        self._halt(State.STOPPED if self.frame else State.IDLE)

    def seek(self, epoch: int) -> None:
        """Show an epoch, or the last one that training has reached."""
        if self.live and self.frame:
            self._wanted = min(epoch, len(self.live.epochs) - 1)
            self._halt(State.PAUSED if self.is_under_way else self.state)
            self._tick()

    def _go(self, state: State) -> None:
        if not self.is_under_way:
            self.reset()
        self.state = state
        self._session.when_prepared(self._drive)
        self.changed.emit()

    def _drive(self) -> None:
        study, prepared = self._session.study, self._session.prepared
        if not (self.is_under_way and study and prepared):
            return
        live = self.live = self.live or LiveRun(study, prepared)
        until = None if self.state is State.PLAYING else self.wanted
        self._recalling.abandon()
        self._training.start(lambda progress: live.advance(until, progress), lambda _: None)
        self._ticked_at = time.monotonic()
        self._timer.start()

    def _halt(self, state: State) -> None:
        self._timer.stop()
        self._training.abandon()
        self._recalling.abandon()
        self.state = state
        self.changed.emit()

    def _tick(self) -> None:
        live, now = self.live, time.monotonic()
        assert live is not None
        # Read in this order, since the worker may end the run at any moment.
        ended, last = live.ended, len(live.epochs) - 1
        seconds, self._ticked_at = min(now - self._ticked_at, _LONGEST_LEAP_SECONDS), now
        if last < 0:
            return
        if self.state is State.PLAYING and self.frame:
            rate = max(_GROWTH_A_SECOND * self._wanted, _LEAST_EPOCHS_A_SECOND)
            self._wanted = min(self._wanted + rate * seconds, last + 0.99)
        wanted = min(self.wanted, last)
        self._show(*live.frame(wanted))
        if ended and wanted == last and self.is_under_way:
            self._halt(State.FINISHED)
            self._build()
        elif self.state is not State.PLAYING and wanted == self.wanted:
            self._timer.stop()
            if self.epoch != wanted:
                self._recalling.start(
                    lambda progress: live.recall(wanted, progress),
                    lambda frame: self._show(wanted, frame),
                )

    def _show(self, epoch: int, frame: Frame) -> None:
        if frame is not self.frame:
            self.epoch, self.frame = epoch, frame
            self.changed.emit()

    def _build(self) -> None:
        """Make the model, unless the current one is just that."""
        session, run, study = self._session, self._session.run, self._session.study
        if not (run and study and run.model.recipe == study.recipe and not session.why_stale(run)):
            self._validated = self.live
            session.build()

    def _building_changed(self, busy: bool) -> None:
        if not busy:
            self._validated = None
        self.changed.emit()

    def _session_changed(self) -> None:
        session = self._session
        if self._validated and not self._validated.suits(session.study):
            session.building.cancel()
        if self.live:
            if not self.live.suits(session.study):
                self.reset()
        elif session.prepared:
            self._drive()
        elif not session.preparing.running:
            self.reset()
