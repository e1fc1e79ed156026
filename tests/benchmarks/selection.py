"""How good and how quick the selection of prototypes is.

    python -m tests.benchmarks.selection [optima] [segmentation] [large] [defaults]

The first run of `optima` proves 400 optima, which takes minutes; later runs read them from the
cache. Times are CPU time.
"""

import hashlib
import sys
import time
import tracemalloc
from dataclasses import replace

import numpy as np

from lvqstudio.common.files import atomic_write, cache_folder
from lvqstudio.selection import SelectionSettings, euclidean_columns, select
from tests.benchmarks import SHARED_DATA
from tests.selection.problems import blobs, distance_matrix, greedy_cover_loss, standardised_table

FOUR_LOSSES = ("cover", "lmnn", "soft-cover", "hybrid")


def timed(job, *arguments):
    start = time.process_time()
    return job(*arguments), time.process_time() - start


def small_problem(seed, loss):
    """Overlapping classes, with parameters scattered around the defaults."""
    rng = np.random.default_rng(seed)
    X, labels = blobs(rng, rng.integers(30, 51), rng.integers(2, 5), rng.integers(2, 5))
    d = distance_matrix(X)
    radius = float(np.quantile(d[d > 0], rng.uniform(0.1, 0.25)))
    cost = rng.uniform(0.5, 1.5) * (radius if loss == "lmnn" else 1)
    margin, softness = radius * rng.uniform(0.05, 0.3, 2)
    return d, labels, SelectionSettings(loss, radius, cost, float(margin), float(softness))


def proven_loss(d, labels, settings):
    numbers = np.array([settings.epsilon, settings.cost, settings.margin, settings.softness])
    content = np.concatenate([d.ravel(), labels, numbers]).round(9).tobytes()
    key = hashlib.sha256(content + settings.loss.encode()).hexdigest()
    path = cache_folder() / "selection-optima" / f"{key}.txt"
    if not path.exists():
        found = select(d, labels, replace(settings, exact=True, effort=0))
        assert found.optimal
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            file.write(repr(found.loss).encode())
    return float(path.read_text())


def optima():
    for loss in FOUR_LOSSES:
        gaps, seconds = [], []
        for seed in range(100):
            d, labels, settings = small_problem(seed, loss)
            found, spent = timed(select, d, labels, replace(settings, exact=False))
            gaps.append(found.loss / proven_loss(d, labels, settings) - 1)
            seconds.append(spent)
        print(
            f"{loss}: within 1 % on {sum(gap <= 0.01 for gap in gaps)} of 100 (target 95), "
            f"gaps from {min(gaps):.2%} to {max(gaps):.2%} (target 5 %), "
            f"{np.mean(seconds):.2f} s each"
        )


def real_table():
    X, labels = standardised_table(SHARED_DATA, "segmentation")
    columns = euclidean_columns(X)
    for epsilon, target in ((1.5, 469), (2.0, 593)):
        settings = SelectionSettings(epsilon=epsilon, cost=1)
        found, spent = timed(select, columns, labels, settings)
        searched = select(columns, labels, replace(settings, exact=False))
        print(
            f"cover at ε = {epsilon}: {found.loss:g} (target {target}) in {spent:.1f} s, search "
            f"alone {searched.loss:g}, greedy {greedy_cover_loss(columns, labels, epsilon, 1):g}"
        )
    for loss in ("lmnn", "hybrid"):
        found, spent = timed(select, columns, labels, SelectionSettings(loss))
        longer, spent_longer = timed(select, columns, labels, SelectionSettings(loss, effort=10))
        print(
            f"{loss}: {spent:.1f} s (target 10), {found.loss / longer.loss - 1:.2%} above a run "
            f"of {spent_longer:.0f} s (target 1 %)"
        )


def large():
    X, labels = blobs(np.random.default_rng(0), 20_000, 5, 10)
    tracemalloc.start()
    found, spent = timed(select, euclidean_columns(X), labels, SelectionSettings())
    peak = tracemalloc.get_traced_memory()[1] / 1e9
    tracemalloc.stop()
    print(
        f"cover on 20,000 samples: {spent:.0f} s (target 60), arrays of {peak:.2f} GB at most "
        f"(target 2), {len(found.prototypes)} prototypes, loss {found.loss:g}"
    )


def defaults():
    """Prototypes and accuracy on a held-out third, beside keeping every sample."""
    for name in ("segmentation", "mfeat", "leaves100"):
        X, labels = standardised_table(SHARED_DATA, name)
        d = distance_matrix(X)
        test, train = np.split(np.random.default_rng(0).permutation(len(X)), [len(X) // 3])
        kept = {"all": train}
        for loss in FOUR_LOSSES:
            found = select(d[np.ix_(train, train)], labels[train], SelectionSettings(loss))
            kept[loss] = train[found.prototypes]
        for method, chosen in kept.items():
            right = labels[chosen[d[np.ix_(test, chosen)].argmin(axis=1)]] == labels[test]
            print(f"{name}, {method}: {len(chosen)} prototypes, accuracy {right.mean():.3f}")


PARTS = {"optima": optima, "segmentation": real_table, "large": large, "defaults": defaults}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
