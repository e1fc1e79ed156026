"""What the run is doing, and the score once there is one."""

from PySide6.QtWidgets import QWidget

from lvqstudio.gui.pages.train.player import Player, State
from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets.basics import Card, ElidedLabel, IconLabel, button, column, label, row


class Status(Card):
    def __init__(self, session: Session, player: Player) -> None:
        super().__init__(margin=0)
        self._session, self._player = session, player
        self.score = label(role="figure")
        self.headline, self.detail = ElidedLabel(role="heading"), ElidedLabel(role="hint")
        self._doubts: list[str] = []
        self._cautions = QWidget()
        self.next_button = button(
            "See the results", lambda: session.page_requested.emit("results"), role="primary"
        )
        words = column(None, self.headline, self.detail, None, spacing=1)
        self.body.addLayout(row(self.score, (words, 1), self.next_button, spacing=14))
        self.body.addWidget(self._cautions)
        self.body.setSpacing(3)
        self.body.setContentsMargins(14, 7, 12, 7)
        self.setMinimumHeight(4 * self.fontMetrics().height())

    def refresh(self) -> None:
        session, model, run = self._session, self._session.model, self._session.run
        doing = self._activity()
        scored = not doing and model is not None and bool(model.scores)
        doubts = []
        if model and scored:
            self.score.setText(f"{100 * model.scores['balanced_accuracy']:.1f} %")
            # One line has room for what is wrong; the Results page says what to do about it.
            cautions = run.cautions if run else ()
            doubts = ["".join(each.message.partition(". ")[:2]).strip() for each in cautions]
            if not run and model.cautions:
                doubts.append("Its data gave reason to doubt this score.")
            if model.synthetic:
                doubts.append("The data is synthetic, so this says nothing about real leaves.")
            if run and (reason := session.why_stale(run)):
                doubts.insert(0, f"Out of date: {reason}. Press Play to train again.")
            count = int(model.prototype_counts.sum())
            on_all = run and count == len(run.validation.names)
            doing = (
                f"right on unseen {self._noun}, as a mean over the classes",
                f"By {model.validation}. {'Then refitted on all' if on_all else 'Trained on'} "
                f"{count:,} {self._noun}.",
            )
        elif model and not doing:
            doing = "This model has no score", "It was never tested on unseen samples."
        headline, detail = doing or ("Ready to train", self._material())
        self.headline.setText(headline)
        self.detail.setText(detail)
        self._show_doubts(doubts)
        self.score.setVisible(scored)
        self.next_button.setVisible(scored and run is not None)

    def _show_doubts(self, doubts: list[str]) -> None:
        if doubts != self._doubts:
            self._doubts, old, self._cautions = doubts, self._cautions, QWidget()
            lines = (row(IconLabel("alert", "warning", 15), (ElidedLabel(d), 1)) for d in doubts)
            self._cautions.setLayout(column(*lines, spacing=1))
            self.body.replaceWidget(old, self._cautions)
            old.hide()
            old.deleteLater()
        self._cautions.setVisible(bool(doubts))

    @property
    def _noun(self) -> str:
        owner = self._session.model if self._session.study is None else self._session.study
        return "photos" if owner and owner.recipe.photos else "rows"

    def _material(self) -> str:
        if (prepared := self._session.prepared) is None:
            return f"The {self._noun} are not measured yet, but you can press Play already."
        samples = prepared.samples
        count = len(samples.classes)
        return f"{len(samples):,} {self._noun} in {count} {'class' if count == 1 else 'classes'}."

    def _activity(self) -> tuple[str, str] | None:
        player, noun = self._player, self._noun
        if player.is_under_way and not self._session.prepared:
            return f"Measuring the {noun}…", "Training starts as soon as that is done."
        if player.is_under_way and not player.frame:
            return "Starting…", "Placing the first prototypes."
        if player.is_under_way and player.frame:
            share = player.frame.cast.held_out.mean()
            return (
                "Learning…" if player.state is State.PLAYING else "Paused",
                f"This live run holds out {share:.0%} of the {noun}, to show how it does on new "
                "ones.",
            )
        if self._session.building.running:
            return (
                "Cross-validating and refitting…",
                "The recipe is tested on every fold, then trained again to make the model.",
            )
        if player.state is State.STOPPED:
            return "Stopped", "This run made no model. Play starts a new one."
        return None
