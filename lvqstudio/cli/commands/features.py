"""`lvqstudio features`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lvqstudio.cli import options, output
from lvqstudio.cli.terminal import note
from lvqstudio.common.errors import InputError
from lvqstudio.model.samples import write_features


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data(parser)
    parser.add_argument("-o", "--output", metavar="FILE.csv", type=Path, required=True)
    options.add_recipe(parser)


def run(arguments: Namespace) -> None:
    output.check_output(arguments, ".csv", ".tsv", ".xlsx")
    dataset = options.read_dataset(arguments)
    photos = options.read_recipe(arguments, dataset).photos
    if photos is None:
        raise InputError("Features come from photos, but DATA is a table already.")
    samples = options.read_samples(dataset, photos)
    write_features(samples, arguments.output)
    note(f"Saved {len(samples.columns)} features of {len(samples)} photos in {arguments.output}.")
