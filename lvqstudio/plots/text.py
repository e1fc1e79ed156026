"""Showing users' words and numbers as they are."""

import html


def plain_tooltip(text: str) -> str:
    """Return a tooltip that shows `text` literally; Qt would read tags in it as markup."""
    return f'<p style="white-space:pre-wrap">{html.escape(text)}</p>' if text else ""


def short_number(value: float) -> str:
    """Return a number with about three digits."""
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e7 else f"{value + 0:.3g}".replace("-", "−")
