"""Results: how far can I trust it?"""

from lvqstudio.gui.pages.results.page import ResultsPage

__all__ = ["ResultsPage"]
