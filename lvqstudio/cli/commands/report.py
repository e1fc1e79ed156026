"""`lvqstudio report`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lvqstudio.cli import options, output
from lvqstudio.cli.terminal import Meter, note
from lvqstudio.common.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data(parser)
    parser.add_argument("-o", "--output", metavar="FILE.html|FILE.pdf", type=Path, required=True)
    options.add_leave_out(parser)
    options.add_recipe(parser)
    options.add_plan(parser)


def run(arguments: Namespace) -> None:
    output.check_output(arguments, ".html", ".pdf")
    try:
        from lvqstudio.reports.offscreen import has_only_spare_font, start_qt
    except ImportError as error:
        raise InputError(
            f"Qt draws the report, and it cannot start: {error}. On Debian or Ubuntu, install "
            "libegl1, libgl1, libxkbcommon0, libdbus-1-3 and libfontconfig1."
        ) from error
    from lvqstudio.reports.drawings import draw_figures
    from lvqstudio.reports.subject import Subject
    from lvqstudio.reports.writing import write_report

    samples, built = options.build_run(arguments, arguments.leave_out)
    source = options.read_source(arguments)
    subject = Subject(built, source, samples.dataset, some_classes=bool(arguments.classes))
    start_qt()
    with Meter() as progress:
        write_report(arguments.output, subject, dict(draw_figures(subject)), progress)
    if has_only_spare_font():
        note("No font is installed, so figures and PDF pages spell all words in ASCII letters.")
    note(f"Saved {arguments.output}.")
