"""Finding the photos that the rows of a label sheet name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from lvqstudio.data.folders import Parts
from lvqstudio.data.headings import is_group_heading, names_photo
from lvqstudio.data.spelling import class_key, iso_dates, unshield, words


class PhotoIndex:
    """Photos and their folders, by every ending of their paths.

    Both are places, numbered from 0; a photo's number is its position in the list given.
    """

    def __init__(self, photos: Sequence[Parts], root: str) -> None:
        self.photo_count = len(photos)
        self._key = cache(_name_key)
        self._root = self._key(root)
        self._paths = [tuple(map(self._key, (root, *parts))) for parts in photos]
        folders: dict[Parts, list[int]] = defaultdict(list)
        for photo, path in enumerate(self._paths):
            for length in range(1, len(path)):
                folders[path[:length]].append(photo)
        self._contents = [[photo] for photo in range(len(photos))] + list(folders.values())
        self._paths += folders
        self._by_ending: dict[Parts, set[int]] = defaultdict(set)
        self._under: dict[str, set[int]] = defaultdict(set)
        loose = cache(_loose_key)
        for place, path in enumerate(self._paths):
            for form in {path, _without_suffix(path)}:
                for start in range(len(form)):
                    self._by_ending[form[start:]].add(place)
            for folder in path[:-1] if place < len(photos) else path:
                self._under[loose(folder)].add(place)

    def photos_in(self, place: int) -> list[int]:
        """Return the photos that a place stands for."""
        return self._contents[place]

    def is_photo(self, place: int) -> bool:
        """Tell a photo from a folder."""
        return place < self.photo_count

    def named(self, cell: str, within: Iterable[set[int]] = ()) -> set[int]:
        """Return the places that a cell may mean, among those in all the sets `within`."""
        path = self._split(cell)
        found = self._ending_in(path) or self._ending_in(_without_suffix(path))
        for places in within:
            found = found & places
        return found

    def folders_named(self, heading: str, cells: Sequence[str]) -> Mapping[str, set[int]] | None:
        """If a column names the folders of most photos, return the places under each value."""
        values = set(cells)
        filled = [value for value in values if value.strip()]
        if all(value.strip().isdecimal() for value in filled) and not is_group_heading(heading):
            return None
        dates = iso_dates(filled) or {}
        prefix = "".join(words(heading)[:1])
        under = {}
        for value in filled:
            spellings = (value, f"{prefix} {value}", dates.get(value, value))
            known = (self._under.get(_loose_key(spelling)) for spelling in spellings)
            under[value] = next(filter(None, known), set())
        covered = set().union(*under.values())
        return under if 2 * sum(map(self.is_photo, covered)) >= self.photo_count else None

    def _split(self, cell: str) -> Parts:
        names = re.split(r"[/\\]", unshield(cell.strip()))
        return tuple(self._key(name) for name in names if name.strip(". "))

    def _ending_in(self, path: Parts) -> set[int]:
        # "a/1.jpg" is the photo with just that path, not also "old/a/1.jpg".
        whole = self._by_ending.get((self._root, *path)) if len(path) > 1 else None
        if found := whole or self._by_ending.get(path):
            return found
        # A path from another computer starts with folders that are not here.
        for start in range(1, len(path)):
            ending = path[start:]
            places = self._by_ending.get(ending, ())
            if found := {at for at in places if len(self._paths[at]) <= len(ending) + 1}:
                return found
        return set()


def _name_key(name: str) -> str:
    """Fold a name as a class is, and drop the leading zeros that a spreadsheet drops."""
    return re.sub(r"^0+(?=\d+(\.\w+)?$)", "", class_key(name))


def _loose_key(name: str) -> str:
    """Return one key for "Farm 1", "farm_01" and "FARM1"."""
    return "".join(f"{word.lstrip('0')}." if word.isdecimal() else word for word in words(name))


def _without_suffix(path: Parts) -> Parts:
    return (*path[:-1], path[-1].rpartition(".")[0]) if path and names_photo(path[-1]) else path
