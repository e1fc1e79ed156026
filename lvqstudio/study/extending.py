"""Adding photos or a label sheet to a study, or reading its source in another way.

Photos keep the names that they had, so edits, picks and runs still point at them.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.dataset import UNLABELLED, PhotoSet, Table
from lvqstudio.data.labels import match_sheet
from lvqstudio.data.loading import Source, list_photos, load
from lvqstudio.data.matching import PhotoIndex
from lvqstudio.data.photos import WIDEST_LABEL_SHEET
from lvqstudio.data.source import Preview
from lvqstudio.data.spelling import class_key, made_unique, printable
from lvqstudio.model.presets import preset_recipe
from lvqstudio.study.edits import Edits
from lvqstudio.study.locating import MISSING, REPLACED
from lvqstudio.study.picks import Picks
from lvqstudio.study.study import Study

ByPhoto = dict[Path, str]


def add_photos(
    study: Study,
    paths: Sequence[Path],
    labels: Mapping[Path, str] | None = None,
    progress: Progress = no_progress,
) -> Study:
    """Return the study with more folders or single photos, keeping all that the user did.

    `labels` gives photos their class, also photos that the study has already. The others get
    theirs from their folders and sheets.
    """
    old = _photos_of(study)
    paths = [_plain(path) for path in paths]
    if folders := [path for path in paths if path.is_dir()]:
        list_photos(folders, progress)  # A folder without photos is refused, not passed over.
        source = replace(study.source, paths=tuple(dict.fromkeys((*study.source.paths, *folders))))
        fresh, known = _load(source, progress), _by_photo(old, old.labels)
        # With one more folder, what was the first level of folders can become the second.
        level = _most_alike(known, fresh, at_least=_agreement(known, fresh, fresh.labels) + 1)
        if level:
            source = replace(source, label_column=level)
            fresh = _load(source, progress)
        study = _merged(study, source, fresh, _by_photo(fresh, fresh.labels) | known)
    study = _with_files(study, [path for path in paths if path not in folders])
    photos = _photos_of(study)
    names, spellings = _by_photo(photos, photos.names), {class_key(c): c for c in study.classes}
    given = {
        names[_plain(path)]: spellings.setdefault(class_key(label), label)
        for path, label in (labels or {}).items()
    }
    return replace(study, edits=replace(study.edits, labels={**study.edits.labels, **given}))


def labels_photos(sheet: Path, study: Study, progress: Progress = no_progress) -> bool:
    """Say whether a sheet names the study's photos, and is no table of their measurements."""
    photos = study.loaded
    if not isinstance(photos, PhotoSet):
        return False
    index = PhotoIndex([tuple(name.split("/")) for name in photos.names], photos.title)
    try:
        match, *_ = match_sheet(sheet, index, photos.names, Source(), progress, Preview())
    except InputError:
        return False
    # A few cells of any table may happen to read like photos' numbers.
    fits = 2 * match.failed < len(match.row_numbers) or 2 * len(match.rows_of) > len(photos)
    return fits and len(match.sheet.columns) <= WIDEST_LABEL_SHEET


def read_again(study: Study, source: Source, progress: Progress = no_progress) -> Study:
    """Return the study with its samples read from another sheet, worksheet or column."""
    if isinstance(study.loaded, Table):
        return _table_again(study, source, progress)
    old, fresh = _photos_of(study), _load(source, progress)
    labels = dict(zip(fresh.paths, fresh.labels, strict=True))
    if source.labels != study.source.labels:
        # A second sheet adds to the first, but folders that were taken for classes give way.
        classes = set(map(class_key, fresh.class_counts))
        for path, label in _by_photo(old, old.labels).items():
            if not labels.get(path) and (study.source.labels or class_key(label) in classes):
                labels[path] = label
    return _merged(study, source, fresh, labels)


def _table_again(study: Study, source: Source, progress: Progress) -> Study:
    old, table = study.loaded, load(source, progress)
    assert isinstance(old, Table) and isinstance(table, Table)
    recipe = study.recipe
    if table.columns != old.columns:
        recipe = replace(recipe, blocks=preset_recipe(recipe.preset, table).blocks, start=None)
    if recipe.correct_for not in table.groups:
        recipe = replace(recipe, correct_for=None)
    if study.plan.group_by in old.groups.keys() - table.groups.keys():
        study = replace(study, plan=replace(study.plan, group_by=None))
    shared = next((name for name in old.columns if name in table.columns), "")
    if not (shared and old.names == table.names and _column(old, shared) == _column(table, shared)):
        # These are other rows under the same numbers.
        study = replace(study, edits=Edits(), picks=Picks(settings=study.picks.settings))
    elif table.label_column != old.label_column:
        study = replace(study, edits=Edits(excluded=study.edits.excluded))
    return replace(study, source=source, loaded=table, recipe=recipe)


def _column(table: Table, name: str) -> bytes:
    return table.values[:, table.columns.index(name)].tobytes()


def _photos_of(study: Study) -> PhotoSet:
    if not isinstance(study.loaded, PhotoSet):
        raise InputError("Photos and label sheets cannot be added to a table.")
    return study.loaded


def _plain(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _load(source: Source, progress: Progress) -> PhotoSet:
    """Read what is still there; photos that have moved stay in the study all the same."""
    present = tuple(path for path in source.paths if path.exists())
    photos = load(replace(source, paths=present or source.paths), progress)
    assert isinstance(photos, PhotoSet)
    return photos


def _by_photo(photos: PhotoSet, values: Sequence[str]) -> ByPhoto:
    return {path: value for path, value in zip(photos.paths, values, strict=True) if value}


def _agreement(known: ByPhoto, photos: PhotoSet, values: Sequence[str]) -> int:
    # A plant's name starts with the folders above it, of which there may now be one more.
    return sum(
        value == known[path] or value.endswith(f"/{known[path]}")
        for path, value in zip(photos.paths, values, strict=True)
        if path in known
    )


def _most_alike(known: ByPhoto, photos: PhotoSet, at_least: int) -> str | None:
    """Return the group of `photos` that gives the most photos these values."""
    scores = {name: _agreement(known, photos, values) for name, values in photos.groups.items()}
    return max((n for n in scores if scores[n] >= at_least), key=scores.__getitem__, default=None)


def _merged(study: Study, source: Source, fresh: PhotoSet, labels: ByPhoto) -> Study:
    old = _photos_of(study)
    known, listed = set(old.paths), _by_photo(fresh, fresh.names)
    added = [path for path in fresh.paths if path not in known]
    paths = (*old.paths, *added)
    names = made_unique((*old.names, *(listed[path] for path in added)))
    renamed = {listed[p]: name for p, name in zip(paths, names, strict=True) if p in listed}

    groups = {name: _by_photo(fresh, values) for name, values in fresh.groups.items()}
    successors: dict[str | None, str | None] = {}
    for name, values in old.groups.items():
        given = _by_photo(old, values)
        most = len(given.keys() & listed.keys()) // 2 + 1
        if _agreement(given, fresh, fresh.labels) >= most:
            successors[name] = None  # It is the class now.
        else:
            successor = successors[name] = _most_alike(given, fresh, most) or name
            groups[successor] = given | groups.get(successor, {})

    labels = _by_photo(old, old.labels) | labels
    spellings = {class_key(name): name for name in old.class_counts}
    spelled = {name: spellings.setdefault(class_key(name), name) for name in set(labels.values())}
    findings = (
        *(replace(f, samples=tuple(map(renamed.__getitem__, f.samples))) for f in fresh.findings),
        *(finding for finding in old.findings if finding.code in (MISSING, REPLACED)),
    )
    photos = replace(
        old,
        names=names,
        paths=paths,
        labels=tuple(spelled.get(labels.get(path, UNLABELLED), UNLABELLED) for path in paths),
        groups={name: tuple(g.get(path, "") for path in paths) for name, g in groups.items()},
        skipped=fresh.skipped,
        findings=findings,
        synthetic=old.synthetic or fresh.synthetic,
    )
    group_by, correct_for = study.plan.group_by, study.recipe.correct_for
    return replace(
        study,
        source=source,
        loaded=photos,
        edits=study.edits.carried_over(old, photos),
        plan=replace(study.plan, group_by=successors.get(group_by, group_by)),
        recipe=replace(study.recipe, correct_for=successors.get(correct_for, correct_for)),
    )


def _with_files(study: Study, files: Sequence[Path]) -> Study:
    old = _photos_of(study)
    known = set(old.paths)
    added = [path for path in dict.fromkeys(files) if path not in known]
    if not added:
        return study
    names = (printable(f"{path.parent.name}/{path.name}") for path in added)
    blank = ("",) * len(added)
    photos = replace(
        old,
        names=made_unique((*old.names, *names)),
        paths=(*old.paths, *added),
        labels=(*old.labels, *blank),
        groups={name: (*values, *blank) for name, values in old.groups.items()},
    )
    return replace(study, loaded=photos)
