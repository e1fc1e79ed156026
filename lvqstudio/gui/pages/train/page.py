"""The Train page: a live run, which ends in a cross-validated model."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QButtonGroup, QScrollArea, QSizePolicy, QStackedWidget, QWidget

from lvqstudio.features.weights import weights_path
from lvqstudio.gui.pages.base import Page
from lvqstudio.gui.pages.train.player import Player, State
from lvqstudio.gui.pages.train.settings import SettingsPanel
from lvqstudio.gui.pages.train.status import Status
from lvqstudio.gui.pages.train.tabs import Tabs
from lvqstudio.gui.pages.train.transport import Transport
from lvqstudio.gui.session import Session
from lvqstudio.gui.weights import ensure_weights
from lvqstudio.gui.widgets.basics import Card, EmptyState, button, column, row
from lvqstudio.study.frames import Frame, frame_of_model

_SIDE_LINES = 17
_INVITATION = (
    "Press Play to watch it learn",
    "Each class gets a few prototypes: typical examples that move until they tell the classes "
    "apart. The model also learns which features matter. Then it is tested on samples that it has "
    "not seen.",
)


class TrainPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.player = Player(session, self.new_task("training"), self.new_task("recalling"))
        self._looking = self.new_task("looking")
        self._looked_at: tuple[object, object] = (None, None)
        self._model_frame: Frame | None = None
        self.transport, self.status = Transport(self.player), Status(session, self.player)
        self.settings, self.tabs = SettingsPanel(session), Tabs(session)

        self.live_button, self.model_button = button("Live run"), button("Current model")
        self.live_button.setToolTip("The run that you watched, which holds out some samples")
        self.model_button.setToolTip("The model that Save and Diagnose use")
        sources = QButtonGroup(self)
        for source in (self.live_button, self.model_button):
            source.setCheckable(True)
            sources.addButton(source)
        self.live_button.setChecked(True)
        sources.buttonClicked.connect(self._show)
        self.invitation = EmptyState("play-circle-outline", *_INVITATION)
        self._stage = QStackedWidget()
        self._stage.addWidget(self.invitation)
        self._stage.addWidget(self.tabs)
        self._stage.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        top = row((self.transport, 1), row(self.live_button, self.model_button, spacing=2))
        main = column(top, self.status, (self._stage, 1))
        self.content.setLayout(row(self._side(), (main, 1), spacing=12))

        self.setFocusProxy(self.transport.play_button)
        self.transport.used.connect(self._watch_live)
        self.player.changed.connect(self._show)
        self.settings.expert.toggle.clicked.connect(self._share_side)

    def _side(self) -> QWidget:
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(self.settings)
        self._recipe = Card(self._scroll, margin=10)
        side = QWidget()
        self._side_width = _SIDE_LINES * self.fontMetrics().height()
        side.setFixedWidth(self._side_width)
        side.setLayout(column(self._recipe, (self.tabs.prototypes, 1)))
        return side

    def refresh(self) -> None:
        has_study = self.session.study is not None
        self._recipe.setVisible(has_study)
        self.transport.setEnabled(has_study)
        self.settings.refresh()
        self._share_side()
        photos = self.session.study.recipe.photos if self.session.study else None
        if photos and "deep" in photos.blocks and not weights_path():
            fetch = partial(ensure_weights, self, self.session, self.session.measure)
            text = "The deep features need weights that are not on this machine."
            self.messages.warning("weights", text, ("Get them…", fetch))
        else:
            self.messages.clear("weights")
        self._show()

    def forget(self) -> None:
        self.player.reset()
        self.tabs.clear_frame()
        self._looked_at, self._model_frame = (None, None), None

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show()

    def _lack(self) -> tuple[str, str, str] | None:
        return None if self.session.model else super()._lack()

    def _share_side(self) -> None:
        """Give the settings the height that they need, or the whole side for the expert's."""
        whole = self.settings.expert.is_open and self.session.study is not None
        self.tabs.prototypes.setVisible(not whole)
        layout, width = self.settings.layout(), self._side_width - 22
        assert layout is not None
        layout.activate()
        self._scroll.setMinimumHeight(0 if whole else layout.totalHeightForWidth(width))
        self._scroll.setMaximumHeight(
            self.maximumHeight() if whole else self._scroll.minimumHeight()
        )

    def _watch_live(self) -> None:
        self.live_button.setChecked(True)
        self._show()

    def _show(self) -> None:
        if not self.isVisible():
            return
        player, live, model = self.player, self.player.live, self.session.model
        has_run = player.state is not State.IDLE
        self.live_button.setVisible(has_run and model is not None)
        self.model_button.setVisible(model is not None)
        if not has_run or model is None:
            (self.live_button if model is None else self.model_button).setChecked(True)
        self.status.refresh()
        if self.live_button.isChecked() and live and player.frame:
            upto = player.epoch + 1 if player.state is not State.FINISHED else None
            history = np.array(live.epochs[:upto])
            self.tabs.show_frame(player.frame, history, player.epoch, live.length)
        elif self.model_button.isChecked() and (frame := self._frame_of_model()):
            cost, error = (frame.model.history.get(name, ()) for name in ("cost", "error"))
            history = np.column_stack([cost, error, np.full(len(cost), np.nan)])
            self.tabs.show_frame(frame, history, len(cost) - 1, len(cost) - 1)
        else:
            self.tabs.clear_frame()
            waiting = ("One moment…", "") if has_run or model else _INVITATION
            self.invitation.set_text(*waiting)
        self._stage.setCurrentWidget(self.tabs if self.tabs.sight else self.invitation)

    def _frame_of_model(self) -> Frame | None:
        """Return the current model's frame, or None while it is made in the background."""
        model, prepared, run = self.session.model, self.session.prepared, self.session.run
        if model and (model.network, prepared) != self._looked_at:
            self._looked_at, self._model_frame = (model.network, prepared), None
            nearest = run.prototype_names if run else ()
            like = self.player.frame.projection if self.player.frame else None
            self._looking.start(
                lambda _: frame_of_model(model, prepared, nearest, like), self._looked
            )
        return self._model_frame

    def _looked(self, frame: Frame) -> None:
        self._model_frame = frame
        self._show()
