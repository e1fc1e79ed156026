"""`lvqstudio demo`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lvqstudio.cli import options, output
from lvqstudio.cli.terminal import Meter, note
from lvqstudio.data.demo import write_demo
from lvqstudio.data.loading import Source, load
from lvqstudio.evaluation.folds import Plan
from lvqstudio.evaluation.gathering import findings_of
from lvqstudio.evaluation.runs import build


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        metavar="DIR",
        type=Path,
        required=True,
        help="the folder for the synthetic photos and their model",
    )
    options.add_recipe(parser)


def run(arguments: Namespace) -> None:
    with Meter() as progress:
        photos = write_demo(arguments.output / "synthetic-leaves", progress)
    dataset = load(Source((photos,)))
    recipe = options.read_recipe(arguments, dataset)
    samples = options.read_samples(dataset, recipe.photos)
    with Meter() as progress:
        built = build(samples, recipe, Plan(), findings_of(samples), progress)
    built.model.save(path := arguments.output / "synthetic-leaves.lvq")
    print(f"{len(samples)} synthetic leaves: the scores say nothing about real crops.")
    output.print_scores(built.validation, recipe.block_titles)
    output.print_findings(built.findings)
    note(f"Saved the photos in {photos} and the model as {path}.")
