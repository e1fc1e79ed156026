"""The scores as tables and sentences, which the Results page and the report share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lvqstudio.evaluation.runs import Run
from lvqstudio.evaluation.scores import Estimate
from lvqstudio.evaluation.sites import SiteTest
from lvqstudio.evaluation.summary import Summary
from lvqstudio.model.presets import PRESETS
from lvqstudio.study.comparing import PUBLISHED_AUCS

NOTHING = "–"
PAPER_NOTE = (
    "The published AUCs (Mwebaze and colleagues, 2015) are for other photos: healthy cassava "
    "against mosaic disease. Compare the order of the methods, not the numbers."
)


@dataclass(frozen=True)
class Share:
    """An estimate as it is written: in percent, or like an AUC."""

    estimate: Estimate
    percent: bool = True

    @property
    def value(self) -> str:
        return self._number(self.estimate.value) + " %" * self.percent

    @property
    def interval(self) -> str:
        return f"{self._number(self.estimate.low)}–{self._number(self.estimate.high)}"

    def __str__(self) -> str:
        return f"{self.value} ({self.interval})"

    def _number(self, share: float) -> str:
        return f"{100 * share:.1f}" if self.percent else f"{share:.3f}"


Cell = str | Share


@dataclass(frozen=True)
class Grid:
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    text_columns: int = 1
    """So many columns at the left hold words; the rest hold numbers."""


@dataclass(frozen=True)
class Tile:
    """One of the main scores."""

    title: str
    share: Share
    remark: str
    meaning: str


def main_scores(summary: Summary) -> list[Tile]:
    scores = summary.scores
    largest = max(each.samples for each in scores.per_class.values()) / summary.tested
    tiles = [
        Tile(
            "Balanced accuracy",
            Share(scores.balanced_accuracy),
            f"Chance {100 * scores.chance:.1f} %",
            "The share of right answers, with every class counting equally.",
        ),
        Tile(
            "Accuracy",
            Share(scores.accuracy),
            f"Largest class {100 * largest:.1f} %",
            "The share of right answers among all samples.",
        ),
    ]
    if scores.auc:
        meaning = "How often a sample of a class scores higher for it than another sample does."
        tiles.insert(1, Tile("AUC", Share(scores.auc, percent=False), "Chance 0.500", meaning))
    return tiles


def site_score(test: SiteTest) -> Tile:
    """Return the balanced accuracy at new sites, to stand beside the ordinary one."""
    classes, untested = len(test.validation.classes), len(test.untested_classes)
    return Tile(
        f"At a new {test.group}",
        Share(test.validation.scores.balanced_accuracy),
        f"{untested} of {classes} classes untested" if untested else "Balanced accuracy",
        f"The balanced accuracy of models that had not seen the {test.group}. Its interval "
        f"counts each {test.group} as one observation, so it is wide when there are few.",
    )


def class_grid(summary: Summary) -> Grid:
    rows: list[list[Cell]] = []
    for name in summary.validation.classes:
        if each := summary.scores.per_class.get(name):
            shares = _share(each.sensitivity), _share(each.specificity), _auc(each.auc)
            rows.append([name, f"{each.samples:,}", *shares])
        else:
            rows.append([name, "0", "Untested", NOTHING, NOTHING])
    return Grid(["Class", "Tested", "Sensitivity", "Specificity", "AUC"], rows)


def mistake_grid(summary: Summary, most: int | None = None) -> Grid:
    classes = summary.validation.classes
    rows = [
        [classes[m.true], classes[m.predicted], f"{round(m.count, 1):,g}", f"{100 * m.share:.0f} %"]
        for m in summary.mistakes[:most]
    ]
    return Grid(["True class", "Taken for", "Samples", "Of its class"], rows, text_columns=2)


def site_grid(test: SiteTest) -> Grid:
    rows = [
        [
            site.name,
            f"{site.tested:,} of {site.samples:,}",
            f"{len(site.scores.per_class) if site.scores else 0} of {len(test.validation.classes)}",
            Share(site.scores.balanced_accuracy) if site.scores else "Untested",
        ]
        for site in test.sites
    ]
    return Grid(["Left out", "Samples tested", "Classes", "Balanced accuracy"], rows)


def run_grid(runs: Sequence[Run], remarks: Sequence[Sequence[str]]) -> Grid:
    """Set runs side by side. Under each name stand its remarks and how it was tested."""
    rows: list[list[Cell]] = []
    for run, own in zip(runs, remarks, strict=True):
        model, scores = run.model, run.validation.scores
        notes = [*own, *["has cautions"] * bool(run.cautions), run.validation.description]
        sizes = f"{len(model.network.labels):,}", str(len(model.recipe.blocks))
        shares = Share(scores.balanced_accuracy), _auc(scores.auc)
        rows.append([f"{run.name}\n{' · '.join(notes)}", *sizes, *shares])
    header = ["Run", "Prototypes", "Blocks", "Balanced accuracy", "AUC"]
    if any(run.site_test for run in runs):
        header.append("At a new site")
        for row, run in zip(rows, runs, strict=True):
            row.append(site_score(run.site_test).share if run.site_test else NOTHING)
    return Grid(header, rows)


def paper_grid(runs: Mapping[str, Run | None]) -> Grid:
    rows = [
        [
            PRESETS[preset].title,
            _share(run.validation.scores.balanced_accuracy if run else None),
            _auc(run.validation.scores.auc if run else None),
            *(f"{auc:.3f}" if auc else NOTHING for auc in PUBLISHED_AUCS[preset]),
        ]
        for preset, run in runs.items()
    ]
    return Grid(["Method", "Balanced accuracy", "AUC", "Published, lab", "Published, field"], rows)


def _share(estimate: Estimate | None) -> Cell:
    return Share(estimate) if estimate else NOTHING


def _auc(estimate: Estimate | None) -> Cell:
    return Share(estimate, percent=False) if estimate else NOTHING
