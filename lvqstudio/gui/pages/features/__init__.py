"""The Features page: what does the computer see?"""

from lvqstudio.gui.pages.features.page import FeaturesPage

__all__ = ["FeaturesPage"]
