"""The solvers against brute force, on a loss written again from the formulas."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

from lvqstudio.common.errors import InputError
from lvqstudio.selection import LOSSES, SelectionSettings, loss_terms, select
from tests.selection.problems import blobs, distance_matrix

KINDS = ("euclidean", "ties", "asymmetric")
COUNTED = [name for name, loss in LOSSES.items() if "count" in loss.parameters]


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


def plain_loss(d, labels, prototypes, settings):
    """`prototypes` holds pairs of a sample and the class that it stands for."""
    name, epsilon, margin = settings.loss, settings.epsilon, settings.margin
    price = {"consistent": 1, "medoids": 0, "median-glvq": 0}.get(name, settings.cost)
    total = price * len(prototypes)
    for row, label in zip(d, labels, strict=True):
        own = min(row[j] for j, role in prototypes if role == label)
        others = [row[j] for j, role in prototypes if role != label]
        if name in ("cover", "cover-any-class"):
            total += (own > epsilon) + sum(other <= epsilon for other in others)
        elif name == "soft-cover":
            total += sigmoid((own - epsilon) / settings.softness)
            total += sum(sigmoid((epsilon - other) / settings.softness) for other in others)
        elif name in ("lmnn", "hybrid"):
            push = sum(max(0, own - other + margin) for other in others)
            total += own + push if name == "lmnn" else (own > epsilon) + push / epsilon
        elif name == "medoids":
            total += own
        elif name == "median-glvq" and own + min(others) > 0:
            total += (own**2 - min(others) ** 2) / (own**2 + min(others) ** 2)
        elif name == "consistent" and min(others) <= own:
            return math.inf
    return total


def allowed_sets(labels, settings):
    classes = set(labels)
    per_class = settings.loss in ("medoids", "median-glvq") and not settings.count
    pinned = {(j, labels[j]) for j in settings.pinned}
    pairs = [
        (j, role)
        for j, label in enumerate(labels)
        for role in (classes if settings.loss == "cover-any-class" else [label])
        if j not in settings.banned
    ]
    for size in [settings.count] if settings.count else range(len(pairs) + 1):
        for chosen in itertools.combinations(pairs, size):
            roles = [role for _, role in chosen]
            if per_class and any(roles.count(role) != settings.per_class for role in classes):
                continue
            if set(roles) == classes and pinned <= set(chosen):
                yield chosen


def small_problem(loss, kind, seed):
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    size, classes = (5, 2) if loss == "cover-any-class" else (9, 2 + seed % 2)
    X, labels = blobs(rng, size, classes, 2)
    d = distance_matrix(X)
    if kind == "ties":
        d = d.round()
    elif kind == "asymmetric":
        d *= rng.uniform(0.3, 1.7, d.shape)
    settings = SelectionSettings(
        loss, epsilon=2, cost=rng.choice([0, 0.4, 1]), margin=1, softness=0.5, per_class=2
    )
    return d, labels, settings


def check_against_brute_force(d, labels, settings):
    rows, classes = d.tolist(), labels.tolist()
    losses = {s: plain_loss(rows, classes, s, settings) for s in allowed_sets(classes, settings)}
    least = min(losses.values())
    if least == math.inf:
        with pytest.raises(InputError, match="correctly"):
            select(d, labels, replace(settings, exact=True, effort=0))
        return
    for exact, effort in ((True, 0), (False, 0.2)):
        found = select(d, labels, replace(settings, exact=exact, effort=effort))
        chosen = tuple(zip(found.prototypes, found.prototype_labels, strict=True))
        terms = loss_terms(d[:, found.prototypes], labels, found.prototype_labels, found.settings)
        assert (losses[chosen], found.loss, terms.total) == pytest.approx((least,) * 3)
        assert found.optimal == exact


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("loss", LOSSES)
def test_both_solvers_agree_with_brute_force(loss, kind):
    for seed in range(3):
        check_against_brute_force(*small_problem(loss, kind, seed))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("loss", LOSSES)
def test_pins_and_bans_are_kept(loss, kind):
    d, labels, settings = small_problem(loss, kind, 3)
    check_against_brute_force(d, labels, replace(settings, pinned=(0,), banned=(1,)))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("loss", COUNTED)
def test_a_count_is_kept(loss, kind):
    for seed, pinned in ((4, ()), (5, (2,))):
        d, labels, settings = small_problem(loss, kind, seed)
        check_against_brute_force(d, labels, replace(settings, count=4, pinned=pinned))
