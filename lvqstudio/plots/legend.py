"""A legend in rows of its own below the data."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QPointF, QRectF

from lvqstudio.data.spelling import natural_key
from lvqstudio.plots.canvas import Canvas, Key, Mark


def by_name(keys: list[Key]) -> list[Key]:
    """Return the keys of classes in the order in which people look for them: 2 before 10."""
    return sorted(keys, key=lambda key: natural_key(key.name))


def names_by_colour(classes: Iterable[str], colour_of: Callable[[str], int]) -> list[str]:
    """Return class names as figures take them: each at the number of its colour."""
    named = {colour_of(name): name for name in classes}
    return [named.get(colour, "") for colour in range(max(named) + 1)]


def draw_legend(canvas: Canvas, area: QRectF, keys: list[Key]) -> float:
    """Draw the keys at the foot of `area` and return the height that they take."""
    if not keys:
        return 0
    line, swatch, gap = canvas.line_height + 2, 19 * canvas.unit, 9 * canvas.unit
    most_rows = max(1, int(area.height() * (0.4 if canvas.exporting else 0.28) / line))
    natural = [canvas.width_of(key.name) for key in keys]
    # Long names are cut before any name is left out.
    for longest in (
        area.width() - swatch - gap,
        170 * canvas.unit,
        100 * canvas.unit,
        70 * canvas.unit,
    ):
        widths = [min(width, longest) + swatch + gap for width in natural]
        places = _flow(widths, area.width())
        if places[-1][0] < most_rows:
            break
    rows = min(places[-1][0] + 1, most_rows)
    top = area.bottom() - rows * line
    shown = len(keys)
    if places[-1][0] >= rows:
        note = QRectF(area.left(), area.bottom() - line, canvas.width_of("+000 more"), line)
        shown = sum(
            row < rows - 1 or (row == rows - 1 and x + width <= area.width() - note.width())
            for (row, x), width in zip(places, widths, strict=True)
        )
        note.moveRight(area.right())
        canvas.text(note, f"+{len(keys) - shown} more")
    for key, (row, x), width in zip(keys[:shown], places, widths, strict=False):
        cell = QRectF(area.left() + x, top + row * line, width - gap, line)
        _draw_swatch(canvas, key, QPointF(cell.left() + 7 * canvas.unit, cell.center().y()))
        canvas.text(cell.adjusted(swatch, 0, 0, 0), key.name, colour=canvas.palette.text)
    return rows * line + 4


def _flow(widths: list[float], room: float) -> list[tuple[int, float]]:
    places, row, x = [], 0, 0.0
    for width in widths:
        if x and x + width > room:
            row, x = row + 1, 0.0
        places.append((row, x))
        x += width
    return places


def _draw_swatch(canvas: Canvas, key: Key, centre: QPointF) -> None:
    if key.colour is not None:
        reach = QPointF(8 * canvas.unit - key.width / 2, 0)
        canvas.outline(key.colour, key.width, dashed=key.dashed)
        canvas.painter.drawLine(centre - reach, centre + reach)
    if key.class_index is not None:
        canvas.marker(key.class_index, centre, 3 if key.mark == Mark.ALARM else 4.2, key.mark)
