"""The expert settings of one block: its dissimilarity and its scaling."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFormLayout, QSpinBox

from lvqstudio.dissimilarities import DISSIMILARITIES, dissimilarity_named
from lvqstudio.dissimilarities.divergences import LARGEST_GAMMA
from lvqstudio.gui.widgets.basics import FoldOut, button, label
from lvqstudio.model.recipe import BlockRecipe
from lvqstudio.study.blocks import options_of

_SCOPES = {
    "shared": "For all classes",
    "class": "For each class",
    "prototype": "For each prototype",
}
_SCALINGS = {"none": "None", "standard": "Standardised", "root": "Roots, standardised"}
_MOST_RANK = 9999


class ComparisonForm(FoldOut):
    chosen = Signal(object, str, bool)
    """The dissimilarity, the scaling, and whether they are meant for every block."""

    def __init__(self) -> None:
        super().__init__()
        self._block: BlockRecipe | None = None
        self.kind = _choice({name: kind.title for name, kind in DISSIMILARITIES.items()})
        self.kind.setAccessibleName("Dissimilarity")
        self.scope, self.scaling = _choice(_SCOPES), _choice(_SCALINGS)
        self.gamma = QDoubleSpinBox(maximum=LARGEST_GAMMA, singleStep=0.25)
        self.gamma.setToolTip("0 is Kullback-Leibler, 1 is Cauchy-Schwarz; more stresses the peaks")
        self.rank = QSpinBox(maximum=_MOST_RANK)
        self.rank.setSpecialValueText("Full")
        self.rank.setToolTip("How many directions the learned matrix may use")
        self.all_button = button("Use for all blocks", lambda: self._choose(everywhere=True))
        self.note = label(role="hint", wrap=True)
        self._options = {"gamma": self.gamma, "rank": self.rank, "scope": self.scope}
        self.form.setContentsMargins(0, 0, 0, 0)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.form.addRow(self.note)
        self.form.addRow(self.kind)
        self.form.addRow("γ", self.gamma)
        self.form.addRow("Rank", self.rank)
        self.form.addRow("Learned", self.scope)
        self.form.addRow("Scaling", self.scaling)
        self.form.addRow(self.all_button)
        self.kind.activated.connect(self._kind_picked)
        for box in (self.scope, self.scaling):
            box.activated.connect(lambda: self._choose())
        for number in (self.gamma, self.rank):
            number.setKeyboardTracking(False)
            number.valueChanged.connect(lambda: self._choose())

    def show_block(self, block: BlockRecipe | None, title: str) -> None:
        self._block = block
        self.note.setText(f"Dissimilarity for {title}" if block else "Tick the block to set it up.")
        options = options_of(block.dissimilarity) if block else {}
        for name, widget in self._options.items():
            self.form.setRowVisible(widget, name in options)
        for each in (self.kind, self.all_button):
            self.form.setRowVisible(each, block is not None)
        self.form.setRowVisible(self.scaling, bool(block and block.dissimilarity.standardisable))
        if block:
            self.kind.setCurrentIndex(self.kind.findData(block.dissimilarity.name))
            self.scope.setCurrentIndex(self.scope.findData(block.dissimilarity.scope))
            self.scaling.setCurrentIndex(self.scaling.findData(block.scaling))
            with QSignalBlocker(self.gamma), QSignalBlocker(self.rank):
                self.gamma.setValue(options.get("gamma", 0))
                self.rank.setValue(options.get("rank") or 0)

    def _kind_picked(self) -> None:
        name = self.kind.currentData()
        if self._block and name != self._block.dissimilarity.name:
            # A divergence has no scaling to pass on, and raw columns seldom share a unit.
            scaling = (
                self._block.scaling if self._block.dissimilarity.standardisable else "standard"
            )
            self.chosen.emit(dissimilarity_named(name), scaling, False)

    def _choose(self, everywhere: bool = False) -> None:
        if self._block is None:
            return
        shown = {
            "gamma": self.gamma.value(),
            "rank": self.rank.value() or None,
            "scope": self.scope.currentData(),
        }
        old = self._block.dissimilarity
        options = {name: shown.get(name, value) for name, value in options_of(old).items()}
        new = dissimilarity_named(old.name, **options)
        self.chosen.emit(new, self.scaling.currentData(), everywhere)


def _choice(titles: dict[str, str]) -> QComboBox:
    box = QComboBox()
    for name, title in titles.items():
        box.addItem(title, name)
    return box
