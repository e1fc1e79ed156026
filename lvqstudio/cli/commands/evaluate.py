"""`lvqstudio evaluate`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lvqstudio.cli import options, output
from lvqstudio.evaluation.gathering import findings_of
from lvqstudio.evaluation.validation import validate_model
from lvqstudio.model.model import load_model


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data(parser)
    parser.add_argument(
        "--model", metavar="MODEL.lvq", type=Path, help="score this model, with DATA as a test set"
    )
    options.add_json(parser)
    options.add_recipe(parser)
    options.add_plan(parser)


def run(arguments: Namespace) -> None:
    if arguments.model:
        model = load_model(arguments.model)
        samples = options.read_samples(options.read_dataset(arguments), model.recipe.photos)
        validation = validate_model(model, samples)
        findings = (*findings_of(samples), *validation.findings)
    else:
        samples, built = options.build_run(arguments)
        model, validation, findings = built.model, built.validation, built.findings
    if arguments.json:
        blocks = [block.name for block in model.recipe.blocks]
        data = output.data_record(samples.labelled().dataset, findings)
        output.print_json(data | output.score_record(validation, blocks))
    else:
        output.print_scores(validation, model.recipe.block_titles)
        output.print_findings(findings)
