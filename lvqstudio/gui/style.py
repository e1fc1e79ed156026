"""The application's look: palette, style sheet and icons."""

from dataclasses import asdict
from string import Template

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from lvqstudio.common.files import shipped
from lvqstudio.plots import theme

_Role = QPalette.ColorRole
_ROLES = {
    "window": [_Role.Window],
    "surface": [_Role.Base, _Role.Button, _Role.ToolTipBase, _Role.Light],
    "grid": [_Role.AlternateBase, _Role.Midlight],
    "border": [_Role.Mid, _Role.Dark, _Role.Shadow],
    "text": [_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText],
    "muted": [_Role.PlaceholderText],
    "accent": [_Role.Highlight, _Role.Accent, _Role.Link, _Role.LinkVisited],
    "on_accent": [_Role.HighlightedText],
}
_SCHEMES = {
    "system": Qt.ColorScheme.Unknown,
    "light": Qt.ColorScheme.Light,
    "dark": Qt.ColorScheme.Dark,
}
# Icons read these colours each time they paint, so changing one in place recolours them all.
_inks: dict[str, QColor] = {}


def apply_style(app: QApplication, mode: str = "system") -> None:
    """Dress the application in "light", "dark", or what the "system" uses, now and later."""
    hints = app.styleHints()
    first_time = app.property("look") is None
    app.setProperty("look", mode)
    hints.setColorScheme(_SCHEMES[mode])
    if first_time:
        app.setStyle("Fusion")
        app.setWindowIcon(QIcon(str(shipped("resources", "icon.svg"))))
        hints.colorSchemeChanged.connect(lambda: _dress(app))
    _dress(app)


def icon(name: str, colour: str = "text") -> QIcon:
    """Return a Material Design icon, such as "folder-open", in a colour of the palette."""
    return qtawesome.icon(
        f"mdi6.{name.removeprefix('mdi6.')}",
        color=_ink(colour),
        color_on=_ink("accent" if colour == "text" else colour),
        color_disabled=_ink("faint"),
    )


def _ink(colour: str) -> QColor:
    return _inks.setdefault(colour, QColor(getattr(theme.current(), colour)))


def _dress(app: QApplication) -> None:
    mode = app.property("look")
    scheme = app.styleHints().colorScheme() if mode == "system" else _SCHEMES[mode]
    palette = theme.DARK if scheme == Qt.ColorScheme.Dark else theme.LIGHT
    colours = asdict(palette)
    folder = shipped("resources", "style")
    template = Template((folder / "window.qss").read_text(encoding="utf-8"))
    sheet = template.substitute(colours, folder=folder.as_posix())
    if sheet == app.styleSheet():
        return
    for name, ink in _inks.items():
        ink.setRgba(QColor(colours[name]).rgba())
    native = QPalette(QColor(palette.surface), QColor(palette.window))
    for name, roles in _ROLES.items():
        for role in roles:
            native.setColor(role, QColor(colours[name]))
    for role in _ROLES["text"]:
        native.setColor(QPalette.ColorGroup.Disabled, role, QColor(palette.faint))
    app.setPalette(native)
    app.setStyleSheet(sheet)
    theme.use(palette)
