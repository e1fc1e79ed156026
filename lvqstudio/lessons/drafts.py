"""A lesson that is being written. It is kept on disk until it is saved, so no edit is lost."""

import uuid
from dataclasses import replace
from pathlib import Path

from lvqstudio.common.files import state_folder
from lvqstudio.lessons import LESSON_SUFFIX
from lvqstudio.lessons.files import write_lesson
from lvqstudio.lessons.scenes import Histograms, Leaves, Lesson, Plane, Scene, Step


def _folder() -> Path:
    return state_folder() / "lesson drafts"


def list_drafts() -> list[Path]:
    """Return the drafts, the newest first."""
    return sorted(_folder().glob(f"*{LESSON_SUFFIX}"), key=lambda path: -path.stat().st_mtime)


def with_scene(step: Step, scene: Scene) -> Step:
    """Return the step's words with another scene."""
    return replace(
        step,
        plane=scene if isinstance(scene, Plane) else None,
        histograms=scene if isinstance(scene, Histograms) else None,
        leaves=scene if isinstance(scene, Leaves) else None,
    )


class Draft:
    """A lesson with its edits, and the file in which they wait."""

    def __init__(self, lesson: Lesson, origin: Path) -> None:
        self.lesson = self._kept = lesson
        resumed = origin.parent == _folder()
        self.path = origin if resumed else _folder() / f"{uuid.uuid4().hex}{LESSON_SUFFIX}"

    def splice(self, start: int, stop: int, *steps: Step) -> None:
        """Put these steps in the place of those from `start` to before `stop`."""
        old = self.lesson.steps
        self.lesson = replace(self.lesson, steps=(*old[:start], *steps, *old[stop:]))

    def keep(self) -> None:
        if self.lesson != self._kept:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_lesson(self.lesson, self.path)
            self._kept = self.lesson

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)

    def save(self, path: Path) -> None:
        write_lesson(self.lesson, path)
        self._kept = self.lesson
        if path != self.path:
            self.discard()
