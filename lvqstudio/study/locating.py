"""Finding a study's photos by their content after they were moved, renamed or replaced."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.common.threads import map_on_all_cores
from lvqstudio.data.dataset import Finding, PhotoSet
from lvqstudio.data.spelling import counted
from lvqstudio.study.study import Study

MISSING = "missing-photos"
REPLACED = "replaced-photos"


def with_all_digests(study: Study, progress: Progress = no_progress) -> Study:
    """Return the study knowing the content of every photo, even of those not yet measured."""
    if not isinstance(study.loaded, PhotoSet):
        return study
    photos = zip(study.loaded.names, study.loaded.paths, strict=True)
    unknown = {name: path for name, path in photos if name not in study.digests}
    digests = zip(unknown, _digests(list(unknown.values()), "Saving", progress), strict=True)
    return replace(study, digests={**study.digests, **{name: d for name, d in digests if d}})


def locate_photos(study: Study, folders: Sequence[Path], progress: Progress = no_progress) -> Study:
    """Look in these folders for photos that are not where they were, and list the rest."""
    photos = study.loaded
    if not isinstance(photos, PhotoSet):
        return study
    present = _digests(photos.paths, "Checking the photos", progress)
    lost = [
        row
        for row, (name, digest) in enumerate(zip(photos.names, present, strict=True))
        if digest != study.digests.get(name, digest or None)
    ]
    found = _contents(folders, progress) if lost else {}
    paths = list(photos.paths)
    missing: list[str] = []
    replaced: list[str] = []
    for row in lost:
        name = photos.names[row]
        if place := found.get(study.digests.get(name, "")):
            paths[row] = place
        else:
            (replaced if present[row] else missing).append(name)
    findings = [finding for finding in photos.findings if finding.code not in (MISSING, REPLACED)]
    if missing:
        message = f"{counted(len(missing), 'photo')} cannot be found. The labels are kept."
        findings.append(Finding(MISSING, message, tuple(missing)))
    if replaced:
        message = (
            f"{counted(len(replaced), 'photo')} changed since the project was saved, and will be "
            "measured anew. Check that the labels still hold."
        )
        findings.append(Finding(REPLACED, message, tuple(replaced)))
    return replace(study, loaded=replace(photos, paths=tuple(paths), findings=tuple(findings)))


def _contents(folders: Sequence[Path], progress: Progress) -> dict[str, Path]:
    from lvqstudio.data.loading import list_photos

    try:
        paths = list_photos([folder for folder in folders if folder.exists()], progress).paths
    except InputError:
        return {}
    digests = _digests(paths, "Looking for lost photos", progress)
    return {digest: path for digest, path in zip(digests, paths, strict=True) if digest}


def _digests(paths: Sequence[Path], stage: str, progress: Progress) -> list[str]:
    """Return "" for a file that cannot be read."""
    from lvqstudio.features.extraction import file_digest

    def digest(path: Path) -> str:
        try:
            return file_digest(path)
        except InputError:
            return ""

    digests = []
    for each in map_on_all_cores(digest, paths):
        digests.append(each)
        progress(stage, len(digests), len(paths))
    return digests
