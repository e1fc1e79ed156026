"""The samples, their classes, and what is wrong with them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QCursor, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from lvqstudio.data.dataset import UNLABELLED, Finding, PhotoSet, Skipped
from lvqstudio.data.spelling import counted
from lvqstudio.gui.pages.base import Page
from lvqstudio.gui.pages.data.browser import Browser
from lvqstudio.gui.pages.data.classes import ClassList
from lvqstudio.gui.pages.data.editing import Editor
from lvqstudio.gui.pages.data.findings import SKIPPED, FindingList
from lvqstudio.gui.pages.data.score_dialog import ScoreDialog
from lvqstudio.gui.session import Session
from lvqstudio.gui.source_dialog import choose_labels
from lvqstudio.gui.widgets.basics import Card, ElidedLabel, button, column, label, row
from lvqstudio.plots import theme
from lvqstudio.study.browsing import Overview, noun_for
from lvqstudio.study.locating import MISSING
from lvqstudio.study.scoring import score_columns

_NUMBER_KEYS = 9


class DataPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.editor = Editor(session, self)
        self.browser = Browser(session, self.new_task("browsing"))
        self.classes, self.findings = ClassList(), FindingList()
        self._checked: tuple[Finding, ...] = ()
        self._unreadable: tuple[Skipped, ...] = ()
        self._counting = self.new_task("counting")
        self._offered: list[str] = []
        self.content.setLayout(row(self._side(), (self._middle(), 1), spacing=12))
        self._add_keys()
        self.classes.ticked.connect(self.editor.use_class)
        self.classes.itemSelectionChanged.connect(self._classes_chosen)
        self.findings.samples_requested.connect(lambda f: self.browser.show_only(f.samples))
        self.findings.remedy_requested.connect(self._remedy)
        self.browser.reset.connect(self.classes.clearSelection)
        self.browser.shown.connect(self._show_selection)
        session.selection_changed.connect(self._show_selection)

    def _side(self) -> QWidget:
        self.summary, self.checking = label(role="hint", wrap=True), label(role="hint", wrap=True)
        self.rename_button = button("Rename…", self._rename, role="flat")
        self.rename_button.setToolTip("Rename the chosen class, or merge several (F2)")
        heading = row(label("Classes", "heading"), None, self.rename_button)
        classes = Card(heading, self.classes, self.summary)
        classes.body.setSpacing(4)
        classes.body.setContentsMargins(12, 6, 12, 10)
        side = QWidget()
        side.setFixedWidth(310)
        findings = Card(self.checking, (self.findings, 1), title="Findings")
        side.setLayout(column(classes, (findings, 1), spacing=10))
        return side

    def _middle(self) -> QWidget:
        editor, browser = self.editor, self.browser
        self.data_menu, self.class_menu = QMenu(self), QMenu(self)
        self.commands = {
            name: self.data_menu.addAction(text, act)
            for name, text, act in (
                (
                    "folder",
                    "Add a &folder of photos…",
                    partial(editor.add_folder, self._offer_class),
                ),
                ("sheet", "Add a label &sheet…", editor.add_sheet),
                ("labels", "Choose the &labels…", partial(choose_labels, self, self.session)),
                ("score", "Make &classes from a score…", self._cut_score),
                ("export", "&Export labels…", editor.export),
            )
        }
        self.data_button = button("Add, label, export")
        self.data_button.setMenu(self.data_menu)
        self.data_button.setStyleSheet("padding-right: 22px")
        browser.tools.addWidget(self.data_button)
        self.class_menu.aboutToShow.connect(self._fill_class_menu)
        self.label_button = button("Set class", icon="tag-outline")
        self.label_button.setMenu(self.class_menu)
        self.label_button.setStyleSheet("padding-right: 22px")
        self.label_button.setToolTip("Give the selection a class (L, or the class's number)")
        self.exclude_button = button("Exclude", self._exclude, icon="eye-off-outline")
        self.exclude_button.setToolTip("Leave the selection out of training, or put it back (Del)")
        self.count = ElidedLabel(role="hint")
        self.train_button = button(
            "Next: Train", lambda: self.session.page_requested.emit("train"), role="primary"
        )
        foot = row(
            self.label_button,
            self.exclude_button,
            self.count,
            browser.show_all,
            None,
            self.train_button,
        )
        middle = QWidget()
        middle.setLayout(column((browser, 1), foot))
        return middle

    def _add_keys(self) -> None:
        views = self.browser.views
        _key(views, "Del", self._exclude)
        _key(views, "Backspace", self._exclude)
        _key(views, "L", self.label_button.click)
        for number in range(_NUMBER_KEYS):
            _key(views, str(number + 1), partial(self._label_by_number, number))
        _key(self, "F2", self._rename)
        _key(self, "Ctrl+F", self.browser.search.setFocus)
        views.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        views.customContextMenuRequested.connect(
            lambda: self.class_menu.popup(QCursor.pos()) if self.browser.selected() else None
        )

    def forget(self) -> None:
        self._checked = self._unreadable = ()
        self.classes.forget()
        self.findings.set_findings((), "")
        self.browser.forget()

    def refresh(self) -> None:
        session, study = self.session, self.editor.study
        data = study.loaded
        if prepared := session.prepared:
            self._checked = tuple(f for f in prepared.findings if f not in data.findings)
            self._unreadable = prepared.measured.dataset.skipped[len(data.skipped) :]
        elif not session.preparing.running:
            self._checked = self._unreadable = ()
        checked, unreadable = self._checked, {left.path for left in self._unreadable}
        self._counting.start(lambda _: Overview.of(study, checked, unreadable), self._show_overview)
        self.browser.refresh(unreadable)
        for name in ("folder", "sheet"):
            self.commands[name].setVisible(isinstance(data, PhotoSet))
        self.commands["labels"].setVisible(bool(study.source.paths))
        self._show_banners()

    def _show_overview(self, overview: Overview) -> None:
        session, study, findings = self.session, overview.study, list(overview.findings)
        noun = noun_for(study)
        self.classes.show_overview(overview)
        self._classes_chosen()
        if skipped := self._skipped():
            findings.append(Finding(SKIPPED, self._describe(skipped)))
        self.findings.set_findings(findings, noun)
        verdict = "" if findings else "The checks found no copies and no shortcuts."
        checking = "Checking for copies and shortcuts…" if session.preparing.running else ""
        self.checking.setText(verdict if session.prepared else checking)
        self.checking.setVisible(bool(self.checking.text()))

        used = len(set(study.classes) - study.edits.unused_classes)
        self.summary.setText(
            f"Training uses {overview.in_use:,} of {counted(len(study.loaded), noun)}."
            if used > 1
            else f"Training needs two classes. Tick them, or select {noun}s and set their class."
        )
        self.train_button.setEnabled(used > 1)

    def _show_banners(self) -> None:
        session = self.session
        self.messages.clear("synthetic", "unmeasured")
        if self._offered and not self._still_unlabelled(self._offered):
            self._offered = []
            self.messages.clear("added")
        if self.editor.study.loaded.synthetic:
            text = "This data is synthetic. A model trained on it says nothing about real crops."
            self.messages.info("synthetic", text)
        if not (session.prepared or session.preparing.running):
            text = "The samples are not measured, so they have not been checked."
            self.messages.warning("unmeasured", text, ("Measure them", session.measure))

    def _skipped(self) -> tuple[Skipped, ...]:
        return (*self._unreadable, *self.editor.study.loaded.skipped)

    def _describe(self, skipped: tuple[Skipped, ...]) -> str:
        more = f" {len(skipped) - 1:,} more left out." if len(skipped) > 1 else ""
        return f"Left out: {skipped[0].path}. {skipped[0].reason}{more}"

    def _show_selection(self) -> None:
        if (study := self.session.study) is None:
            return
        names, shown, total = self.browser.selected(), len(self.browser.names), len(study.loaded)
        self.count.setVisible(self.browser.views.currentWidget() is not self.browser.skipped)
        text = f"{f'{shown:,} of ' if shown != total else ''}{counted(total, noun_for(study))}"
        self.count.setText(f"{text}, {len(names):,} selected" if names else text)
        back = bool(names) and study.edits.excluded.issuperset(names)
        self.exclude_button.setText("Include" if back else "Exclude")
        for each in (self.label_button, self.exclude_button):
            each.setEnabled(bool(names))

    def _classes_chosen(self) -> None:
        chosen = frozenset(self.classes.chosen())
        self.rename_button.setText("Merge…" if len(chosen) > 1 else "Rename…")
        self.rename_button.setEnabled(bool(chosen))
        if chosen != self.browser.view.classes:
            self.browser.narrow(classes=chosen)

    def _fill_class_menu(self) -> None:
        menu, editor, names = self.class_menu, self.editor, self.browser.selected()
        menu.clear()
        for index, name in enumerate(editor.study.classes):
            key = f"\t{index + 1}" if index < _NUMBER_KEYS else ""
            text = f"{name.replace('&', '&&')}{key}"
            menu.addAction(theme.class_icon(index), text, partial(editor.relabel, names, name))
        menu.addSeparator()
        menu.addAction("&New class…", partial(editor.relabel_as_new, names))
        menu.addAction("No class", partial(editor.relabel, names, UNLABELLED))

    def _label_by_number(self, index: int) -> None:
        for name in self.editor.study.classes[index : index + 1]:
            self.editor.relabel(self.browser.selected(), name)

    def _exclude(self) -> None:
        self.editor.toggle_excluded(self.browser.selected())

    def _rename(self) -> None:
        if chosen := self.classes.chosen():
            self.editor.rename(chosen)

    def _offer_class(self, names: list[str], name: str) -> None:
        """Ask, because a folder's name may be a class, or just a farm or a month."""

        def label_them() -> None:
            self.messages.clear("added")
            self.editor.relabel(self._still_unlabelled(names), name)

        self.browser.show_only(tuple(names))
        self.session.select(names, "Added")
        self._offered = names
        text = f"{counted(len(names), 'photo')} came without a class. Is it the folder's name?"
        self.messages.info("added", text, (f"Label as “{name.replace('&', '&&')}”", label_them))

    def _still_unlabelled(self, names: list[str]) -> list[str]:
        labels, rows = self.editor.study.dataset.labels, self.editor.study.rows
        return [name for name in names if name in rows and labels[rows[name]] == UNLABELLED]

    def _cut_score(self) -> None:
        if columns := score_columns(self.editor.study):
            ScoreDialog(self, self.session, columns).open()
        else:
            text = "No column holds a score. Add a label sheet with one, such as severity 1 to 5."
            self.messages.info("score", text, ("Close", partial(self.messages.clear, "score")))

    def _remedy(self, code: str) -> None:
        if code == SKIPPED:
            self.browser.list_skipped(self._skipped())
            self._show_selection()
        elif code == MISSING:
            self.editor.locate()
        else:
            choose_labels(self, self.session)


def _key(widget: QWidget, key: str, act: Callable[[], object]) -> None:
    action = QAction(widget)
    action.setShortcut(QKeySequence(key))
    action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    action.triggered.connect(lambda: act())
    widget.addAction(action)
