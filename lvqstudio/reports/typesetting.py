"""Plain text broken into lines, for the pages of a PDF."""

from dataclasses import dataclass, replace
from functools import cached_property

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QGuiApplication, QPainter

from lvqstudio.plots.theme import LIGHT
from lvqstudio.reports.offscreen import has_only_spare_font, legible

# Fonts come in whole pixels and are hinted to them, so they are set large and scaled down.
_FINE = 8
_MOST_LINES = 40


@dataclass(frozen=True)
class Face:
    size: float
    colour: str = LIGHT.text
    bold: bool = False
    code: bool = False
    leading: float = 1.35

    def font(self) -> QFont:
        font = QFont(QGuiApplication.font())
        if self.code and not has_only_spare_font():
            font.setFamilies(["Consolas", "Menlo", "monospace"])
        font.setPixelSize(round(self.size * _FINE))
        font.setWeight(QFont.Weight.DemiBold if self.bold else QFont.Weight.Normal)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        # A ligature would hide its word from a search.
        font.setFeature(QFont.Tag("liga"), 0)
        return font

    def width_of(self, text: str) -> float:
        metrics = QFontMetricsF(self.font())
        return max(map(metrics.horizontalAdvance, legible(text).split("\n"))) / _FINE


@dataclass(frozen=True)
class Lines:
    lines: tuple[str, ...]
    face: Face
    width: float

    @classmethod
    def of(cls, text: str, face: Face, width: float) -> "Lines":
        """Break between words, and within a word that is wider than the line."""
        advance, room = QFontMetricsF(face.font()).horizontalAdvance, width * _FINE
        lines = []
        for paragraph in legible(text).split("\n"):
            line = ""
            for word in paragraph.replace(" %", "\0%").split(" "):
                word = word.replace("\0", " ")
                if line and advance(line + word) > room:
                    lines.append(line)
                    line = ""
                for piece in word if advance(word) > room else [word]:
                    if line and advance(line + piece) > room:
                        lines.append(line)
                        line = ""
                    line += piece
                line += " "
            lines.append(line)
        return cls(tuple(lines), face, width)

    @classmethod
    def single(cls, text: str, face: Face, width: float) -> "Lines":
        """Shorten the text to one line."""
        middle = Qt.TextElideMode.ElideMiddle
        line = QFontMetricsF(face.font()).elidedText(legible(text), middle, width * _FINE)
        return cls((line,), face, width)

    @cached_property
    def height(self) -> float:
        return len(self.lines) * self.face.size * self.face.leading

    def pieces(self) -> list["Lines"]:
        """Split into parts that each fit a page."""
        starts = range(0, len(self.lines), _MOST_LINES)
        return [replace(self, lines=self.lines[at : at + _MOST_LINES]) for at in starts]

    def paint(
        self, painter: QPainter, x: float, y: float, *, right: bool = False, muted_from: int = -1
    ) -> None:
        """Draw from the top left; from the letter `muted_from` on, in grey."""
        face, font = self.face, self.face.font()
        advance, pitch = QFontMetricsF(font).horizontalAdvance, face.size * face.leading * _FINE
        strong = sum(map(len, self.lines)) if muted_from < 0 else muted_from
        painter.save()
        painter.translate(x, y)
        painter.scale(1 / _FINE, 1 / _FINE)
        painter.setFont(font)
        for number, line in enumerate(self.lines):
            left = self.width * _FINE - advance(line.rstrip()) if right else 0
            baseline = (number + 0.5) * pitch + 0.36 * face.size * _FINE
            for text, colour in ((line[:strong], face.colour), (line[strong:], LIGHT.muted)):
                painter.setPen(QColor(colour))
                painter.drawText(QPointF(left, baseline), text)
                left += advance(text)
            strong = max(strong - len(line), 0)
        painter.restore()
