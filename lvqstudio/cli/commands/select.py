"""`lvqstudio select`."""

import signal
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from lvqstudio.cli import options, output
from lvqstudio.cli.terminal import Meter, note, note_findings, note_reading
from lvqstudio.common.errors import Cancelled, InputError
from lvqstudio.common.progress import Progress
from lvqstudio.data.dataset import Dataset, Table
from lvqstudio.dissimilarities import Euclidean
from lvqstudio.evaluation.gathering import findings_of
from lvqstudio.evaluation.runs import build
from lvqstudio.model.choosing import Chooser
from lvqstudio.model.fitting import Training
from lvqstudio.model.model import MODEL_SUFFIX, Model, load_model
from lvqstudio.model.samples import Samples
from lvqstudio.selection import LOSSES, METHOD_TITLES, Selection, SelectionSettings


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data(parser)
    options.add_json(parser)
    parser.add_argument(
        "-o", "--output", metavar="MODEL.lvq", type=Path, help="save the selection as a model"
    )
    group = parser.add_argument_group("selection", "The defaults suit the scale of the data.")
    group.add_argument("--loss", choices=METHOD_TITLES, default=SelectionSettings.loss)
    group.add_argument("--epsilon", metavar="E", type=float, help="the radius of the balls")
    group.add_argument("--cost", metavar="λ", type=float, help="the price of a prototype")
    group.add_argument("--margin", metavar="γ", type=float, help="the margin to other classes")
    group.add_argument("--softness", metavar="τ", type=float, help="the width of a ball's edge")
    group.add_argument("--count", metavar="N", type=int, help="the exact number of prototypes")
    group.add_argument(
        "--exact",
        action="store_const",
        const=True,
        help="prove the best set, however long it takes",
    )
    distance = parser.add_argument_group(
        "distance", "By default, the metric that the preset learns from DATA."
    ).add_mutually_exclusive_group()
    distance.add_argument("--model", metavar="MODEL.lvq", type=Path, help="a saved model's metric")
    distance.add_argument("--metric", choices=["euclidean"], help="a table's columns as they are")
    options.add_recipe(parser)
    options.add_plan(parser)


def run(arguments: Namespace) -> None:
    output.check_output(arguments, MODEL_SUFFIX)
    names = ("loss", "epsilon", "cost", "margin", "softness", "count", "exact", "seed")
    settings = SelectionSettings(**{name: getattr(arguments, name) for name in names})
    # Positions count every sample of DATA, so the classes are chosen afterwards.
    model = load_model(arguments.model) if arguments.model else None
    whole = options.read_all_classes(arguments, model.recipe.columns if model else ())
    dataset = options.keep_classes(arguments, whole)
    options.require_classes(dataset)
    samples, chooser = _measure(arguments, dataset, model)
    with Meter() as meter, _cancelled_by_interrupt(meter) as progress:
        selection = chooser.select(settings, progress)
    note_reading(samples.dataset)
    _print(selection, samples, whole, arguments.json)
    if arguments.output:
        _save(arguments, samples, chooser, selection, settings)
    if selection.cancelled:
        note("Stopped early. This is the best set found so far.")
        raise Cancelled


def _measure(
    arguments: Namespace, dataset: Dataset, model: Model | None
) -> tuple[Samples, Chooser]:
    if arguments.metric:
        if not isinstance(dataset, Table):
            raise InputError("--metric compares the columns of a table. For photos, leave it out.")
        samples = options.read_samples(dataset, None).labelled()
        table = (samples.values, samples.columns, samples.labels, samples.classes)
        return samples, Chooser.plain(*table, Euclidean())
    if model:
        samples = options.read_samples(dataset, model.recipe.photos).labelled()
    else:
        recipe = options.read_recipe(arguments, dataset)
        samples = options.read_samples(dataset, recipe.photos).labelled()
        with Meter() as progress:
            model = Training.of(samples, recipe).run(progress)
    return samples, Chooser.under(model, model.split(samples), samples.labels, samples.classes)


@contextmanager
def _cancelled_by_interrupt(progress: Progress) -> Iterator[Progress]:
    """Turn Ctrl-C into the cancellation that lets a search keep its best set."""
    pressed = False

    def press(*_: object) -> None:
        nonlocal pressed
        pressed = True

    def report(stage: str, done: int, total: int) -> None:
        if pressed:
            raise Cancelled
        progress(stage, done, total)

    usual = signal.signal(signal.SIGINT, press)
    try:
        yield report
    finally:
        signal.signal(signal.SIGINT, usual)


def _print(selection: Selection, samples: Samples, whole: Dataset, as_json: bool) -> None:
    places = {name: place for place, name in enumerate(whole.names)}
    names = [samples.dataset.names[row] for row in selection.prototypes]
    classes = [samples.classes[label] for label in selection.prototype_labels]
    method, terms = selection.settings.loss, selection.terms
    used = {name: getattr(selection.settings, name) for name in LOSSES[method].parameters}
    if as_json:
        output.print_json(
            {
                "prototypes": [places[name] for name in names],
                "names": names,
                "prototype_classes": classes,
                "loss": selection.loss,
                "terms": asdict(terms),
                "optimal": selection.optimal,
                "cancelled": selection.cancelled,
                "settings": {"loss": method, **used},
                **output.data_record(samples.dataset, samples.dataset.findings),
            }
        )
        return
    rows = ([str(places[name]), name, own] for name, own in zip(names, classes, strict=True))
    output.print_table(
        [["Position", "Row" if isinstance(whole, Table) else "File", "Class"], *rows]
    )
    given = "".join(f", {name} {value:g}" for name, value in used.items() if value is not None)
    print(f"{len(names)} prototypes from {len(samples)} samples by {method}{given}")
    print(f"Loss {terms.total:g} = pull {terms.pull:g} + push {terms.push:g} + size {terms.size:g}")
    print("Proven to be the best set." if selection.optimal else "The best set found; not proven.")


def _save(
    arguments: Namespace,
    samples: Samples,
    chooser: Chooser,
    selection: Selection,
    settings: SelectionSettings,
) -> None:
    model = chooser.model(selection).profiled(samples)
    # Saved before the long validation, so that stopping that loses nothing.
    model.save(arguments.output)
    if arguments.model or arguments.metric or selection.cancelled:
        note(f"Saved {arguments.output} with no score. Test it with lvqstudio evaluate --model.")
        return
    plan = replace(options.read_plan(arguments), use_test_split=False)
    recipe = replace(model.recipe, selection=settings)
    with Meter() as progress:
        built = build(samples, recipe, plan, findings_of(samples, progress), progress)
    built.model.save(arguments.output)
    score = built.model.scores["balanced_accuracy"]
    note(f"Saved {arguments.output}. Balanced accuracy {score:.3f}, from {built.model.validation}.")
    note_findings(built.cautions)
