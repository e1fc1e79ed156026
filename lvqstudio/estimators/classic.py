"""GLVQ, GRLVQ, GMLVQ and LGMLVQ: the one model with a single block."""

from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, OneToOneFeatureMixin, TransformerMixin

from lvqstudio.common.arrays import Floats
from lvqstudio.common.errors import InputError
from lvqstudio.dissimilarities import Dissimilarity, Euclidean, LearnedMatrix, WeightedEuclidean
from lvqstudio.dissimilarities.base import Scope
from lvqstudio.estimators.base import parameters
from lvqstudio.estimators.learner import Learner
from lvqstudio.learning.factorising import main_axes, spread_over
from lvqstudio.learning.start import Start
from lvqstudio.model.fitting import Training
from lvqstudio.model.model import Model
from lvqstudio.model.presets import PRESETS
from lvqstudio.model.recipe import Recipe, Scaling


@parameters
class _OneBlock(Learner):
    _preset: ClassVar[str]
    scaling: Scaling = "standard"

    @property
    def prototypes_(self) -> Floats:
        (prototypes,) = self.model_.prototypes.values()
        return prototypes

    def _dissimilarity(self) -> Dissimilarity:
        raise NotImplementedError

    def _recipe(self, X: Floats) -> Recipe:
        preset = PRESETS[self._preset]
        (block,) = preset.arrange({"": self._columns})
        block = replace(block, dissimilarity=self._dissimilarity(), scaling=self.scaling)
        return Recipe(self._preset, (block,), preset.training)


@parameters
class GLVQ(_OneBlock):
    """Generalised learning vector quantisation: D = ‖x − w‖².

    Parameters
    ----------
    scaling : {"none", "standard", "root"}
        "standard" standardises each column within `fit`; "root" does so to its square root.
    {parameters}

    Attributes
    ----------
    prototypes_ : ndarray of shape (n_prototypes, n_features)
        In the units of X.
    {attributes}
    """

    _preset = "glvq"
    scaling: Scaling = "none"

    def _dissimilarity(self) -> Dissimilarity:
        return Euclidean()


@parameters
class _WithMetric(_OneBlock):
    initial_relevance: Any = None

    @property
    def feature_importances_(self) -> Floats:
        squares = np.square(self._metrics).reshape(-1, self.n_features_in_).sum(axis=0)
        return squares / squares.sum()

    @property
    def _metrics(self) -> Floats:
        """For scaled columns, shape (owners, n_features) or (owners, rank, n_features)."""
        metrics = self.model_.network.metrics[0]
        assert metrics is not None
        return metrics.astype(float)

    @property
    def _relevances(self) -> Floats:
        P = self._metrics / self.model_.scalers[0].spread
        return np.square(P) if P.ndim == 2 else P.transpose(0, 2, 1) @ P

    def _start(self, training: Training) -> Start:
        start = super()._start(training)
        if self.initial_relevance is None:
            return start
        given, spread = np.asarray(self.initial_relevance, float), training.scalers[0].spread
        dissimilarity, width = training.recipe.dissimilarities[0], len(spread)
        shape, owners = dissimilarity.metric_shape(width), self._owner_count(training, start)
        assert shape is not None
        if len(shape) == 2:
            scaled = spread_over(given, (owners, width, width)) * np.outer(spread, spread)
            return replace(start, metrics=(main_axes(scaled, shape[0]),))
        weights = spread_over(given, (owners, width))
        if weights.min() < 0 or not weights.any():
            raise InputError("initial_relevance must be numbers of at least 0, not all 0.")
        return replace(start, metrics=(np.sqrt(weights) * spread,))

    @staticmethod
    def _owner_count(training: Training, start: Start) -> int:
        scope, sizes = training.recipe.dissimilarities[0].scope, np.bincount(training.labels)
        if scope != "prototype":
            return 1 if scope == "shared" else len(sizes)
        if start.prototypes is None:
            raise InputError('With scope "prototype", initial_relevance needs initial_prototypes.')
        return len(start.prototypes[0])


@parameters
class GRLVQ(OneToOneFeatureMixin, TransformerMixin, _WithMetric):
    """GLVQ that learns a weight for each feature: D = Σ λ(x − w)².

    Parameters
    ----------
    scaling : {"standard", "root", "none"}
        "standard" standardises each column within `fit`; "root" does so to its square root.
    initial_relevance : array-like of shape (n_features,) or None
        Where `relevance_` starts, up to a factor.
    {parameters}

    Attributes
    ----------
    prototypes_ : ndarray of shape (n_prototypes, n_features)
        In the units of X.
    relevance_ : ndarray of shape (n_features,)
        λ, in the units of X.
    feature_importances_ : ndarray of shape (n_features,)
        λ for the scaled columns, with a sum of 1.
    {attributes}
    """

    _preset = "grlvq"

    @property
    def relevance_(self) -> Floats:
        return self._relevances[0]

    def transform(self, X: ArrayLike) -> Floats:
        """Return the weighted columns, whose squared Euclidean distances are D.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples, n_features)
        """
        return self._scale(self._read(X))[0] * np.abs(self._metrics[0])

    def _dissimilarity(self) -> Dissimilarity:
        return WeightedEuclidean()


class _Projection:
    """Finds the axes when first asked, since that can take longer than the fit."""

    def __init__(self, model: Model) -> None:
        self._model = model

    @cached_property
    def axes(self) -> Floats:
        (P,) = self._model.metrics.values()
        _, lengths, directions = np.linalg.svd(P.astype(float), full_matrices=False)
        largest = directions[np.arange(len(P)), np.abs(directions).argmax(axis=1)]
        return directions * (lengths * np.sign(largest))[:, None]


@parameters
class GMLVQ(ClassNamePrefixFeaturesOutMixin, TransformerMixin, _WithMetric):
    """GLVQ that learns a matrix: D = (x − w)ᵀΛ(x − w) with Λ = PᵀP.

    Parameters
    ----------
    rank : int or None
        The rows of P; None for full rank.
    scaling : {"standard", "root", "none"}
        "standard" standardises each column within `fit`; "root" does so to its square root.
    initial_relevance : array-like of shape (n_features, n_features) or None
        Where `relevance_` starts, up to a factor.
    {parameters}

    Attributes
    ----------
    prototypes_ : ndarray of shape (n_prototypes, n_features)
        In the units of X.
    relevance_ : ndarray of shape (n_features, n_features)
        Λ, in the units of X.
    components_ : ndarray of shape (rank, n_features)
        P, in the units of X, with the most relevant direction first.
    feature_importances_ : ndarray of shape (n_features,)
        The diagonal of Λ for the scaled columns, with a sum of 1.
    {attributes}
    """

    _preset = "gmlvq"
    rank: int | None = None

    @property
    def relevance_(self) -> Floats:
        return self._relevances[0]

    @property
    def components_(self) -> Floats:
        return self._projection.axes / self.model_.scalers[0].spread

    def transform(self, X: ArrayLike) -> Floats:
        """Return coordinates whose squared Euclidean distances are D; the first two make a map.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples, rank)
        """
        return self._scale(self._read(X))[0] @ self._projection.axes.T

    def _dissimilarity(self) -> Dissimilarity:
        return LearnedMatrix(rank=self.rank)

    def _keep(self, model: Model, training: Training, X: Floats) -> None:
        super()._keep(model, training, X)
        self._projection = _Projection(model)
        self._n_features_out = min(self.rank or X.shape[1], X.shape[1])


@parameters
class LGMLVQ(_WithMetric):
    """GMLVQ with a matrix for each class or for each prototype.

    Parameters
    ----------
    rank : int or None
        The rank of each matrix; None for full rank.
    scope : {"class", "prototype"}
        Who owns a matrix.
    scaling : {"standard", "root", "none"}
        "standard" standardises each column within `fit`; "root" does so to its square root.
    initial_relevance : array-like or None
        Where `relevance_` starts, each matrix up to a factor; a single matrix serves all.
    {parameters}

    Attributes
    ----------
    prototypes_ : ndarray of shape (n_prototypes, n_features)
        In the units of X.
    relevance_ : ndarray of shape (n_classes or n_prototypes, n_features, n_features)
        Each Λ, in the units of X.
    feature_importances_ : ndarray of shape (n_features,)
        The mean diagonal of Λ for the scaled columns, with a sum of 1.
    {attributes}
    """

    _preset = "lgmlvq"
    rank: int | None = None
    scope: Scope = "class"

    @property
    def relevance_(self) -> Floats:
        return self._relevances

    def _dissimilarity(self) -> Dissimilarity:
        return LearnedMatrix(self.scope, self.rank)
