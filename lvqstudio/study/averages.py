"""The average features of each class, and those of one photo to set beside them."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.features.recipe import PhotoRecipe
from lvqstudio.model.recipe import photo_columns
from lvqstudio.model.samples import Samples, class_numbers, measure
from lvqstudio.study.preparation import Prepared
from lvqstudio.study.study import Study

_MOST_PHOTOS, _MOST_PER_CLASS, _LEAST_PER_CLASS = 200, 30, 3


@dataclass(frozen=True, eq=False)
class Averages:
    values: Floats
    """(classes, columns)."""
    labels: Ints
    """Each row's position in the study's classes."""
    per_class: int | None = None
    """The most photos that stand for a class, if some were passed over."""


def averages_of(values: Floats, labels: Sequence[str], classes: Sequence[str]) -> Averages:
    """Average the filled cells of each class that has samples."""
    numbers = class_numbers(labels, classes)
    present = np.unique(numbers[numbers >= 0])
    means = np.full((len(present), values.shape[1]), np.nan)
    for mean, number in zip(means, present, strict=True):
        own = values[numbers == number]
        filled = (~np.isnan(own)).sum(axis=0)
        np.divide(np.nansum(own, axis=0, dtype=float), filled, out=mean, where=filled > 0)
    return Averages(means, present)


def photo_averages(
    study: Study, prepared: Prepared | None, photos: PhotoRecipe, progress: Progress = no_progress
) -> Averages:
    """Average any blocks. Those not yet measured are taken from a few photos of each class."""
    columns = photo_columns(photos.blocks)
    if prepared and set(columns) <= set(prepared.samples.columns):
        samples = prepared.samples
        return averages_of(values_in(samples, columns), samples.dataset.labels, study.classes)
    used = study.edits.rows_in_use(study.dataset)
    numbers = class_numbers(study.dataset.labels, study.classes)[used]
    classes = [used[numbers == number] for number in np.unique(numbers)]
    most = int(np.clip(_MOST_PHOTOS // max(len(classes), 1), _LEAST_PER_CLASS, _MOST_PER_CLASS))
    # Evenly spaced, because neighbours often come from one plant or one farm.
    rows = [
        row
        for own in classes
        for row in own[np.linspace(0, len(own) - 1, min(most, len(own))).round().astype(int)]
    ]
    samples = measure(study.dataset.take(rows), photos, progress)
    averages = averages_of(samples.values, samples.dataset.labels, study.classes)
    return replace(averages, per_class=most if len(rows) < len(used) else None)


def photo_values(path: Path, photos: PhotoRecipe) -> Floats:
    """Return one photo's features."""
    from lvqstudio.features.extraction import extract

    found = extract([path], photos)
    if found.problems:
        raise InputError(f"{path.name}: {found.problems[0]}")
    return found.values[0]


def values_in(samples: Samples, columns: Sequence[str]) -> Floats:
    places = {name: at for at, name in enumerate(samples.columns)}
    return samples.values[:, [places[name] for name in columns]]


def classes_in_turn(study: Study, unreadable: Set[str]) -> list[str]:
    """Return the readable names, so that the first few already show every class."""
    numbers = class_numbers(study.dataset.labels, study.classes)
    order = np.argsort(numbers, kind="stable")
    turns = np.arange(len(order)) - np.searchsorted(numbers[order], numbers[order])
    names = (study.loaded.names[row] for row in order[np.lexsort((turns, numbers[order] < 0))])
    return [name for name in names if name not in unreadable]
