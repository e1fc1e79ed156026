"""Whether the parts of a model that came from a file fit together."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from lvqstudio.common.records import Arrays, to_record
from lvqstudio.learning.network import owners_of
from lvqstudio.model.drift import Profile
from lvqstudio.model.recipe import photo_columns

if TYPE_CHECKING:
    from lvqstudio.model.model import Model


def is_sound(model: Model) -> bool:
    """Say whether every array is finite and has the shape that the recipe gives it."""
    arrays: Arrays = {}
    to_record(model, arrays)
    if not all(a.dtype.kind in "fiu" and np.isfinite(a).all() for a in arrays.values()):
        return False
    network, labels, classes = model.network, model.network.labels, len(model.classes)
    count, curve, photos = len(model.recipe.blocks), model.answer_curve, model.recipe.photos
    measures = (count + sum(metric is not None for metric in network.metrics),)
    return (
        labels.ndim == 1
        and labels.dtype.kind == "i"
        and classes == len(set(model.classes)) > 1
        and np.array_equal(np.unique(labels), np.arange(classes))
        and len(model.scalers) == len(network.prototypes) == len(network.metrics) == count
        and [*map(type, network.dissimilarities)] == [*map(type, model.recipe.dissimilarities)]
        and network.omega.shape in ((1, count, count), (classes, count, count))
        and model.typical_distances.shape == (count,)
        and model.prototype_counts.shape == labels.shape
        and model.familiarity.centre.shape == model.familiarity.spread.shape == measures
        and len(model.site_shares) in (0, count)
        and len(model.pictures) in (0, len(labels))
        and (curve is None or curve.margins.shape == curve.answered.shape == curve.accuracy.shape)
        and (photos is None or set(model.recipe.columns) <= set(photo_columns(photos.blocks)))
        and (model.profile is None or _profile_is_sound(model, model.profile))
        and all(_block_is_sound(model, block) for block in range(count))
    )


def _profile_is_sound(model: Model, profile: Profile) -> bool:
    classes = len(model.classes)
    return (
        profile.sizes.shape == (classes,)
        and profile.sizes.min() > 0
        and [h.means.shape for h in profile.blocks]
        == [(classes, len(b.columns)) for b in model.recipe.blocks]
        and all(habit.means.shape == (classes, 1) for habit in profile.appearance)
    )


def _block_is_sound(model: Model, block: int) -> bool:
    network, scaler = model.network, model.scalers[block]
    each, metric = network.dissimilarities[block], network.metrics[block]
    width = len(model.recipe.blocks[block].columns)
    shape = each.metric_shape(width)
    if metric is None or shape is None:
        metric_fits = metric is None and shape is None
    else:
        metric_fits = metric.shape == (owners_of(each.scope, network.labels).max() + 1, *shape)
    return (
        metric_fits
        and network.prototypes[block].shape == (len(network.labels), width)
        and scaler.mean.shape == scaler.centre.shape == scaler.spread.shape == (width,)
        and bool((scaler.spread > 0).all())
    )
