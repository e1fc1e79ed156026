"""What may be handed to a model: photos, folders, a table's file, or rows of numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from os.path import isdir, lexists
from pathlib import Path
from typing import Any

import numpy as np

from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.dataset import UNLABELLED, Dataset, PhotoSet, Table
from lvqstudio.data.spelling import made_unique, some_of
from lvqstudio.model.recipe import Recipe, unnamed_columns
from lvqstudio.model.scaling import column_key

Inputs = str | PathLike[str] | Iterable[Any]


def read_files(paths: Sequence[Path], recipe: Recipe, progress: Progress = no_progress) -> Dataset:
    """Return the rows of a table, or each photo once, under names that tell them apart."""
    from lvqstudio.data.loading import Source, is_table, list_photos, load

    if not any(map(lexists, paths)):
        raise InputError(f"There is no file or folder {paths[0]}.")
    if not any(map(is_table, paths)):
        photos = list_photos(paths, progress)
        # Farms often hold a folder for each plant or day.
        tops = tuple(folder.partition("/")[0] for folder in photos.groups["folder"])
        nested = 1 < len(set(tops)) < len(set(photos.groups["folder"]))
        return replace(photos, groups={"top folder": tops, **photos.groups}) if nested else photos
    if len(paths) > 1:
        raise InputError("Give one table at a time, and no photos with it.")
    table = load(Source(tuple(paths), need_labels=False, columns=recipe.columns), progress)
    # A column that the model does not need is no loss.
    return replace(table, skipped=tuple(s for s in table.skipped if s.path.startswith("row ")))


def read_inputs(inputs: Inputs, recipe: Recipe) -> Dataset:
    """Return the samples in the order given, repeats too. A data frame's columns go by name."""
    if isinstance(inputs, str | PathLike):
        inputs = [inputs]
    columns = recipe.layout or recipe.columns
    if hasattr(inputs, "columns"):
        wanted = set(map(column_key, recipe.columns))
        if names := [name for name in inputs.columns if column_key(str(name)) in wanted]:
            return _table(inputs[names], tuple(map(str, names)))  # type: ignore[index]
        named = all(isinstance(name, str) for name in inputs.columns)
        if named and not recipe.photos and columns != unnamed_columns(len(columns)):
            raise InputError(f"The data frame has none of the model's columns: {some_of(columns)}.")
    items: Any = inputs if hasattr(inputs, "shape") else list(inputs)
    if not len(items):
        return (
            _photos([], recipe) if recipe.photos else _table(np.empty((0, len(columns))), columns)
        )
    if getattr(items, "ndim", 1) == 1 and all(isinstance(item, str | PathLike) for item in items):
        paths = [Path(item) for item in items]
        return _photos(paths, recipe) if recipe.photos else read_files(paths, recipe)
    if recipe.photos:
        raise InputError("This model reads photos. Give it their paths, or a folder.")
    return _table(items, columns)


def _photos(given: list[Path], recipe: Recipe) -> PhotoSet:
    paths: list[Path] = []
    for path in given:
        listed = read_files([path], recipe) if isdir(path) else None  # noqa: PTH112 - never raises
        paths += listed.paths if isinstance(listed, PhotoSet) else [path]
    names, labels = made_unique(map(str, paths)), (UNLABELLED,) * len(paths)
    return PhotoSet(title="", names=names, labels=labels, paths=tuple(paths))


def _table(rows: Any, columns: tuple[str, ...]) -> Table:
    try:
        values = np.asarray(rows, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"Expected rows of {len(columns)} numbers: {error}") from error
    if values.ndim != 2 or values.shape[1] != len(columns):
        raise InputError(f"Expected rows of {len(columns)} numbers, not the shape {values.shape}.")
    names = tuple(str(row + 1) for row in range(len(values)))
    labels = (UNLABELLED,) * len(values)
    return Table(title="", names=names, labels=labels, columns=columns, values=values, blocks={})
