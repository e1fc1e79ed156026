"""The small public tables that come with scikit-learn."""

from lvqstudio.common.errors import InputError
from lvqstudio.data.dataset import Table

EXAMPLE_TABLES = {
    "iris": "150 iris flowers of three species (Fisher, 1936)",
    "wine": "178 wines of three cultivars (Forina and others)",
    "digits": "1,797 handwritten digits of 8 × 8 pixels (Alpaydin and Kaynak, 1998)",
}
"""Each table's name, with a line that describes it."""


def example_table(name: str) -> Table:
    """Return one of `EXAMPLE_TABLES`."""
    if name not in EXAMPLE_TABLES:
        raise InputError(f"There is no example '{name}'. Pick one of: {', '.join(EXAMPLE_TABLES)}.")
    from sklearn import datasets

    data = getattr(datasets, f"load_{name}")()
    columns = tuple(map(str, data.feature_names))
    return Table(
        title=name.capitalize(),
        names=tuple(str(row + 1) for row in range(len(data.target))),
        labels=tuple(str(data.target_names[target]) for target in data.target),
        columns=columns,
        values=data.data,
        blocks={"features": columns},
        label_column="class",
    )
