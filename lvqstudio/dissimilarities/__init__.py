"""How far a sample is from a prototype within one block."""

from lvqstudio.dissimilarities.base import DISSIMILARITIES, Dissimilarity, dissimilarity_named
from lvqstudio.dissimilarities.divergences import (
    CauchySchwarz,
    GammaDivergence,
    Hellinger,
    KullbackLeibler,
)
from lvqstudio.dissimilarities.geometric import (
    Cosine,
    Euclidean,
    LearnedMatrix,
    Manhattan,
    WeightedEuclidean,
)

__all__ = [
    "DISSIMILARITIES",
    "CauchySchwarz",
    "Cosine",
    "Dissimilarity",
    "Euclidean",
    "GammaDivergence",
    "Hellinger",
    "KullbackLeibler",
    "LearnedMatrix",
    "Manhattan",
    "WeightedEuclidean",
    "dissimilarity_named",
]
