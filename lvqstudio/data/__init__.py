"""Folders, tables, label sheets, image decoding and the synthetic demo."""
