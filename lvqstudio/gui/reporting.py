"""Saving the current run's report while the window goes on."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from lvqstudio.common.progress import Progress
from lvqstudio.gui.exporting import write_file
from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets import dialogs
from lvqstudio.reports.subject import Subject
from lvqstudio.study.comparing import paper_runs

if TYPE_CHECKING:
    from lvqstudio.reports.document import Drawing

REPORT_FILTER = "PDF (*.pdf);;Web page (*.html)"


def save_report(parent: QWidget, session: Session) -> None:
    """Ask where to save the report, and write it."""
    if (subject := _subject(session)) is None:
        return
    name = f"{subject.dataset.title} report.pdf"
    if path := dialogs.choose_save(parent, "Save report", name, REPORT_FILTER):
        _write(session, subject, path)


def _subject(session: Session) -> Subject | None:
    study, run, prepared = session.study, session.run, session.prepared
    if study is None or run is None:
        return None
    return Subject(
        run,
        study.source,
        prepared.measured.dataset if prepared else study.loaded,
        data_changed=prepared is not None and prepared.data_key != run.data_key,
        colours=study.classes,
        other_runs=tuple(r for r in study.runs if r is not run and r.data_key == run.data_key),
        paper_runs=paper_runs(study, run.data_key),
    )


def _write(session: Session, subject: Subject, path: Path) -> None:
    drawings: dict[str, Drawing] = {}

    def begin(progress: Progress) -> Iterator[tuple[str, Drawing]]:
        from lvqstudio.reports.drawings import draw_figures

        progress("Scoring", 0, len(subject.summary.curves))
        return draw_figures(subject)

    def draw_next(figures: Iterator[tuple[str, Drawing]]) -> None:
        # A turn through the task after each figure lets the window paint, and the user cancel.
        if drawn := next(figures, None):
            drawings.update([drawn])
            session.writing.start(lambda _: figures, draw_next)
        else:
            write_file(session, path, finish)

    def finish(progress: Progress) -> None:
        from lvqstudio.reports.writing import write_report

        write_report(path, subject, drawings, progress)

    session.writing.start(begin, draw_next)
