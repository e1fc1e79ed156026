"""mb-GLVQ on the synthetic leaves, epoch by epoch, and how it does on leaves it has not seen."""

from dataclasses import dataclass

import numpy as np

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data.demo import demo_folder
from lvqstudio.data.loading import Source, load
from lvqstudio.dissimilarities import Euclidean, LearnedMatrix
from lvqstudio.features.recipe import PhotoRecipe
from lvqstudio.learning.network import Network
from lvqstudio.learning.settings import Settings
from lvqstudio.learning.start import Start
from lvqstudio.learning.training import train
from lvqstudio.lessons.scenes import Leaves
from lvqstudio.lessons.working import Line, number
from lvqstudio.model.fitting import Training
from lvqstudio.model.recipe import BlockRecipe, Recipe, photo_columns
from lvqstudio.model.samples import Samples, measure
from lvqstudio.model.scaling import split_blocks

_PHOTOS = PhotoRecipe(("hue", "contrast", "patterns"))
_PER_CLASS = 24
_NOISE = BlockRecipe("Noise", tuple(f"noise.{at}" for at in range(50)), Euclidean(), "standard")


@dataclass(frozen=True, eq=False)
class Epoch:
    relevance: Floats
    """Λ with the blocks on one scale."""
    answers: dict[str, Ints]
    """The class given to each leaf of each set."""
    d: Floats
    """Shape (K, n): from each training leaf to its class's prototype, on the scale of Λ."""

    @property
    def falling(self) -> int:
        """The number of leaves whose D would fall if they moved away in some block."""
        return int(((self.relevance @ self.d).min(axis=0) < -1e-3).sum())

    def working(self) -> list[Line]:
        """Return D for the first leaf, split into the parts of Λ."""
        d = self.d[:, 0]
        whole, diagonal = d @ self.relevance @ d, self.relevance.diagonal() @ d**2
        parts = (
            rf"{number(float(diagonal))} {whole - diagonal:+z.2f} \quad = {number(float(whole))}"
        )
        return [
            Line("One leaf, block by block", rf"d = \quad ({', '.join(map(number, d))})"),
            Line("The diagonal + the other cells", f"D = {parts}"),
            Line("Leaves whose D falls as they move away", f"{self.falling} / {self.d.shape[1]}"),
        ]


@dataclass(frozen=True, eq=False)
class Experiment:
    blocks: list[str]
    sets: dict[str, Samples]
    """The training leaves first; new leaves on mixed backgrounds last."""
    epochs: list[Epoch]

    def accuracies(self, epoch: Epoch) -> dict[str, float]:
        return {
            name: float(np.mean(epoch.answers[name] == samples.labels))
            for name, samples in self.sets.items()
        }


def experiment(scene: Leaves, progress: Progress = no_progress) -> Experiment:
    """Draw and measure the leaves, or find them in the cache, and train on two thirds."""
    seen, unseen = _leaves(scene.shortcut, progress)
    sets = {"Training leaves": seen}
    if scene.shortcut:
        sets["New, same backgrounds"] = unseen
        sets["New, mixed backgrounds"] = _leaves(False, progress)[1]
    else:
        sets["New leaves"] = unseen

    dissimilarity = LearnedMatrix(rank=3) if scene.learn_metrics else Euclidean()
    blocks = tuple(
        BlockRecipe(b, photo_columns([b]), dissimilarity, "root") for b in _PHOTOS.blocks
    )
    settings = Settings(relevance="signed" if scene.signed else "full", solver="lbfgs", epochs=60)
    recipe = Recipe("default", blocks + (_NOISE,) * scene.noise, settings, _PHOTOS)
    raw = {name: split_blocks(each.values, each.columns, blocks) for name, each in sets.items()}
    if scene.noise:
        rng = np.random.default_rng(0)
        for own in raw.values():
            own.append(rng.standard_normal((len(own[0]), len(_NOISE.columns))))
    training = Training(raw["Training leaves"], seen.labels, seen.classes, recipe)
    scaled = {name: training.scale(own) for name, own in raw.items()}
    epochs = []
    for snapshot in training.snapshots(_even_start(training)):
        progress("Training", snapshot.epoch, settings.epochs)
        epochs.append(_epoch(snapshot.network, training, scaled))
    return Experiment(recipe.block_titles, sets, epochs)


def _leaves(shortcut: bool, progress: Progress) -> tuple[Samples, Samples]:
    folder = demo_folder(progress, per_class=_PER_CLASS, shortcut=shortcut)
    samples = measure(load(Source((folder,)), progress), _PHOTOS, progress)
    held_out = np.arange(len(samples)) % 3 == 2
    return samples.take(np.flatnonzero(~held_out)), samples.take(np.flatnonzero(held_out))


def _even_start(training: Training) -> Start:
    """Give all blocks the same importance, so that Λ has everything still to learn."""
    recipe = training.recipe
    first = next(train(training.blocks, training.labels, recipe.dissimilarities, recipe.training))
    typical = first.network.typical_distances(training.blocks, training.labels)
    return Start(relevance=np.diag(typical**-2))


def _epoch(network: Network, training: Training, scaled: dict[str, list[Floats]]) -> Epoch:
    typical = network.typical_distances(training.blocks, training.labels)
    d = network.block_distances(training.blocks)[
        :, np.arange(len(training.labels)), training.labels
    ]
    answers = {name: network.distances(own).argmin(axis=1) for name, own in scaled.items()}
    return Epoch(network.scaled_relevance(typical)[0], answers, d / typical[:, None])
