"""The Train page."""

from lvqstudio.gui.pages.base import Page


class TrainPage(Page):
    pass
