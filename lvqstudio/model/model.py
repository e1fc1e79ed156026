"""A trained classifier with its whole recipe: photo or row in, class out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lvqstudio.common.archive import ArchiveFormat
from lvqstudio.common.arrays import Floats, Ints, Mask
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.common.threads import one_blas_thread
from lvqstudio.dissimilarities.divergences import shares
from lvqstudio.learning.network import Blocks, Network, take_rows
from lvqstudio.model.doubt import AnswerCurve, Familiarity, remoteness
from lvqstudio.model.drift import Drift, Profile, find_drift
from lvqstudio.model.inputs import Inputs, read_inputs
from lvqstudio.model.recipe import Recipe
from lvqstudio.model.samples import Samples, measure, row_keys
from lvqstudio.model.scaling import Scaler, column_key, find_columns, split_blocks

if TYPE_CHECKING:
    from lvqstudio.model.diagnosis import Verdict

MODEL_SUFFIX = ".lvq"
_MOST_STRAYS = 0.25
_FORMAT = ArchiveFormat("model", version=1, most_megabytes=500)


@dataclass(frozen=True, eq=False)
class Answers:
    """What a model says of n samples."""

    labels: Ints
    """Positions in the model's classes."""
    class_scores: Floats
    """(n, classes): (D_other − D_c)/(D_other + D_c)."""
    winners: Ints
    """(2, n): the nearest prototype, and the nearest of any other class."""
    strangeness: Floats

    @property
    def margins(self) -> Floats:
        return self.class_scores.max(axis=1)


@dataclass(frozen=True, eq=False)
class Model:
    """It holds no path and no photo's metadata, so it can be handed to anyone."""

    recipe: Recipe
    classes: tuple[str, ...]
    scalers: tuple[Scaler, ...]
    network: Network
    typical_distances: Floats
    """The root mean square of each block's d, which puts the blocks on one scale."""
    prototype_counts: Ints
    """How many training samples of its class are nearest to each prototype."""
    familiarity: Familiarity
    history: Mapping[str, Floats]
    """The training "cost" and "error" at each epoch."""
    selected_rows: Ints | None = None
    """Where prototypes are real samples: their positions in the training data."""
    unsure_below: float = 0.0
    answer_curve: AnswerCurve | None = None
    scores: Mapping[str, float] = field(default_factory=dict)
    """On held-out samples; empty if the model was never validated."""
    validation: str = ""
    """How the scores were measured."""
    cautions: tuple[str, ...] = ()
    """The codes of the findings that put the scores in doubt."""
    synthetic: bool = False
    training_keys: Ints | None = None
    """`keys_of` the training data, so that it is never taken for a test set."""
    site_shares: tuple[float, ...] = ()
    """After a correction: how much of each block's variation within classes was the site's."""
    profile: Profile | None = None
    """What the training samples were like; drift, adapting and merging need it."""
    pictures: tuple[bytes, ...] = ()
    """A small JPEG for each prototype, if the user asked for them."""

    @property
    def prototypes(self) -> dict[str, Floats]:
        """For each block, the prototypes in the units of the data, shape (p, width)."""
        parts = zip(self.recipe.blocks, self.scalers, self.network.prototypes, strict=True)
        return {
            block.name: shares(W) if block.dissimilarity.non_negative else scaler.undo(W)
            for block, scaler, W in parts
        }

    @property
    def prototype_classes(self) -> list[str]:
        return [self.classes[label] for label in self.network.labels]

    @property
    def metrics(self) -> dict[str, Floats]:
        """For each block that learns one, P or the column weights, for scaled columns."""
        parts = zip(self.recipe.blocks, self.network.metrics, strict=True)
        return {block.name: _only(P) for block, P in parts if P is not None}

    @property
    def relevance(self) -> Floats:
        """Λ, shape (K, K), or (classes, K, K) where each class has its own."""
        return _only(self.network.relevance)

    @property
    def scaled_relevance(self) -> Floats:
        """Λ with the blocks on one scale and trace 1, shape (1 or classes, K, K)."""
        return self.network.scaled_relevance(self.typical_distances)

    @property
    def importance(self) -> dict[str, float]:
        """Each block's share in the dissimilarity."""
        diagonal = self.scaled_relevance.mean(axis=0).diagonal().tolist()
        return dict(zip((block.name for block in self.recipe.blocks), diagonal, strict=True))

    def predict(self, inputs: Inputs) -> list[str]:
        """Return the nearest class of each photo or row. An unreadable photo is an error."""
        return [self.classes[label] for label in self.answer(self._blocks_of(inputs)).labels]

    def diagnose(self, inputs: Inputs) -> list["Verdict"]:
        """Return the class, margin and status of each photo or row, unreadable photos too."""
        from lvqstudio.model.diagnosis import diagnose

        return diagnose(self, read_inputs(inputs, self.recipe)).verdicts

    def distances(self, inputs: Inputs) -> Floats:
        """Return D from each photo or row to each prototype, shape (n, p)."""
        return self.network.distances(self._blocks_of(inputs))

    def save(self, path: str | Path) -> None:
        """Write a `.lvq` file."""
        _FORMAT.write(Path(path), self)

    def split(self, samples: Samples) -> list[Floats]:
        """Return each block's columns, in the units of the data."""
        columns = self.recipe.names_for(samples.columns)
        return split_blocks(samples.values, columns, self.recipe.blocks, samples.dataset.names)

    def scale(self, samples: Samples, dtype: type = np.float64) -> list[Floats]:
        """Return the samples as the network reads them."""
        raw = self.split(samples)
        return [scaler.apply(X, dtype) for scaler, X in zip(self.scalers, raw, strict=True)]

    def answer(self, blocks: Blocks, progress: Progress = no_progress) -> Answers:
        """Classify scaled samples."""
        network, parts = self.network, []
        with one_blas_thread:
            for rows in network.chunks(blocks):
                progress("Classifying", rows.start, len(blocks[0]))
                part = take_rows(blocks, rows)
                d = network.block_distances(part)
                D = network.combine(d)
                winners = network.winners(D, network.labels[D.argmin(axis=1)])
                strangeness = self.familiarity.strangeness(remoteness(network, part, d, winners[0]))
                parts.append((network.class_scores(D), winners.T, strangeness))
        scores, winners, strangeness = map(np.concatenate, zip(*parts, strict=True))
        return Answers(network.labels[winners[:, 0]], scores, winners.T, strangeness)

    def profiled(self, samples: Samples) -> "Model":
        """Return the model knowing what its training samples are like."""
        blocks = self.network.constrain(self.scale(samples, np.float32))
        profile = Profile.fit(blocks, samples.facts, samples.labels)
        keys = self.keys_with(samples.values, samples.columns)
        synthetic = samples.dataset.synthetic
        return replace(self, profile=profile, training_keys=keys, synthetic=synthetic)

    def keys_of(self, values: Floats, columns: tuple[str, ...]) -> Ints:
        """Return a hash of what the model reads of each row, whatever the columns' order."""
        read = sorted(self.recipe.columns, key=column_key)
        return row_keys(values, find_columns(read, self.recipe.names_for(columns)))

    def keys_with(self, values: Floats, columns: tuple[str, ...]) -> Ints:
        """Return the `training_keys` of a model that has learned from these rows as well."""
        keys = self.keys_of(values, columns)
        return np.union1d(keys if self.training_keys is None else self.training_keys, keys)

    def has_seen(self, samples: Samples) -> Mask:
        """Say which samples the model has learned from."""
        known = () if self.training_keys is None else self.training_keys
        return np.isin(self.keys_of(samples.values, samples.columns), known)

    def drift(
        self, blocks: Blocks, facts: Mapping[str, np.ndarray], answers: Answers
    ) -> Drift | None:
        """Say how a batch of scaled samples with these answers differs from the training data."""
        if self.profile is None:
            return None
        labels, familiar = answers.labels, answers.strangeness <= self.familiarity.limit
        # A few stray pictures are marked one by one, and say nothing of the batch as a whole.
        if _MOST_STRAYS * len(labels) >= np.count_nonzero(~familiar) > 0:
            blocks, labels = take_rows(blocks, np.flatnonzero(familiar)), labels[familiar]
            facts = {name: fact[familiar] for name, fact in facts.items()}
        blocks = self.network.constrain(blocks)
        return find_drift(self.profile, self.recipe.block_titles, blocks, facts, labels)

    def _blocks_of(self, inputs: Inputs) -> list[Floats]:
        dataset = read_inputs(inputs, self.recipe)
        samples = measure(dataset, self.recipe.photos)
        if len(samples) < len(dataset):
            first = samples.dataset.skipped[len(dataset.skipped)]
            raise InputError(f"{first.path}: {first.reason}")
        return self.scale(samples)


def _only(stack: Floats) -> Floats:
    return stack[0] if len(stack) == 1 else stack


def load_model(path: str | Path) -> Model:
    """Read a `.lvq` file. No code in it is run; a damaged one raises `InputError`."""
    from lvqstudio.model.soundness import is_sound

    model = _FORMAT.read(Path(path), Model)
    if not is_sound(model):
        raise _FORMAT.damaged(Path(path))
    return model
