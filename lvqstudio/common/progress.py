"""How long work reports its progress and learns that it should stop."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the stage in plain words, the steps done and the total (0 when unknown).

It cancels the work by raising `Cancelled`, so call it at least every tenth of a second.
"""


def no_progress(stage: str, done: int, total: int) -> None:
    """Report to nobody and never cancel."""
