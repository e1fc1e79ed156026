"""When a model should not be believed: a small margin, or a sample unlike its training."""

from dataclasses import dataclass

import numpy as np

from lvqstudio.common.arrays import Floats, Ints, Mask
from lvqstudio.dissimilarities.divergences import shares
from lvqstudio.learning.network import Blocks, Network

FAMILIAR_SHARE = 0.99
LEAST_ACCURACY = 0.95
_CURVE_POINTS = 200
_LEAST_ANSWERED = 0.1
_LEAST_SUGGESTED = 0.5
_LONGEST_TAIL = 4
"""In steps from the median to the 90th percentile. A normal 99th percentile lies at 1.8."""
_EMPTY_BIN = 0.01
"""What an empty bin is taken to hold, as a share of the mean bin."""


def remoteness(network: Network, blocks: Blocks, d: Floats, nearest: Ints) -> Floats:
    """Return how far samples are from their nearest prototypes, shape (n, measures).

    There is one measure for each block's d, and one more for each block with a learned metric:
    the plain distance, which sees what the metric has learned to ignore. A divergence hardly sees
    the bins that are usually empty, so a histogram's χ² distance stands in for its d.
    """
    own = d[:, np.arange(len(nearest)), nearest]
    parts = zip(network.dissimilarities, blocks, network.prototypes, own, strict=True)
    measures = [_chi(X, W) if each.non_negative else usual for each, X, W, usual in parts]
    for X, W, metric in zip(blocks, network.prototypes, network.metrics, strict=True):
        if metric is not None:
            offsets = X - W[nearest]
            measures.append(np.sqrt(np.vecdot(offsets, offsets)))
    # Distances are skewed, and their cube roots are nearly normal.
    return np.cbrt(np.column_stack(measures), dtype=float)


def _chi(X: Floats, prototypes: Floats) -> Floats:
    """Return the χ² distance from each histogram to the mean of the prototypes."""
    mean = shares(prototypes).mean(axis=0)
    return np.sqrt(np.square(shares(X) - mean) @ (1 / (mean + _EMPTY_BIN / len(mean))))


@dataclass(frozen=True, eq=False)
class Familiarity:
    """The usual remoteness of training samples, and how much more is too much."""

    centre: Floats
    spread: Floats
    limit: float

    @classmethod
    def fit(cls, measures: Floats) -> "Familiarity":
        centre = measures.mean(axis=0)
        spread = np.maximum(measures.std(axis=0), 0.01 * centre + 1e-6)
        return cls(centre, spread, 0.0).limited_by(cls(centre, spread, 0.0).strangeness(measures))

    def limited_by(self, strangeness: Floats) -> "Familiarity":
        """Return the same measure with a limit that 99 % of such samples stay within."""
        limit = float(np.quantile(strangeness, FAMILIAR_SHARE, method="higher"))
        # One stray photo among a hundred must not make everything familiar.
        middle, high = np.quantile(strangeness, (0.5, 0.9)).tolist()
        limit = min(limit, middle + _LONGEST_TAIL * (high - middle))
        # A few samples say little about the tail, so never doubt what is within 3 deviations.
        return Familiarity(self.centre, self.spread, max(limit, 3.0))

    def strangeness(self, measures: Floats) -> Floats:
        """Return each sample's largest measure, in standard deviations above the usual."""
        return ((measures - self.centre) / self.spread).max(axis=1)


@dataclass(frozen=True, eq=False)
class AnswerCurve:
    """On held-out samples: the share with at least each margin, and the accuracy on those."""

    margins: Floats
    answered: Floats
    accuracy: Floats

    @classmethod
    def fit(cls, margins: Floats, correct: Mask) -> "AnswerCurve":
        order = np.argsort(margins, kind="stable")
        margins, count = margins[order], len(margins)
        right_from = np.cumsum(correct[order][::-1])[::-1]
        steps = np.linspace(0, (count - 1) * (1 - _LEAST_ANSWERED), _CURVE_POINTS).astype(int)
        firsts = np.unique(np.searchsorted(margins, margins[steps]))
        thresholds = np.where(firsts > 0, margins[firsts], 0.0)
        return cls(thresholds, 1 - firsts / count, right_from[firsts] / (count - firsts))

    def margin_for(self, accuracy: float | None = None) -> float:
        """Return the least margin that gives this accuracy, or else the best there is.

        The default is to be right in 95 % of the answers and to avoid half of the errors, but
        still to answer half of the samples.
        """
        offered = self.accuracy
        if accuracy is None:
            offered = self.accuracy[self.answered >= _LEAST_SUGGESTED]
            accuracy = max(LEAST_ACCURACY, (1 + self.accuracy[0]) / 2)
        return float(self.margins[np.argmax(offered >= min(accuracy, offered.max()))])
