"""Dataclasses as JSON and plain arrays, and back. Only type hints decide what is built."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import PurePath
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

Arrays = dict[str, np.ndarray]


def to_record(value: Any, arrays: Arrays, name: str = "") -> Any:
    """Return `value` as JSON data. An array moves to `arrays` and leaves its name behind."""

    def part(key: object, item: Any) -> Any:
        return to_record(item, arrays, f"{name}/{key}".lstrip("/"))

    if hasattr(value, "to_parts"):
        record, own = value.to_parts()
        return record | ({"arrays": part("arrays", own)} if own else {})
    if is_dataclass(value):
        return {field.name: part(field.name, getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, bytes):
        value = np.frombuffer(value, np.uint8)
    if isinstance(value, np.ndarray):
        arrays[name] = value
        return name
    if isinstance(value, Mapping):
        return {key: part(place, item) for place, (key, item) in enumerate(value.items())}
    if isinstance(value, frozenset):
        value = sorted(value)
    if isinstance(value, tuple | list):
        return [item if type(item) is str else part(at, item) for at, item in enumerate(value)]
    if isinstance(value, PurePath):
        return value.as_posix()
    return value.item() if isinstance(value, np.generic) else value


def from_record(kind: Any, record: Any, arrays: Arrays) -> Any:
    """Build a value of this type. A record that does not fit raises TypeError or KeyError."""
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        return _first_fitting(arguments, record, arrays)
    if origin is Literal:
        return _require(record, record in arguments)
    if hasattr(kind, "from_parts"):
        rest = dict(record)
        own = {key: arrays[name] for key, name in dict(rest.pop("arrays", {})).items()}
        return kind.from_parts(rest, own)
    if is_dataclass(kind) and isinstance(kind, type):
        hints = _hints(kind)
        return kind(**{k: from_record(hints[k], item, arrays) for k, item in dict(record).items()})
    if origin is bytes:
        return arrays[record].tobytes()
    if _is_array(origin):
        return arrays[record]
    if origin in (Mapping, dict):
        items = _require(record, isinstance(record, dict)).items()
        return {key: from_record(arguments[1], item, arrays) for key, item in items}
    if origin in (tuple, frozenset):
        _require(record, isinstance(record, list))
        if arguments[0] is str and set(map(type, record)) <= {str}:
            return origin(record)
        return origin(from_record(arguments[0], item, arrays) for item in record)
    if issubclass(origin, PurePath):
        return origin(record)
    if origin is float and type(record) is int:
        return float(record)
    return _require(record, type(record) is origin)


_hints = cache(get_type_hints)


def _is_array(origin: Any) -> bool:
    # numpy spells NDArray as a plain alias in some versions and as a named one in others.
    return origin is np.ndarray or getattr(origin, "__name__", "") == "NDArray"


def _first_fitting(kinds: tuple[Any, ...], record: Any, arrays: Arrays) -> Any:
    if record is None:
        return _require(None, NoneType in kinds)
    *others, last = (kind for kind in kinds if kind is not NoneType)
    for kind in others:
        try:
            return from_record(kind, record, arrays)
        except (TypeError, KeyError):
            continue
    return from_record(last, record, arrays)


def _require(record: Any, fits: bool) -> Any:
    if not fits:
        raise TypeError(f"unexpected {type(record).__name__}")
    return record
