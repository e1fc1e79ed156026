"""The Results page."""

from lvqstudio.gui.pages.base import Page


class ResultsPage(Page):
    needs = "model"
