"""Progress and messages, which go to standard error."""

import sys
from collections.abc import Iterable
from time import monotonic

from lvqstudio.data.dataset import Dataset, Finding, Table

_TERMINAL_SECONDS = 0.2
_LOG_SECONDS = 10.0


def note(message: str) -> None:
    """Tell the user something that is not the result."""
    print(message, file=sys.stderr)


def note_left_out(dataset: Dataset) -> None:
    """List what was skipped in reading the data."""
    for skipped in dataset.skipped:
        note(f"Skipped {skipped.path}: {skipped.reason}")


def note_findings(findings: Iterable[Finding]) -> None:
    for finding in findings:
        note(f"[{finding.code}] {finding.message}")


def note_reading(dataset: Dataset) -> None:
    """Say what reading left out and found: once the work is done, so that an error stands alone."""
    note_left_out(dataset)
    if isinstance(dataset, Table) and dataset.groups:
        note(f"Read as groups, not as features: {', '.join(dataset.groups)}.")
    note_findings(dataset.findings)


class Meter:
    """A `Progress` that keeps one line up to date in a terminal, and seldom writes to a log."""

    def __init__(self) -> None:
        self._live = sys.stderr is not None and sys.stderr.isatty()
        self._stage = ""
        self._began = self._shown = monotonic()
        self._width = 0

    def __enter__(self) -> "Meter":
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            self._rewrite("")

    def __call__(self, stage: str, done: int, total: int) -> None:
        now = monotonic()
        if stage != self._stage:
            self._stage, self._began = stage, now
        if now - self._shown < (_TERMINAL_SECONDS if self._live else _LOG_SECONDS):
            return
        self._shown, line = now, f"{stage}…"
        if done and total:
            left = round((now - self._began) * (total - done) / done)
            line = f"{stage}: {100 * done // total} %, {left // 60}:{left % 60:02} left"
        (self._rewrite if self._live else note)(line)

    def _rewrite(self, line: str) -> None:
        print(f"\r{line:<{self._width}}\r", end="", file=sys.stderr, flush=True)
        self._width = len(line)
