"""Where the application's own files are, and how it writes the user's."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import platformdirs

from lvqstudio.common.errors import InputError


def shipped(*parts: str) -> Path:
    """Return a path under `resources` or `docs`, which a wheel holds inside the package."""
    package = Path(__file__).resolve().parent.parent
    inside = package / "shipped"
    return (inside if inside.is_dir() else package.parent).joinpath(*parts)


def cache_folder() -> Path:
    """Return the folder for what can be computed again."""
    return Path(os.environ.get("LVQSTUDIO_CACHE") or platformdirs.user_cache_dir("lvqstudio"))


def state_folder() -> Path:
    """Return the folder for settings, autosaves, logs and downloaded weights."""
    return Path(os.environ.get("LVQSTUDIO_STATE") or platformdirs.user_data_dir("lvqstudio"))


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Open a file that replaces `path` only once it is complete and on the disk."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if partial.exists():
            partial.unlink()
