"""How fast photos are listed and tables are read: `python -m tests.benchmarks.loading`."""

import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np

from lvqstudio.data.loading import Source, load


def cpu_seconds(job):
    start = time.process_time()
    job()
    return time.process_time() - start


def photos(folder):
    rows = ["farm,photo,class"]
    for farm in range(200):
        (folder / "photos" / f"farm {farm}").mkdir(parents=True)
        for number in range(100):
            (folder / "photos" / f"farm {farm}" / f"IMG_{number:04}.jpg").touch()
            rows.append(f"farm {farm},IMG_{number:04},{'abc'[number % 3]}")
    (folder / "labels.csv").write_text("\n".join(rows))
    paths = (folder / "photos",)
    alone = cpu_seconds(lambda: load(Source(paths)))
    labelled = cpu_seconds(lambda: load(Source(paths, labels=folder / "labels.csv")))
    print(f"20,000 photos: {alone:.2f} s, and {labelled:.2f} s with a label sheet")


def table(folder, rows):
    path = folder / "table.csv"
    values = np.random.default_rng(0).normal(size=(rows, 201))
    values[:, 0] = np.arange(rows) % 5
    header = ",".join(["class", *(f"x.{column + 1}" for column in range(200))])
    np.savetxt(path, values, "%.6g", ",", header=header, comments="")
    ours = cpu_seconds(lambda: load(Source((path,))))
    plain = cpu_seconds(lambda: np.loadtxt(path, delimiter=",", skiprows=1))
    tracemalloc.start()
    size = load(Source((path,))).values.nbytes
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"{rows:,} rows of 200: {ours:.2f} s, {ours / plain:.1f} times numpy.loadtxt; "
        f"memory {peak / size:.2f} times the array"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        photos(Path(scratch))
        table(Path(scratch), 10_000)
        table(Path(scratch), 100_000)
