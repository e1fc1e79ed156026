"""The parameters and the fit that all estimators with learned prototypes share."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.errors import InputError
from lvqstudio.common.threads import one_blas_thread
from lvqstudio.estimators.base import PrototypeClassifier, parameters, seed_of
from lvqstudio.learning.settings import Activation, Settings, SolverName
from lvqstudio.learning.start import Start
from lvqstudio.model.fitting import Training
from lvqstudio.model.presets import PRESETS
from lvqstudio.model.recipe import Recipe
from lvqstudio.model.scaling import split_blocks

_CLASSIC = PRESETS["gmlvq"].training

_PARAMETERS = """prototypes_per_class : int, sequence of int, dict from class to int, or None
        None gives a class as many as its samples support. It never gets more than it has.
    max_iter : int
        The most passes over the data.
    solver : {"lbfgs", "waypoint", "adam"}
        Adam works on mini-batches, and suits large data.
    activation : {"sigmoid", "identity"}
        The L of the cost Σ L(μ).
    slope : float or None
        The steepness of the sigmoid. None makes it steeper with more samples and columns.
    class_weight : "balanced", dict from class to float, or None
        A class that the dict leaves out has the weight 1.
    regularisation : float
        Keeps a learned metric, and Λ, from collapsing onto few directions.
    patience : int or None
        Hold out a fifth of the samples, and stop after this many passes without gain on them.
    tol : float
        L-BFGS stops once the cost falls by less than this in three passes running.
    step : float
        A factor on the solver's own step size.
    batch_size : int
        For Adam.
    noise : float
        For Adam: Gaussian noise on the inputs. 1 suits the number of columns per sample.
    initial_prototypes : array-like of shape (n_prototypes, n_features) or None
        Where training starts, in the units of X.
    initial_labels : array-like of shape (n_prototypes,) or None
        Their classes; by default `prototypes_per_class` of each, in the order of `classes_`.
    random_state : int, RandomState or None
        Equal numbers give equal models."""

_ATTRIBUTES = """classes_ : ndarray of shape (n_classes,)
    prototype_labels_ : ndarray of shape (n_prototypes,)
    n_iter_ : int
    loss_curve_ : ndarray of shape (n_iter_ + 1,)
        The cost at the start and after each pass.
    model_ : Model
        What `save` writes.
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Only after a fit on a data frame."""


@parameters
class Learner(PrototypeClassifier):
    """An estimator that is one recipe for `Training`."""

    prototypes_per_class: Any = _CLASSIC.prototypes_per_class
    max_iter: int = _CLASSIC.epochs
    solver: SolverName = _CLASSIC.solver
    activation: Activation = _CLASSIC.activation
    slope: float | None = _CLASSIC.slope
    class_weight: Any = _CLASSIC.class_weights
    regularisation: float = _CLASSIC.regularisation
    patience: int | None = _CLASSIC.patience
    tol: float = _CLASSIC.tolerance
    step: float = _CLASSIC.step
    batch_size: int = _CLASSIC.batch_size
    noise: float = _CLASSIC.noise
    initial_prototypes: Any = None
    initial_labels: Any = None
    random_state: Any = _CLASSIC.seed

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.__doc__:
            cls.__doc__ = cls.__doc__.replace("{parameters}", _PARAMETERS)
            cls.__doc__ = cls.__doc__.replace("{attributes}", _ATTRIBUTES)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the prototypes and the dissimilarity.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : array-like of shape (n_samples,)

        Returns
        -------
        self
        """
        values, labels = self._read_labelled(X, y)
        recipe = self._recipe(values)
        recipe = replace(recipe, training=self._settings(recipe.training), layout=self._columns)
        raw = split_blocks(values, recipe.layout, recipe.blocks)
        training = Training(raw, labels, self._class_names, recipe)
        with one_blas_thread:
            self._keep(training.run(start=self._start(training)), training, values)
        self.loss_curve_ = self.model_.history["cost"]
        self.n_iter_ = len(self.loss_curve_) - 1
        return self

    def _recipe(self, X: Floats) -> Recipe:
        raise NotImplementedError

    def _settings(self, preset: Settings) -> Settings:
        return replace(
            preset,
            prototypes_per_class=self._by_class("prototypes_per_class"),
            epochs=self.max_iter,
            solver=self.solver,
            activation=self.activation,
            slope=self.slope,
            class_weights=self._by_class("class_weight"),
            regularisation=self.regularisation,
            patience=self.patience,
            tolerance=self.tol,
            step=self.step,
            batch_size=self.batch_size,
            noise=self.noise,
            seed=seed_of(self.random_state),
        )

    def _by_class(self, parameter: str) -> Any:
        """Turn a dict or a sequence into a tuple in the order of `classes_`."""
        given = getattr(self, parameter)
        if not isinstance(given, Mapping):
            return tuple(given) if np.ndim(given) == 1 else given
        # A fold may lack a class, so an unknown one is a slip only if a known one is left out.
        if not all(name in given for name in self.classes_):
            self._class_numbers(list(given), parameter)
        return tuple(given.get(name, 1) for name in self.classes_)

    def _class_numbers(self, names: Any, parameter: str) -> Ints:
        numbers = {name: number for number, name in enumerate(self.classes_)}
        if unknown := [name for name in names if name not in numbers]:
            raise InputError(f"{parameter} names the class {unknown[0]}, which y does not have.")
        return np.array([numbers[name] for name in names])

    def _start(self, training: Training) -> Start:
        if self.initial_prototypes is None:
            return Start()
        prototypes = tuple(training.scale(self._initial_blocks(training.recipe)))
        if len(set(map(len, prototypes))) > 1:
            raise InputError("initial_prototypes must have the same number of rows in each block.")
        if self.initial_labels is None:
            return Start(prototypes)
        return Start(prototypes, self._class_numbers(self.initial_labels, "initial_labels"))

    def _initial_blocks(self, recipe: Recipe) -> list[Floats]:
        rows = prototype_rows(self.initial_prototypes, self.n_features_in_)
        return split_blocks(rows, recipe.layout, recipe.blocks)


def prototype_rows(given: ArrayLike, width: int) -> Floats:
    """Return starting prototypes as an array."""
    rows = np.asarray(given, float)
    if rows.ndim != 2 or rows.shape[1] != width or not np.isfinite(rows).all():
        raise InputError(f"initial_prototypes must be rows of {width} numbers.")
    return rows
