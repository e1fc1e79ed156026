"""The Data page: is this what I meant to load?"""

from lvqstudio.gui.pages.data.page import DataPage

__all__ = ["DataPage"]
