"""`lvqstudio predict`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from lvqstudio.cli import output
from lvqstudio.cli.terminal import Meter, note, note_findings, note_left_out
from lvqstudio.data.headings import RESULT_COLUMNS
from lvqstudio.data.writing import refuse_inputs, write_csv, write_sheet
from lvqstudio.model.diagnosis import diagnose
from lvqstudio.model.inputs import read_files
from lvqstudio.model.model import load_model


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL.lvq", type=Path)
    parser.add_argument(
        "paths", metavar="PATH", nargs="+", type=Path, help="photos, folders of photos, or a table"
    )
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, help="a .csv or .xlsx file; default: print CSV"
    )


def run(arguments: Namespace) -> None:
    output.check_output(arguments, ".csv", ".tsv", ".xlsx")
    if arguments.output:
        refuse_inputs(arguments.output, arguments.paths, RESULT_COLUMNS)
    model = load_model(arguments.model)
    with Meter() as progress:
        diagnosis = diagnose(model, read_files(arguments.paths, model.recipe, progress), progress)
    note_left_out(diagnosis.samples.dataset)
    note_findings(diagnosis.dataset.findings)
    if diagnosis.drift:
        note(diagnosis.drift.message)
    if arguments.output:
        write_sheet(arguments.output, diagnosis.header, diagnosis.rows())
    else:
        write_csv(sys.stdout, diagnosis.header, diagnosis.rows())
