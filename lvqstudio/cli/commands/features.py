"""`lvqstudio features`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lvqstudio.cli import options, output
from lvqstudio.cli.terminal import Meter, note, note_reading
from lvqstudio.data.writing import refuse_inputs
from lvqstudio.evaluation.gathering import measure_some
from lvqstudio.model.recipe import photo_columns
from lvqstudio.model.samples import write_features


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data(parser)
    parser.add_argument("-o", "--output", metavar="FILE.csv", type=Path, required=True)
    options.add_recipe(parser)


def run(arguments: Namespace) -> None:
    output.check_output(arguments, ".csv", ".tsv", ".xlsx")
    dataset = options.read_dataset(arguments)
    photos = options.read_recipe(arguments, dataset).photos
    if photos:
        refuse_inputs(arguments.output, arguments.data, ("class", photo_columns(photos.blocks)[0]))
    with Meter() as progress:
        samples = measure_some(dataset, photos, progress)
    write_features(samples, arguments.output)
    note_reading(samples.dataset)
    note(f"Saved {len(samples.columns)} features of {len(samples)} samples in {arguments.output}.")
