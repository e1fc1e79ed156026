"""The licence notices of everything that the packaged application carries."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

_PREFACE = """\
LVQ Studio carries the libraries below, unchanged, each under its own licence.

Qt, PySide6 and Shiboken (The Qt Company), libheif and libde265 (struktur AG) and FFmpeg are under
the GNU Lesser General Public License, whose text follows with that of the GNU General Public
License on which it builds. They are separate shared libraries in this folder, and you may replace
them with your own builds. Their sources are at https://code.qt.io, https://github.com/strukturag
and https://ffmpeg.org.

The icons are the Material Design Icons by Pictogrammers, under the Apache License 2.0. QtAwesome's
other fonts are under the SIL Open Font License 1.1, the MIT licence, the Apache License 2.0 or
Creative Commons Attribution 4.0, as its description below lists.
"""
_WEIGHTS = "\nThe deep weights are DINOv2-small by Meta Platforms, under the Apache License 2.0.\n"
_NEEDED_TEXTS = (
    r"GNU LESSER GENERAL PUBLIC LICENSE\s+Version 3",
    r"GNU GENERAL PUBLIC LICENSE\s+Version 3",
    r"Apache License\s+Version 2.0",
)
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def notices(application: Path, with_weights: bool) -> str:
    """Return one text with every licence, taken from the installed packages."""
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    python = next(path for home in homes if (path := home / "LICENSE.txt").is_file())
    sections = {"Python": python.read_text(encoding="utf-8")}
    sections |= {f"{each.name} {each.version}": _licence(each) for each in _requirements()}
    sections |= dict(_system_libraries(application))
    text = _PREFACE + _WEIGHTS * with_weights
    text += "".join(f"\n\n{'=' * 79}\n{title}\n\n{body}" for title, body in sections.items())
    if missing := [needed for needed in _NEEDED_TEXTS if not re.search(needed, text)]:
        raise SystemExit(f"No installed package brings the text of: {missing}")
    return text


def _requirements() -> list[metadata.Distribution]:
    found: dict[str, metadata.Distribution] = {}
    waiting = [metadata.distribution("lvqstudio")]
    while waiting:
        for needed in map(Requirement, waiting.pop().requires or ()):
            if needed.marker is None or needed.marker.evaluate({"extra": ""}):
                package = metadata.distribution(needed.name)
                if found.setdefault(package.name.lower(), package) is package:
                    waiting.append(package)
    return [found[name] for name in sorted(found)]


def _licence(package: metadata.Distribution) -> str:
    files = [f for f in package.files or () if _LICENCE_FILE.search(f.name) and ".py" not in f.name]
    texts = [f.read_binary().decode(errors="replace") for f in files]
    named = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
    if package.name.lower() == "qtawesome":
        texts.append(package.metadata["Description"])
    return "\n\n".join(dict.fromkeys(texts)) or named


def _system_libraries(application: Path) -> Iterator[tuple[str, str]]:
    """Yield the notices of the Debian or Ubuntu libraries that PyInstaller copied."""
    if not shutil.which("dpkg"):
        return
    patterns = [f"*/{library.name}" for library in application.glob("_internal/lib*.so*")]
    owners = subprocess.run(["dpkg", "--search", *patterns], capture_output=True, text=True).stdout
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        if (notice := Path("/usr/share/doc", package, "copyright")).is_file():
            yield package, notice.read_text(encoding="utf-8", errors="replace")
