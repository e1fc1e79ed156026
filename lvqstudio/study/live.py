"""A training run to watch: it holds out one fold, can pause, and goes back to any epoch."""

import threading
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from lvqstudio.common.arrays import Ints
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.common.threads import one_blas_thread
from lvqstudio.evaluation.folds import divide
from lvqstudio.evaluation.validation import testable_parts
from lvqstudio.learning.training import Snapshot
from lvqstudio.model.fitting import Training, require_two_classes
from lvqstudio.model.model import Model
from lvqstudio.study.frames import Cast, Frame
from lvqstudio.study.preparation import Prepared
from lvqstudio.study.study import Study

MOST_BYTES = 256_000_000


class Epoch(NamedTuple):
    cost: float
    training_error: float
    held_out_error: float


class LiveRun:
    """One thread advances it while another reads `epochs` and `frame`.

    Past `most_bytes`, only every second frame is kept, then every fourth, and so on. Training is
    repeatable, so `recall` makes any other again.
    """

    def __init__(self, study: Study, prepared: Prepared, most_bytes: int = MOST_BYTES) -> None:
        self.study, self._samples, self._most_bytes = study, prepared.samples, most_bytes
        self.epochs: list[Epoch] = []
        self.ended = False
        self._kept: dict[int, Frame] = {}
        self._stride = 1
        self._lock = threading.Lock()

    @property
    def length(self) -> int:
        """The last epoch: as planned, until training ends, which may be sooner."""
        return len(self.epochs) - 1 if self.ended else self.study.recipe.training.epochs

    def suits(self, study: Study | None) -> bool:
        """Say whether that study has the same samples and settings."""
        own = self.study
        if study is None or not study.has_samples_of(own):
            return False
        return (study.recipe, study.plan) == (own.recipe, own.plan)

    def advance(self, until: int | None = None, progress: Progress = no_progress) -> None:
        """Train up to an epoch, or to the end. After a cancel it can go on where it was."""
        with self._lock, one_blas_thread:
            if not self.epochs:
                self._snapshots = self._train(progress)
            while not self.ended and (until is None or len(self.epochs) <= until):
                progress("Training", len(self.epochs), self.length)
                if (snapshot := next(self._snapshots, None)) is not None:
                    self._record(snapshot)
                self.ended = snapshot is None or snapshot.epoch >= self.length

    def frame(self, epoch: int) -> tuple[int, Frame]:
        """Return the last frame that was kept up to this epoch, with its own epoch."""
        kept = self._kept
        found = next(earlier for earlier in range(epoch, -1, -1) if earlier in kept)
        return found, kept[found]

    def recall(self, epoch: int, progress: Progress = no_progress) -> Frame:
        """Return the frame of an epoch that was not kept, by training up to it again."""
        with one_blas_thread:
            for snapshot in islice(self._train(progress), epoch + 1):
                progress("Going back", snapshot.epoch, epoch)
            return self.frame(epoch)[1].following(snapshot.network)

    def _train(self, progress: Progress) -> Iterator[Snapshot]:
        samples, recipe = self._samples, self.study.recipe
        require_two_classes(samples.classes)
        division = divide(samples, self.study.plan, recipe.training.seed)
        _, learned, _ = testable_parts(samples, division)[0]
        training = Training.of(samples, recipe, learned)
        for snapshot in training.snapshots(progress=progress):
            if not self.epochs:
                self._begin(training.model(snapshot.network), learned)
            yield snapshot

    def _begin(self, model: Model, learned: Ints) -> None:
        others = np.setdiff1d(np.arange(len(self._samples)), learned)
        self._kept = {0: Frame.of(model, Cast.of(self._samples, model, others))}

    def _record(self, snapshot: Snapshot) -> None:
        epoch, frame = snapshot.epoch, self._kept[0]
        if epoch:
            frame = self._kept[epoch - 1].following(snapshot.network)
        if (epoch // self._stride + 1) * frame.bytes > self._most_bytes:
            self._stride *= 2
        # A new dictionary each time, because another thread may be reading the old one.
        self._kept = {e: f for e, f in self._kept.items() if e % self._stride == 0} | {epoch: frame}
        errors = frame.error(held_out=False), frame.error(held_out=True)
        self.epochs.append(Epoch(snapshot.cost, *errors))
