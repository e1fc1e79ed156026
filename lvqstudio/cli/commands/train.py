"""`lvqstudio train`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lvqstudio.cli import options, output
from lvqstudio.cli.terminal import note
from lvqstudio.model.model import MODEL_SUFFIX
from lvqstudio.model.pictures import with_pictures


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data(parser)
    parser.add_argument("-o", "--output", metavar="MODEL.lvq", type=Path, required=True)
    parser.add_argument(
        "--pictures", action="store_true", help="include a small photo for each prototype"
    )
    options.add_recipe(parser)
    options.add_plan(parser)


def run(arguments: Namespace) -> None:
    output.check_output(arguments, MODEL_SUFFIX)
    samples, built = options.build_run(arguments)
    model = built.model
    if arguments.pictures:
        model = with_pictures(model, samples.dataset, built.prototype_names)
    model.save(arguments.output)
    output.print_scores(built.validation, model.recipe.block_titles)
    output.print_findings(built.findings, noted=samples.dataset.findings)
    note(f"Saved {arguments.output}, trained on {model.prototype_counts.sum()} samples.")
