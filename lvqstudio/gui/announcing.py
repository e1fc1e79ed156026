"""Telling the user that a run they asked for has become the current model."""

from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets.messages import Action, Messages


def announce_run(messages: Messages, session: Session, action: Action | None = None) -> None:
    """Show the current run's score as the message "score", with any doubts about it."""
    run = session.run
    assert run is not None
    score = run.validation.scores.balanced_accuracy
    text = (
        f"The current model is now “{run.name}”. Balanced accuracy: {score.value:.1%} "
        f"({score.low:.1%} to {score.high:.1%}), from {run.validation.description}."
    )
    say = messages.warning if run.cautions else messages.info
    say("score", " ".join([text, *(caution.message for caution in run.cautions)]), action)
