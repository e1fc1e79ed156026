"""mb-GLVQ."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.data.dataset import Table
from lvqstudio.data.headings import PLAIN_BLOCK, find_blocks
from lvqstudio.dissimilarities import LearnedMatrix
from lvqstudio.estimators.base import parameters
from lvqstudio.estimators.blocks import as_dissimilarity, block_columns, for_each_block
from lvqstudio.estimators.learner import Learner, prototype_rows
from lvqstudio.learning.settings import Activation, Relevance, Settings, SolverName
from lvqstudio.learning.start import Start
from lvqstudio.model.fitting import Training
from lvqstudio.model.presets import DEFAULT_RANK, PRESETS, preset_recipe
from lvqstudio.model.recipe import Recipe
from lvqstudio.model.scaling import split_blocks

_DEFAULT = PRESETS["default"].training


@parameters
class MBGLVQ(Learner):
    """Multi-block GLVQ: each block of columns has its own dissimilarity d_k, and D = dᵀΛd.

    With no arguments it trains the preset `default`, as `lvqstudio train` does.

    Parameters
    ----------
    blocks : list, dict from name to columns, or None
        Each block's columns, as positions, a slice or a data frame's names; blocks may overlap.
        With None, names such as `margin.1`, `margin.2` form blocks, and the rest is one more.
    dissimilarities : str, Dissimilarity, or a list or dict with one for each block
        "matrix", "weighted", "euclidean", "manhattan", "cosine", "hellinger", "gamma",
        "kullback-leibler", "cauchy-schwarz", or an object such as `GammaDivergence(0.5)`.
        None stands for a learned matrix of `rank`; on up to 100 columns, one for each class.
    rank : int or None
        For the blocks that `dissimilarities` leaves out; None for full rank.
    scaling : {"standard", "root", "none"}, or a list or dict with one for each block
        "standard" standardises each column within `fit`; "root" does so to its square root.
        None stands for the preset's. Divergences and the cosine take columns as they are.
    relevance : {"full", "diagonal", "signed", "fixed"}
        The form of Λ. Under "full", D grows with every d_k; under "signed" it need not.
    relevance_per_class : bool
        Learn one Λ for each class.
    initial_relevance : array-like or None
        Where `relevance_` starts, up to a factor.
    {parameters}

    Attributes
    ----------
    blocks_ : dict from name to list of int
        The positions of each block's columns.
    prototypes_ : dict from name to ndarray of shape (n_prototypes, block's width)
        In the units of X; under a divergence, rows that sum to 1. It can be `initial_prototypes`.
    relevance_ : ndarray of shape (n_blocks, n_blocks) or (n_classes, n_blocks, n_blocks)
        Λ. Its entries depend on each block's scale.
    block_importances_ : dict from name to float
        Each block's share in D, with the blocks on one scale.
    {attributes}
    """

    blocks: Any = None
    dissimilarities: Any = None
    rank: int | None = DEFAULT_RANK
    scaling: Any = None
    relevance: Relevance = _DEFAULT.relevance
    relevance_per_class: bool = _DEFAULT.relevance_per_class
    initial_relevance: Any = None
    prototypes_per_class: Any = _DEFAULT.prototypes_per_class
    max_iter: int = _DEFAULT.epochs
    solver: SolverName = _DEFAULT.solver
    activation: Activation = _DEFAULT.activation
    slope: float | None = _DEFAULT.slope
    class_weight: Any = _DEFAULT.class_weights
    regularisation: float = _DEFAULT.regularisation
    patience: int | None = _DEFAULT.patience
    tol: float = _DEFAULT.tolerance
    step: float = _DEFAULT.step
    batch_size: int = _DEFAULT.batch_size
    noise: float = _DEFAULT.noise

    @property
    def blocks_(self) -> dict[str, list[int]]:
        recipe = self.model_.recipe
        places = {name: place for place, name in enumerate(recipe.layout)}
        return {block.name: [places[name] for name in block.columns] for block in recipe.blocks}

    @property
    def prototypes_(self) -> dict[str, Floats]:
        return self.model_.prototypes

    @property
    def relevance_(self) -> Floats:
        return self.model_.relevance

    @property
    def block_importances_(self) -> dict[str, float]:
        return self.model_.importance

    def _recipe(self, X: Floats) -> Recipe:
        columns = self._columns
        if self.blocks is not None:
            found = block_columns(self.blocks, columns)
        else:
            named = hasattr(self, "feature_names_in_")
            found = find_blocks(columns) if named else {PLAIN_BLOCK: columns}
        table = Table(title="", names=(), labels=(), columns=columns, values=X, blocks=found)
        recipe = preset_recipe("default", table)
        names = [block.name for block in recipe.blocks]
        blocks = (
            replace(
                block,
                dissimilarity=as_dissimilarity(
                    dissimilarity or LearnedMatrix(block.dissimilarity.scope, self.rank)
                ),
                scaling=scaling or block.scaling,
            )
            for block, dissimilarity, scaling in zip(
                recipe.blocks,
                for_each_block(self.dissimilarities, names, "dissimilarities"),
                for_each_block(self.scaling, names, "scaling"),
                strict=True,
            )
        )
        return replace(recipe, blocks=tuple(blocks))

    def _settings(self, preset: Settings) -> Settings:
        return replace(
            super()._settings(preset),
            relevance=self.relevance,
            relevance_per_class=bool(self.relevance_per_class),
        )

    def _start(self, training: Training) -> Start:
        start, given = super()._start(training), self.initial_relevance
        return start if given is None else replace(start, relevance=np.asarray(given, float))

    def _initial_blocks(self, recipe: Recipe) -> list[Floats]:
        if not isinstance(self.initial_prototypes, Mapping):
            return super()._initial_blocks(recipe)
        names = [block.name for block in recipe.blocks]
        given = for_each_block(self.initial_prototypes, names, "initial_prototypes")
        return [
            split_blocks(prototype_rows(rows, len(block.columns)), block.columns, [block])[0]
            for block, rows in zip(recipe.blocks, given, strict=True)
        ]
