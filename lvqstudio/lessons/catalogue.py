"""The shipped lessons, each with what a small picture of it needs."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lvqstudio.common.arrays import Pixels
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.demo import DEMO_CLASSES, SHORTCUT_BACKGROUNDS, draw_leaf
from lvqstudio.lessons.board import Board
from lvqstudio.lessons.files import read_lesson, shipped_lessons
from lvqstudio.lessons.playground import Playground
from lvqstudio.lessons.scenes import Leaves, Lesson, Plane

_PHOTO_SIZE = 160


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    path: Path
    lesson: Lesson
    board: Board | None
    """The first scene as it ends, if that is a plane."""
    photos: list[Pixels]


def catalogue(progress: Progress = no_progress) -> list[Entry]:
    entries, paths = [], shipped_lessons()
    for done, (name, path) in enumerate(paths.items()):
        progress("Listing the lessons", done, len(paths))
        lesson = read_lesson(path)
        first = lesson.steps[0]
        board = _ending(first.plane, progress) if first.plane else None
        entries.append(
            Entry(name, path, lesson, board, _photos(first.leaves) if first.leaves else [])
        )
    return entries


def _ending(scene: Plane, progress: Progress) -> Board:
    playground = Playground(replace(scene, beside=()))
    problem = playground.problem()
    playground.accept(problem, problem.solve(progress))
    playground.run.finish()
    playground.follow_run()
    return playground.board


def _photos(scene: Leaves) -> list[Pixels]:
    rng = np.random.default_rng(3)
    return [
        draw_leaf(
            kind, rng, _PHOTO_SIZE, SHORTCUT_BACKGROUNDS[kind] if scene.shortcut else "foliage"
        )
        for kind in DEMO_CLASSES
    ]
