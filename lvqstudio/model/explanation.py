"""Why a sample got its class: what made its winner nearer than the runner-up."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lvqstudio.common.arrays import Floats
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.dissimilarities.divergences import shares
from lvqstudio.learning.network import row_chunks
from lvqstudio.model.diagnosis import Diagnosis
from lvqstudio.model.model import Model

_SPOT = 1e-3
"""A small spot's share of a photo. A true derivative would be infinite at an empty bin's root."""
_BLUR = 1 / 90
_FULL_COLOUR = 0.99


@dataclass(frozen=True, eq=False)
class Explanation:
    """The lead is D(runner-up) − D(winner). Over their sum, it is the margin."""

    model: Model
    raw: list[Floats]
    """The sample's values in each block, shape (1, width)."""
    d: Floats
    """Shape (K, 1, p)."""
    pair: list[int]
    """The winner, and the runner-up: the nearest prototype of any other class."""

    @classmethod
    def of(cls, diagnosis: Diagnosis, row: int) -> "Explanation":
        """Explain one of the readable samples."""
        model, sample = diagnosis.model, diagnosis.samples.take(np.array([row]))
        d = model.network.block_distances(model.scale(sample))
        return cls(model, model.split(sample), d, diagnosis.answers.winners[:, row].tolist())

    def block_parts(self) -> Floats:
        """Split the margin by each block's d·(Λd) at the runner-up, less that at the winner."""
        network = self.model.network
        near, far = (
            self.d[:, 0, at] * (network.relevance[network.omega_owners[at]] @ self.d[:, 0, at])
            for at in self.pair
        )
        return (far - near) / self._total

    def column_parts(self, block: int) -> Floats:
        """Return the margin that is lost when one column lies midway between the prototypes."""
        network = self.model.network
        own = network.dissimilarities[block].constrain(self._scaled(block, self.raw[block]))
        midway = network.prototypes[block][self.pair].mean(axis=0)
        return -self._gains(block, own[0], midway) / self._total

    def profiles(self, block: int) -> tuple[Floats, Floats, str]:
        """Return a block of the sample and of its two prototypes, to draw, and their unit."""
        model, pair = self.model, self.pair
        raw, own = self.raw[block], model.recipe.blocks[block]
        if own.dissimilarity.non_negative:
            raw = shares(np.nan_to_num(raw))
        elif own.scaling == "standard" and own.dissimilarity.standardisable:
            # Columns in different units would flatten each other.
            prototypes = model.network.prototypes[block][pair]
            return self._scaled(block, raw)[0], prototypes, "Standard deviations"
        return raw[0], model.prototypes[own.name][pair], ""

    def gradient(self, block: int) -> Floats:
        """Return how the lead grows with each of a photo block's features."""
        raw, feature = self.raw[block].astype(float), self.model.recipe.feature_block(block)
        step = _SPOT * (1 if feature and feature.histogram else self.model.scalers[block].spread)
        before, after = (self._scaled(block, values)[0] for values in (raw, raw + step))
        return self._gains(block, before, after) / step

    def regions(self, photo: Path, progress: Progress = no_progress) -> Floats:
        """Map the photo from −1 to 1: more of a positive place would widen the winner's lead."""
        import cv2

        from lvqstudio.features.views import sway_map, working_mask

        recipe = self.model.recipe
        assert recipe.photos is not None
        sway = np.zeros(working_mask(photo, recipe.photos).shape, np.float32)
        for block in range(len(recipe.blocks)):
            progress("Finding the regions", block, len(recipe.blocks))
            if feature := recipe.feature_block(block):
                sway += sway_map(photo, recipe.photos, feature.name, self.gradient(block))
        soft = cv2.GaussianBlur(sway, (0, 0), _BLUR * max(sway.shape))
        soft = np.clip(soft / (np.quantile(np.abs(soft), _FULL_COLOUR) or 1), -1, 1)
        # Squared, the faint ripples of plain leaf and soil leave the photo clear.
        return np.asarray(soft * np.abs(soft), float)

    @property
    def _total(self) -> float:
        return float(self.model.network.combine(self.d)[0, self.pair].sum()) or 1

    def _scaled(self, block: int, raw: Floats) -> Floats:
        return self.model.scalers[block].apply(raw)

    def _lead(self, d: Floats) -> Floats:
        near, far = self.model.network.combine(d)[:, self.pair].T
        return far - near

    def _gains(self, block: int, before: Floats, after: Floats) -> Floats:
        """Return the change in the lead as each scaled column alone takes its new value."""
        network, own = self.model.network, slice(block, block + 1)
        alone = replace(
            network,
            dissimilarities=network.dissimilarities[own],
            prototypes=network.prototypes[own],
            metrics=network.metrics[own],
        )
        columns, gains = np.arange(len(before)), []
        for run in row_chunks(len(before), max(len(before), self.d.size)):
            # The first row changes no column.
            rows = np.where(np.append(-1, columns[run])[:, None] == columns, after, before)
            d = np.repeat(self.d, len(rows), axis=1)
            d[block] = alone.block_distances([rows])[0]
            leads = self._lead(d)
            gains.append(leads[1:] - leads[0])
        return np.concatenate(gains)
