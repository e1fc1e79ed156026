"""`lvqstudio merge`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lvqstudio.cli import output
from lvqstudio.cli.terminal import note
from lvqstudio.model.merging import merge_files
from lvqstudio.model.model import MODEL_SUFFIX


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("models", metavar="MODEL.lvq", nargs="+", type=Path)
    parser.add_argument("-o", "--output", metavar="MERGED.lvq", type=Path, required=True)


def run(arguments: Namespace) -> None:
    output.check_output(arguments, MODEL_SUFFIX)
    merged = merge_files(arguments.models)
    merged.save(arguments.output)
    note(
        f"Saved {arguments.output}, with the classes {', '.join(merged.classes)}. It has no score "
        "yet: test it with lvqstudio evaluate DATA --model."
    )
