"""Small synthetic tables for tests."""

import numpy as np
from python_calamine import CalamineWorkbook

from lvqstudio.data.dataset import Table
from lvqstudio.evaluation.gathering import gather


def table_of(values, labels, groups=None, blocks=None):
    """Return a table whose columns are `a.1`, `a.2`, … or split into blocks of these widths."""
    values = np.asarray(values, float)
    widths = blocks or {"a": values.shape[1]}
    named = {b: tuple(f"{b}.{at + 1}" for at in range(width)) for b, width in widths.items()}
    return Table(
        title="synthetic",
        names=tuple(str(row + 2) for row in range(len(values))),
        labels=tuple(map(str, labels)),
        groups={name: tuple(map(str, group)) for name, group in (groups or {}).items()},
        columns=tuple(column for own in named.values() for column in own),
        values=values,
        blocks=named,
    )


def table_of_blocks(labels, **blocks):
    """Return a table with one block for each named array."""
    widths = {name: X.shape[1] for name, X in blocks.items()}
    return table_of(np.hstack(list(blocks.values())), labels, blocks=widths)


def blobs(seed=0, per_class=20, classes=3, width=4, gap=3.0):
    """Return the values and labels of Gaussian classes."""
    rng = np.random.default_rng(seed)
    labels = np.repeat(np.arange(classes), per_class)
    return rng.normal(size=(len(labels), width)) + gap * np.eye(classes, width)[labels], labels


def samples_of(values, labels, **options):
    return gather(table_of(values, labels, **options), None)


def write_table(path, values, labels, **groups):
    """Write a CSV file with a class column and return its path."""
    header = ["class", *groups, *(f"a.{at + 1}" for at in range(values.shape[1]))]
    rows = zip(labels, *groups.values(), *values.T.tolist(), strict=True)
    lines = (",".join(map(str, row)) for row in [header, *rows])
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def read_workbook(path):
    """Return the rows of each worksheet, by its name."""
    with CalamineWorkbook.from_path(path) as book:
        return {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
            for name in book.sheet_names
        }
