"""The Train page: what is it learning?"""

from lvqstudio.gui.pages.train.page import TrainPage

__all__ = ["TrainPage"]
