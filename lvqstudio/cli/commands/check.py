"""`lvqstudio check`."""

from argparse import ArgumentParser, Namespace

from lvqstudio.cli import options, output
from lvqstudio.cli.terminal import Meter, note_left_out
from lvqstudio.data.dataset import PhotoSet
from lvqstudio.evaluation.gathering import findings_of
from lvqstudio.features.recipe import PhotoRecipe

_MOST_NAMED = 6


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> None:
    dataset = options.read_dataset(arguments)
    facts_only = PhotoRecipe(blocks=()) if isinstance(dataset, PhotoSet) else None
    samples = options.read_samples(dataset, facts_only)
    with Meter() as progress:
        findings = findings_of(samples, progress)
    note_left_out(samples.dataset)
    if arguments.json:
        output.print_json(output.data_record(samples.dataset, findings))
        return
    counts = ([name, str(count)] for name, count in samples.dataset.class_counts.items())
    output.print_table([["Class", "Samples"], *counts, ["All samples", str(len(samples))]])
    if dataset.groups:
        print(f"Groups: {', '.join(dataset.groups)}\n")
    for finding in findings:
        output.print_findings([finding])
        for name in finding.samples[:_MOST_NAMED]:
            print(f"    {name}")
        if len(finding.samples) > _MOST_NAMED:
            print(f"    and {len(finding.samples) - _MOST_NAMED} more, which --json lists")
    if not findings:
        print("No findings.")
