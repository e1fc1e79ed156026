"""The project file: a study with its labels, edits, recipe, runs and selections."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from lvqstudio.common.archive import ArchiveFormat
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.dataset import PhotoSet, Table
from lvqstudio.data.source import Source
from lvqstudio.evaluation.folds import Plan
from lvqstudio.evaluation.runs import Run
from lvqstudio.model.recipe import Recipe
from lvqstudio.model.soundness import is_sound
from lvqstudio.study.edits import Edits
from lvqstudio.study.locating import locate_photos
from lvqstudio.study.picks import Picks
from lvqstudio.study.study import Study

PROJECT_SUFFIX = ".lvqproj"
_FORMAT = ArchiveFormat("project", version=1, most_megabytes=4000)


@dataclass(frozen=True, eq=False)
class _Project:
    """A study whose paths are relative to the project's folder."""

    folder: Path
    """Where the project was saved, for when it has moved without its photos."""
    source: Source
    photos: PhotoSet | None
    table: Table | None
    digests: Mapping[str, str]
    recipe: Recipe
    plan: Plan
    edits: Edits
    picks: Picks
    runs: tuple[Run, ...]
    current: int | None


def save_project(study: Study, path: Path) -> None:
    """Write the project; an earlier file stays whole until the new one is complete."""
    folder = Path(os.path.normpath(path.absolute().parent))

    def relative(place: Path) -> Path:
        # Another drive has no relative path.
        same_drive = place.absolute().drive == folder.drive
        return Path(os.path.relpath(place, folder)) if same_drive else place

    study = study.with_paths(relative)
    loaded = study.loaded
    project = _Project(
        folder,
        study.source,
        loaded if isinstance(loaded, PhotoSet) else None,
        loaded if isinstance(loaded, Table) else None,
        study.digests,
        study.recipe,
        study.plan,
        study.edits,
        study.picks,
        study.runs,
        study.current,
    )
    _FORMAT.write(path, project)


def open_project(path: Path, progress: Progress = no_progress) -> Study:
    """Read a project and find its photos."""
    project = _FORMAT.read(path, _Project)
    loaded = project.table if project.photos is None else project.photos
    if loaded is None or not _fits_together(project, loaded):
        raise _FORMAT.damaged(path)

    def absolute(place: Path) -> Path:
        here, there = (
            Path(os.path.normpath(folder / place))
            for folder in (path.absolute().parent, project.folder)
        )
        return there if here != there and not here.exists() and there.exists() else here

    study = Study(
        project.source, loaded, project.recipe, project.plan, project.edits, project.picks
    )
    study = replace(study, runs=project.runs, current=project.current, digests=project.digests)
    study = study.with_paths(absolute)
    return locate_photos(study, study.source.paths, progress)


def _fits_together(project: _Project, loaded: PhotoSet | Table) -> bool:
    samples = loaded.paths if isinstance(loaded, PhotoSet) else loaded.values
    return (
        all(len(each) == len(loaded) for each in (samples, loaded.labels, *loaded.groups.values()))
        and (project.current is None or 0 <= project.current < len(project.runs))
        and all(is_sound(run.model) for run in project.runs)
    )
