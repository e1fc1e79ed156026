"""Keeping what separates the sites out of the metric."""

from collections.abc import Sequence

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.errors import InputError
from lvqstudio.data.dataset import Finding
from lvqstudio.data.spelling import some_of
from lvqstudio.learning.network import Blocks
from lvqstudio.learning.sites import Untying, confounded_classes
from lvqstudio.model.recipe import Recipe
from lvqstudio.model.samples import Samples, class_numbers

MOST_SITES = 500


def site_numbers(samples: Samples, column: str) -> Ints:
    """Number the sites. Samples with no value count as one site."""
    values = samples.group(column)
    names = sorted(set(values))
    if len(names) > MOST_SITES:
        raise InputError(
            f"{column} has {len(names)} values, but a correction takes at most {MOST_SITES} sites."
        )
    return class_numbers(values, names)


def untied(blocks: Blocks, samples: Samples, recipe: Recipe) -> tuple[list[Floats], list[float]]:
    """Return scaled blocks in which the site says nothing of the class, and its share in each."""
    assert recipe.correct_for is not None
    sites = site_numbers(samples, recipe.correct_for)
    untying = Untying(samples.labels, sites, np.random.default_rng(recipe.training.seed))
    results = [untying.apply(X) for X in blocks]
    return [
        np.maximum(X, 0) if each.non_negative else X
        for (X, _), each in zip(results, recipe.dissimilarities, strict=True)
    ], [share for _, share in results]


def correction_findings(samples: Samples, recipe: Recipe, shares: Sequence[float]) -> list[Finding]:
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
    carriers = sorted(zip(shares, recipe.block_titles, strict=True), reverse=True)
    listed = ", ".join(f"{title} {100 * share:.0f} %" for share, title in carriers if share)
    message = (
        f"The model ignores what the {column} adds to these blocks, given as its share of their "
        f"variation within a class: {listed}."
        if listed
        else f"No block differs clearly by {column} within a class, so nothing was corrected."
    )
    return [*findings, Finding("site-correction", message)]
