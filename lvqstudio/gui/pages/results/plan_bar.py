"""How scores are to be measured, and the button that measures them."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox, QWidget

from lvqstudio.evaluation.folds import MOST_FOLDS, MOST_REPEATS, NO_GROUP
from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets.basics import Card, button, label, row


def narrow_combo(name: str, letters: int) -> QComboBox:
    """Return a list of choices whose width does not follow the user's words."""
    combo = QComboBox(minimumContentsLength=letters)
    combo.setAccessibleName(name)
    combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return combo


class PlanBar(Card):
    def __init__(self, session: Session) -> None:
        self._session = session
        self.folds = QSpinBox(minimum=2, maximum=MOST_FOLDS)
        self.folds.setToolTip("Each part is tested by a model that learned from the other parts.")
        self.repeats = QSpinBox(minimum=1, maximum=MOST_REPEATS)
        self.repeats.setToolTip("How often the samples are dealt into folds anew.")
        for count in (self.folds, self.repeats):
            count.setKeyboardTracking(False)
        self.group = narrow_combo("Hold out whole groups", 9)
        self.group.setToolTip(
            "Samples of one group stay in one fold. Automatic takes the farm or the plant, if any."
        )
        self.copies = QCheckBox("Copies together")
        self.copies.setToolTip("A copy on both sides of a test would flatter the score.")
        self.split = QCheckBox("Own test split")
        self.split.setToolTip("Test on the samples that the data sets aside, and not in folds.")
        self.start = button("", session.build, role="primary", icon="check-decagram-outline")
        named: dict[str, QWidget] = {
            "Folds": self.folds,
            "Repeats": self.repeats,
            "Groups": self.group,
        }
        line = row(spacing=6)
        for name, field in named.items():
            caption = label(name)
            caption.setBuddy(field)
            field.setAccessibleName(name)
            line.addWidget(caption)
            line.addWidget(field)
            line.addSpacing(6)
        super().__init__(row(line, self.copies, self.split, None, self.start, spacing=10), margin=8)
        self.body.setContentsMargins(12, 7, 8, 7)
        self.folds.valueChanged.connect(lambda count: self._change(folds=count))
        self.repeats.valueChanged.connect(lambda count: self._change(repeats=count))
        self.group.activated.connect(lambda _: self._change(group_by=self.group.currentData()))
        self.copies.clicked.connect(lambda on: self._change(keep_copies_together=on))
        self.split.clicked.connect(self._use_split)
        session.building.busy_changed.connect(self.start.setDisabled)

    def refresh(self) -> None:
        study, prepared = self._session.study, self._session.prepared
        self.setVisible(study is not None)
        if study is None:
            return
        plan, groups = study.plan, prepared.samples.groups if prepared else study.dataset.groups
        with QSignalBlocker(self.folds), QSignalBlocker(self.repeats):
            self.folds.setValue(plan.folds)
            self.repeats.setValue(plan.repeats)
        choices = {None: "Automatic", NO_GROUP: "None"}
        choices |= {name: name for name in (*groups, plan.group_by) if name and name != NO_GROUP}
        self.group.clear()
        for value, text in choices.items():
            self.group.addItem(text, value)
        self.group.setCurrentIndex(list(choices).index(plan.group_by))
        has_split = not {"test", "validation"}.isdisjoint(groups.get("split", ()))
        on_split = has_split and plan.use_test_split and plan.group_by is None
        self.copies.setChecked(plan.keep_copies_together)
        self.split.setVisible(has_split)
        self.split.setChecked(on_split)
        for field in (self.folds, self.repeats, self.group):
            field.setEnabled(not on_split)
        self.start.setText("Train and test" if on_split else "Cross-validate")
        self.start.setDisabled(self._session.building.running)

    def _use_split(self, used: bool) -> None:
        self._change(use_test_split=used, group_by=None)

    def _change(self, **choices: object) -> None:
        if study := self._session.study:
            plan = replace(study.plan, **choices)  # type: ignore[arg-type]
            if plan != study.plan:
                self._session.change(replace(study, plan=plan), "Change the test plan")
