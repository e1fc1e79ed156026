"""Finding, reading and writing lesson files, which are JSON."""

import json
import re
from dataclasses import MISSING, fields, is_dataclass, replace
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

from lvqstudio.common.errors import InputError
from lvqstudio.common.files import atomic_write, shipped
from lvqstudio.common.records import from_record
from lvqstudio.lessons import LESSON_SUFFIX
from lvqstudio.lessons.point_sets import POINT_SETS, points_of
from lvqstudio.lessons.scenes import Lesson, Step

_FORMAT = 1
_MOST_BYTES = 4_000_000


def shipped_lessons() -> dict[str, Path]:
    """Return the lessons that come with the application, by name and in their order."""
    paths = sorted(shipped("resources", "lessons").glob(f"*{LESSON_SUFFIX}"))
    return {path.stem.partition("-")[2]: path for path in paths}


def find_lesson(name: str | Path) -> Path:
    """Return the file of a shipped lesson's name, or else the file that is named."""
    if isinstance(name, str) and (path := shipped_lessons().get(name.casefold())):
        return path
    if not Path(name).is_file():
        raise InputError(f"There is no lesson or file {name}. See lvqstudio lesson --list.")
    return Path(name)


def read_lesson(path: Path) -> Lesson:
    """Read a lesson, and give each of its planes its points."""
    try:
        return _with_points(_build(Lesson, _read_json(path), ""))
    except InputError as error:
        raise InputError(f"{path.name} cannot be opened as a lesson: {error}.") from error


def write_lesson(lesson: Lesson, path: Path) -> None:
    """Write a lesson so that people can edit it: no defaults, and no points twice in a row."""
    steps, last = [], None
    for step in lesson.steps:
        plane = step.plane
        repeats = plane is not None and plane.points == last
        steps.append(
            replace(step, plane=replace(plane, points=None)) if plane and repeats else step
        )
        last = plane.points if plane else last
    record = {"format": _FORMAT} | _record(replace(lesson, steps=tuple(steps)))
    text = json.dumps(record, indent=2, ensure_ascii=False)
    # A string holds no raw line break, so this meets only lists of numbers.
    text = re.sub(r"\[\n[-+\d.e,\s]+\]", lambda found: json.dumps(json.loads(found[0])), text)
    with atomic_write(path) as file:
        file.write(f"{text}\n".encode(errors="replace"))


def _read_json(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(str(error.strerror)) from error
    if len(content) > _MOST_BYTES:
        raise InputError(f"it is larger than {_MOST_BYTES // 10**6} MB")
    try:
        record = json.loads(content)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno} is not valid JSON ({error.msg})") from error
    except RecursionError as error:
        raise InputError("it is nested too deeply") from error
    except ValueError as error:
        raise InputError("it is not JSON text in UTF-8") from error
    if not isinstance(record, dict) or record.pop("format", None) != _FORMAT:
        raise InputError(f'it lacks the field "format": {_FORMAT}')
    return record


def _build(kind: Any, record: Any, place: str) -> Any:
    """Build one of the scenes' classes field by field, so that a fault can be placed."""
    if not isinstance(record, dict):
        raise InputError(f"{place}expected fields in braces")
    hints, values = get_type_hints(kind), {}
    for name, item in record.items():
        if name not in hints:
            raise InputError(f"{place}there is no field {name[:40]!r}; use {', '.join(hints)}")
        values[name] = _field(hints[name], item, name, place)
    for field in fields(kind):
        if field.default is MISSING and field.name not in values:
            raise InputError(f"{place}the field {field.name!r} is missing")
    try:
        return kind(**values)
    except InputError as error:
        raise InputError(f"{place}{error}") from error


def _field(hint: Any, item: Any, name: str, place: str) -> Any:
    inner = next(filter(is_dataclass, get_args(hint)), None)
    if inner is Step:
        steps = item if isinstance(item, list) else [item]
        return tuple(_build(Step, step, f"in step {at}, ") for at, step in enumerate(steps, 1))
    if inner and isinstance(item, dict):
        return _build(inner, item, place)
    try:
        return from_record(hint, item, {})
    except (TypeError, KeyError, ValueError, OverflowError) as error:
        lists = [get_args(each) for each in (hint, *get_args(hint)) if get_origin(each) is Literal]
        advice = f"; choose from {', '.join(lists[0])}" if lists else ""
        raise InputError(f"{place}{name} has a value of the wrong kind{advice}") from error


def _with_points(lesson: Lesson) -> Lesson:
    steps, points = list(lesson.steps), None
    for at, step in enumerate(steps):
        if (plane := step.plane) is None:
            continue
        points = plane.points or points
        if points is None or (isinstance(points, str) and points not in POINT_SETS):
            raise InputError(f"in step {at + 1}, points must be rows or {', '.join(POINT_SETS)}")
        count = len(points_of(points).rows)
        if not all(0 <= row < count for row in (*plane.chosen, plane.picked) if row is not None):
            raise InputError(f"in step {at + 1}, chosen and picked must be below {count}")
        steps[at] = replace(step, plane=replace(plane, points=points))
    return replace(lesson, steps=tuple(steps))


def _record(value: Any) -> Any:
    if is_dataclass(value):
        pairs = ((field, getattr(value, field.name)) for field in fields(value))
        return {field.name: _record(item) for field, item in pairs if item != field.default}
    if isinstance(value, tuple):
        return [_record(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
