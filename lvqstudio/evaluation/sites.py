"""How a recipe does at a farm or with a camera that it has never seen."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lvqstudio.common.arrays import Ints
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.dataset import Finding
from lvqstudio.data.spelling import some_of
from lvqstudio.evaluation.folds import ALWAYS_TRAINED, Division, Plan, copies_under
from lvqstudio.evaluation.scores import Scores, score
from lvqstudio.evaluation.validation import Validation, cross_validate
from lvqstudio.model.recipe import Recipe
from lvqstudio.model.samples import Samples

MOST_SITES = 50
"""Each site costs one training."""


@dataclass(frozen=True, eq=False)
class Site:
    name: str
    samples: int
    tested: int
    scores: Scores | None
    """Over the classes that could be tested here; None if there are none."""


@dataclass(frozen=True, eq=False)
class SiteTest:
    """What models said of the samples of the one site that they had not seen."""

    group: str
    names: tuple[str, ...]
    site_of: Ints
    """Each sample's position in `names`; `ALWAYS_TRAINED` where it has no site."""
    copies: Ints
    validation: Validation
    """Its intervals count a whole site as one independent unit."""

    @cached_property
    def sites(self) -> tuple[Site, ...]:
        return tuple(map(self._site, range(len(self.names))))

    @property
    def untested_classes(self) -> list[str]:
        validation = self.validation
        tested = set(validation.truth[validation.tested[0]].tolist())
        return [name for label, name in enumerate(validation.classes) if label not in tested]

    def samples_at(self, site: int) -> list[str]:
        return [self.validation.names[row] for row in np.flatnonzero(self.site_of == site)]

    def _site(self, site: int) -> Site:
        validation, here = self.validation, self.site_of == site
        rows = np.flatnonzero(here & validation.tested[0])
        scores = None
        if len(rows):
            answers, truth = validation.class_scores[:, rows], validation.truth[rows]
            scores = score(answers, truth, self.copies[rows], validation.classes)
        return Site(self.names[site], int(here.sum()), len(rows), scores)


def number_sites(samples: Samples, group: str) -> tuple[tuple[str, ...], Ints]:
    """Return the sites, as first spelled, and each sample's. Too few or too many are refused."""
    values = [value.strip() for value in samples.group(group)]
    spelled = {value.casefold(): value for value in reversed(values) if value}
    numbers = {key: number for number, key in enumerate(sorted(spelled))}
    if len(numbers) < 2:
        raise InputError(f"Leaving out one {group} at a time needs at least two different ones.")
    if len(numbers) > MOST_SITES:
        raise InputError(
            f"{group} has {len(numbers):,} different values, and at most {MOST_SITES} can be left "
            f"out one at a time. Cross-validate in groups by {group} instead."
        )
    site_of = np.array([numbers.get(value.casefold(), ALWAYS_TRAINED) for value in values])
    return tuple(spelled[key] for key in numbers), site_of


def leave_sites_out(
    samples: Samples, recipe: Recipe, plan: Plan, group: str, progress: Progress = no_progress
) -> SiteTest:
    """Train once without each site, and without copies of its samples, and test on that site."""
    samples = samples.labelled()
    names, site_of = number_sites(samples, group)
    copies = copies_under(samples, plan)
    division = Division(site_of[None], copies, f"leaving out one {group} at a time", group)
    validation = replace(cross_validate(samples, recipe, division, progress), units=site_of)
    test = SiteTest(group, names, site_of, copies, validation)
    return replace(test, validation=replace(validation, findings=tuple(_findings(test))))


def _findings(test: SiteTest) -> list[Finding]:
    validation, group = test.validation, test.group
    findings, untested = [], test.untested_classes
    if untested:
        message = (
            f"Untested at a new {group}: {some_of(untested, 10)}. No other {group} had samples "
            "to learn from, so this score covers the other classes only."
        )
        findings.append(Finding("untested-class", message))
    missed = (test.site_of != ALWAYS_TRAINED) & ~validation.tested[0]
    partly = {validation.classes[label] for label in validation.truth[missed]}
    if not partly <= set(untested):
        findings += validation.findings
    if len(rows := np.flatnonzero(test.site_of == ALWAYS_TRAINED)):
        message = (
            f"{len(rows)} of the samples have no {group}. They were always learned from and never "
            f"tested; if they come from the {group} that is left out, this score is too high."
        )
        findings.append(Finding("unknown-site", message, tuple(validation.names[r] for r in rows)))
    return findings
