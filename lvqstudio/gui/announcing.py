"""Telling the user that a run they asked for has become the current model."""

from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets.messages import Action, Messages


def announce_run(messages: Messages, session: Session, action: Action | None = None) -> None:
    """Show the current run's score as the message "score", with any doubts about it."""
    run = session.run
    assert run is not None
    score = run.validation.scores.balanced_accuracy
    text = (
        f"New model “{run.name}”: balanced accuracy {score.value:.1%} "
        f"({score.low:.1%} to {score.high:.1%}), from {run.validation.description}."
    )
    doubts = [each.message for each in run.cautions if not each.code.endswith("-shortcut")]
    if len(doubts) < len(run.cautions):
        doubts.append("It may use a shortcut, such as the camera or the background.")
    say = messages.warning if run.cautions else messages.info
    say("score", " ".join([text, *doubts]), action)
