"""What is wrong with the data, in plain words and with the samples that show it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lvqstudio.common.arrays import Ints
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.dataset import UNLABELLED, Dataset, Finding, Table
from lvqstudio.data.spelling import counted
from lvqstudio.evaluation.shortcuts import Shortcut, Voter, by_nearness, by_value, find_shortcut

_STAGE = "Checking the data"
_TINY_CLASS = 10
_UNEQUAL_RATIO = 5
_CLASSES_NAMED = 5
_FEWEST_TO_JUDGE = 5
_MOST_TO_JUDGE = 4000
_EXAMPLES_PER_CLASS = 12
_SIZE_STEPS_PER_DOUBLING = 8
_SAMPLES_PER_INDIVIDUAL = 6
_RISK_IN_TRAINING = "A model can learn this instead, and score better here than in real use."
_RISK_IN_TESTING = (
    "This is about the test set. It flatters the score only if the model's training data had the "
    "same tie."
)
_FOLLOWS_THE_CLASS = re.compile(
    r"(plant|leaf|tree|specimen)[\W_]*(id|no|nr|number|code)?\W*|split|.*(severity|score).*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Suspect:
    """Something that should not predict the class."""

    code: str
    subject: str
    advice: str
    vote: Voter


def check(
    dataset: Dataset,
    facts: Mapping[str, np.ndarray] | None,
    copies: Ints,
    progress: Progress = no_progress,
    *,
    test_set: bool = False,
) -> list[Finding]:
    """Return the findings that `dataset.findings` lacks. `facts` and `copies` run parallel to it.

    The codes of findings that make scores too good end in "-shortcut". A finished model learns
    nothing from a `test_set`, so what they say of one differs.
    """
    progress(_STAGE, 0, 0)
    noun = "row" if isinstance(dataset, Table) else "photo"
    originals = _originals_by_class(dataset, copies)
    return [
        *_shortcuts(dataset, facts, originals, noun, progress, test_set),
        *_copies(dataset, copies, noun, test_set),
        *_class_sizes(dataset, originals, noun),
    ]


def _originals_by_class(dataset: Dataset, copies: Ints) -> dict[str, list[int]]:
    """Return the rows of each class, with one row standing for all its copies."""
    firsts: dict[str, dict[int, int]] = defaultdict(dict)
    for row, (label, copy) in enumerate(zip(dataset.labels, copies.tolist(), strict=True)):
        if label != UNLABELLED:
            firsts[label].setdefault(copy, row)
    return {label: list(rows.values()) for label, rows in sorted(firsts.items())}


def _copies(dataset: Dataset, copies: Ints, noun: str, test_set: bool) -> Iterator[Finding]:
    rows_of = defaultdict(list)
    for row, copy in enumerate(copies.tolist()):
        rows_of[copy].append(row)
    sets = [rows for rows in rows_of.values() if len(rows) > 1]
    conflicts = [
        rows for rows in sets if len({dataset.labels[row] for row in rows} - {UNLABELLED}) > 1
    ]
    if conflicts:
        labels = sorted({dataset.labels[row] for row in conflicts[0]} - {UNLABELLED})
        yield Finding(
            "conflicting-labels",
            f"Copies of {counted(len(conflicts), noun)} are in different classes: "
            f"“{dataset.names[conflicts[0][0]]}” is in {_listed([f'“{x}”' for x in labels])}. "
            "They cannot all be right. Correct the labels, or exclude the copies.",
            _names(dataset, conflicts),
        )
    if sets:
        kind = "exactly the same" if noun == "row" else "as a copy or a second shot"
        effect = (
            "Each copy counts in the score."
            if test_set
            else "Cross-validation keeps copies together, so they do not flatter its scores."
        )
        yield Finding(
            "duplicates",
            f"{counted(len(sets), noun)} {'appears' if len(sets) == 1 else 'appear'} more than "
            f"once, {kind} ({counted(sum(map(len, sets)), noun)} in all). "
            f"{effect} They add little, and you can exclude the extra ones.",
            _names(dataset, sets),
        )


def _class_sizes(
    dataset: Dataset, originals: Mapping[str, list[int]], noun: str
) -> Iterator[Finding]:
    tiny = {label: rows for label, rows in originals.items() if len(rows) < _TINY_CLASS}
    if tiny:
        sizes = _listed([f"“{label}” has {len(rows)}" for label, rows in tiny.items()])
        yield Finding(
            "tiny-class",
            f"A class needs at least {_TINY_CLASS} different {noun}s to be learned and scored "
            f"reliably, but {sizes}. Add {noun}s, merge similar classes, or leave small ones out.",
            _names(dataset, list(tiny.values())),
        )
    counts = dataset.class_counts
    if not counts:
        return
    rarest, commonest = min(counts, key=counts.__getitem__), max(counts, key=counts.__getitem__)
    if counts[commonest] >= _UNEQUAL_RATIO * counts[rarest]:
        yield Finding(
            "unequal-classes",
            f"The classes are very unequal: “{commonest}” has {counted(counts[commonest], noun)} "
            f"and “{rarest}” has {counts[rarest]}. Plain accuracy hides mistakes in small classes, "
            f"so go by balanced accuracy, and add {noun}s to them if you can.",
            _names(dataset, [originals[rarest]]),
        )


def _shortcuts(
    dataset: Dataset,
    facts: Mapping[str, np.ndarray] | None,
    originals: Mapping[str, list[int]],
    noun: str,
    progress: Progress,
    test_set: bool,
) -> Iterator[Finding]:
    # Originals only: copies share a camera and a class, and would vouch for each other.
    labels = [label for label, rows in originals.items() if len(rows) >= _FEWEST_TO_JUDGE]
    if len(labels) < 2:
        return
    rng = np.random.default_rng(0)
    most = max(_MOST_TO_JUDGE // len(labels), _TINY_CLASS)
    chosen = [np.sort(rng.permutation(originals[label])[:most]) for label in labels]
    rows = np.concatenate(chosen)
    classes = np.repeat(np.arange(len(labels)), [len(part) for part in chosen])
    suspects = [
        *(_photo_suspects(facts, rows) if facts else ()),
        *_group_suspects(dataset, rows, len(labels), noun),
    ]
    for done, suspect in enumerate(suspects):
        progress(_STAGE, done, len(suspects))
        if shortcut := find_shortcut(suspect.vote, classes):
            shown = classes[shortcut.examples]
            examples = [
                rows[shortcut.examples[shown == label][:_EXAMPLES_PER_CLASS]].tolist()
                for label in dict.fromkeys(shown.tolist())
            ]
            risk = _RISK_IN_TESTING if test_set else f"{_RISK_IN_TRAINING} {suspect.advice}"
            message = f"{suspect.subject} {_predicts(shortcut, labels, noun)}. {risk}"
            yield Finding(suspect.code, message, _names(dataset, examples))


def _predicts(shortcut: Shortcut, labels: Sequence[str], noun: str) -> str:
    text = (
        f"alone gives the right class for {100 * shortcut.accuracy:.0f} % of the {noun}s, "
        f"where guessing gives {100 / len(labels):.0f} %"
    )
    if len(labels) > 2 and shortcut.accuracy < 0.9:
        text += (
            f", and tells “{labels[shortcut.clearest_class]}” from the rest "
            f"{100 * shortcut.clearest_accuracy:.0f} % of the time"
        )
    return text


def _photo_suspects(facts: Mapping[str, np.ndarray], rows: Ints) -> Iterator[_Suspect]:
    yield _Suspect(
        "camera-shortcut",
        "The camera",
        "Photograph every class with each camera.",
        by_value(facts["camera"][rows].tolist()),
    )
    # In steps, so that photos cropped by hand to similar sizes count as one size.
    steps = np.rint(_SIZE_STEPS_PER_DOUBLING * np.log2(np.sort(facts["size"][rows], axis=1)))
    yield _Suspect(
        "size-shortcut",
        "The photo's size",
        "The classes seem to come from different sources; take and save them all in the same way.",
        by_value([f"{short} {long}" for short, long in steps.tolist()]),
    )
    yield _Suspect(
        "background-shortcut",
        "The background",
        "Use a leaf mask, or photograph every class on the same backgrounds and in the same light.",
        by_nearness(facts["background"][rows]),
    )


def _group_suspects(
    dataset: Dataset, rows: Ints, class_count: int, noun: str
) -> Iterator[_Suspect]:
    for name, group in dataset.groups.items():
        values = [group[row] for row in rows]
        if not _FOLLOWS_THE_CLASS.fullmatch(name) and not _names_individuals(values, class_count):
            yield _Suspect(
                "group-shortcut",
                f"The group “{name}”",
                f"Cross-validate grouped by “{name}”, and collect {noun}s of every class for "
                "each of its values.",
                by_value(values),
            )


def _names_individuals(values: Sequence[str], class_count: int) -> bool:
    """Say whether each value, like a plant's number, covers only a small part of a class."""
    sizes = Counter(value for value in values if value)
    return len(sizes) > 3 * class_count and sizes.total() <= _SAMPLES_PER_INDIVIDUAL * len(sizes)


def _names(dataset: Dataset, sets: Sequence[Sequence[int]]) -> tuple[str, ...]:
    return tuple(dataset.names[row] for rows in sets for row in rows)


def _listed(items: Sequence[str]) -> str:
    if len(items) > _CLASSES_NAMED:
        items = [*items[: _CLASSES_NAMED - 1], f"{len(items) - _CLASSES_NAMED + 1} more likewise"]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
