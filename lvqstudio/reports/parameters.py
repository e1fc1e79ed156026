"""A model's prototypes, metrics and Λ, for spreadsheets, numpy and MATLAB."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.common.files import atomic_write
from lvqstudio.data.writing import Rows, write_workbook
from lvqstudio.model.model import Model

PARAMETER_SUFFIXES = (".xlsx", ".npz", ".mat")

_Sheet = tuple[Sequence[str], Rows]


def write_parameters(model: Model, path: Path) -> None:
    """Write the kind of file that one of `PARAMETER_SUFFIXES` names."""
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        write_workbook(path, _sheets(model))
        return
    arrays = _arrays(model)
    with atomic_write(path) as file:
        if suffix == ".npz":
            np.savez_compressed(file, **arrays)
        else:
            from scipy.io import savemat

            # As cell arrays, names are not padded to one length.
            cells = {key: a.astype(object) for key, a in arrays.items() if a.dtype.kind == "U"}
            savemat(file, arrays | cells, do_compression=True)


def _arrays(model: Model) -> dict[str, Any]:
    """Blocks are numbered, because their names need not be names that MATLAB allows."""
    blocks, prototypes, metrics = model.recipe.blocks, model.prototypes, model.metrics
    found: dict[str, Any] = {
        "classes": model.classes,
        "prototype_classes": model.prototype_classes,
        "prototype_counts": model.prototype_counts,
        "blocks": [block.name for block in blocks],
        "dissimilarities": [block.dissimilarity.name for block in blocks],
        "roots": [scaler.root for scaler in model.scalers],
        "relevance": model.relevance,
        "scaled_relevance": model.scaled_relevance.reshape(model.relevance.shape),
    }
    for number, (block, scaler) in enumerate(zip(blocks, model.scalers, strict=True), 1):
        own = {
            "columns": block.columns,
            "prototypes": prototypes[block.name],
            "centre": scaler.centre,
            "spread": scaler.spread,
            "metric": metrics.get(block.name),
        }
        found |= {f"{name}_{number}": each for name, each in own.items() if each is not None}
    return {name: np.asarray(each) for name, each in found.items()}


def _sheets(model: Model) -> dict[str, _Sheet]:
    blocks, prototypes = model.recipe.blocks, np.hstack(list(model.prototypes.values()))
    parts = zip(model.prototype_classes, model.prototype_counts, prototypes.tolist(), strict=True)
    sheets: dict[str, _Sheet] = {
        "Prototypes": (
            ["prototype", "class", "samples", *(name for b in blocks for name in b.columns)],
            ([at, label, count, *values] for at, (label, count, values) in enumerate(parts, 1)),
        ),
        "Λ": _relevance(model, model.network.relevance),
        "Λ on one scale": _relevance(model, model.scaled_relevance),
        "Blocks": (
            ["block", "importance", "dissimilarity", "columns"],
            (
                [block.name, share, block.dissimilarity.title, len(block.columns)]
                for block, share in zip(blocks, model.importance.values(), strict=True)
            ),
        ),
        "Scaling": (
            ["block", "column", "square root", "centre", "spread"],
            (
                [block.name, name, "yes" if scaler.root else "no", centre, spread]
                for block, scaler in zip(blocks, model.scalers, strict=True)
                for name, centre, spread in zip(
                    block.columns, scaler.centre, scaler.spread, strict=True
                )
            ),
        ),
    }
    if rows := list(_metric_rows(model)):
        directions = (f"direction {at}" for at in range(1, max(map(len, rows)) - 2))
        sheets["Metrics"] = (["block", "used for", "column", *directions], rows)
    return sheets


def _relevance(model: Model, matrices: Floats) -> _Sheet:
    names = [block.name for block in model.recipe.blocks]
    owners = model.classes if len(matrices) > 1 else ["all classes"]
    return ["used for", "block", *names], (
        [owner, name, *line]
        for owner, matrix in zip(owners, matrices.tolist(), strict=True)
        for name, line in zip(names, matrix, strict=True)
    )


def _metric_rows(model: Model) -> Iterator[list[Any]]:
    """Yield each P turned on its side, so that a column of the data has a row."""
    owners = {
        "shared": ["all classes"],
        "class": model.classes,
        "prototype": [f"prototype {at + 1}" for at in range(len(model.network.labels))],
    }
    for block, metrics in zip(model.recipe.blocks, model.network.metrics, strict=True):
        if metrics is not None:
            for owner, P in zip(owners[block.dissimilarity.scope], metrics, strict=True):
                for name, weights in zip(block.columns, np.atleast_2d(P).T.tolist(), strict=True):
                    yield [block.name, owner, name, *weights]
