"""From columns as the user has them to the blocks that a network reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.common.errors import InputError
from lvqstudio.data.spelling import some_of
from lvqstudio.learning.network import row_chunks
from lvqstudio.model.recipe import BlockRecipe

LARGEST_VALUE = 1e100
_SAFE_SPREADS = (1e-7, 1e12)
"""Beyond these, squares fail in single precision, so an unscaled block changes its unit."""


@dataclass(frozen=True, eq=False)
class Scaler:
    """(value − centre) / spread, after a square root where asked. An empty cell gets the mean."""

    root: bool
    mean: Floats
    centre: Floats
    spread: Floats

    @classmethod
    def fit(cls, X: Floats, block: BlockRecipe) -> "Scaler":
        """Learn from training rows. A constant column keeps its units."""
        standardisable = block.dissimilarity.standardisable
        root = standardisable and block.scaling == "root"
        mean, deviation = _moments(X, root)
        varies = deviation > 1e-12 * np.abs(mean)
        if root and varies.any():
            # A bin that is nearly always empty would otherwise count as much as a full one.
            deviation = deviation + 0.1 * np.median(deviation[varies])
            varies[:] = True
        spread = np.where(varies & standardisable & (block.scaling != "none"), deviation, 1.0)
        widest = (deviation * varies / spread).max()
        if standardisable and widest and not _SAFE_SPREADS[0] < widest < _SAFE_SPREADS[1]:
            spread = spread * widest
        # Centring changes no distance, and lets training work in single precision.
        return cls(root, mean, mean if standardisable else np.zeros_like(mean), spread)

    def apply(self, X: Floats, dtype: type = np.float64) -> Floats:
        """Return the rows in the network's units."""
        scaled: Floats = np.empty(X.shape, dtype)
        for rows, part in _parts(X, self.root):
            if (empty := np.isnan(part)).any():
                np.copyto(part, self.mean, where=empty)
            part -= self.centre
            np.divide(part, self.spread, out=scaled[rows], casting="same_kind")
        return scaled

    def undo(self, W: Floats) -> Floats:
        """Return rows, such as prototypes, in the user's units."""
        W = W * self.spread + self.centre
        return W * np.abs(W) if self.root else W


def _parts(X: Floats, root: bool) -> Iterator[tuple[slice, Floats]]:
    """Yield copies in double precision that are small enough to stay in the processor's cache."""
    for rows in row_chunks(len(X), 16 * X.shape[1]):
        part = X[rows].astype(np.float64)
        yield rows, np.copysign(np.sqrt(np.abs(part)), part) if root else part


def _moments(X: Floats, root: bool) -> tuple[Floats, Floats]:
    """Return each column's mean and standard deviation over its filled cells."""
    count, total, squares = np.zeros((3, X.shape[1]))
    # Sums about a value of the column itself lose nothing to rounding.
    origin = np.full(X.shape[1], np.nan)
    for _, part in _parts(X, root):
        if np.isnan(origin).any():
            origin = np.where(np.isnan(origin), np.fmax.reduce(part), origin)
        part -= origin
        count += len(part)
        if (empty := np.isnan(part)).any():
            part[empty] = 0
            count -= empty.sum(axis=0)
        total += part.sum(axis=0)
        squares += np.einsum("ij,ij->j", part, part)
    shift, square = total / np.maximum(count, 1), squares / np.maximum(count, 1)
    return np.nan_to_num(origin) + shift, np.sqrt(np.maximum(square - shift**2, 0))


def column_key(name: str) -> str:
    """Return what two spellings of a column's name have in common."""
    return name.strip().casefold()


def find_columns(wanted: Sequence[str], columns: Sequence[str]) -> list[int]:
    """Return the position of each wanted column, whatever its letter case."""
    places = {column_key(name): at for at, name in enumerate(columns)}
    places |= {name: at for at, name in enumerate(columns)}
    found = [places.get(name, places.get(column_key(name), -1)) for name in wanted]
    if missing := [name for name, at in zip(wanted, found, strict=True) if at < 0]:
        raise InputError(f"The data lacks columns that the model needs: {some_of(missing)}.")
    return found


def split_blocks(
    values: Floats,
    columns: Sequence[str],
    blocks: Sequence[BlockRecipe],
    rows: Sequence[str] | None = None,
) -> list[Floats]:
    """Return each block's columns. `rows` names the rows in messages."""
    places = iter(find_columns([name for block in blocks for name in block.columns], columns))
    split = []
    for block in blocks:
        found = list(islice(places, len(block.columns)))
        adjacent = found == list(range(found[0], found[0] + len(found)))
        split.append(values[:, found[0] : found[-1] + 1] if adjacent else values[:, found])
        _check_range(split[-1], block, rows)
    return split


def _check_range(X: Floats, block: BlockRecipe, rows: Sequence[str] | None) -> None:
    lowest = 0 if block.dissimilarity.non_negative else -LARGEST_VALUE
    least, most = (float(limit.reduce(X, axis=None, initial=0)) for limit in (np.fmin, np.fmax))
    if lowest <= least and most <= LARGEST_VALUE:
        return
    value = least if least < lowest else most
    row, column = np.argwhere(value == X)[0]
    place = f"Row {rows[row] if rows else row + 1}, column {block.columns[column]}"
    if abs(value) > LARGEST_VALUE:
        raise InputError(f"{place} holds {value:g}, which is too large to compute with.")
    raise InputError(
        f"{place} holds {value:g}, but {block.dissimilarity.title} cannot compare negative "
        f"values. Correct it, or choose another dissimilarity for the block {block.name}."
    )
