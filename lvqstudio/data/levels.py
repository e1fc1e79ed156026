"""What the folders above the photos stand for: the class, the split, or groups."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from lvqstudio.data.dataset import UNLABELLED
from lvqstudio.data.folders import Parts
from lvqstudio.data.headings import GROUP_WORDS
from lvqstudio.data.spelling import (
    class_key,
    in_one_spelling,
    iso_dates,
    made_unique,
    split_name,
    words,
)

_CONTAINER = re.compile(r"images?|imgs?|photos?|pictures|dcim|\d{3}(apple|canon|nikon|andro|media)")
_NO_CLASS = {"unlabelled", "unlabeled", "unsorted", "unclassified"}
_CLASS_WORDS = {"healthy", "diseased", "class", "severity", "grade"}
_SINGLE_PLANTS = ("plant", "tree", "leaf")


@dataclass(frozen=True)
class Levels:
    """Each photo's folder at each level, and the level that looks most like the class."""

    values: dict[str, tuple[str, ...]]
    likely_class: str | None

    @property
    def surely_classes(self) -> bool:
        """Whether the likely level has a folder such as "healthy"."""
        return bool(self.likely_class and _has_class_word(set(self.values[self.likely_class])))

    def labels(self, level: str) -> tuple[str, ...]:
        """Return a level's folders as classes."""
        folders = self.values[level]
        none = {folder for folder in set(folders) if class_key(folder) in _NO_CLASS}
        return tuple(UNLABELLED if folder in none else folder for folder in folders)


def find_levels(folders: Sequence[Parts], several_roots: bool) -> Levels:
    """Interpret the folders that lead to each photo."""
    photos = Counter(folders)
    splits = _splits(list(photos))
    paths = {
        path: tuple(
            name
            for name in path
            if not (splits[path] and split_name(name)) and not _CONTAINER.fullmatch(class_key(name))
        )
        for path in photos
    }
    kept: Counter[Parts] = Counter()
    for path, count in photos.items():
        kept[paths[path]] += count
    roots = {path[0] for path in photos if path} if several_roots else set()
    depths = range(max(map(len, kept)))
    kinds = [_kind({path[depth] for path in kept if depth < len(path)}) for depth in depths]
    names = made_unique(
        kind or ("subfolder" if depth else "folder") for depth, kind in enumerate(kinds)
    )
    possible = [depth for depth in depths if not kinds[depth]]
    best = max(possible, key=lambda depth: _class_likeness(kept, depth, roots), default=None)
    if best:
        paths = _aligned(paths, best)
    values = {}
    for depth, name in enumerate(names):
        at_depth = {path: _folder_at(paths[path], depth, kinds[depth]) for path in photos}
        dates = iso_dates(at_depth.values()) or {}
        values[name] = in_one_spelling([dates.get(at_depth[p], at_depth[p]) for p in folders])
    if any(splits.values()):
        values["split"] = tuple(splits[path] for path in folders)
    return Levels(values, None if best is None else names[best])


def _splits(paths: list[Parts]) -> dict[Parts, str]:
    splits = {path: next(filter(None, map(split_name, path)), "") for path in paths}
    # Beside "control" or "bus", a folder of photos called "test" or "train" is a class.
    above_classes = any(split_name(name) for path in paths for name in path[:-1])
    if above_classes or len(set(splits.values()) - {""}) > 1:
        return splits
    return dict.fromkeys(paths, "")


def _kind(names: set[str]) -> str | None:
    """Return "farm", "plant", "date" or the like if that is what the folders are called."""
    if iso_dates(names):
        return "date"
    kinds = Counter(map(_group_word, names))
    kind, count = kinds.most_common(1)[0]
    return kind if 2 * count > len(names) else None


def _has_class_word(names: set[str]) -> bool:
    return any(not _CLASS_WORDS.isdisjoint(words(name)) for name in names)


def _group_word(name: str) -> str | None:
    parts = words(name)
    if _has_class_word({name}):
        return None
    if "farm" in parts:
        return "farm"
    numbered = len(parts) > 1 and all(part.isdecimal() or len(part) == 1 for part in parts[1:])
    return parts[0] if numbered and parts[0] in (*GROUP_WORDS, *_SINGLE_PLANTS) else None


def _class_likeness(photos: Counter[Parts], depth: int, roots: set[str]) -> tuple[int, ...]:
    """Rank a level by the signs of classes, the strongest sign first."""
    reaching = [path for path in photos if depth < len(path)]
    names = {class_key(path[depth]) for path in reaching}
    places = {path[: depth + 1] for path in reaching}
    return (
        len(names) > 1,
        _has_class_word(names),
        not all(re.search(r"\d", name) for name in names),
        not any(path[depth] in roots for path in reaching if depth == 0),
        2 * sum(photos[path] for path in reaching) > photos.total(),
        # The same classes come back under each farm.
        len(places) > len(names),
        -depth if len(names) > 1 else depth,
    )


def _aligned(paths: dict[Parts, Parts], depth: int) -> dict[Parts, Parts]:
    """Move class folders that lie higher up than the others down to their level."""
    classes = {class_key(path[depth]) for path in paths.values() if depth < len(path)}
    return {
        key: (*path[:-1], *[""] * (depth + 1 - len(path)), path[-1])
        if path and class_key(path[-1]) in classes
        else path
        for key, path in paths.items()
    }


def _folder_at(path: Parts, depth: int, kind: str | None) -> str:
    if depth >= len(path):
        return ""
    # Plant 1 of one farm is not plant 1 of the next.
    return "/".join(path[: depth + 1]) if kind in _SINGLE_PLANTS else path[depth]
