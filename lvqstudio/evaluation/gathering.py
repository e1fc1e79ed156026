"""From a data set to samples that are ready to be divided, and what is wrong with them."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

import xxhash

from lvqstudio.common.arrays import Ints
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.dataset import Dataset, Finding
from lvqstudio.data.spelling import class_key
from lvqstudio.evaluation.checks import check
from lvqstudio.evaluation.copies import COPIES_VERSION, find_copies, find_equal_rows
from lvqstudio.features.cache import FeatureCache
from lvqstudio.features.facts import FACTS_VERSION, LIKENESS
from lvqstudio.features.recipe import PhotoRecipe
from lvqstudio.model.samples import Samples, measure


def gather(
    dataset: Dataset, photos: PhotoRecipe | None, progress: Progress = no_progress
) -> Samples:
    """Measure the samples and find the copies among them."""
    samples = measure_some(dataset, photos, progress, likeness=True)
    copies = _copies(samples, photos, progress) if photos else find_equal_rows(samples.values)
    facts = {name: fact for name, fact in samples.facts.items() if name not in LIKENESS}
    return replace(samples, facts=facts, copies=copies)


def measure_some(
    dataset: Dataset, photos: PhotoRecipe | None, progress: Progress, *, likeness: bool = False
) -> Samples:
    """Measure the samples, of which at least one must be readable."""
    samples = measure(dataset, photos, progress, likeness=likeness)
    if not len(samples):
        skipped = samples.dataset.skipped
        reason = f" {skipped[-1].path}: {skipped[-1].reason}" if skipped else ""
        raise InputError(f"None of the samples can be read.{reason}")
    return samples


def _copies(samples: Samples, photos: PhotoRecipe, progress: Progress) -> Ints:
    """Comparing photos takes longer than recalling their features, so a set's answer is kept."""
    digest = xxhash.xxh3_128_hexdigest(" ".join(samples.facts["digest"].tolist()).encode())
    key = f"copies/{COPIES_VERSION}/{FACTS_VERSION}/{photos.size}"
    with closing(FeatureCache()) as cache:
        if key not in (known := cache.get(digest, [key])):
            known = {key: {"copies": find_copies(samples.facts, progress)}}
            cache.put(digest, known)
    return known[key]["copies"]


def findings_of(
    samples: Samples, progress: Progress = no_progress, *, test_set: bool = False
) -> tuple[Finding, ...]:
    """Return what loading and the checks have to say about gathered samples."""
    assert samples.copies is not None
    checked = check(
        samples.dataset, samples.facts or None, samples.copies, progress, test_set=test_set
    )
    return (*samples.dataset.findings, *checked)


def only_classes(dataset: Dataset, names: Sequence[str]) -> Dataset:
    """Return the samples of these classes, however their names are spelled."""
    known = {class_key(name): name for name in dataset.class_counts}
    for name in names:
        if class_key(name) not in known:
            classes = ", ".join(known.values()) or "none"
            raise InputError(f"There is no class named {name!r}. The classes are: {classes}.")
    wanted = {known[class_key(name)] for name in names}
    return dataset.take([row for row, label in enumerate(dataset.labels) if label in wanted])
