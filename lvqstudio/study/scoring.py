"""Turning a score, such as severity from 1 to 5, into classes."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.errors import InputError
from lvqstudio.data.dataset import UNLABELLED, Dataset, Table
from lvqstudio.data.numerals import decimal_marks, mostly_numbers, read_number
from lvqstudio.data.spelling import in_one_spelling
from lvqstudio.study.blocks import without_columns
from lvqstudio.study.study import Study

_CELLS_TO_JUDGE = 200
_MOST_STEPS = 10


@dataclass(frozen=True)
class Band:
    """The scores between two cut points."""

    scores: str
    count: int


def score_columns(study: Study) -> list[str]:
    """Return the columns of numbers, starting with the class column if it is one."""
    data = study.loaded
    names = [
        name
        for name, cells in _text_columns(study).items()
        if any(cells) and mostly_numbers(list(dict.fromkeys(cells))[:_CELLS_TO_JUDGE])
    ]
    return [*names, *(data.columns if isinstance(data, Table) else ())]


def read_scores(study: Study, column: str) -> Floats:
    """Return each sample's score; NaN where it has none."""
    data = study.loaded
    if isinstance(data, Table) and column in data.columns:
        return data.values[:, data.columns.index(column)]
    cells = _text_columns(study)[column]
    numbers = dict.fromkeys(cells, math.nan)
    (mark,) = decimal_marks([list(numbers)], semicolons=False)
    for cell in numbers:
        with suppress(ValueError):
            numbers[cell] = read_number(cell, mark)
    return np.array([numbers[cell] for cell in cells])


def first_cut(scores: Floats) -> float:
    """Suggest a cut: the lowest step of a scale against the rest, or else the median."""
    steps = np.unique(scores[~np.isnan(scores)])
    if len(steps) > _MOST_STEPS:
        return float(np.nanmedian(scores))
    return float(steps[:2].max(initial=0))


def read_cuts(text: str) -> list[float]:
    try:
        cuts = sorted({float(word) for word in re.findall(r"[^,;\s]+", text)})
    except ValueError:
        cuts = []
    if not (cuts and np.isfinite(cuts).all()):
        raise InputError("Type the scores at which a new class starts, such as 2, 4 or 0.5.")
    return cuts


def bands(scores: Floats, cuts: Sequence[float]) -> list[Band]:
    """Describe what lies below the first cut, and from each cut on."""
    numbers, found = _band_numbers(scores, cuts), []
    for band in range(len(cuts) + 1):
        own = scores[numbers == band]
        if not len(own):
            where = f"from {cuts[band - 1]:g}" if band else f"below {cuts[0]:g}"
            raise InputError(f"The class {where} would be empty. Move or remove that cut point.")
        ends = dict.fromkeys(f"{end:g}" for end in (own.min(), own.max()))
        found.append(Band(" to ".join(ends), len(own)))
    return found


def with_score_classes(
    study: Study, column: str, cuts: Sequence[float], names: Sequence[str]
) -> Study:
    """Make the score the class column, with a name for each band.

    It stops being a feature or a group, which would give the class away.
    """
    scores = read_scores(study, column)
    steps = tuple(f"{score:.15g}" if score == score else UNLABELLED for score in scores.tolist())
    groups = {name: values for name, values in study.loaded.groups.items() if name != column}
    data: Dataset = replace(study.loaded, labels=steps, groups=groups)
    recipe, plan = study.recipe, study.plan
    if isinstance(data, Table):
        data = _without_column(data, column)
        recipe = without_columns(replace(recipe, start=None), [column])
    classes = in_one_spelling(names)
    numbers = zip(data.names, _band_numbers(scores, cuts).tolist(), strict=True)
    labels = {name: classes[band] for name, band in numbers if band >= 0}
    is_class_already = column == _class_heading(study)
    return replace(
        study,
        source=study.source if is_class_already else replace(study.source, label_column=column),
        loaded=data,
        recipe=replace(recipe, correct_for=None) if recipe.correct_for == column else recipe,
        plan=replace(plan, group_by=None) if plan.group_by == column else plan,
        edits=replace(study.edits, labels=labels, unused_classes=frozenset()),
    )


def _class_heading(study: Study) -> str:
    own = study.loaded.label_column if isinstance(study.loaded, Table) else None
    return own or study.source.label_column or "score"


def _text_columns(study: Study) -> dict[str, tuple[str, ...]]:
    return {_class_heading(study): study.loaded.labels, **study.loaded.groups}


def _band_numbers(scores: Floats, cuts: Sequence[float]) -> Ints:
    return np.where(np.isnan(scores), -1, np.searchsorted(cuts, scores, side="right"))


def _without_column(table: Table, column: str) -> Table:
    kept = [at for at, name in enumerate(table.columns) if name != column]
    blocks = {name: tuple(c for c in own if c != column) for name, own in table.blocks.items()}
    return replace(
        table,
        columns=tuple(table.columns[at] for at in kept),
        values=table.values.take(kept, axis=1),
        blocks={name: own for name, own in blocks.items() if own},
        label_column=column,
    )
