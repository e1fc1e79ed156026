"""Time and memory of a fit from 10,000 to 100,000 synthetic rows of 200 columns.

    python -m tests.benchmarks.scaling

Times are CPU time for 20 iterations. Memory is the peak that the fit allocates beside its data.
"""

import time
import tracemalloc

import numpy as np

from lvqstudio import GMLVQ, LGMLVQ, MBGLVQ

COLUMNS = 200
ESTIMATORS = {
    "GMLVQ": GMLVQ(max_iter=20, tol=0),
    "GMLVQ, Adam": GMLVQ(max_iter=20, solver="adam"),
    "LGMLVQ, rank 10": LGMLVQ(max_iter=20, rank=10, tol=0),
    "MBGLVQ": MBGLVQ(max_iter=20),
    "MBGLVQ, 4 blocks": MBGLVQ(max_iter=20, blocks=np.arange(COLUMNS).reshape(4, -1)),
}


def overlapping_classes(rows):
    rng = np.random.default_rng(0)
    y = rng.integers(10, size=rows)
    return rng.standard_normal((rows, COLUMNS)) + 0.2 * rng.standard_normal((10, COLUMNS))[y], y


def measure(estimator, X, y):
    tracemalloc.start()
    start = time.process_time()
    estimator.fit(X, y)
    seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def main():
    X, y = overlapping_classes(100_000)
    for name, estimator in ESTIMATORS.items():
        small_time, small_peak = measure(estimator, X[:10_000], y[:10_000])
        seconds, peak = measure(estimator, X, y)
        print(
            f"{name:<18}{seconds:5.1f} s; ten times the rows take {seconds / small_time:4.1f}× the "
            f"time and {peak / small_peak:.1f}× the memory (linear: 10); "
            f"peak {peak / X.nbytes:.2f}× the data (target 4)"
        )


if __name__ == "__main__":
    main()
