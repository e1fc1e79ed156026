"""What all estimators share: scikit-learn's rules for input, and the answers of a `Model`."""

from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path
from typing import Any, TypeVar, dataclass_transform

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_random_state, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.model.drift import Profile
from lvqstudio.model.fitting import Training, require_two_classes
from lvqstudio.model.model import Model
from lvqstudio.model.recipe import unnamed_columns
from lvqstudio.model.scaling import split_blocks

Estimator = TypeVar("Estimator")
_PRECISIONS = [np.float64, np.float32]


@dataclass_transform(kw_only_default=True, eq_default=False)
def parameters(cls: type[Estimator]) -> type[Estimator]:
    """Write the `__init__` that scikit-learn reads from the fields, inherited ones included."""
    return dataclass(kw_only=True, repr=False, eq=False)(cls)


def seed_of(random_state: Any) -> int:
    """Return a whole number as it is, so that it gives what `--seed` gives."""
    if isinstance(random_state, Integral):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))


class PrototypeClassifier(ClassifierMixin, BaseEstimator):
    """A sample gets the class of its nearest prototype."""

    model_: Model

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the class of each sample's nearest prototype.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        labels = self._answer(self._read(X))[0]
        return self.classes_[labels]

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return (D_other − D_c)/(D_other + D_c) for each class c: −1 to 1, and no probability.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            With two classes, shape (n_samples,): the score of `classes_[1]`.
        """
        scores = self._answer(self._read(X))[1]
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def distances(self, X: ArrayLike) -> Floats:
        """Return the dissimilarity D to each prototype, which is a squared distance.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples, n_prototypes)
        """
        return self._distances(self._read(X))

    def save(self, path: str | Path) -> None:
        """Write a `.lvq` file for `load_model`, `lvqstudio predict` and the window.

        Parameters
        ----------
        path : str or Path
        """
        check_is_fitted(self)
        self.model_.save(path)

    def _answer(self, X: Floats) -> tuple[Ints, Floats]:
        answers = self.model_.answer(self._scale(X))
        return answers.labels, answers.class_scores

    def _distances(self, X: Floats) -> Floats:
        return self.model_.network.distances(self._scale(X))

    def _scale(self, X: Floats) -> list[Floats]:
        recipe = self.model_.recipe
        raw = split_blocks(X, recipe.layout, recipe.blocks)
        return [scaler.apply(part) for scaler, part in zip(self.model_.scalers, raw, strict=True)]

    def _keep(self, model: Model, training: Training, X: Floats) -> None:
        profile = Profile.fit(model.network.constrain(training.blocks), {}, training.labels)
        keys = model.keys_with(X, model.recipe.layout)
        self.model_ = replace(model, profile=profile, training_keys=keys)
        self.prototype_labels_ = self.classes_[model.network.labels]

    def _read_labelled(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Ints]:
        """Return the samples and their positions in `classes_`."""
        values, y = validate_data(self, X, y, dtype=_PRECISIONS)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        require_two_classes(self._class_names)
        return self._checked(values), labels

    def _read(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "prototype_labels_")
        return self._checked(validate_data(self, X, reset=False, dtype=_PRECISIONS))

    def _checked(self, X: Floats) -> Floats:
        positive = get_tags(self).input_tags.positive_only
        return check_array(X, ensure_non_negative=True, estimator=self) if positive else X

    @property
    def _class_names(self) -> tuple[str, ...]:
        return tuple(map(str, self.classes_))

    @property
    def _columns(self) -> tuple[str, ...]:
        names = tuple(getattr(self, "feature_names_in_", ()))
        distinct = len(set(names)) == self.n_features_in_
        return names if distinct else unnamed_columns(self.n_features_in_)
