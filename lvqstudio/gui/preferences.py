"""What the window remembers between runs."""

from pathlib import Path

from PySide6.QtCore import QSettings

from lvqstudio.common.files import state_folder

_MOST_RECENT = 6


def _settings() -> QSettings:
    return QSettings(str(state_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def look() -> str:
    """Return "system", "light" or "dark"."""
    chosen = _settings().value("look")
    return chosen if chosen in ("light", "dark") else "system"


def set_look(chosen: str) -> None:
    _settings().setValue("look", chosen)


def recent() -> list[Path]:
    """Return the projects, models and data opened lately, the newest first."""
    return [Path(line) for line in str(_settings().value("recent", "")).split("\n") if line]


def remember(path: Path) -> None:
    paths = list(dict.fromkeys([path.absolute(), *recent()]))[:_MOST_RECENT]
    _settings().setValue("recent", "\n".join(map(str, paths)))
