"""Undo and redo."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace

from lvqstudio.study.study import Study

_MOST_STEPS = 200


class History:
    """The studies before and after the present one. Runs take time to make, so undo keeps them."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.revision = 0
        """Goes up with every change that is worth saving."""
        self._done: deque[tuple[Study, str]] = deque(maxlen=_MOST_STEPS)
        self._undone: deque[tuple[Study, str]] = deque()

    @property
    def to_undo(self) -> str | None:
        """What Undo would take back, in the user's words."""
        return self._done[-1][1] if self._done else None

    @property
    def to_redo(self) -> str | None:
        return self._undone[-1][1] if self._undone else None

    def change(self, study: Study, description: str | None) -> None:
        """Go on to another study. A change with no description is not a step of its own."""
        if description is not None:
            self._done.append((self.study, description))
            self._undone.clear()
        self.study = study
        self.revision += 1

    def learn_digests(self, digests: Mapping[str, str]) -> None:
        """Remember the content of photos that have just been read."""
        self.study = replace(self.study, digests={**self.study.digests, **digests})

    def undo(self) -> None:
        self._move(self._done, self._undone)

    def redo(self) -> None:
        self._move(self._undone, self._done)

    def _move(self, source: deque[tuple[Study, str]], target: deque[tuple[Study, str]]) -> None:
        if source:
            study, description = source.pop()
            target.append((self.study, description))
            now = self.study
            digests = {**study.digests, **now.digests}
            self.change(replace(study, runs=now.runs, current=now.current, digests=digests), None)
