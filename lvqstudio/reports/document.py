"""The parts of a report, before they become HTML or PDF. All their text is plain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from lvqstudio.reports.grids import Grid, Tile

WIDTH = 672
"""Of the text on an A4 page, in units of 1/96 inch."""
PHOTOS_IN_A_ROW = 6


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["body", "caution", "small", "code"] = "body"


@dataclass(frozen=True)
class Tiles:
    tiles: Sequence[Tile]


@dataclass(frozen=True)
class Table:
    grid: Grid
    caption: str


@dataclass(frozen=True)
class Drawing:
    """A figure of the page's full width."""

    svg: str
    height: int
    title: str
    caption: str


@dataclass(frozen=True)
class Photo:
    jpeg: bytes
    """Empty where the photo can no longer be read."""
    title: str
    name: str
    detail: str


@dataclass(frozen=True)
class Photos:
    """One row."""

    photos: Sequence[Photo]


Part = Text | Tiles | Table | Drawing | Photos


@dataclass(frozen=True)
class Section:
    heading: str
    parts: Sequence[Part]


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    footer: str
    """For every page of a PDF."""
    sections: Sequence[Section]
