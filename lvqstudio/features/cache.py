"""The features of photos already seen, in one SQLite file that processes can share.

The cache only saves time: whatever goes wrong with it, the features are computed instead.
"""

import json
import math
import sqlite3
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from lvqstudio.common.files import cache_folder

Entry = dict[str, np.ndarray]
FILE_NAME = "features.sqlite"
_BUSY_SECONDS = 0.25
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class FeatureCache:
    """Named arrays, found by a photo's digest and a key. Threads may share one instance."""

    def __init__(self) -> None:
        self._path = cache_folder() / FILE_NAME
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()
        self._patience = _BUSY_SECONDS

    def get(self, digest: str, keys: list[str]) -> dict[str, Entry]:
        """Return those of a photo's entries that are there and intact."""
        marks = ",".join("?" * len(keys))
        query = f"SELECT key, data, checksum FROM entries WHERE digest = ? AND key IN ({marks})"
        rows = self._attempt(lambda base: base.execute(query, (digest, *keys)).fetchall())
        return {
            key: _decode(data)
            for key, data, checksum in rows or ()
            if key in keys and isinstance(data, bytes) and checksum == _checksum(digest, key, data)
        }

    def put(self, digest: str, entries: dict[str, Entry]) -> None:
        """Keep a photo's entries, if the disk allows."""
        encoded = {key: _encode(entry) for key, entry in entries.items()}
        rows = [(digest, key, data, _checksum(digest, key, data)) for key, data in encoded.items()]
        self._attempt(lambda base: base.executemany("REPLACE INTO entries VALUES (?,?,?,?)", rows))

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _attempt(self, action: Callable[[sqlite3.Connection], Any]) -> Any:
        with self._lock:
            try:
                with self._connection or self._connect() as connection:
                    return action(connection)
            except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
                self.close()
                # A file that stays locked would otherwise cost every photo the wait.
                self._patience = 0
                code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
                if code in _DAMAGED and not isinstance(error, OSError):
                    self._discard()
                return None

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._connection = sqlite3.connect(
            self._path, timeout=self._patience, check_same_thread=False
        )
        self._connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS entries"
            " (digest TEXT, key TEXT, data BLOB, checksum INTEGER, PRIMARY KEY (digest, key))"
        )
        return self._connection

    def _discard(self) -> None:
        for suffix in ("", "-wal", "-shm"):
            with suppress(OSError):
                self._path.with_name(FILE_NAME + suffix).unlink()


def _checksum(digest: str, key: str, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(f"{digest} {key}".encode()))


def _encode(entry: Entry) -> bytes:
    """Write a line of JSON and then the raw values: far quicker to read than `.npz`."""
    header = json.dumps([(name, array.dtype.str, array.shape) for name, array in entry.items()])
    return b"".join([header.encode(), b"\n", *(array.tobytes() for array in entry.values())])


def _decode(data: bytes) -> Entry:
    offset = data.index(b"\n") + 1
    entry = {}
    for name, dtype, shape in json.loads(data[:offset]):
        entry[name] = np.frombuffer(data, dtype, math.prod(shape), offset).reshape(shape)
        offset += entry[name].nbytes
    return entry
