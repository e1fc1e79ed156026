"""Asking for files and folders. Each returns None, or no paths, when the user cancels."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from lvqstudio.plots.saving import choose_save

__all__ = ["choose_file", "choose_files", "choose_folder", "choose_save"]


def choose_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None


def choose_file(parent: QWidget, title: str, filters: str = "") -> Path | None:
    """Ask for a file; `filters` reads like "Tables (*.csv *.xlsx);;All files (*)"."""
    name, _ = QFileDialog.getOpenFileName(parent, title, "", filters)
    return Path(name) if name else None


def choose_files(parent: QWidget, title: str, filters: str = "") -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, "", filters)
    return [Path(name) for name in names]
