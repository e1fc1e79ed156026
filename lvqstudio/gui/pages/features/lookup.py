"""Background work that is done again only when its inputs change."""

from collections.abc import Callable
from typing import Generic, TypeVar

from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress
from lvqstudio.gui.tasks import Task

Result = TypeVar("Result")


class Lookup(Generic[Result]):
    """`result` belongs to the latest key; it is None while waiting, or with a `problem`."""

    def __init__(self, task: Task, arrived: Callable[[], object]) -> None:
        self._task, self._arrived = task, arrived
        self.forget()

    def forget(self) -> None:
        self._task.abandon()
        self._key: object = None
        self.result: Result | None = None
        self.problem = ""

    def ask(self, key: object, work: Callable[[Progress], Result]) -> None:
        def attempt(progress: Progress) -> tuple[Result | None, str]:
            try:
                return work(progress), ""
            except InputError as error:
                return None, str(error)

        if key != self._key:
            self._key, self.result, self.problem = key, None, ""
            self._task.start(attempt, self._store)

    def _store(self, outcome: tuple[Result | None, str]) -> None:
        self.result, self.problem = outcome
        self._arrived()
