"""Writing a report to a file."""

from collections.abc import Mapping
from pathlib import Path

from lvqstudio.common.files import atomic_write
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.reports.contents import compose
from lvqstudio.reports.document import Drawing
from lvqstudio.reports.pdf import as_pdf
from lvqstudio.reports.subject import Subject
from lvqstudio.reports.web import as_html


def write_report(
    path: Path, subject: Subject, drawings: Mapping[str, Drawing], progress: Progress = no_progress
) -> None:
    """Write a PDF if the name ends so, and otherwise HTML. Any thread may do this."""
    render = as_pdf if path.suffix.lower() == ".pdf" else as_html
    content = render(compose(subject, drawings, progress), progress)
    with atomic_write(path) as file:
        file.write(content)
