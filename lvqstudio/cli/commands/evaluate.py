"""`lvqstudio evaluate`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from lvqstudio.cli import options, output
from lvqstudio.cli.terminal import note_reading
from lvqstudio.common.errors import InputError
from lvqstudio.evaluation.gathering import findings_of
from lvqstudio.evaluation.sites import SiteTest
from lvqstudio.evaluation.validation import validate_model
from lvqstudio.model.model import load_model


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data(parser)
    parser.add_argument(
        "--model", metavar="MODEL.lvq", type=Path, help="score this model, with DATA as a test set"
    )
    options.add_leave_out(parser)
    options.add_json(parser)
    options.add_recipe(parser)
    options.add_plan(parser)


def run(arguments: Namespace) -> None:
    sites = None
    if arguments.model:
        if arguments.leave_out or arguments.correct_for:
            option = "--leave-out" if arguments.leave_out else "--correct-for"
            raise InputError(f"{option} trains new models, so it cannot be used with --model.")
        model = load_model(arguments.model)
        dataset = options.read_dataset(arguments, model.recipe.columns)
        samples = options.read_samples(dataset, model.recipe.photos)
        validation = validate_model(model, samples)
        findings = (*findings_of(samples, test_set=True), *validation.findings)
        note_reading(samples.dataset)
    else:
        samples, built = options.build_run(arguments, arguments.leave_out)
        model, validation, findings = built.model, built.validation, built.findings
        sites = built.site_test
    if arguments.json:
        blocks = [block.name for block in model.recipe.blocks]
        data = output.data_record(samples.labelled().dataset, findings)
        new_site = {"new_site": _site_record(sites, blocks)} if sites else {}
        output.print_json(data | output.score_record(validation, blocks) | new_site)
    else:
        output.print_scores(validation, model.recipe.block_titles)
        if sites:
            _print_sites(sites)
        output.print_findings(findings, noted=samples.dataset.findings)


def _site_record(test: SiteTest, blocks: list[str]) -> dict[str, Any]:
    return {
        "column": test.group,
        **output.score_record(test.validation, blocks),
        "untested_classes": test.untested_classes,
        "sites": [
            {
                "name": site.name,
                "samples": site.samples,
                "tested": site.tested,
                "balanced_accuracy": site.scores and site.scores.balanced_accuracy.value,
            }
            for site in test.sites
        ],
        "findings": [asdict(finding) for finding in test.validation.findings],
    }


def _print_sites(test: SiteTest) -> None:
    output.print_scores(test.validation, blocks=())
    rows = (
        [
            site.name,
            f"{site.tested} of {site.samples}",
            f"{site.scores.balanced_accuracy.value:.3f}" if site.scores else "untested",
        ]
        for site in test.sites
    )
    output.print_table([["Left out", "Tested", "Balanced accuracy"], *rows])
    output.print_findings(test.validation.findings)
