"""Listing the photos under folders, without opening any."""

import os
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress
from lvqstudio.data.cells import SHEET_SUFFIXES
from lvqstudio.data.dataset import Skipped
from lvqstudio.data.demo import SYNTHETIC_NOTE
from lvqstudio.data.headings import names_photo
from lvqstudio.data.spelling import made_unique, printable

MAX_FILES = 500_000
MAX_DEPTH = 32

_JUNK = {".ds_store", "thumbs.db", "desktop.ini", "__macosx", "@eadir", "$recycle.bin"}
_JUNK_PREFIXES = ("._", "~$", ".~lock")
_FILES_PER_REPORT = 1000

Parts = tuple[str, ...]
"""The names of the folders that lead to a file, and then its own."""


@dataclass
class Listing:
    """What lies under the given paths. With several paths, all parts start with the path's name."""

    title: str
    several: bool
    photos: dict[Path, Parts] = field(default_factory=dict)
    sheets: dict[Path, Parts] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    synthetic: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        """A unique name for each photo."""
        return made_unique(map("/".join, self.photos.values()))

    def skip(self, parts: Parts, reason: str) -> None:
        """Note that a file or folder is left out."""
        self.skipped.append(Skipped("/".join(parts) or self.title, reason))


def list_files(paths: Sequence[Path], progress: Progress) -> Listing:
    """List files and folders. A file that is named is taken for a photo, whatever it is."""
    # Unlike `resolve`, this keeps the name of a link.
    roots = list(dict.fromkeys(Path(os.path.normpath(path.absolute())) for path in paths))
    if not roots:
        raise InputError("Name a folder of photos or a table.")
    shared = roots[0] if len(roots) == 1 else roots[0].parent
    listing = Listing(printable(shared.name) or "Photos", several=len(roots) > 1)
    walk = _Walk(listing, progress)
    for root, parts in zip(roots, _short_names(roots), strict=True):
        if os.path.isdir(root):  # noqa: PTH112 - Path.is_dir raises where it may not look
            walk.run(root, parts if listing.several else ())
        else:
            listing.photos.setdefault(root, parts)
    return listing


def _short_names(paths: list[Path]) -> list[Parts]:
    """Return the shortest endings of one length that tell the paths apart."""
    length = 1
    while len({path.parts[-length:] for path in paths}) < len(paths):
        length += 1
    return [tuple(map(printable, path.parts[1:][-length:] or ["root"])) for path in paths]


class _Walk:
    def __init__(self, listing: Listing, progress: Progress) -> None:
        self.listing, self.progress = listing, progress
        self.visited: set[Path] = set()
        self.files = 0

    def run(self, root: Path, parts: Parts) -> None:
        found: list[tuple[Parts, Path]] = []
        waiting = deque([(root, parts, frozenset[Path]())])
        while waiting:
            folder, parts, above = waiting.popleft()
            real = folder.resolve()
            if real in self.visited or real in above:
                self.listing.skip(parts, "It leads to a folder that is already listed.")
                continue
            if len(parts) > MAX_DEPTH:
                raise InputError(f"{root} is more than {MAX_DEPTH} folders deep. Open one inside.")
            self.visited.add(real)
            # A link to a folder above would bring in its other folders under a wrong class.
            above = above.union(real.parents)
            for entry in self._entries(folder, parts):
                path, inner = folder / entry.name, (*parts, printable(entry.name))
                try:
                    is_folder, is_file = entry.is_dir(), entry.is_file()
                except OSError:
                    is_folder = is_file = False
                if is_folder and entry.name.startswith("."):
                    self.listing.skip(inner, "It is a hidden folder.")
                elif is_folder:
                    # Links wait until last, so that a folder is listed under its own name.
                    add = waiting.append if entry.is_symlink() else waiting.appendleft
                    add((path, inner, above))
                elif not is_file:
                    self.listing.skip(inner, "It is a broken link or no ordinary file.")
                elif names_photo(entry.name):
                    found.append((inner, path))
                else:
                    self._note_other(path, inner)
        for parts, path in sorted(found):
            self.listing.photos.setdefault(path, parts)

    def _entries(self, folder: Path, parts: Parts) -> list[os.DirEntry[str]]:
        entries = []
        try:
            with os.scandir(folder) as scan:
                for entry in scan:
                    if self.files % _FILES_PER_REPORT == 0:
                        self.progress("Listing photos", self.files, 0)
                    self.files += 1
                    if self.files > MAX_FILES:
                        raise InputError(f"There are over {MAX_FILES:,} files. Open fewer folders.")
                    if entry.name.lower() not in _JUNK and not entry.name.startswith(
                        _JUNK_PREFIXES
                    ):
                        entries.append(entry)
        except OSError as error:
            self.listing.skip(parts, f"The folder cannot be read: {error.strerror}.")
        return sorted(entries, key=lambda entry: entry.name)

    def _note_other(self, path: Path, parts: Parts) -> None:
        if path.name == SYNTHETIC_NOTE:
            self.listing.synthetic = True
        elif path.suffix.lower() in SHEET_SUFFIXES:
            self.listing.sheets[path] = parts
        else:
            self.listing.skip(parts, "It is not a photo in a format that can be read.")
