"""Asking where to save."""

import re
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget


def choose_save(parent: QWidget, title: str, suggestion: str | Path, filters: str) -> Path | None:
    """Ask for a file to write; a name without a suffix of `filters` gets the chosen filter's."""
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(suggestion), filters)
    if not name:
        return None
    if name.lower().endswith(tuple(_suffixes(filters))):
        return Path(name)
    path = Path(name + _suffixes(chosen or filters)[0])
    # The dialog asked about the name as typed, not about this one.
    if path.exists():
        question = f"A {path.suffix} file of that name exists already. Replace it?"
        if QMessageBox.question(parent, title, question) != QMessageBox.StandardButton.Yes:
            return None
    return path


def _suffixes(filters: str) -> list[str]:
    return re.findall(r"\*(\.\w+)", filters)
