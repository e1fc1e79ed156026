"""The Lessons page."""

from lvqstudio.gui.pages.lessons.page import LessonsPage

__all__ = ["LessonsPage"]
