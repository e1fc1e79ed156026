"""The side panel that shows the selected samples, whichever view selected them."""

from collections.abc import Iterable

from PySide6.QtWidgets import QFrame

from lvqstudio.data.dataset import UNLABELLED, Table
from lvqstudio.gui.session import Session
from lvqstudio.gui.widgets.basics import ElidedLabel, button, column, label, row
from lvqstudio.gui.widgets.gallery import Gallery, GalleryItem
from lvqstudio.gui.widgets.photo_view import PhotoView

_MOST_SHOWN = 500
_MOST_CELLS = 12


def sample_items(session: Session, names: Iterable[str]) -> list[GalleryItem]:
    """Return tiles for samples of the study: the photo or row, its name and its class."""
    study = session.study
    if study is None:
        return []
    labels, rows = study.dataset.labels, study.rows
    indices = {name: session.class_index(name) for name in study.classes}
    is_table = isinstance(study.loaded, Table)
    return [
        GalleryItem(
            session.photo(name),
            caption=f"Row {name}" if is_table else name.rpartition("/")[2],
            detail=labels[rows[name]] or "No class",
            class_index=indices.get(labels[rows[name]]),
            dimmed=name in study.edits.excluded,
            tooltip="" if is_table else name,
        )
        for name in names
        if name in rows
    ]


class Inspector(QFrame):
    """Hidden while nothing is selected."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._names: list[str] = []
        self.setObjectName("inspector")
        self.setFixedWidth(256)
        self.title = label(role="heading", wrap=True)
        self.title.setMinimumWidth(60)
        self.close_button = button("", lambda: session.select(()), role="flat", icon="close")
        self.close_button.setToolTip("Clear the selection (Esc)")
        self.close_button.setAccessibleName("Clear the selection")
        self.photo = PhotoView()
        self.photo.setFixedHeight(200)
        self.name = ElidedLabel()
        self.details = label(role="hint", wrap=True)
        self.details.setMinimumWidth(60)
        self.gallery = Gallery(tile=96)
        self.gallery.selection_changed.connect(
            lambda chosen: self._show_one(min(chosen, default=0))
        )
        self.count = label(role="hint")
        heading = row((self.title, 1), self.close_button)
        parts = (heading, self.photo, self.name, self.details, self.count, (self.gallery, 1000))
        self.setLayout(column(*parts, None, margin=10, spacing=6))
        session.selection_changed.connect(self._refresh)
        session.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        study, selection = self._session.study, self._session.selection
        names = list(filter(study.rows.__contains__, selection.names)) if study else []
        self.setVisible(bool(names))
        self._names = names[:_MOST_SHOWN]
        if not names:
            return
        self.title.setText(selection.title or "Selected")
        shown = f", the first {_MOST_SHOWN:,} shown" if len(names) > _MOST_SHOWN else ""
        self.count.setText(f"{len(names):,} samples{shown}")
        self.gallery.set_items(sample_items(self._session, self._names))
        for widget in (self.count, self.gallery):
            widget.setVisible(len(names) > 1)
        self._show_one(next(iter(self.gallery.selected()), 0))

    def _show_one(self, position: int) -> None:
        study, name = self._session.study, self._names[position]
        assert study is not None
        dataset, at = study.dataset, study.rows[name]
        lines = ["No class" if dataset.labels[at] == UNLABELLED else f"Class: {dataset.labels[at]}"]
        lines += [
            f"{group}: {values[at]}" for group, values in dataset.groups.items() if values[at]
        ]
        if isinstance(dataset, Table):
            cells = zip(dataset.columns[:_MOST_CELLS], dataset.values[at].tolist(), strict=False)
            lines += [f"{c}: {f'{value:g}' if value == value else 'empty'}" for c, value in cells]
        self.name.setText(f"Row {name}" if isinstance(dataset, Table) else name)
        self.details.setText("\n".join(lines[:_MOST_CELLS]))
        self.photo.setVisible(not isinstance(dataset, Table))
        self.photo.set_photo(self._session.photo(name))
