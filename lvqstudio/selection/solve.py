"""Selecting prototypes: the exact solver where it is quick or asked for, else the search."""

from dataclasses import dataclass
from importlib import import_module

import numpy as np

from lvqstudio.common.arrays import Ints
from lvqstudio.common.errors import Cancelled, InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.selection.defaults import resolve
from lvqstudio.selection.distances import Distances, read_columns
from lvqstudio.selection.losses import Consistent, LossTerms, loss_named
from lvqstudio.selection.problem import Problem, list_candidates
from lvqstudio.selection.search import improvements
from lvqstudio.selection.settings import SelectionSettings
from lvqstudio.selection.start import first_set
from lvqstudio.selection.waiting import on_thread


@dataclass(frozen=True)
class Selection:
    """The chosen samples in rising order, their classes, and the resolved settings."""

    prototypes: Ints
    prototype_labels: Ints
    loss: float
    terms: LossTerms
    optimal: bool
    cancelled: bool
    settings: SelectionSettings


def select(
    distances: Distances,
    labels: Ints,
    settings: SelectionSettings,
    progress: Progress = no_progress,
) -> Selection:
    """Choose prototypes among the samples. If cancelled, return the best set so far."""
    settings = resolve(settings, distances, labels)
    loss = loss_named(settings.loss)(settings)
    names, classes = np.unique(labels, return_inverse=True)
    candidates = list_candidates(classes, loss)
    chosen = candidates.any_valid_set()
    problem, proven, cancelled = None, None, False
    try:
        problem = Problem(distances, classes, candidates, loss, progress)
        chosen = first_set(problem, progress)
        proof = None
        if settings.exact is None or settings.exact:
            # SciPy's optimisers take most of a second to import.
            on_thread(lambda: import_module("scipy.optimize"), progress)
            from lvqstudio.selection import exact

            proven = exact.quick_optimum(problem, chosen, progress)
            if proven is None and settings.exact:
                proof = exact.plan_proof(problem, chosen, progress)
        if proven is None:
            # Even before a proof, so that cancelling it leaves a good set.
            for better in improvements(problem, chosen, progress):
                chosen = better
            proven = proof() if proof else None
    except Cancelled:
        cancelled = True
    if proven is not None:
        chosen = proven

    prototypes, roles = candidates.samples[chosen], candidates.classes[chosen]
    if problem is None:
        terms = loss.terms(read_columns(distances, prototypes, len(classes)), classes, roles)
    else:
        terms = problem.terms(chosen)
    if isinstance(loss, Consistent) and terms.push and not cancelled:
        raise InputError(
            "Found no set that classifies every sample correctly. Pin or ban fewer samples, "
            "or choose another method."
        )
    optimal = proven is not None
    return Selection(prototypes, names[roles], terms.total, terms, optimal, cancelled, settings)
