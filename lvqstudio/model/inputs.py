"""What a program may hand to a model: photos, folders, a table's file, or rows of numbers."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from lvqstudio.common.errors import InputError
from lvqstudio.data.dataset import UNLABELLED, Dataset, Table
from lvqstudio.model.recipe import Recipe

Inputs = str | PathLike[str] | Iterable[Any]


def read_inputs(inputs: Inputs, recipe: Recipe) -> Dataset:
    """Return the samples in the order given. A data frame's columns are found by name."""
    if isinstance(inputs, str | PathLike):
        return _read_files([Path(inputs)], recipe)
    if hasattr(inputs, "columns"):
        names = [name for name in inputs.columns if str(name) in recipe.columns]
        if names:
            return _table(inputs[names], tuple(map(str, names)))  # type: ignore[index]
    items = inputs if hasattr(inputs, "shape") else list(inputs)
    if np.ndim(items) == 1 and all(isinstance(item, str | PathLike) for item in items):  # type: ignore[arg-type]
        return _read_files([Path(item) for item in items], recipe)
    return _table(items, recipe.layout or recipe.columns)


def _read_files(paths: list[Path], recipe: Recipe) -> Dataset:
    from lvqstudio.data.loading import Source, is_table, list_photos, load

    if not any(map(is_table, paths)):
        return list_photos(paths)
    if len(paths) > 1:
        raise InputError("Give one table at a time, and no photos with it.")
    return load(Source(tuple(paths), need_labels=False))


def _table(rows: Any, columns: tuple[str, ...]) -> Table:
    values = np.asarray(rows, dtype=float)
    if values.ndim != 2 or values.shape[1] != len(columns):
        raise InputError(f"Expected rows of {len(columns)} numbers, not the shape {values.shape}.")
    names = tuple(str(row + 1) for row in range(len(values)))
    labels = (UNLABELLED,) * len(values)
    return Table(title="", names=names, labels=labels, columns=columns, values=values, blocks={})
