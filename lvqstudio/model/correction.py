"""Keeping what separates the sites out of the metric."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lvqstudio.common.arrays import Ints
from lvqstudio.common.errors import InputError
from lvqstudio.data.dataset import Finding
from lvqstudio.data.spelling import some_of
from lvqstudio.learning.network import Blocks
from lvqstudio.learning.sites import confounded_classes, site_directions
from lvqstudio.model.recipe import Recipe
from lvqstudio.model.samples import Samples
from lvqstudio.model.scaling import Blindness, Scaler

MOST_SITES = 500


def site_numbers(samples: Samples, column: str) -> Ints:
    """Number the sites. Samples with no value count as one site."""
    names, sites = np.unique(samples.group(column), return_inverse=True)
    if len(names) > MOST_SITES:
        raise InputError(
            f"{column} has {len(names)} values, but a correction takes at most {MOST_SITES} sites."
        )
    return sites


def corrected_scalers(raw: Blocks, samples: Samples, recipe: Recipe) -> tuple[Scaler, ...]:
    """Return scalers that are blind to the directions in which the sites differ."""
    assert recipe.correct_for is not None
    sites = site_numbers(samples, recipe.correct_for)
    rng = np.random.default_rng(recipe.training.seed)
    scalers = []
    for X, block in zip(raw, recipe.blocks, strict=True):
        scaler = Scaler.fit(X, block)
        directions, share = site_directions(scaler.apply(X), samples.labels, sites, rng)
        blindness = Blindness(directions, share, block.dissimilarity.non_negative)
        scalers.append(replace(scaler, blindness=blindness))
    return tuple(scalers)


def site_shares(scalers: Sequence[Scaler]) -> list[float]:
    """Return how much of each block's variation within classes came from the sites."""
    return [scaler.blindness.share if scaler.blindness else 0.0 for scaler in scalers]


def correction_findings(
    samples: Samples, recipe: Recipe, scalers: Sequence[Scaler]
) -> list[Finding]:
    """Say which blocks carried the site, and which classes cannot be told from it."""
    column = recipe.correct_for
    if column is None:
        return []
    findings = []
    confounded = confounded_classes(samples.labels, site_numbers(samples, column))
    if confounded.any():
        classes = some_of([f"“{samples.classes[label]}”" for label in np.flatnonzero(confounded)])
        message = (
            f"For {classes}, the class and the {column} cannot be told apart, because hardly any "
            f"other class shares its {column}. Correcting would erase the class, so the model may "
            f"still use the {column} to find it. Collect every class under each {column}."
        )
        findings.append(Finding("site-confounded", message))
    carriers = sorted(
        (-scaler.blindness.share, title)
        for scaler, title in zip(scalers, recipe.block_titles, strict=True)
        if scaler.blindness and len(scaler.blindness.directions)
    )
    listed = ", ".join(f"{title} {-100 * share:.0f} %" for share, title in carriers)
    message = (
        f"The model ignores what the {column} adds to these blocks, given as its share of their "
        f"variation within a class: {listed}."
        if carriers
        else f"No block differs by {column} within a class, so nothing was corrected."
    )
    return [*findings, Finding("site-correction", message)]
