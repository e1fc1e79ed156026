"""`lvqstudio adapt`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lvqstudio.cli import options, output
from lvqstudio.cli.terminal import note, note_reading
from lvqstudio.evaluation.adaptation import adapt_and_test
from lvqstudio.model.model import MODEL_SUFFIX, load_model


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL.lvq", type=Path)
    options.add_data(parser)
    parser.add_argument("-o", "--output", metavar="ADAPTED.lvq", type=Path, required=True)


def run(arguments: Namespace) -> None:
    output.check_output(arguments, MODEL_SUFFIX)
    model = load_model(arguments.model)
    dataset = options.read_dataset(arguments, model.recipe.columns)
    samples = options.read_samples(dataset, model.recipe.photos)
    adaptation = adapt_and_test(model, samples)
    adaptation.model.save(arguments.output)
    note_reading(samples.dataset)
    print(adaptation.message)
    note(f"Saved {arguments.output}. It is for the new site; keep the old model for the old one.")
