"""The colours and markers that the window, its figures and the reports share."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap, QPolygonF

from lvqstudio.common.arrays import Floats, Pixels


@dataclass(frozen=True)
class Palette:
    """Colours by their job, as `#rrggbb`."""

    window: str
    surface: str
    hover: str
    border: str
    grid: str
    text: str
    muted: str
    faint: str
    accent: str
    accent_hover: str
    accent_soft: str
    on_accent: str
    error: str
    error_soft: str
    warning: str
    warning_soft: str
    info: str
    info_soft: str
    negative: str
    positive: str
    classes: tuple[str, ...]


# The class colours follow Okabe and Ito's and Tol's schemes for colour-blind readers.
# fmt: off
LIGHT = Palette(
    window="#f3f5f2", surface="#ffffff", hover="#e9eee8", border="#d9dfd8", grid="#ebefea",
    text="#1c2620", muted="#5d6b62", faint="#a5afa8",
    accent="#2b7a4b", accent_hover="#22653d", accent_soft="#dff0e4", on_accent="#ffffff",
    error="#b3261e", error_soft="#fcebe9", warning="#8f5b00", warning_soft="#fdf3dc",
    info="#1f64a0", info_soft="#e6f0f9", negative="#2166ac", positive="#c2451e",
    classes=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9",
             "#332288", "#999933", "#882255", "#6b6b6b", "#8c5a2b"),
)
DARK = Palette(
    window="#141816", surface="#1e2421", hover="#2a322d", border="#37413b", grid="#2a312d",
    text="#e5ebe6", muted="#9dab9f", faint="#616d65",
    accent="#62c288", accent_hover="#7dd39e", accent_soft="#233c2e", on_accent="#0c2114",
    error="#f59a92", error_soft="#3d2220", warning="#eec062", warning_soft="#382f19",
    info="#88bdee", info_soft="#1c2e3e", negative="#5ea6e8", positive="#f08a5d",
    classes=("#3d9be0", "#f0b02e", "#1fbf92", "#de92bd", "#f0752b", "#a3dbfa",
             "#9385f0", "#c2c24e", "#d1538f", "#b0b0b0", "#bd8a58"),
)
# fmt: on


class _Theme(QObject):
    changed = Signal()
    palette = LIGHT


_theme = _Theme()
changed = _theme.changed
"""Emitted after the palette has changed."""


def current() -> Palette:
    """Return the palette in use."""
    return _theme.palette


def use(palette: Palette) -> None:
    """Switch the palette and tell the live widgets."""
    _theme.palette = palette
    changed.emit()


def class_colour(index: int, palette: Palette | None = None) -> QColor:
    """Return the colour of a class; a negative index stands for no class."""
    palette = palette or current()
    return QColor(palette.faint if index < 0 else palette.classes[index % len(palette.classes)])


def translucent(colour: QColor | str, opacity: float) -> QColor:
    """Return a see-through copy of a colour."""
    copy = QColor(colour)
    copy.setAlphaF(opacity)
    return copy


def _star(corners: int, radii: tuple[float, ...], turn: float = 0) -> list[tuple[float, float]]:
    angles = np.radians(turn) + np.linspace(0, 2 * np.pi, corners * len(radii), endpoint=False)
    reach = np.tile(radii, corners)
    return list(zip(reach * np.sin(angles), -reach * np.cos(angles), strict=True))


def _cross(turn: float) -> list[tuple[float, float]]:
    arm = [0.42 + 0.42j, 0.42 + 1.2j, -0.42 + 1.2j]
    corners = [z * 1j**side * np.exp(1j * np.radians(turn)) for side in range(4) for z in arm]
    return [(z.real, z.imag) for z in corners]


# Ten markers against eleven colours: a pair comes back only after 110 classes.
_OUTLINES = {
    "circle": _star(28, (1.0,)),
    "square": _star(4, (1.25,), 45),
    "triangle": _star(3, (1.35,)),
    "diamond": _star(4, (1.25,)),
    "down": _star(3, (1.35,), 180),
    "plus": _cross(0),
    "star": _star(5, (1.4, 0.65)),
    "cross": _cross(45),
    "right": _star(3, (1.35,), 90),
    "left": _star(3, (1.35,), 270),
}
_SYMBOLS = tuple(_OUTLINES)


def class_symbol(index: int) -> str:
    """Return the name of a class's marker."""
    return _SYMBOLS[max(index, 0) % len(_SYMBOLS)]


@cache
def _outline(symbol: str, radius: float) -> QPolygonF:
    return QPolygonF([QPointF(x * radius, y * radius) for x, y in _OUTLINES[symbol]])


def class_shape(index: int, centre: QPointF, radius: float) -> QPolygonF:
    """Return the outline of a class's marker."""
    return _outline(class_symbol(index), radius).translated(centre)


def draw_marker(
    painter: QPainter, index: int, centre: QPointF, radius: float, palette: Palette | None = None
) -> None:
    """Draw a class's marker in its colour."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(class_colour(index, palette))
    painter.drawPolygon(class_shape(index, centre, radius))


def class_icon(index: int) -> QIcon:
    """Return a class's marker for lists, in the colour of the palette in use."""
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_marker(painter, index, QPointF(32, 32), 20)
    return QIcon(pixmap)


def _blend(values: Floats, stops: list[float], colours: list[str]) -> Pixels:
    channels = np.array([[q.red(), q.green(), q.blue()] for q in map(QColor, colours)]).T
    mixed = [np.interp(np.nan_to_num(values), stops, channel) for channel in channels]
    return np.stack(mixed, axis=-1).round().astype(np.uint8)


def diverging(values: Floats, palette: Palette | None = None) -> Pixels:
    """Return RGB for values from −1 (blue) through 0 (neutral) to 1 (orange)."""
    palette = palette or current()
    return _blend(values, [-1, 0, 1], [palette.negative, palette.grid, palette.positive])


def sequential(values: Floats, palette: Palette | None = None) -> Pixels:
    """Return RGB for values from 0 (neutral) to 1 (green)."""
    palette = palette or current()
    return _blend(values, [0, 1], [palette.grid, palette.accent])
