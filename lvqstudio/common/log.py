"""The log of unexpected errors. It stays on the user's machine."""

import contextlib
import platform
import traceback
from datetime import datetime
from pathlib import Path

from lvqstudio import __version__
from lvqstudio.common.files import state_folder


def log_error(error: BaseException) -> Path:
    """Append an error with its traceback to the log, and return the log's path."""
    path = state_folder() / "errors.log"
    heading = f"{datetime.now():%Y-%m-%d %H:%M:%S}  LVQ Studio {__version__}  {platform.platform()}"
    # A full disk must not turn one error into two.
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8", errors="replace") as log:
            print(heading, "".join(traceback.format_exception(error)), sep="\n", file=log)
    return path
