"""Letting the solver fill in the picks, and making runs of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lvqstudio.common.arrays import Ints
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.common.threads import one_blas_thread
from lvqstudio.data.dataset import Finding
from lvqstudio.evaluation.runs import Run, build
from lvqstudio.model.fitting import Training
from lvqstudio.model.model import Model
from lvqstudio.model.recipe import Recipe
from lvqstudio.selection import LOSSES, SelectionSettings, select
from lvqstudio.study.picks import Picks, Solved
from lvqstudio.study.yardstick import Ruler, Yardstick

_MOST_NAMED = 5
HAND_PICKED = Finding(
    "hand-picked",
    "Prototypes were picked by hand with all samples in view, also those that were held out "
    "later, so the score is optimistic. Check it on new samples.",
)


def solve(
    ruler: Ruler, picks: Picks, progress: Progress = no_progress
) -> tuple[tuple[str, ...], Solved]:
    """Choose samples around the pinned ones. If cancelled, return the best set so far."""
    yardstick = ruler.yardstick(progress)
    samples, settings = yardstick.samples, _asked(yardstick, picks)
    if settings.loss == "consistent":
        _refuse_twins(yardstick)
    with one_blas_thread:
        found = select(yardstick.distances, samples.labels, settings, progress)
    outcome = "proven" if found.optimal else "stopped" if found.cancelled else "searched"
    names = tuple(samples.dataset.names[row] for row in found.prototypes)
    return names, Solved(settings, yardstick.basis, outcome)  # type: ignore[arg-type]


def verdict(yardstick: Yardstick, picks: Picks) -> str:
    """Say how good the chosen set is known to be."""
    solved = picks.solved
    if solved is None:
        return "Picked by hand."
    if solved.basis != yardstick.basis:
        return "Out of date: the data or the distance has changed. Select again."
    now, then = _asked(yardstick, picks), solved.settings
    names = ("loss", *LOSSES[now.loss].parameters)
    freed = set(then.pinned) - set(now.pinned)
    if freed or any(getattr(now, name) != getattr(then, name) for name in names):
        return "Selected with other settings. Select again to fit these."
    within = ", given your pins and removals" if then.pinned or then.banned else ""
    return {
        "proven": f"Proven to be the best set{within}.",
        "searched": f"The best set found{within}; not proven to be the best.",
        "stopped": "Stopped early: the best set found until then.",
    }[solved.outcome]


def lack_of_prototypes(classes: Sequence[str]) -> str:
    """Say that these classes have no prototype."""
    more = f" and {len(classes) - _MOST_NAMED} more" if len(classes) > _MOST_NAMED else ""
    return f"No prototype stands for {', '.join(classes[:_MOST_NAMED])}{more}."


def run_of_picks(
    ruler: Ruler, picks: Picks, origin: Recipe, progress: Progress = no_progress
) -> Run:
    """Return the model of exactly these samples, scored by selecting afresh in each fold."""
    yardstick = ruler.yardstick(progress)
    rows, chooser = _complete_rows(yardstick, picks), yardstick.chooser
    model = chooser.training.selected_model(chooser.network, rows)
    recipe = _repeating(yardstick, picks)
    run = _build(ruler, recipe, model, progress)
    return replace(run, name=f"Selection of {len(rows)} samples", origin=origin)


def run_from_picks(
    ruler: Ruler, picks: Picks, origin: Recipe, progress: Progress = no_progress
) -> Run:
    """Train from these samples. Each fold starts from a selection of its own."""
    yardstick = ruler.yardstick(progress)
    rows = _complete_rows(yardstick, picks)
    recipe = replace(origin, selection=None, start=_repeating(yardstick, picks))
    training = Training.of(yardstick.samples, recipe)
    run = _build(ruler, recipe, training.run(progress, training.start_at(rows)), progress)
    return replace(run, name=f"Trained from {len(rows)} samples", origin=origin)


def _build(ruler: Ruler, recipe: Recipe, model: Model, progress: Progress) -> Run:
    prepared, findings = ruler.prepared, ruler.prepared.findings
    # The data's own test split is never on show, so no hand can have picked for it.
    in_view = len(ruler.yardstick().samples) == np.count_nonzero(prepared.samples.labels >= 0)
    if in_view and _by_hand(recipe):
        findings += (HAND_PICKED,)
    return build(prepared.samples, recipe, ruler.plan, findings, progress, fit=lambda _: model)


def _asked(yardstick: Yardstick, picks: Picks) -> SelectionSettings:
    settings = picks.settings_in(yardstick.units)
    count = settings.count if "count" in LOSSES[settings.loss].parameters else None
    pinned, banned = (tuple(yardstick.rows_of(names)) for names in (picks.pinned, picks.banned))
    return replace(settings, count=count, pinned=pinned, banned=banned)


def _repeating(yardstick: Yardstick, picks: Picks) -> Recipe:
    """Return the recipe that comes to the chosen set, or to its like on a part of the samples."""
    solved = picks.solved
    if solved and solved.basis == yardstick.basis and solved.outcome != "stopped":
        settings = solved.settings
    else:
        # A fold keeps the chosen samples that it has, and the solver replaces the others.
        rows, settings = tuple(yardstick.rows_of(picks.chosen)), _asked(yardstick, picks)
        if "count" not in LOSSES[settings.loss].parameters:
            settings = replace(settings, loss=SelectionSettings.loss)
        settings = replace(settings, count=len(rows), pinned=rows, banned=(), exact=False)
    pinned, banned = (tuple(yardstick.positions[[*r]]) for r in (settings.pinned, settings.banned))
    return replace(yardstick.recipe, selection=replace(settings, pinned=pinned, banned=banned))


def _by_hand(recipe: Recipe) -> bool:
    own = recipe.selection is not None and bool(recipe.selection.pinned or recipe.selection.banned)
    return own or (recipe.start is not None and _by_hand(recipe.start))


def _complete_rows(yardstick: Yardstick, picks: Picks) -> Ints:
    rows, samples = yardstick.rows_of(picks.chosen), yardstick.samples
    if len(lacking := np.setdiff1d(samples.labels, samples.labels[rows])):
        lack = lack_of_prototypes([samples.classes[label] for label in lacking])
        raise InputError(f"{lack} Add one, or let the solver fill in the rest.")
    return rows


def _refuse_twins(yardstick: Yardstick) -> None:
    """The solver finds these too, but knows no names."""
    samples = yardstick.samples
    order = np.argsort(samples.keys, kind="stable")
    keys, labels = samples.keys[order], samples.labels[order]
    for at in np.flatnonzero((keys[1:] == keys[:-1]) & (labels[1:] != labels[:-1])):
        first, second = (samples.dataset.names[row] for row in order[at : at + 2])
        raise InputError(
            f"Samples {first} and {second} are equal but have different labels, so no set "
            "classifies both correctly. Correct one label or choose another method."
        )
