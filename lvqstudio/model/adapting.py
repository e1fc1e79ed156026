"""Moving a model to a new site with a few labelled samples from there."""

from dataclasses import replace

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.errors import InputError
from lvqstudio.data.spelling import class_key, some_of
from lvqstudio.learning.groups import group_means
from lvqstudio.learning.network import at_unit_trace
from lvqstudio.model.compatibility import require_profile
from lvqstudio.model.doubt import Familiarity
from lvqstudio.model.drift import Habit, Profile, appearance_columns
from lvqstudio.model.model import Model
from lvqstudio.model.samples import Samples, class_numbers

_PRIOR_SAMPLES = 10
"""A class moves half-way from the common shift to its own once it has this many samples."""


def in_classes_of(model: Model, samples: Samples) -> Samples:
    """Return the labelled samples, with their classes spelled as the model spells them."""
    spelling = {class_key(name): name for name in model.classes}
    labels = tuple(spelling.get(class_key(label), label) for label in samples.dataset.labels)
    return replace(samples, dataset=replace(samples.dataset, labels=labels)).labelled()


def adapt(model: Model, samples: Samples) -> Model:
    """Shift the prototypes with their classes, and trust less the blocks that scatter more."""
    require_profile(model, "The model")
    assert model.profile is not None
    samples = in_classes_of(model, samples)
    if not len(samples):
        raise InputError("Adapting needs labelled samples: a folder for each class, or a sheet.")
    if unknown := set(samples.classes) - set(model.classes):
        raise InputError(
            f"The model has no class {some_of(sorted(unknown))}. Its classes are "
            f"{some_of(model.classes)}. To add a class, train a new model."
        )
    labels, network = class_numbers(samples.dataset.labels, model.classes), model.network
    habits, blocks = model.profile.blocks, network.constrain(model.scale(samples))
    moved = [_moved(habit, X, labels) for habit, X in zip(habits, blocks, strict=True)]
    prototypes = (
        each.constrain(W + (new.means - old.means)[network.labels])
        for each, W, old, new in zip(
            network.dissimilarities, network.prototypes, habits, moved, strict=True
        )
    )
    pairs = zip(habits, moved, strict=True)
    widening = np.sqrt([new.variance / old.variance if old.variance else 1 for old, new in pairs])
    omega = at_unit_trace(network.omega / widening)
    looks = zip(model.profile.appearance, appearance_columns(samples.facts), strict=False)
    sizes = (
        np.bincount(labels, minlength=len(model.classes)) + min(len(labels), _PRIOR_SAMPLES) // 2
    )
    return replace(
        model,
        recipe=replace(model.recipe, selection=None),
        network=replace(network, prototypes=tuple(prototypes), omega=omega),
        typical_distances=model.typical_distances * widening,
        familiarity=_widened(model, widening),
        profile=Profile(
            np.maximum(sizes, 1), tuple(moved), tuple(_moved(*pair, labels) for pair in looks)
        ),
        training_keys=model.keys_with(samples.values, samples.columns),
        selected_rows=None,
        scores={},
        validation="",
        answer_curve=None,
    )


def _moved(habit: Habit, X: Floats, labels: Ints) -> Habit:
    common = habit.shift(X, labels)
    counts = np.bincount(labels, minlength=len(habit.means))[:, None]
    own = group_means(X - habit.means[labels] - common, labels, len(counts))
    means = habit.means + common + own * counts / (counts + _PRIOR_SAMPLES)
    scatter = float(np.square(X - habit.means[labels] - common - own[labels]).sum())
    freedom = len(X) - np.count_nonzero(counts)
    # Few samples in few directions say little about a variance, so the old one counts too.
    prior = _PRIOR_SAMPLES / habit.freedom**0.5
    return Habit(means, (scatter + prior * habit.variance) / (freedom + prior), habit.freedom)


def _widened(model: Model, widening: Floats) -> Familiarity:
    learned = [metric is not None for metric in model.network.metrics]
    factors, old = np.cbrt([*widening, *widening[learned]]), model.familiarity
    return Familiarity(old.centre * factors, old.spread * factors, old.limit)
