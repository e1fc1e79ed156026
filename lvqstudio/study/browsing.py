"""Looking through a study's samples: filters, orders, and all that is known to be wrong."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from lvqstudio.data.dataset import UNLABELLED, Finding, Table
from lvqstudio.data.spelling import counted, in_natural_order
from lvqstudio.evaluation.runs import affects_score
from lvqstudio.study.locating import MISSING, REPLACED
from lvqstudio.study.study import Study

Column = tuple[str, str]
"""A kind, "name", "class", "group" or "feature", and for the last two which one."""
NAME, CLASS = ("name", ""), ("class", "")


@dataclass(frozen=True)
class View:
    """Which samples to show, and in which order. All conditions must hold."""

    text: str = ""
    """Words that must each occur in the name, the class or a group."""
    classes: frozenset[str] = frozenset()
    value: tuple[Column, str] | None = None
    excluded: bool = False
    names: tuple[str, ...] | None = None
    order: Column | None = None
    """None keeps the order of `names`, or of the data."""
    descending: bool = False

    def rows(self, study: Study) -> list[int]:
        """Return positions in the study's data set."""
        data = study.dataset
        rows = list(range(len(data)))
        if self.names is not None:
            rows = [study.rows[name] for name in dict.fromkeys(self.names) if name in study.rows]
        if self.classes:
            rows = [row for row in rows if data.labels[row] in self.classes]
        if self.value:
            values = _texts(study, self.value[0])
            rows = [row for row in rows if values[row] == self.value[1]]
        if self.excluded:
            rows = [row for row in rows if data.names[row] in study.edits.excluded]
        if words := self.text.casefold().split():
            columns = (data.names, data.labels, *data.groups.values())
            lines = [" ".join(cells).casefold() for cells in zip(*columns, strict=True)]
            rows = [row for row in rows if all(word in lines[row] for word in words)]
        if self.order:
            keys = _ranks(study, self.order)[rows]
            order = np.argsort(-keys if self.descending else keys, kind="stable")
            rows = np.array(rows, int)[order].tolist()
        return rows


def _texts(study: Study, column: Column) -> Sequence[str]:
    data = study.dataset
    if column[0] == "group":
        return data.groups.get(column[1], ("",) * len(data))
    return data.labels if column == CLASS else data.names


def _ranks(study: Study, column: Column) -> np.ndarray:
    data = study.dataset
    if isinstance(data, Table) and column[0] == "feature" and column[1] in data.columns:
        return data.values[:, data.columns.index(column[1])]
    texts = _texts(study, column)
    if column == NAME:
        texts = [name.rpartition("/")[2] for name in texts]
    places = {text: place for place, text in enumerate(in_natural_order(texts))}
    return np.array([places[text] for text in texts])


def noun_for(study: Study) -> str:
    return "row" if isinstance(study.loaded, Table) else "photo"


@dataclass(frozen=True, eq=False)
class Overview:
    """What takes a pass through all samples to say."""

    study: Study
    counts: dict[str, tuple[int, int]]
    """For each class, the samples that are not excluded, and all of them."""
    in_use: int
    findings: list[Finding]

    @classmethod
    def of(cls, study: Study, checked: Sequence[Finding], unreadable: Set[str]) -> "Overview":
        data, edits = study.dataset, study.edits
        left_out = Counter(compress(data.labels, map(edits.excluded.__contains__, data.names)))
        counts = {name: (all_ - left_out[name], all_) for name, all_ in data.class_counts.items()}
        broken = [study.rows[name] for name in unreadable if name in study.rows]
        in_use = len(np.setdiff1d(edits.rows_in_use(data), broken, assume_unique=True))
        return cls(study, counts, in_use, _findings(study, checked))


def _findings(study: Study, checked: Sequence[Finding]) -> list[Finding]:
    """Return the findings of loading, of the checks and of the current run, the gravest first."""
    data = study.dataset
    findings = [f for f in dict.fromkeys((*data.findings, *checked)) if f.code != "unlabelled"]
    # Loading cannot know of the labels that were given or taken away since.
    bare = tuple(n for n, label in zip(data.names, data.labels, strict=True) if label == UNLABELLED)
    if bare:
        message = f"No class is given for {counted(len(bare), noun_for(study))}."
        findings.append(Finding("unlabelled", f"{message} Training leaves them out.", bare))
    if run := study.run:
        findings += [
            replace(finding, message=f"Run {run.name}: {finding.message}")
            for finding in run.findings
            if finding.code == "likely-mislabelled"
        ]
    return sorted(findings, key=lambda finding: not is_grave(finding))


def is_grave(finding: Finding) -> bool:
    """Say whether a finding can spoil a model or its score."""
    return affects_score(finding) or finding.code in (MISSING, REPLACED, "conflicting-labels")
