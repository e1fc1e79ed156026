"""Choosing samples as prototypes."""

from lvqstudio.selection.defaults import resolve
from lvqstudio.selection.distances import Distances, euclidean_columns
from lvqstudio.selection.losses import LOSSES, METHOD_TITLES, LossTerms, loss_terms
from lvqstudio.selection.settings import SelectionSettings
from lvqstudio.selection.solve import Selection, select

__all__ = [
    "LOSSES",
    "METHOD_TITLES",
    "Distances",
    "LossTerms",
    "Selection",
    "SelectionSettings",
    "euclidean_columns",
    "loss_terms",
    "resolve",
    "select",
]
