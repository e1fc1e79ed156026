"""Long work on a thread, with progress, cancelling, and results on the GUI thread.

A worker never touches Qt: it writes to its job, and a timer on the GUI thread reads the jobs.
"""

import gc
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, QTimer, Signal
from shiboken6 import isValid

from lvqstudio.common.errors import Cancelled, InputError
from lvqstudio.common.progress import Progress

Result = TypeVar("Result")

_POLL_MS = 10
_REPORT_SECONDS = 0.08


class _Job:
    def __init__(
        self, work: Callable[[Progress], Any], on_result: Callable[[Any], object], keep: bool
    ) -> None:
        self.work = work
        self.on_result = on_result
        self.keep_after_cancel = keep
        self.cancelled = False
        self.unreported: list[tuple[str, int, int]] = []
        self.reported_at = 0.0
        self.result: Any = None
        self.error: BaseException | None = None
        self.thread = threading.Thread(target=self._run, name="lvqstudio-task", daemon=True)

    def _run(self) -> None:
        try:
            self.result = self.work(self._progress)
        except BaseException as error:
            self.error = error

    def _progress(self, stage: str, done: int, total: int) -> None:
        if self.cancelled:
            raise Cancelled
        self.unreported = [(stage, done, total)]


# A job stays here until its thread has ended, so no worker drops the last reference to a widget.
_jobs: dict[_Job, "Task"] = {}


class Task(QObject):
    """Runs one piece of work at a time; the newest wins."""

    progressed = Signal(str, int, int)
    failed = Signal(str)
    """The message of an `InputError`."""
    cancelled = Signal()
    busy_changed = Signal(bool)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._job: _Job | None = None
        self._busy = False

    @property
    def running(self) -> bool:
        return self._job is not None

    def start(
        self,
        work: Callable[[Progress], Result],
        on_result: Callable[[Result], object],
        *,
        keep_after_cancel: bool = False,
    ) -> None:
        """Run `work(progress)` on a thread, then `on_result(result)` on the GUI thread.

        With `keep_after_cancel`, work that catches `Cancelled` and returns is still delivered.
        """
        old, self._job = self._job, _Job(work, on_result, keep_after_cancel)
        # The collector runs on whichever thread allocates, and would destroy widgets there.
        gc.disable()
        _jobs[self._job] = self
        self._job.thread.start()
        if not _timer().isActive():
            _timer().start()
        if old:
            old.cancelled = True
        self._set_busy(True)

    def cancel(self) -> None:
        """Ask the work to stop, without waiting for it."""
        if self._job is None:
            return
        self._job.cancelled = True
        if not self._job.keep_after_cancel:
            self._release()
            self.cancelled.emit()

    def abandon(self, *, wait: bool = False) -> None:
        """Stop the work and drop whatever it returns, silently."""
        if (job := self._job) is not None:
            job.cancelled = True
            self._release()
            if wait:
                job.thread.join()

    def _release(self) -> None:
        self._job = None
        self._set_busy(False)

    def _set_busy(self, busy: bool) -> None:
        if busy != self._busy:
            self._busy = busy
            self.busy_changed.emit(busy)

    def _report(self, job: _Job) -> None:
        now = time.monotonic()
        if job.unreported and now - job.reported_at >= _REPORT_SECONDS:
            job.reported_at = now
            self.progressed.emit(*job.unreported.pop())

    def _finish(self, job: _Job) -> None:
        self._release()
        if job.error is None:
            job.on_result(job.result)
        elif isinstance(job.error, Cancelled):
            self.cancelled.emit()
        elif isinstance(job.error, InputError):
            self.failed.emit(str(job.error))
        else:
            sys.excepthook(type(job.error), job.error, job.error.__traceback__)


class TaskQueue(Task):
    """Runs work in turn and drops none: for the user's files. Closing waits for it.

    Work that a result starts goes first, so the steps of one file stay together.
    """

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._waiting: deque[Callable[[], None]] = deque()

    def start(
        self,
        work: Callable[[Progress], Result],
        on_result: Callable[[Result], object],
        *,
        keep_after_cancel: bool = False,
    ) -> None:
        begin = partial(super().start, work, on_result, keep_after_cancel=keep_after_cancel)
        if self.running:
            self._waiting.append(begin)
        else:
            begin()

    def cancel(self) -> None:
        """Stop the present work, and go on with the rest."""
        super().cancel()
        self._go_on()

    def _release(self) -> None:
        self._job = None

    def _finish(self, job: _Job) -> None:
        try:
            super()._finish(job)
        finally:
            self._go_on()

    def _go_on(self) -> None:
        if self._waiting and not self.running:
            self._waiting.popleft()()
        self._set_busy(self.running)


def wait_for_all_tasks() -> None:
    """Cancel all work, drop its results, and return when every thread has ended."""
    while _jobs:
        jobs = dict(_jobs)
        for job in jobs:
            job.cancelled = True
        for job, task in jobs.items():
            job.thread.join()
            _jobs.pop(job, None)
            if isValid(task) and task._job is job:
                task._release()
    gc.enable()


@cache
def _timer() -> QTimer:
    timer = QTimer(QCoreApplication.instance(), interval=_POLL_MS)
    # Queued, because a timer is silent while its own slot runs, and a result may open a dialog.
    timer.timeout.connect(lambda: QTimer.singleShot(0, _poll))
    return timer


def _poll() -> None:
    for job, task in list(_jobs.items()):
        wanted = isValid(task) and task._job is job
        if not wanted:
            job.cancelled = True
        if not job.thread.is_alive():
            if _jobs.pop(job, None) is not None and wanted:
                task._finish(job)
        elif wanted:
            task._report(job)
    if not _jobs:
        _timer().stop()
        gc.enable()
    elif gc.get_count()[0] > gc.get_threshold()[0]:
        # The young generations only: a full collection would stall the window.
        gc.collect(1)
