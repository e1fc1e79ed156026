"""A classifier whose prototypes are real samples."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils import Tags

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.errors import InputError
from lvqstudio.estimators.base import PrototypeClassifier, parameters, seed_of
from lvqstudio.estimators.blocks import as_dissimilarity
from lvqstudio.learning.network import Network
from lvqstudio.model.choosing import Chooser
from lvqstudio.model.model import Model
from lvqstudio.model.scaling import split_blocks
from lvqstudio.selection import SelectionSettings, select


@parameters
class PrototypeSelector(PrototypeClassifier):
    """Choose samples as prototypes, by set cover, a large margin or another loss.

    None stands for a default that suits the data's scale.

    Parameters
    ----------
    loss : str
        "cover", "lmnn", "soft-cover", "hybrid", "consistent", "medoids", "median-glvq" or
        "cover-any-class".
    metric : str, Dissimilarity, Model or estimator
        A name such as "euclidean" or "cosine" compares the columns as they are. With
        "precomputed", `X[i, j]` is the distance from sample i to training sample j. A `Model`
        lends its √D. An estimator such as `GMLVQ()` is cloned and fitted within `fit`, unless it
        is wrapped in scikit-learn's `FrozenEstimator`.
    epsilon : float or None
        The radius ε of the balls.
    cost : float or None
        The price λ of a prototype.
    margin : float or None
        How much further away other classes should be, γ.
    softness : float or None
        The width τ of a ball's edge.
    count : int or None
        The exact number of prototypes; with None the loss decides.
    per_class : int
        Prototypes of each class for "medoids" and "median-glvq", unless `count` is set.
    exact : bool or None
        True insists on a proof, False only searches, None proves where that is quick.
    effort : float
        A factor on the length of the search.
    pinned, banned : sequence of int
        Rows of X that are always, or never, chosen.
    random_state : int, RandomState or None
        Equal numbers give equal selections.

    Attributes
    ----------
    prototype_indices_ : ndarray of shape (n_prototypes,)
        The chosen rows of X, in rising order.
    prototypes_ : ndarray of shape (n_prototypes, n_features)
    prototype_labels_ : ndarray of shape (n_prototypes,)
    loss_ : float
    loss_terms_ : LossTerms
        Its parts: pull, push and size.
    optimal_ : bool
        True only if no better set exists, by proof.
    epsilon_, cost_, margin_, softness_ : float
        The values that were used.
    model_ : Model
        What `save` writes; absent for "precomputed".
    classes_ : ndarray of shape (n_classes,)
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Only after a fit on a data frame.
    """

    loss: str = SelectionSettings.loss
    metric: Any = "euclidean"
    epsilon: float | None = None
    cost: float | None = None
    margin: float | None = None
    softness: float | None = None
    count: int | None = None
    per_class: int = SelectionSettings.per_class
    exact: bool | None = None
    effort: float = SelectionSettings.effort
    pinned: Any = ()
    banned: Any = ()
    random_state: Any = SelectionSettings.seed

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose the prototypes.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features), or (n_samples, n_samples) if precomputed
        y : array-like of shape (n_samples,)

        Returns
        -------
        self
        """
        values, labels = self._read_labelled(X, y)
        given = {
            f.name: getattr(self, f.name) for f in fields(SelectionSettings) if f.name != "seed"
        }
        settings = SelectionSettings(**given, seed=seed_of(self.random_state))
        if self._precomputed:
            found = select(values, labels, settings)
            self.prototype_labels_ = self.classes_[found.prototype_labels]
        else:
            trained = clone(self.metric).fit(X, y) if hasattr(self.metric, "fit") else None
            chooser = self._chooser(getattr(trained, "model_", self.metric), values, labels)
            found = chooser.select(settings)
            self._keep(chooser.model(found), chooser.training, values)
        self.prototype_indices_, self.prototypes_ = found.prototypes, values[found.prototypes]
        self.loss_, self.loss_terms_, self.optimal_ = found.loss, found.terms, found.optimal
        used = found.settings
        self.epsilon_, self.cost_ = used.epsilon, used.cost
        self.margin_, self.softness_ = used.margin, used.softness
        return self

    def save(self, path: str | Path) -> None:
        """Write a `.lvq` file for `load_model`, `lvqstudio predict` and the window.

        Parameters
        ----------
        path : str or Path
        """
        if self._precomputed:
            raise InputError(
                "A selection from precomputed distances cannot measure new samples, so it cannot "
                "be saved as a model. Keep prototype_indices_ instead."
            )
        super().save(path)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self._precomputed
        return tags

    @property
    def _precomputed(self) -> bool:
        return isinstance(self.metric, str) and self.metric == "precomputed"

    def _chooser(self, metric: Any, X: Floats, labels: Ints) -> Chooser:
        columns, classes = self._columns, self._class_names
        if not isinstance(metric, Model):
            dissimilarity = as_dissimilarity(metric)
            if dissimilarity.metric_shape(len(columns)):
                raise InputError("That metric has to be learned. Give one such as GMLVQ() instead.")
            return Chooser.plain(X, columns, labels, classes, dissimilarity)
        recipe = metric.recipe
        layout = recipe.layout or recipe.columns
        by_position = not hasattr(self, "feature_names_in_") and len(layout) == len(columns)
        layout = layout if by_position else recipe.names_for(columns)
        model = replace(metric, recipe=replace(recipe, layout=layout))
        return Chooser.under(model, split_blocks(X, layout, recipe.blocks), labels, classes)

    def _distances(self, X: Floats) -> Floats:
        if self._precomputed:
            return np.square(X[:, self.prototype_indices_])
        return super()._distances(X)

    def _answer(self, X: Floats) -> tuple[Ints, Floats]:
        if not self._precomputed:
            return super()._answer(X)
        labels = np.searchsorted(self.classes_, self.prototype_labels_)
        # Scores need only the prototypes' classes.
        scores = Network((), (), labels, (), np.ones((1, 0, 0))).class_scores(self._distances(X))
        return scores.argmax(axis=1), scores
