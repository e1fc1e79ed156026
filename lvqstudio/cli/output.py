"""Results, which go to standard output or to the file that the user names."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lvqstudio.common.errors import InputError
from lvqstudio.data.writing import refuse_inputs

if TYPE_CHECKING:
    from lvqstudio.data.dataset import Dataset, Finding
    from lvqstudio.evaluation.scores import Estimate
    from lvqstudio.evaluation.validation import Validation


def check_output(arguments: Namespace, *suffixes: str) -> None:
    """Refuse, before any long work, an output that cannot be written or would replace an input."""
    output = arguments.output
    if output is None:
        return
    if output.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write {output.name}: end its name in {' or '.join(suffixes)}.")
    if output.is_dir() or not output.parent.is_dir():
        cause = "it is a folder" if output.is_dir() else f"there is no folder {output.parent}"
        raise InputError(f"Cannot write {output}: {cause}.")
    given = [value for name, value in vars(arguments).items() if name != "output"]
    values = (each for value in given for each in (value if isinstance(value, list) else [value]))
    refuse_inputs(output, (each for each in values if isinstance(each, Path) and each.is_file()))


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record, indent=2, ensure_ascii=False))


def data_record(dataset: Dataset, findings: Iterable[Finding]) -> dict[str, Any]:
    """Return what `check` and `evaluate` both say of the data."""
    return {
        "samples": len(dataset),
        "classes": dataset.class_counts,
        "groups": list(dataset.groups),
        "synthetic": dataset.synthetic,
        "skipped": [asdict(skipped) for skipped in dataset.skipped],
        "findings": [asdict(finding) for finding in findings],
    }


def score_record(validation: Validation, blocks: Sequence[str]) -> dict[str, Any]:
    """Return the scores for JSON."""
    scores = validation.scores
    main = {name: getattr(scores, name) for name in ("accuracy", "balanced_accuracy", "auc")}
    importance = validation.relevance.diagonal(axis1=1, axis2=2)
    return {
        **{name: each and each.value for name, each in main.items()},
        "intervals": {name: each and [each.low, each.high] for name, each in main.items()},
        "chance": scores.chance,
        "validation": validation.description,
        "tested": int(validation.tested.any(axis=0).sum()),
        "per_class": {name: asdict(each) for name, each in scores.per_class.items()},
        "confusion": {"classes": validation.classes, "counts": scores.confusion.tolist()},
        "blocks": {
            name: {
                "importance": float(importance[:, at].mean()),
                "importance_spread": float(importance[:, at].std()),
                "lost_when_shuffled": float(validation.shuffle_loss[:, at].mean()),
            }
            for at, name in enumerate(blocks)
        },
    }


def print_scores(validation: Validation, blocks: Sequence[str]) -> None:
    """Print the scores for a reader."""
    scores = validation.scores
    print(f"Scores from {validation.description}, with 95 % confidence intervals\n")
    print_table(
        [
            ["Balanced accuracy", _share(scores.balanced_accuracy), f"chance {scores.chance:.3f}"],
            ["Accuracy", _share(scores.accuracy), ""],
            ["AUC", _share(scores.auc), "chance 0.500"],
        ]
    )
    rows = (
        [name, str(each.samples), _share(each.sensitivity), _share(each.specificity)]
        for name, each in scores.per_class.items()
    )
    print_table([["Class", "Samples", "Sensitivity", "Specificity"], *rows])
    if len(blocks) > 1:
        importance = validation.relevance.diagonal(axis1=1, axis2=2).T
        rows = (
            [name, f"{own.mean():.3f} ± {own.std():.3f}", f"{lost:.3f}"]
            for name, own, lost in zip(
                blocks, importance, validation.shuffle_loss.mean(axis=0), strict=True
            )
        )
        print_table([["Block", "Importance", "Lost when shuffled"], *rows])


def print_findings(findings: Iterable[Finding], noted: Sequence[Finding] = ()) -> None:
    """Print the findings, but for those `noted` on standard error already."""
    for finding in findings:
        if finding not in noted:
            print(f"[{finding.code}] {finding.message}")


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Print aligned columns and an empty line."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("   ".join(map(str.ljust, row, widths)).rstrip())
    print()


def _share(estimate: Estimate | None) -> str:
    if estimate is None:
        return "needs two classes"
    return f"{estimate.value:.3f} ({estimate.low:.3f} to {estimate.high:.3f})"
