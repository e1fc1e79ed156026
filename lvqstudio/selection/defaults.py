"""Defaults that suit the scale of the data."""

from dataclasses import replace

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.errors import InputError
from lvqstudio.selection.distances import Distances, read_columns
from lvqstudio.selection.losses import loss_named
from lvqstudio.selection.settings import SelectionSettings

PROBES = 128
LEAST_NEIGHBOURS = 3


def resolve(settings: SelectionSettings, distances: Distances, labels: Ints) -> SelectionSettings:
    """Return the settings with ε, the cost, the margin and the softness filled in."""
    loss = loss_named(settings.loss)
    labels = np.asarray(labels)
    sizes = np.unique(labels, return_counts=True)[1]
    if labels.ndim != 1 or len(sizes) < 2:
        raise InputError("Selecting prototypes needs one label a sample, and more than one class.")
    if None not in (settings.epsilon, settings.cost, settings.margin, settings.softness):
        return settings
    n = len(labels)
    probes = np.argsort(labels, kind="stable")[np.linspace(0, n - 1, min(n, PROBES), dtype=int)]
    d = read_columns(distances, probes, n)
    radius = _typical_radius(d, labels, labels[probes], settings.count)
    # In a larger class a prototype must serve more samples, which keeps the set readable.
    price = max(1.0, float(np.sqrt(np.median(sizes))) / 7)
    defaults = {
        "epsilon": radius,
        # A loss without balls sums distances, so its cost is a distance too.
        "cost": price if "epsilon" in loss.parameters else 2 * price * radius,
        "margin": 0.25 * radius,
        # With many features all distances are much alike, and an edge must be sharper than that.
        "softness": 0.1 * (min(float(d.std()), radius) or radius),
    }
    missing = {name: value for name, value in defaults.items() if getattr(settings, name) is None}
    return replace(settings, **missing)  # type: ignore[arg-type]


def _typical_radius(d: Floats, labels: Ints, probe_labels: Ints, count: int | None) -> float:
    """Return the radius at which a typical ball just reaches another class.

    Where classes overlap, such a ball would hold nothing, so it also holds a few of its own
    class, or half its share of the samples if the number of prototypes is fixed.
    """
    neighbours = max(LEAST_NEIGHBOURS, len(labels) // (2 * count) if count else 0)
    to_other, to_own = [], []
    for column, label in zip(d.T, probe_labels, strict=True):
        own = column[labels == label]
        rank = min(neighbours, len(own) // 2)
        to_own.append(np.partition(own, rank)[rank])
        to_other.append(column[labels != label].min())
    # Just short of the other class, which matters where many distances are equal.
    radius = max(0.99 * np.median(to_other), np.median(to_own))
    return float(radius or (d[d > 0].min() / 2 if d.any() else 1.0))
