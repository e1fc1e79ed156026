"""The sheets that a study was read from, and the sheet of its labels."""

from pathlib import Path

from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.dataset import PhotoSet
from lvqstudio.data.folders import list_files
from lvqstudio.data.spelling import made_unique
from lvqstudio.data.writing import refuse_inputs, write_sheet
from lvqstudio.study.study import Study


def refuse_own_files(study: Study, path: Path) -> None:
    """Raise if writing to `path` would replace the study's table or a sheet among its photos."""
    refuse_inputs(path, filter(None, (*study.source.paths, study.source.labels)))


def write_labels(study: Study, path: Path, progress: Progress = no_progress) -> None:
    """Write each sample's class and groups. For photos, that loads again as a label sheet."""
    refuse_own_files(study, path)
    data, names, heading = study.dataset, study.dataset.names, "row"
    if isinstance(data, PhotoSet):
        # Once folders have been added, the sheet must tell their photos apart as loading does.
        present = [place for place in study.source.paths if place.exists()]
        listed = list_files(present, progress).photos if present else {}
        pairs = zip(data.paths, names, strict=True)
        names = tuple("/".join(listed.get(photo, [name])) for photo, name in pairs)
        heading = "file"
    columns = [(heading, names), ("class", data.labels), *data.groups.items()]
    if excluded := study.edits.excluded:
        columns.append(("excluded", tuple("yes" if n in excluded else "" for n in data.names)))
    headings, cells = zip(*columns, strict=True)
    write_sheet(path, made_unique(headings), zip(*cells, strict=True))
