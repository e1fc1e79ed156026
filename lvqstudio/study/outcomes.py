"""A diagnosis together with its reviews: in which order to look at it, its counts, its sheet."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lvqstudio.data.headings import RESULT_COLUMNS
from lvqstudio.data.spelling import in_natural_order
from lvqstudio.data.writing import refuse_inputs, write_sheet, write_workbook
from lvqstudio.model.diagnosis import Diagnosis, Status
from lvqstudio.study.reviewing import Batch, Key

DOUBTS: tuple[Status, ...] = ("unsure", "unfamiliar", "unreadable")
_MOST_GROUP_VALUES = 1000


@dataclass(frozen=True)
class Counts:
    """Each sample counts once: under its class if it is "ok" or reviewed, else under its status."""

    group: str
    classes: list[str]
    values: list[str]
    cells: list[list[int]]
    """For each value of the group: the classes, then `DOUBTS`, then the total."""

    @property
    def header(self) -> list[str]:
        return [self.group, *self.classes, *DOUBTS, "total"]

    @property
    def rows(self) -> list[list[str | int]]:
        return [[value, *cells] for value, cells in zip(self.values, self.cells, strict=True)]

    @property
    def totals(self) -> list[int]:
        return [sum(column) for column in zip(*self.cells, strict=True)]


@dataclass(frozen=True)
class Filter:
    status: str = ""
    label: str = ""
    reviewed: bool | None = None
    group: tuple[str, str] | None = None
    """A group's name and one of its values."""


@dataclass(frozen=True, eq=False)
class Outcome:
    batch: Batch
    diagnosis: Diagnosis
    reviews: Mapping[Key, str]

    @cached_property
    def reviewed(self) -> list[str]:
        """The class that the user gave to each sample, or ""."""
        if not self.reviews:
            return [""] * len(self.batch.dataset)
        return [self.reviews.get(key, "") for key in self.batch.keys]

    @property
    def own_reviews(self) -> dict[Key, str]:
        """The reviews of this batch alone."""
        pairs = zip(self.batch.keys, self.reviewed, strict=True)
        return {key: review for key, review in pairs if review}

    @cached_property
    def groups(self) -> list[str]:
        """The groups that are worth counting by."""
        groups = self.batch.dataset.groups
        return [name for name, values in groups.items() if len(set(values)) <= _MOST_GROUP_VALUES]

    def positions(self, only: Filter, least_sure_first: bool) -> list[int]:
        """Return the samples to show. Unfamiliar ones are the least sure; unreadable come last."""
        verdicts, data = self.diagnosis.verdicts, self.batch.dataset
        positions = [
            at
            for at, (verdict, review) in enumerate(zip(verdicts, self.reviewed, strict=True))
            if only.status in ("", verdict.status)
            and only.label in ("", review or verdict.predicted)
            and only.reviewed in (None, bool(review))
            and (only.group is None or data.groups[only.group[0]][at] == only.group[1])
        ]
        if least_sure_first:
            offsets = {"unfamiliar": -2, "unreadable": 2}
            positions.sort(
                key=lambda at: (verdicts[at].margin or 0) + offsets.get(verdicts[at].status, 0)
            )
        return positions

    def counts(self, group: str) -> Counts:
        """Count by one of `groups`; any other name gives a single line for all samples."""
        verdicts = self.diagnosis.verdicts
        places = self.batch.dataset.groups.get(group, ("all",) * len(verdicts))
        # A class may be called "unsure", so a class and a status are counted in pairs.
        found = Counter(
            (place, review or each.predicted, "")
            if review or each.status == "ok"
            else (place, "", each.status)
            for place, each, review in zip(places, verdicts, self.reviewed, strict=True)
        )
        classes = list(dict.fromkeys((*self.diagnosis.model.classes, *filter(None, self.reviewed))))
        kinds = [*((name, "") for name in classes), *(("", status) for status in DOUBTS)]
        values = in_natural_order(places)
        cells = [[found[value, *kind] for kind in kinds] for value in values]
        return Counts(group or "group", classes, values, [[*line, sum(line)] for line in cells])

    def write(self, path: Path) -> None:
        """Write the results with any reviews. A workbook has the counts too."""
        source = self.batch.source
        refuse_inputs(path, [*source.paths, *filter(None, [source.labels])], RESULT_COLUMNS)
        header, rows = self.diagnosis.header, self.diagnosis.rows()
        if any(self.reviewed):
            header = [*header, "reviewed"]
            rows = ([*row, review] for row, review in zip(rows, self.reviewed, strict=True))
        if path.suffix.lower() != ".xlsx":
            write_sheet(path, header, rows)
            return
        counts = {
            f"Counts {number or ''}".strip(): (each.header, each.rows)
            for number, each in enumerate(map(self.counts, self.groups or [""]))
        }
        write_workbook(path, {"Results": (header, rows), **counts})
