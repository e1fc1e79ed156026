"""A step's words: as they are read, and as they are written."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QLineEdit, QPlainTextEdit, QScrollArea, QWidget

from lvqstudio.gui.pages.lessons.controls import set_type
from lvqstudio.gui.pages.lessons.formulas import Formulas
from lvqstudio.gui.widgets.basics import column, label
from lvqstudio.lessons.scenes import Lesson, Step
from lvqstudio.lessons.working import Line

_SMALLEST = 12


class Script(QScrollArea):
    """Sets the words in the largest type, up to a limit, at which they fit."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._largest = _SMALLEST
        self.title, self.text, self.task, self.notice = (label(wrap=True) for _ in range(4))
        self.formula = Formulas()
        self._headings = label("Try"), label("Notice")
        self._boxes = (
            _box(self._headings[0], self.task, "info"),
            _box(self._headings[1], self.notice, "warning"),
        )
        for words in (self.title, self.text, self.task, self.notice):
            words.setMinimumWidth(1)
        self._body = column(self.title, self.text, self.formula, *self._boxes, None, spacing=10)
        sheet = QWidget()
        sheet.setLayout(self._body)
        self.setWidget(sheet)

    def show_step(self, step: Step) -> None:
        for name in ("title", "text", "task", "notice"):
            getattr(self, name).setText(getattr(step, name))
        for box, words in zip(self._boxes, (step.task, step.notice), strict=True):
            box.setVisible(bool(words))
        self.formula.set_lines([Line("", step.formula)] if step.formula else [], at_once=True)
        self.formula.setVisible(bool(step.formula))
        self._fit()

    def set_type_size(self, largest: int) -> None:
        self._largest = largest
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        for size in range(self._largest, _SMALLEST - 1, -1):
            for words in (self.text, self.task, self.notice):
                set_type(words, size)
            for heading in self._headings:
                set_type(heading, 0.9 * size, bold=True)
            set_type(self.title, 1.3 * size, bold=True)
            self.formula.set_type_size(size)
            self._body.invalidate()
            if self._body.totalHeightForWidth(self.width()) <= self.height():
                return


def _box(heading: QLabel, words: QLabel, level: str) -> QFrame:
    box = QFrame()
    box.setObjectName("banner")
    box.setProperty("level", level)
    box.setLayout(column(heading, words, spacing=2, margin=10))
    return box


class Editor(QWidget):
    """The fields of a lesson and of one of its steps."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.lesson_title, self.title, self.formula = (QLineEdit() for _ in range(3))
        self.text, self.task, self.notice = (QPlainTextEdit(tabChangesFocus=True) for _ in range(3))
        self.formula.setPlaceholderText(r"\mu = \frac{D^+ - D^-}{D^+ + D^-}")
        fields: dict[str, QLineEdit | QPlainTextEdit] = {
            "Lesson": self.lesson_title,
            "This step": self.title,
            "Text": self.text,
            "Formula, in LaTeX": self.formula,
            "Try": self.task,
            "Notice": self.notice,
        }
        body = column(spacing=3)
        for name, field in fields.items():
            field.setAccessibleName(name)
            field.setMinimumHeight(30)
            field.textChanged.connect(lambda *_: self.edited.emit())
            body.addWidget(label(name, "hint"))
            body.addWidget(field, 2 if field is self.text else isinstance(field, QPlainTextEdit))
        body.addWidget(label("The scene on the right is kept as you leave it.", "hint", wrap=True))
        self.setLayout(body)

    def show_step(self, lesson: Lesson, step: Step) -> None:
        self.blockSignals(True)
        self.lesson_title.setText(lesson.title)
        self.title.setText(step.title)
        self.formula.setText(step.formula)
        for name in ("text", "task", "notice"):
            getattr(self, name).setPlainText(getattr(step, name))
        self.blockSignals(False)

    def written(self, step: Step) -> Step:
        """Return the step with the words in the fields."""
        return replace(
            step,
            title=self.title.text(),
            formula=self.formula.text(),
            text=self.text.toPlainText(),
            task=self.task.toPlainText(),
            notice=self.notice.toPlainText(),
        )
