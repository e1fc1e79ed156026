"""From pixels to feature blocks."""
