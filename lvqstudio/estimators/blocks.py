"""Blocks and their dissimilarities, as a program names them."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from lvqstudio.common.errors import InputError
from lvqstudio.dissimilarities import Dissimilarity, dissimilarity_named


def block_columns(blocks: Any, columns: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    """Return the names of each block's columns, given positions, slices or names."""
    if isinstance(blocks, str) or not np.iterable(blocks):
        raise InputError("blocks must be a list or a dict with the columns of each block.")
    if not isinstance(blocks, Mapping):
        blocks = {f"block {number}": own for number, own in enumerate(blocks, 1)}
    return {str(name): _named(own, columns, name) for name, own in blocks.items()}


def _named(given: Any, columns: tuple[str, ...], block: str) -> tuple[str, ...]:
    if isinstance(given, slice):
        first, last = given.start, given.stop
        # As in pandas, a slice of names includes its end.
        first = _position(first, columns, block) if isinstance(first, str) else first
        last = _position(last, columns, block) + 1 if isinstance(last, str) else last
        return columns[first : last : given.step]
    items: list[Any] = [given] if isinstance(given, str) or not np.iterable(given) else list(given)
    if len(items) == len(columns) and np.asarray(items).dtype == bool:
        items = np.flatnonzero(items).tolist()
    return tuple(columns[_position(item, columns, block)] for item in items)


def _position(item: Any, columns: tuple[str, ...], block: str) -> int:
    if isinstance(item, str) and item in columns:
        return columns.index(item)
    whole = isinstance(item, Integral) and not isinstance(item, bool)
    if whole and -len(columns) <= item < len(columns):
        return int(item)
    raise InputError(
        f"The block {block!r} names the column {item}, which X does not have. Give positions "
        f"from 0 to {len(columns) - 1}, or the names of a data frame's columns."
    )


def for_each_block(given: Any, blocks: Sequence[str], parameter: str) -> list[Any]:
    """Return a value or None for each block, given one for all, a list or a dict."""
    if isinstance(given, Mapping):
        if unknown := [name for name in given if name not in blocks]:
            raise InputError(
                f"{parameter} names the block {unknown[0]!r}. The blocks are: {', '.join(blocks)}."
            )
        return [given.get(name) for name in blocks]
    if not isinstance(given, list | tuple):
        return [given] * len(blocks)
    if len(given) != len(blocks):
        raise InputError(f"{parameter} has {len(given)} entries for {len(blocks)} blocks.")
    return list(given)


def as_dissimilarity(given: Any) -> Dissimilarity:
    """Return the dissimilarity that a name or an object stands for."""
    if isinstance(given, Dissimilarity):
        return given
    if not isinstance(given, str):
        raise InputError(f"A dissimilarity is a name or a Dissimilarity object, not {given!r}.")
    return dissimilarity_named(given)
