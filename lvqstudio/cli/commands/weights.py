"""`lvqstudio weights`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lvqstudio.cli.terminal import Meter
from lvqstudio.features import weights


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="SOURCE",
        nargs="?",
        type=Path,
        help=f"an ONNX file from another machine, or a folder that holds {weights.HUB_MODEL}; "
        "default: use the weights that are installed, or else download that model",
    )


def run(arguments: Namespace) -> None:
    source = arguments.source
    with Meter() as progress:
        if source is None:
            path = weights.weights_path() or weights.make_weights(progress=progress)
        elif source.is_dir():
            path = weights.make_weights(source, progress)
        else:
            path = weights.install_weights(source)
    print(path)
