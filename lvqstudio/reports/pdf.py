"""A report as A4 pages. It is cut into strips, and a page breaks only between two of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter

from lvqstudio.common.progress import Progress
from lvqstudio.plots.theme import LIGHT
from lvqstudio.reports.document import (
    PHOTOS_IN_A_ROW,
    WIDTH,
    Document,
    Drawing,
    Part,
    Photos,
    Table,
    Text,
    Tiles,
)
from lvqstudio.reports.grids import Cell, Grid, Share
from lvqstudio.reports.offscreen import paint_drawing
from lvqstudio.reports.typesetting import Face, Lines

_LEFT, _TOP, _HEIGHT = 61, 62, 985
_GAP, _PAD = 10, 5
_SHORT_TABLE = 12
_ENOUGH_FOR_WORDS = 240
_BODY, _SMALL = Face(12.5, leading=1.5), Face(10.5, LIGHT.muted)
_CELL, _HEAD = Face(11), Face(10.5, LIGHT.muted, bold=True)
_FACES = {"body": _BODY, "small": _SMALL, "caution": Face(11.5), "code": Face(11, code=True)}
_PANELS = {"caution": LIGHT.warning_soft, "code": LIGHT.window}


@dataclass(frozen=True)
class _Strip:
    height: float
    paint: Callable[[QPainter], object] = lambda painter: None
    stays_with_next: bool = False
    header: "_Strip | None" = None
    """What stands above it if it opens a page."""


def as_pdf(document: Document, progress: Progress) -> bytes:
    pages = _paginate(list(_strips(document)))
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(document.title)
    writer.setCreator("LVQ Studio")
    with QPainter(writer) as painter:
        for number, page in enumerate(pages, 1):
            if number > 1:
                writer.newPage()
            top = float(_TOP)
            for strip in page:
                progress("Writing the report", number - 1, len(pages))
                painter.save()
                painter.translate(_LEFT, top)
                strip.paint(painter)
                painter.restore()
                top += strip.height
            foot = _TOP + _HEIGHT + 18
            Lines.single(document.footer, _SMALL, WIDTH - 90).paint(painter, _LEFT, foot)
            place = Lines.single(f"{number} of {len(pages)}", _SMALL, WIDTH)
            place.paint(painter, _LEFT, foot, right=True)
    return bytes(buffer.data().data())


def _paginate(strips: list[_Strip]) -> list[list[_Strip]]:
    needs = [strip.height for strip in strips]
    for at in reversed(range(len(strips) - 1)):
        if strips[at].stays_with_next:
            needs[at] += needs[at + 1]
    pages: list[list[_Strip]] = [[]]
    used = 0.0
    for strip, need in zip(strips, needs, strict=True):
        if used + (need if need <= _HEIGHT else strip.height) > _HEIGHT:
            pages.append([strip.header] if strip.header else [])
            used = strip.header.height if strip.header else 0
        pages[-1].append(strip)
        used += strip.height
    return pages


def _strips(document: Document) -> Iterator[_Strip]:
    yield _paragraph(Lines.of(document.title, Face(24, bold=True), WIDTH), 2)
    yield _paragraph(Lines.of(document.subtitle, Face(11.5, LIGHT.muted), WIDTH), 8)
    yield _Strip(2, lambda painter: painter.fillRect(0, 0, WIDTH, 2, QColor(LIGHT.accent)))
    for section in document.sections:
        heading = Lines.of(section.heading, Face(16, LIGHT.accent, bold=True), WIDTH)
        yield _Strip(heading.height + 22, partial(heading.paint, x=0, y=16), True)
        for part, following in zip(section.parts, [*section.parts[1:], None], strict=True):
            *strips, last = _strips_of(part)
            introduces = isinstance(part, Text) and part.style == "body" and following is not None
            yield from (*strips, replace(last, stays_with_next=introduces))


def _strips_of(part: Part) -> list[_Strip]:
    match part:
        case Text():
            return _text(part)
        case Tiles():
            return [_tiles(part)]
        case Table():
            return _table(part)
        case Drawing():
            area = QRectF(0, 0, WIDTH, part.height)
            figure = _Strip(part.height, lambda painter: paint_drawing(painter, part, area), True)
            return [figure, _caption(part.caption)]
        case Photos():
            return [_photos(part)]


def _paragraph(lines: Lines, gap: float = _GAP) -> _Strip:
    return _Strip(lines.height + gap, partial(lines.paint, x=0, y=0))


def _caption(text: str) -> _Strip:
    lines = Lines.of(text, _SMALL, WIDTH)
    return _Strip(lines.height + 20, partial(lines.paint, x=0, y=5))


def _box(painter: QPainter, area: QRectF, colour: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(area, 6, 6)


def _text(text: Text) -> list[_Strip]:
    inset = 12 if text.style in _PANELS else 0
    whole = Lines.of(text.text, _FACES[text.style], WIDTH - 2 * inset)

    def panel(lines: Lines) -> _Strip:
        def paint(painter: QPainter) -> None:
            _box(painter, QRectF(0, 0, WIDTH, lines.height + 16), _PANELS[text.style])
            lines.paint(painter, inset, 8)

        return _Strip(lines.height + 16 + _GAP, paint)

    gap = 6 if text.style == "small" else _GAP
    return [panel(lines) if inset else _paragraph(lines, gap) for lines in whole.pieces()]


def _tiles(part: Tiles) -> _Strip:
    pitch = (WIDTH + 8) / len(part.tiles)

    def paint(painter: QPainter) -> None:
        for at, tile in enumerate(part.tiles):
            _box(painter, QRectF(at * pitch, 2, pitch - 8, 100), LIGHT.window)
            for y, text, face in (
                (10, tile.title, Face(11, bold=True)),
                (26, tile.share.value, Face(25, LIGHT.accent, bold=True)),
                (63, tile.share.interval, _CELL),
                (79, tile.remark, _SMALL),
            ):
                Lines.single(text, face, pitch - 24).paint(painter, at * pitch + 11, y)

    return _Strip(104 + _GAP, paint)


def _column_widths(grid: Grid) -> list[float]:
    """Give numbers the room that they need, and share the rest among the words."""

    def needed(written: Callable[[Cell], str]) -> list[float]:
        return [
            2 * _PAD + max([_HEAD.width_of(head), *(_CELL.width_of(written(c)) for c in cells)])
            for head, *cells in zip(grid.header, *grid.rows, strict=True)
        ]

    widths, split = needed(str), grid.text_columns
    if (spare := WIDTH - sum(widths)) >= 0:
        return [width + spare / len(widths) for width in widths]
    numbers = widths[split:]
    if WIDTH - sum(numbers) < min(_ENOUGH_FOR_WORDS, 0.75 * sum(widths[:split])):
        numbers = needed(lambda cell: str(cell).replace(" (", "\n("))[split:]
    roots = [width**0.5 for width in widths[:split]]
    return [(WIDTH - sum(numbers)) * root / sum(roots) for root in roots] + numbers


def _table(table: Table) -> list[_Strip]:
    grid, widths = table.grid, _column_widths(table.grid)

    def strip(cells: Sequence[Cell], face: Face, rule: str) -> _Strip:
        set_cells = [
            Lines.of(str(cell), face, width - 2 * _PAD + 1).pieces()[0]
            for cell, width in zip(cells, widths, strict=True)
        ]
        height = max(lines.height for lines in set_cells) + 7

        def paint(painter: QPainter) -> None:
            for at, (cell, lines) in enumerate(zip(cells, set_cells, strict=True)):
                muted_from = len(cell.value) if isinstance(cell, Share) else cell.find("\n")
                right = at >= grid.text_columns
                lines.paint(painter, sum(widths[:at]) + _PAD, 3, right=right, muted_from=muted_from)
            painter.fillRect(QRectF(0, height - 0.7, WIDTH, 0.7), QColor(rule))

        return _Strip(height, paint, stays_with_next=True)

    header, count = strip(grid.header, _HEAD, LIGHT.muted), len(grid.rows)
    rows = [
        replace(
            strip(cells, _CELL, LIGHT.border),
            stays_with_next=count <= _SHORT_TABLE or at < 2 or at >= count - 3,
            header=header,
        )
        for at, cells in enumerate(grid.rows)
    ]
    return [header, *rows, _caption(table.caption)]


def _photos(row: Photos) -> _Strip:
    pitch = (WIDTH + 8) / PHOTOS_IN_A_ROW
    side, top = pitch - 8, 18

    def paint(painter: QPainter) -> None:
        for at, photo in enumerate(row.photos):
            frame, image = QRectF(at * pitch, top, side, side), QImage.fromData(photo.jpeg)
            Lines.single(photo.title, Face(10.5, bold=True), side).paint(painter, frame.x(), 1)
            _box(painter, frame, LIGHT.window)
            if image.isNull():
                Lines.of("Photo not found", _SMALL, side).paint(painter, frame.x() + 8, top + 8)
            else:
                area = QRectF(
                    QPointF(), image.size().toSizeF() * side / max(image.size().toTuple())
                )
                area.moveCenter(frame.center())
                painter.drawImage(area, image)
            Lines.single(photo.name, Face(9.5), side).paint(painter, frame.x(), top + side + 3)
            detail = Lines.single(photo.detail, Face(9.5, LIGHT.muted), side)
            detail.paint(painter, frame.x(), top + side + 16)

    return _Strip(top + side + 30 + _GAP, paint)
