"""The command line: it reads the arguments and imports only what the command needs."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from lvqstudio import __version__
from lvqstudio.common.errors import Cancelled, InputError

COMMANDS = {
    "demo": "do the main job on synthetic leaves, with no screen",
    "check": "say what is wrong with the data",
    "features": "write the features of photos as a table",
    "train": "cross-validate a model, refit it on all samples and save it",
    "evaluate": "score a recipe by cross-validation, or a saved model on a test set",
    "predict": "classify new photos or rows with a saved model",
    "select": "choose real samples as prototypes",
    "report": "write a report as HTML or PDF",
    "export": "write a model's prototypes and Λ as a workbook, .npz or .mat",
    "adapt": "adapt a saved model to a new site with a few labelled samples",
    "merge": "make one model from several that were trained apart",
    "lesson": "open a lesson in the window",
    "weights": "install the weights that the preset deep needs",
}
"""Each has a module in `commands` with `add_arguments(parser)` and `run(arguments)`."""

_BAD_INPUT = 2
_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, or open the window, and return the exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        return _dispatch(list(sys.argv[1:] if argv is None else argv))
    except (KeyboardInterrupt, Cancelled):
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader has left; Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (InputError, OSError) as error:
        print(f"lvqstudio: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return _BAD_INPUT
    except Exception as error:
        from lvqstudio.common.log import log_error

        where = log_error(error)
        print(f"lvqstudio: Unexpected error: {error!r}. Details are in {where}.", file=sys.stderr)
        return 1


def _dispatch(argv: list[str]) -> int:
    if argv and argv[0] in COMMANDS:
        command = import_module(f"lvqstudio.cli.commands.{argv[0]}")
        summary = COMMANDS[argv[0]]
        description = f"{summary[0].upper()}{summary[1:]}."
        parser = _Parser(prog=f"lvqstudio {argv[0]}", description=description)
        command.add_arguments(parser)
        return command.run(parser.parse_intermixed_args(argv[1:])) or 0

    if argv and not argv[0].startswith("-") and not Path(argv[0]).exists():
        raise InputError(f"{argv[0]} is not a command, a file or a folder. See lvqstudio --help.")
    path = _window_parser().parse_args(argv).path
    from lvqstudio.gui.application import run_window

    return run_window(path)


def _window_parser() -> _Parser:
    listing = "\n".join(f"  {name:<10}{summary}" for name, summary in COMMANDS.items())
    parser = _Parser(
        prog="lvqstudio",
        usage="lvqstudio [DATA | PROJECT | MODEL]\n       lvqstudio COMMAND [--help] ...",
        description="Turn leaf photos and tables into a classifier that you can see into.\n"
        "With no command, the window opens.",
        epilog=f"commands:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("path", nargs="?", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--version", action="version", version=f"LVQ Studio {__version__}")
    return parser
