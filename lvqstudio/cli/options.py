"""Options that several commands share, and what they stand for."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from lvqstudio.cli.terminal import Meter, note, note_reading
from lvqstudio.common.errors import InputError
from lvqstudio.data.dataset import Dataset
from lvqstudio.data.loading import load
from lvqstudio.data.source import Source
from lvqstudio.evaluation.folds import NO_GROUP, Plan
from lvqstudio.evaluation.gathering import findings_of, gather, only_classes
from lvqstudio.model.fitting import require_two_classes
from lvqstudio.model.presets import PRESETS, preset_recipe

if TYPE_CHECKING:
    from lvqstudio.evaluation.runs import Run
    from lvqstudio.features.recipe import PhotoRecipe
    from lvqstudio.model.recipe import Recipe
    from lvqstudio.model.samples import Samples

_GROUP_OPTIONS = ("group_by", "correct_for", "leave_out")


def add_data(parser: ArgumentParser) -> None:
    """Add DATA and the options that say how to read it."""
    parser.add_argument(
        "data", metavar="DATA", nargs="+", type=Path, help="folders of photos, or a table"
    )
    group = parser.add_argument_group("reading the data")
    group.add_argument("--labels", metavar="SHEET", type=Path, help="a CSV or xlsx label sheet")
    group.add_argument("--label-column", metavar="NAME", help="the column that holds the class")
    group.add_argument("--file-column", metavar="NAME", help="the column that names the photo")
    group.add_argument("--worksheet", metavar="NAME", help="the worksheet of an xlsx file")
    group.add_argument("--classes", metavar="A,B", help="use only these classes")


def add_recipe(parser: ArgumentParser) -> None:
    """Add the options that say what to train."""
    group = parser.add_argument_group("training")
    group.add_argument("--preset", choices=PRESETS, default="default")
    group.add_argument("--seed", metavar="N", type=int, default=0)
    group.add_argument("--prototypes", metavar="N", type=int, help="prototypes for each class")
    group.add_argument("--epochs", metavar="N", type=int)
    group.add_argument("--mask", metavar="NAME", help="measure only the leaf: plain or centre")
    group.add_argument(
        "--correct-for", metavar="COLUMN", help="keep what separates these sites out of the metric"
    )


def add_plan(parser: ArgumentParser) -> None:
    """Add the options that say how to validate."""
    group = parser.add_argument_group("validation")
    group.add_argument("--folds", metavar="N", type=int, help=f"default: {Plan.folds}")
    group.add_argument("--repeats", metavar="N", type=int, help=f"default: {Plan.repeats}")
    group.add_argument(
        "--group-by",
        metavar="COLUMN",
        help=f"hold out whole groups; default: the farm or plant, if any; {NO_GROUP}: no groups",
    )
    group.add_argument(
        "--split-copies",
        action="store_true",
        help="let copies of a sample fall into different folds, which inflates the score",
    )


def add_leave_out(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--leave-out", metavar="COLUMN", help="also test on each farm or camera, left out in turn"
    )


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def read_source(arguments: Namespace) -> Source:
    return Source(
        paths=tuple(arguments.data),
        labels=arguments.labels,
        worksheet=arguments.worksheet,
        label_column=arguments.label_column,
        file_column=arguments.file_column,
        groups=tuple(filter(None, map(vars(arguments).get, _GROUP_OPTIONS))),
    )


def read_all_classes(arguments: Namespace, columns: tuple[str, ...] = ()) -> Dataset:
    """Load DATA. `columns` are those that a saved model reads."""
    with Meter() as progress:
        return load(replace(read_source(arguments), columns=columns), progress)


def keep_classes(arguments: Namespace, dataset: Dataset) -> Dataset:
    names = [name for name in (arguments.classes or "").split(",") if name.strip()]
    return only_classes(dataset, names) if names else dataset


def read_dataset(arguments: Namespace, columns: tuple[str, ...] = ()) -> Dataset:
    """Load the chosen classes of DATA."""
    return keep_classes(arguments, read_all_classes(arguments, columns))


def require_classes(dataset: Dataset) -> None:
    """Refuse data with under two classes, saying why it has none where loading knows that."""
    if dataset.findings and not dataset.class_counts:
        cause = dataset.findings[0]
        if cause.code != "unlabelled" or dataset.groups:
            raise InputError(f"No sample has a class. {cause.message}")
    require_two_classes(list(dataset.class_counts))


def read_recipe(arguments: Namespace, dataset: Dataset) -> Recipe:
    """Return the preset's recipe with the options' changes, fetching its weights if need be."""
    recipe = preset_recipe(arguments.preset, dataset, arguments.seed)
    given = {"prototypes_per_class": arguments.prototypes, "epochs": arguments.epochs}
    training = replace(recipe.training, **{k: v for k, v in given.items() if v is not None})
    photos = recipe.photos
    if photos is not None:
        photos = replace(photos, mask=arguments.mask or photos.mask)
        _fetch_missing_weights(photos)
    elif arguments.mask:
        raise InputError("--mask finds the leaf in a photo. For a table, leave it out.")
    return replace(recipe, training=training, photos=photos, correct_for=arguments.correct_for)


def _fetch_missing_weights(photos: PhotoRecipe) -> None:
    from lvqstudio.features import weights

    if "deep" in photos.blocks and weights.weights_path() is None and weights.can_make_weights():
        with Meter() as progress:
            note(f"The deep weights are now in {weights.make_weights(progress=progress)}.")


def read_plan(arguments: Namespace) -> Plan:
    """Return the plan. Asking for folds means cross-validation, even beside a test split."""
    given = {k: v for k in ("folds", "repeats") if (v := getattr(arguments, k)) is not None}
    return Plan(
        group_by=arguments.group_by,
        keep_copies_together=not arguments.split_copies,
        use_test_split=not given,
        **given,
    )


def read_samples(dataset: Dataset, photos: PhotoRecipe | None) -> Samples:
    """Measure the samples and find their copies."""
    with Meter() as progress:
        return gather(dataset, photos, progress)


def build_run(arguments: Namespace, leave_out: str | None = None) -> tuple[Samples, Run]:
    """Go from DATA to a validated model, as the options say, and test it on new sites if asked."""
    from lvqstudio.evaluation.runs import build
    from lvqstudio.evaluation.sites import leave_sites_out

    plan = read_plan(arguments)
    dataset = read_dataset(arguments)
    require_classes(dataset)
    recipe = read_recipe(arguments, dataset)
    samples = read_samples(dataset, recipe.photos)
    with Meter() as progress:
        sites = leave_sites_out(samples, recipe, plan, leave_out, progress) if leave_out else None
        built = build(samples, recipe, plan, findings_of(samples, progress), progress)
    note_reading(samples.dataset)
    return samples, replace(built, site_test=sites)
