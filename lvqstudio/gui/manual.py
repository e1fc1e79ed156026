"""The manual, read from the files that ship with the application."""

import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QImage,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
    QTextTableFormat,
)
from PySide6.QtWidgets import QDialog, QListWidget, QMessageBox, QTextBrowser, QWidget

from lvqstudio import __version__
from lvqstudio.common.files import shipped
from lvqstudio.gui.widgets.basics import row
from lvqstudio.plots import theme

_FIRST_PAGES = ("analysing", "exporting", "teaching", "window", "data", "findings")
_PICTURE_WIDTH = 720


class _Reader(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openExternalLinks=True)
        self.document().setDocumentMargin(20)
        self.setStyleSheet("font-size: 14px")
        self.sourceChanged.connect(self._dress)
        theme.changed.connect(self._dress)

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        resource = super().loadResource(kind, name)
        if kind == QTextDocument.ResourceType.MarkdownResource.value and resource:
            return _as_qt_reads_it(bytes(resource.data()).decode())
        if kind != QTextDocument.ResourceType.ImageResource.value or not resource:
            return resource
        ratio = self.devicePixelRatioF()
        smooth = Qt.TransformationMode.SmoothTransformation
        image = QImage.fromData(resource).scaledToWidth(round(_PICTURE_WIDTH * ratio), smooth)
        image.setDevicePixelRatio(ratio)
        return image

    def _dress(self) -> None:
        """Give headings, code and tables the room that Qt's Markdown leaves out."""
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                look = QTextTableFormat(frame.format())
                look.setCellPadding(5)
                look.setTopMargin(8)
                look.setBottomMargin(12)
                look.setBorderBrush(theme.translucent(theme.current().border, 1))
                frame.setFormat(look)
        block = self.document().begin()
        while block.isValid():
            style = block.blockFormat()
            if style.headingLevel():
                style.setTopMargin(22)
                style.setBottomMargin(8)
            elif _is_code(block):
                style.setBackground(theme.translucent(theme.current().hover, 1))
                style.setTextIndent(10)
                style.setTopMargin(0 if _is_code(block.previous()) else 10)
                style.setBottomMargin(0 if _is_code(block.next()) else 10)
                style.setNonBreakableLines(False)
            elif QTextCursor(block).currentTable() is None:
                style.setBottomMargin(6 if block.textList() else 10)
            QTextCursor(block).setBlockFormat(style)
            block = block.next()


def _as_qt_reads_it(markdown: str) -> str:
    """Avoid two faults: a table runs into the code above it, and shows the escape of a bar."""
    markdown = re.sub(r"(```|\n    .*)\s*\n(?=\|)", r"\1\n\n&nbsp;\n\n", markdown)
    return re.sub(r"(?m)^\|.*", lambda line: line[0].replace(r"\|", "\N{DIVIDES}"), markdown)


def _is_code(block: QTextBlock) -> bool:
    return block.blockFormat().hasProperty(QTextFormat.Property.BlockCodeLanguage)


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("LVQ Studio manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        order = {name: place for place, name in enumerate(_FIRST_PAGES)}
        pages = sorted(shipped("docs").glob("*.md"))
        self._pages = sorted(pages, key=lambda page: order.get(page.stem, len(order)))
        self.contents, self.reader = QListWidget(), _Reader()
        self.contents.setFixedWidth(230)
        self.contents.setSpacing(4)
        self.contents.setAccessibleName("Contents")
        for page in self._pages:
            self.contents.addItem(page.read_text(encoding="utf-8").partition("\n")[0].lstrip("# "))
        self.contents.currentRowChanged.connect(self._open)
        self.reader.sourceChanged.connect(self._followed)
        self.setLayout(row(self.contents, (self.reader, 1), margin=10))
        self.contents.setCurrentRow(0)
        self.resize(1060, 680)

    def _open(self, position: int) -> None:
        if self.reader.source().fileName() != self._pages[position].name:
            self.reader.setSource(QUrl.fromLocalFile(self._pages[position]))

    def _followed(self, source: QUrl) -> None:
        names = [page.name for page in self._pages]
        if source.fileName() in names:
            self.contents.setCurrentRow(names.index(source.fileName()))


def show_about(parent: QWidget) -> None:
    QMessageBox.about(
        parent,
        "About LVQ Studio",
        f"LVQ Studio {__version__}\n\nPrototype-based classifiers that you can see into.\n"
        "It uses Qt and PySide6 under the GNU Lesser General Public License, version 3.",
    )
