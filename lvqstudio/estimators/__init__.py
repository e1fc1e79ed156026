"""The scikit-learn face."""

from lvqstudio.estimators.classic import GLVQ, GMLVQ, GRLVQ, LGMLVQ
from lvqstudio.estimators.multiblock import MBGLVQ
from lvqstudio.estimators.selector import PrototypeSelector

__all__ = ["GLVQ", "GMLVQ", "GRLVQ", "LGMLVQ", "MBGLVQ", "PrototypeSelector"]
