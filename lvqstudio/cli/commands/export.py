"""`lvqstudio export`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lvqstudio.cli import output
from lvqstudio.cli.terminal import note
from lvqstudio.model.model import load_model
from lvqstudio.reports.parameters import PARAMETER_SUFFIXES, write_parameters


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL.lvq", type=Path)
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, required=True, help=".xlsx, .npz or .mat"
    )


def run(arguments: Namespace) -> None:
    output.check_output(arguments, *PARAMETER_SUFFIXES)
    write_parameters(load_model(arguments.model), arguments.output)
    note(f"Saved {arguments.output}.")
