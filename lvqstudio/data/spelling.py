"""The many ways in which people spell one class, heading or date."""

import re
import unicodedata

_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_PLAIN_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def class_key(text: str) -> str:
    """Return what all spellings of a class share: "CMD", "cmd " and "Cmd" give one key."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def printable(text: str) -> str:
    """Replace the bytes of a file's name that are in no encoding."""
    return text.encode(errors="replace").decode()


def shield(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def unshield(text: str) -> str:
    """Undo `shield`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
