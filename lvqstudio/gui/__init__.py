"""The window, its pages and its workers."""
