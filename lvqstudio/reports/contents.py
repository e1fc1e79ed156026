"""What a report says, and in which order."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path

import numpy as np

from lvqstudio import __version__
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress
from lvqstudio.data.dataset import Finding, PhotoSet
from lvqstudio.data.spelling import class_key, counted, some_of
from lvqstudio.evaluation.runs import affects_score
from lvqstudio.evaluation.summary import Summary
from lvqstudio.model.pictures import small_jpeg
from lvqstudio.model.presets import PRESETS
from lvqstudio.reports import grids
from lvqstudio.reports.command import quoted, repeating_command
from lvqstudio.reports.document import (
    PHOTOS_IN_A_ROW,
    Document,
    Drawing,
    Part,
    Photo,
    Photos,
    Section,
    Table,
    Text,
    Tiles,
)
from lvqstudio.reports.methods import describe_methods
from lvqstudio.reports.subject import Subject

_MOST_MISTAKES = 8
_MOST_SKIPPED = 20
_MOST_ROWS_NAMED = 10
_MOST_PHOTOS = 2 * PHOTOS_IN_A_ROW
_PHOTO_SIZE = 400
_SYNTHETIC = (
    "This data is synthetic. The scores show how the program works, and say nothing about real "
    "plants."
)


def compose(subject: Subject, drawings: Mapping[str, Drawing], progress: Progress) -> Document:
    def drawn(*names: str) -> list[Part]:
        return [drawings[name] for name in names if name in drawings]

    run = subject.run
    methods, references = describe_methods(run)
    sections = {
        "Summary": _summary(subject),
        "Data": _data(subject),
        "Scores by class": [*_class_scores(subject.summary), *drawn("roc")],
        "Mistakes": [*drawn("confusion"), *_mistakes(subject.summary)],
        "Test on a new site": _new_sites(subject),
        "Test on separate samples": _separate(subject),
        "Other runs on this data": _comparison(subject),
        "What the model relies on": drawn("importance", "shuffled", "relevance", "sites"),
        "Prototypes": [*_prototypes(subject, progress), *drawn("prototypes")],
        "Methods": methods,
        "Repeating this run": _command(subject),
        "References": references,
    }
    facts = [
        *["Synthetic data"] * run.model.synthetic,
        f"Model: {run.name or PRESETS[run.model.recipe.preset].title}",
        date.today().isoformat(),
        f"LVQ Studio {__version__}",
    ]
    title = f"Classifier report: {subject.dataset.title}"
    return Document(
        title,
        " · ".join(facts),
        title + " · Synthetic data" * run.model.synthetic,
        [Section(heading, parts) for heading, parts in sections.items() if parts],
    )


def _cautions(findings: Iterable[Finding]) -> list[Part]:
    return [Text(each.message, "caution") for each in findings if affects_score(each)]


def _summary(subject: Subject) -> list[Part]:
    run, summary, noun = subject.run, subject.summary, subject.noun
    scores, tiles = summary.scores, grids.main_scores(summary)
    said = [
        f"The model tells {len(run.model.classes)} classes apart. It was tested on "
        f"{counted(summary.tested, noun)} ({run.validation.description}), each of them "
        f"judged by a model that had not learned from it. With every class counting equally, "
        f"{tiles[0].share.value} of the answers were right, where guessing gives "
        f"{100 * scores.chance:.1f} %."
    ]
    if scores.balanced_accuracy.low <= scores.chance:
        said.append("This is not clearly better than guessing.")
    name, weakest = min(scores.per_class.items(), key=lambda item: item[1].sensitivity.value)
    if weakest.sensitivity.value < 1:
        found = grids.Share(weakest.sensitivity).value
        said.append(f"The hardest class was “{name}”: {found} of its {noun}s were recognised.")
    said.append(f"The scores hold for {noun}s like these; elsewhere they may be lower.")
    if run.site_test:
        tiles.append(grids.site_score(run.site_test))
    warnings = {
        _SYNTHETIC: run.model.synthetic,
        "Out of date: samples or labels have changed since this run. The report describes the "
        "data as it was then.": subject.data_changed,
    }
    meanings = " ".join(f"{t.title}: {t.meaning[0].lower()}{t.meaning[1:]}" for t in tiles)
    return [
        *(Text(text, "caution") for text, applies in warnings.items() if applies),
        Text(" ".join(said)),
        Tiles(tiles),
        *_cautions(run.findings),
        Text(f"Ranges are 95 % confidence intervals. {meanings}", "small"),
    ]


def _data(subject: Subject) -> list[Part]:
    run, dataset, noun = subject.run, subject.dataset, subject.noun
    validation = run.validation
    counts = np.bincount(validation.truth, minlength=len(validation.classes)).tolist()
    sizes = [f"{name} ({count:,})" for name, count in zip(validation.classes, counts, strict=True)]
    if len(set(counts)) == 1:
        listing = f", {counts[0]:,} in each: {some_of(validation.classes, 12)}"
    else:
        listing = f": {some_of(sizes, 12)}"
    said = f"The run used {counted(sum(counts), noun)} in {len(counts)} classes{listing}."
    if (unused := len(dataset) - sum(counts)) > 0 and not subject.data_changed:
        said += f" Not used, because they had no class or were excluded: {counted(unused, noun)}."
    parts: list[Part] = [Text(said)]
    notes = [
        [each.message + f"\n{noun.capitalize()}s: {some_of(each.samples, 6)}" * bool(each.samples)]
        for each in run.findings
        if not affects_score(each)
    ]
    if notes:
        parts.append(Table(grids.Grid(["Finding"], notes), "What the checks of the data found."))
    if dataset.skipped:
        # One broken photo must not be lost among a hundred unmatched rows.
        reasons = Counter(each.reason for each in dataset.skipped)
        rarest = sorted(dataset.skipped, key=lambda each: reasons[each.reason])
        rows = [[each.path, each.reason] for each in rarest[:_MOST_SKIPPED]]
        first = f"; {len(rows)} are listed" * (len(dataset.skipped) > len(rows))
        caption = f"Skipped while reading: {len(dataset.skipped):,}{first}."
        parts.append(Table(grids.Grid(["Skipped", "Reason"], rows, text_columns=2), caption))
    return parts


def _class_scores(summary: Summary) -> list[Part]:
    caption = (
        "Sensitivity is the share of a class that was recognised, and specificity the share of "
        "all other samples that were not taken for it. Brackets hold 95 % confidence intervals."
    )
    return [Table(grids.class_grid(summary), caption)]


def _mistakes(summary: Summary) -> list[Part]:
    if not summary.mistakes:
        return [Text("No held-out sample was given a wrong class.")]
    return [Table(grids.mistake_grid(summary, _MOST_MISTAKES), "The commonest mistakes.")]


def _new_sites(subject: Subject) -> list[Part]:
    if (test := subject.run.site_test) is None:
        return []
    ordinary = grids.Share(subject.summary.scores.balanced_accuracy)
    said = (
        f"Each {test.group} in turn was left out of training and used as the test. "
        "The balanced accuracy was "
        f"{grids.site_score(test).share}, against {ordinary} in the ordinary test."
    )
    caption = f"Each {test.group}, scored over the classes that could be tested there."
    return [Text(said), *_cautions(test.validation.findings), Table(grids.site_grid(test), caption)]


def _separate(subject: Subject) -> list[Part]:
    if (test := subject.run.separate_test) is None:
        return []
    summary = Summary.of(test.validation)
    said = f"The model was tested on {counted(summary.tested, subject.noun)} from “{test.title}”."
    return [
        Text(said),
        Tiles(grids.main_scores(summary)),
        *_cautions(test.validation.findings),
        Table(grids.class_grid(summary), f"The scores by class on “{test.title}”."),
    ]


def _comparison(subject: Subject) -> list[Part]:
    parts: list[Part] = []
    if others := subject.other_runs:
        grid = grids.run_grid([subject.run, *others], [["This report"], *[[]] * len(others)])
        caption = "The best of several runs looks somewhat better than it will be on new samples."
        parts.append(Table(grid, caption))
    if subject.paper_runs and all(subject.paper_runs.values()):
        parts.append(Table(grids.paper_grid(subject.paper_runs), grids.PAPER_NOTE))
    return parts


def _prototypes(subject: Subject, progress: Progress) -> list[Part]:
    run, model, noun = subject.run, subject.run.model, subject.noun
    if not run.prototype_names:
        return []
    by_class: dict[str, list[tuple[str, int]]] = {name: [] for name in model.classes}
    for at in np.argsort(-model.prototype_counts, kind="stable").tolist():
        own = by_class[model.classes[model.network.labels[at]]]
        own.append((run.prototype_names[at], int(model.prototype_counts[at])))
    kind = f"Each is a learned pattern, shown here by the real {noun} nearest to it."
    if model.selected_rows is not None:
        kind = f"Each is a real {noun}."
    said = f"A new {noun} gets the class of the nearest prototype. {kind}"
    parts: list[Part] = [Text(f"{said} It stands for the {noun}s of its class nearest to it.")]
    if not isinstance(subject.dataset, PhotoSet):
        rows = [
            [name, some_of((f"{row} ({n:,})" for row, n in own), _MOST_ROWS_NAMED), str(len(own))]
            for name, own in by_class.items()
        ]
        grid = grids.Grid(["Class", "Rows", "Prototypes"], rows, text_columns=2)
        caption = "Each prototype's row, and in brackets how many training rows it stands for."
        return [*parts, Table(grid, caption)]
    paths = dict(zip(subject.dataset.names, subject.dataset.paths, strict=True))
    lines: list[list[Photo]] = [[]]
    for done, (name, own) in enumerate(by_class.items()):
        shown = own[:_MOST_PHOTOS]
        if lines[-1] and len(lines[-1]) + len(shown) > PHOTOS_IN_A_ROW:
            lines.append([])
        for photo, count in shown:
            progress("Reading the prototypes' photos", done, len(by_class))
            if len(lines[-1]) == PHOTOS_IN_A_ROW:
                lines.append([])
            folder, _, file = photo.rpartition("/")
            # Every farm has its IMG_0001, but a class's own folder would only repeat the class.
            caption = file if class_key(folder) in ("", class_key(name)) else photo
            detail = f"stands for {count:,}"
            lines[-1].append(Photo(_picture(paths.get(photo)), name, caption, detail))
    if any(len(own) > _MOST_PHOTOS for own in by_class.values()):
        parts.append(
            Text(f"Of each class, the {_MOST_PHOTOS} that stand for most photos are shown.")
        )
    return [*parts, *map(Photos, lines)]


def _picture(path: Path | None) -> bytes:
    try:
        return small_jpeg(path, _PHOTO_SIZE) if path else b""
    except InputError:
        return b""


def _command(subject: Subject) -> list[Part]:
    words, lacks = repeating_command(
        subject.run, subject.source, subject.dataset, some_classes=subject.some_classes
    )
    parts: list[Part] = [
        Text(f"With LVQ Studio {__version__}, in the folder that holds the data, run:"),
        Text(quoted(words), "code"),
    ]
    if lacks:
        said = (
            f"This command is incomplete. It does not repeat {'; '.join(lacks)}. To repeat the "
            "run exactly, keep its project file."
        )
        parts.append(Text(said, "caution"))
    return parts
