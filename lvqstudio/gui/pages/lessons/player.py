"""An open lesson: its steps, presenting it, and changing it into one's own."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QMenu, QMessageBox, QPushButton, QSizePolicy, QStackedWidget, QWidget

from lvqstudio.common.errors import InputError
from lvqstudio.gui.pages.lessons.controls import icon_button
from lvqstudio.gui.pages.lessons.filming import Filming
from lvqstudio.gui.pages.lessons.histogram_stage import HistogramStage
from lvqstudio.gui.pages.lessons.leaf_stage import LeafStage
from lvqstudio.gui.pages.lessons.plane_stage import PlaneStage
from lvqstudio.gui.pages.lessons.script import Editor, Script
from lvqstudio.gui.pages.lessons.stage import Stage
from lvqstudio.gui.widgets import dialogs
from lvqstudio.gui.widgets.basics import Card, ElidedLabel, button, column, label, row
from lvqstudio.gui.widgets.messages import Messages
from lvqstudio.gui.widgets.task_bar import TaskBar
from lvqstudio.lessons import LESSON_SUFFIX
from lvqstudio.lessons.drafts import Draft, with_scene
from lvqstudio.lessons.scenes import Histograms, Leaves, Lesson, Plane, Step

LESSON_FILTER = f"LVQ Studio lessons (*{LESSON_SUFFIX})"
_STAGES = {Plane: PlaneStage, Histograms: HistogramStage, Leaves: LeafStage}
_KEEP_MS = 1500


class Player(QWidget):
    closed = Signal()
    notified = Signal(str)
    presenting_changed = Signal(bool)

    draft: Draft
    stage: Stage

    def __init__(self, messages: Messages) -> None:
        super().__init__()
        self._messages = messages
        self.position, self.presenting, self.editing = 0, False, False
        self._stages: dict[type, Stage] = {}
        self._stack = QStackedWidget()
        # Rows of controls give way before the window has to grow.
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.filming = Filming(self)
        self.filming.task.failed.connect(partial(messages.error, "animation"))
        self._keeping = QTimer(self, interval=_KEEP_MS, singleShot=True)
        self._keeping.timeout.connect(self._keep)
        self.script, self.editor = Script(), Editor()
        self.editor.edited.connect(self._keep_soon)
        self._card = Card((self.script, 1), (self.editor, 1), self._make_foot(), margin=14)
        self._bar = self._make_bar()
        middle = row(self._card, (self._stack, 1), spacing=10)
        self.setLayout(column(self._bar, (middle, 1), TaskBar(self.filming.task), spacing=6))
        self._shortcut("PgDown", partial(self._turn, 1))
        self._shortcut("PgUp", partial(self._turn, -1))
        self._shortcut("F5", lambda: self.present(not self.presenting))
        self._escape = self._shortcut("Esc", partial(self.present, False))
        self._escape.setEnabled(False)

    def _make_bar(self) -> QWidget:
        self.title = ElidedLabel(role="heading")
        self._edit = button("Edit", lambda: self.edit(not self.editing), icon="pencil-outline")
        self._edit.setCheckable(True)
        self._edit.setToolTip("Write your own lesson, starting from this one")
        self._gif = button("Save GIF…", self._save_gif, icon="file-gif-box")
        self._present = button("Present", partial(self.present, True), icon="presentation-play")
        self._present.setToolTip("Full screen and large type (F5). Page Down advances; Esc leaves.")
        self._writing = (
            button("Add step", self._add_step, icon="plus"),
            button("Delete step", self._delete_step, icon="delete-outline"),
            button("Discard changes", self._discard),
            button("Save lesson…", self._save, role="primary", icon="content-save-outline"),
        )
        back = button("All lessons", self.closed.emit, role="flat", icon="arrow-left")
        bar = QWidget()
        tools = (*self._writing, self._edit, self._gif, self._present)
        bar.setLayout(row(back, (self.title, 1), *tools, spacing=6))
        return bar

    def _make_foot(self) -> QWidget:
        self.count = label(role="hint")
        self.previous = icon_button(
            "Previous step", "chevron-left", partial(self._turn, -1), "Page Up"
        )
        self.next: QPushButton = button("Next", partial(self._turn, 1), role="primary")
        self.next.setToolTip("Next step (Page Down)")
        self.restart = icon_button("Restart this step", "restore", self._show_step)
        self._leave = icon_button(
            "Leave the presentation", "fullscreen-exit", partial(self.present, False), "Esc"
        )
        self.others = QMenu(self)
        self._switch = icon_button(
            "Go to another lesson", "format-list-bulleted", self._offer_others
        )
        foot = QWidget()
        parts = (
            self._leave,
            self._switch,
            self.restart,
            None,
            self.previous,
            self.count,
            self.next,
        )
        foot.setLayout(row(*parts, spacing=6))
        return foot

    def _offer_others(self) -> None:
        self.others.popup(self._switch.mapToGlobal(self._switch.rect().topRight()))

    def _shortcut(self, keys: str, act: Callable[[], object]) -> QShortcut:
        shortcut = QShortcut(QKeySequence(keys), self)
        shortcut.activated.connect(act)
        # The window's own Esc is live while samples are selected.
        shortcut.activatedAmbiguously.connect(act)
        return shortcut

    @property
    def step(self) -> Step:
        return self.draft.lesson.steps[self.position]

    def open(self, lesson: Lesson, path: Path) -> None:
        self._keep()
        self.draft, self.position, self.editing = Draft(lesson, path), 0, False
        self._show_step()

    def present(self, presenting: bool) -> None:
        if presenting != self.presenting and self._keep():
            self.presenting, self.editing = presenting, False
            self._escape.setEnabled(presenting)
            self._show_words()
            self.presenting_changed.emit(presenting)

    def edit(self, editing: bool) -> None:
        """While editing, the scene on view and the words in the fields become the step."""
        if self._keep():
            self.editing = editing
            self._show_words()
            self._keep_soon()
        self._edit.setChecked(self.editing)

    def hideEvent(self, event: QHideEvent) -> None:
        self._keep()
        if not event.spontaneous() and self.window().isVisible():
            self.present(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._scale()

    def _turn(self, steps: int) -> None:
        if 0 <= self.position + steps < len(self.draft.lesson.steps) and self._keep():
            self.position += steps
            self._show_step()

    def _show_step(self) -> None:
        self._messages.clear()
        kind = type(self.step.scene)
        if kind not in self._stages:
            stage = self._stages[kind] = _STAGES[kind](self._messages)
            stage.changed.connect(self._stage_changed)
            self._stack.addWidget(stage)
        self.stage = self._stages[kind]
        self._stack.setCurrentWidget(self.stage)
        self.stage.open(self.step.scene)
        self._scene_kept = self.stage.scene()
        self._show_words()

    def _show_words(self) -> None:
        lesson = self.draft.lesson
        count = len(lesson.steps)
        self.title.setText(lesson.title)
        self.count.setText(f"{self.position + 1} of {count}")
        widget: QWidget
        self.previous.setEnabled(self.position > 0)
        self.next.setEnabled(self.position + 1 < count)
        for widget in (self.previous, self.count, self.next):
            widget.setVisible(count > 1)
        for widget in (self.editor, *self._writing):
            widget.setVisible(self.editing)
        self._writing[1].setEnabled(count > 1)
        self._edit.setChecked(self.editing)
        for widget in (self.restart, self.script, self._gif):
            widget.setVisible(not self.editing)
        self._bar.setVisible(not self.presenting)
        self._leave.setVisible(self.presenting)
        self._switch.setVisible(self.presenting)
        self.editor.show_step(lesson, self.step)
        self._scale()
        self.script.show_step(self.step)

    def _scale(self) -> None:
        """Let the type grow with the window, and more so in a presentation."""
        zoom = max(0.8 if self.presenting else 1, min(self.width() / 1340, self.height() / 740))
        words, figures, width = (22, 17, 400) if self.presenting else (16, 13, 310)
        self._card.setFixedWidth(round(width * zoom))
        self.script.set_type_size(round(words * zoom))
        for stage in self._stages.values():
            stage.set_type_size(round(figures * zoom))

    def _stage_changed(self) -> None:
        self._gif.setEnabled(self.stage.has_run)
        self._keep_soon()

    def _keep_soon(self) -> None:
        if self.editing:
            self._keeping.start()

    def _attempt(self, change: Callable[[], object]) -> bool:
        try:
            change()
        except (InputError, OSError) as error:
            self._messages.error("writing", f"Not kept: {str(error).rstrip('.')}.")
            return False
        self._messages.clear("writing")
        return True

    def _keep(self) -> bool:
        """Take the edits into the draft. Return False if they cannot be."""
        self._keeping.stop()

        def take() -> None:
            step, scene = self.editor.written(self.step), self.stage.scene()
            if scene != self._scene_kept:
                step, self._scene_kept = with_scene(step, scene), scene
            self.draft.splice(self.position, self.position + 1, step)
            self.draft.lesson = replace(self.draft.lesson, title=self.editor.lesson_title.text())
            self.title.setText(self.draft.lesson.title)
            self.draft.keep()

        return not self.editing or self._attempt(take)

    def _add_step(self) -> None:
        after = self.position + 1
        fresh = with_scene(Step("New step", plane=Plane()), self.stage.scene())
        if self._keep() and self._attempt(partial(self.draft.splice, after, after, fresh)):
            self._turn(1)

    def _delete_step(self) -> None:
        self.draft.splice(self.position, self.position + 1)
        self.position = max(self.position - 1, 0)
        self._show_step()

    def _discard(self) -> None:
        answer = QMessageBox.question(self, "Discard changes", "Discard all that is not saved?")
        if answer == QMessageBox.StandardButton.Yes and self._attempt(self.draft.discard):
            self.editing = False
            self.closed.emit()

    def _save(self) -> None:
        if not self._keep():
            return
        name = _file_name(self.draft.lesson.title, LESSON_SUFFIX)
        path = dialogs.choose_save(self, "Save the lesson", name, LESSON_FILTER)
        if path and self._attempt(partial(self.draft.save, path)):
            self.notified.emit(f"Saved {path.name}")

    def _save_gif(self) -> None:
        if self.filming.task.running:
            self.notified.emit("One animation is still being saved.")
            return
        name = _file_name(self.step.title, ".gif")
        path = dialogs.choose_save(self, "Save the run", name, "Animated GIF (*.gif)")
        if path and self.stage.has_run:
            saved = partial(self.notified.emit, f"Saved {path.name}")
            self.filming.start(self.stage.film(), path, saved)


def _file_name(title: str, suffix: str) -> str:
    return ("-".join(re.findall(r"\w+", title.lower())) or "lesson") + suffix
