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
from lvqstudio.lessons.scenes import Histograms, Leaves, Lesson, Plane

_PHOTO_SIZE = 160
_STEPS_TAKEN = 27

Picture = Board | Histograms | list[Pixels]


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    path: Path
    lesson: Lesson
    picture: Picture


def catalogue(progress: Progress = no_progress) -> list[Entry]:
    entries, paths = [], shipped_lessons()
    for done, (name, path) in enumerate(paths.items()):
        progress("Listing the lessons", done, len(paths))
        lesson = read_lesson(path)
        # The first step only sets the stage.
        scene = lesson.steps[:2][-1].scene
        picture: Picture = (
            _under_way(scene, progress)
            if isinstance(scene, Plane)
            else _photos(scene)
            if isinstance(scene, Leaves)
            else scene
        )
        entries.append(Entry(name, path, lesson, picture))
    return entries


def _under_way(scene: Plane, progress: Progress) -> Board:
    playground = Playground(replace(scene, beside=()))
    problem = playground.problem()
    playground.accept(problem, problem.solve(progress))
    for _ in range(_STEPS_TAKEN):
        playground.run.step()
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
