"""Which samples stand for each class?"""

from lvqstudio.gui.pages.prototypes.page import PrototypesPage

__all__ = ["PrototypesPage"]
