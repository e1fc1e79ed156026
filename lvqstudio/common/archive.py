"""The container of models and projects: a zip of one JSON file and plain arrays."""

import io
import json
import math
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from lvqstudio.common.errors import InputError
from lvqstudio.common.files import atomic_write
from lvqstudio.common.records import Arrays, from_record, to_record

Content = TypeVar("Content")

_MEGABYTE = 1 << 20
_MOST_MEMBERS = 100_000
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, TypeError),
    *(LookupError, AttributeError, ArithmeticError, SyntaxError),
)


@dataclass(frozen=True)
class ArchiveFormat:
    """One kind of file. `noun` names it in messages and names its JSON member."""

    noun: str
    version: int
    most_megabytes: int
    """The limit on the unpacked size."""

    def write(self, path: Path, content: Any) -> None:
        """Save a dataclass atomically. Equal content gives equal bytes."""
        arrays: Arrays = {}
        record = {"format": f"lvqstudio-{self.noun}", "version": self.version}
        text = json.dumps(record | to_record(content, arrays), indent=1).encode()
        if len(text) + sum(a.nbytes for a in arrays.values()) > self.most_megabytes * _MEGABYTE:
            raise self._too_large(path)
        with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
            archive.writestr(zipfile.ZipInfo(f"{self.noun}.json"), text, zipfile.ZIP_DEFLATED)
            for name, array in arrays.items():
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                    np.save(member, array, allow_pickle=False)

    def read(self, path: Path, kind: type[Content]) -> Content:
        """Load a dataclass, or raise `InputError`. Nothing in the file is run."""
        try:
            with zipfile.ZipFile(path) as archive:
                members = self._members(path, archive)
                record = self._read_record(path, _unpack(archive, members[f"{self.noun}.json"]))
                arrays = {
                    name.removesuffix(".npy"): _read_array(_unpack(archive, member))
                    for name, member in members.items()
                    if name.endswith(".npy")
                }
            return from_record(kind, record, arrays)
        except InputError:
            raise
        except OSError as error:
            raise InputError(f"Cannot open {path}: {error.strerror or error}.") from error
        except _DAMAGE as error:
            raise self.damaged(path) from error

    def damaged(self, path: Path) -> InputError:
        """Return the error for a file that cannot be understood."""
        return InputError(
            f"{path.name} is damaged, or is not an LVQ Studio {self.noun}. Use another copy of it."
        )

    def _members(self, path: Path, archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
        members = archive.infolist()
        unpacked = sum(member.file_size for member in members)
        if len(members) > _MOST_MEMBERS or unpacked > self.most_megabytes * _MEGABYTE:
            raise self._too_large(path)
        return {member.filename: member for member in members}

    def _read_record(self, path: Path, text: bytes) -> dict[str, Any]:
        record = json.loads(text)
        if record.pop("format") != f"lvqstudio-{self.noun}":
            raise self.damaged(path)
        if record.pop("version") > self.version:
            raise InputError(
                f"{path.name} was saved by a newer version of LVQ Studio. Update to open it."
            )
        return record

    def _too_large(self, path: Path) -> InputError:
        return InputError(
            f"{path.name} is too large: a {self.noun} holds at most {self.most_megabytes} MB."
        )


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Unpack no more than the member claims to hold. Other methods cannot be held to a size."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("a member is neither stored nor deflated")
    with archive.open(member) as stream:
        return stream.read(member.file_size)


def _read_array(content: bytes) -> np.ndarray:
    stream = io.BytesIO(content)
    np.lib.format.read_magic(stream)
    shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    # numpy would first allocate whatever the header claims.
    if math.prod(shape) * dtype.itemsize > len(content):
        raise ValueError("an array is shorter than its header says")
    return np.load(io.BytesIO(content), allow_pickle=False)
