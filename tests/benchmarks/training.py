"""Full-rank GMLVQ with one prototype a class, beside sklvq and prosemble.

    python -m tests.benchmarks.training [--sklvq PYTHON] [--prosemble PYTHON] [--reuse]

All three get the same standardised 75 % of each table and the same number of iterations, and may
use every core. A rival whose Python is not given is installed in the cache folder; sklvq's old
libraries need Python 3.11. Our time is the median of nine calls of `GMLVQ(...).fit`, once
made to run every iteration and once with its defaults, which stop when the cost has settled.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from lvqstudio.common.files import cache_folder
from lvqstudio.data.loading import Source, load
from tests.benchmarks import SHARED_DATA

ITERATIONS = {"segmentation": 100, "leaves100": 30, "mfeat": 20}
RIVALS = {
    "sklvq": ["sklvq==0.1.2", "scikit-learn==1.5.2", "scipy==1.10.1", "numpy<2"],
    "prosemble": ["prosemble==2.4.0", "jax", "chex", "optax"],
}


def split_of(name):
    table = load(Source((SHARED_DATA / "tables" / f"{name}.csv",)))
    labels = np.unique(table.labels, return_inverse=True)[1]
    X, X_test, y, y_test = train_test_split(
        table.values.astype(float), labels, train_size=0.75, stratify=labels, random_state=0
    )
    scaler = StandardScaler().fit(X)
    return {"X": scaler.transform(X), "y": y, "X_test": scaler.transform(X_test), "y_test": y_test}


def install(rival, folder):
    python = folder / rival / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder / rival], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *RIVALS[rival]], check=True)
    return python


def time_rival(rival, python, split, iterations, folder):
    np.savez(folder / "split.npz", **split)
    script = Path(__file__).with_name("rival.py")
    # -P keeps the benchmarks beside the script from hiding modules of the same name.
    command = [python, "-P", script, rival, folder / "split.npz", str(iterations)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()[-1]


def time_ours(split, iterations, **options):
    from lvqstudio import GMLVQ

    times = []
    for _ in range(9):
        start, cpu = time.perf_counter(), time.process_time()
        model = GMLVQ(max_iter=iterations, **options).fit(split["X"], split["y"])
        times.append((time.perf_counter() - start, time.process_time() - cpu))
    seconds, cpu = np.median(times, axis=0)
    accuracy = model.score(split["X_test"], split["y_test"])
    return {"seconds": seconds, "cpu": cpu, "accuracy": accuracy, "iterations": model.n_iter_}


def main():
    parser = argparse.ArgumentParser()
    for rival in RIVALS:
        parser.add_argument(f"--{rival}", metavar="PYTHON", type=Path)
    parser.add_argument("--reuse", action="store_true", help="keep the rivals' last timings")
    arguments = parser.parse_args()
    folder = cache_folder() / "rivals"
    folder.mkdir(parents=True, exist_ok=True)
    variants = {"every iteration": {"tol": 0}, "defaults": {}}
    ratios = {variant: [] for variant in variants}
    for name, iterations in ITERATIONS.items():
        split, results = split_of(name), {}
        for rival in RIVALS:
            kept = folder / f"{rival}-{name}.json"
            if not (arguments.reuse and kept.exists()):
                python = getattr(arguments, rival) or install(rival, folder)
                kept.write_bytes(time_rival(rival, python, split, iterations, folder))
            results[rival] = json.loads(kept.read_bytes())
        fastest = min(results.values(), key=lambda result: result["seconds"])
        print(f"{name}, {iterations} iterations")
        line = "  {:<18}{seconds:8.3f} s   accuracy {accuracy:.3f}"
        for rival, result in results.items():
            print(line.format(rival, **result))
        for variant, options in variants.items():
            ours = time_ours(split, iterations, **options)
            ratios[variant].append(fastest["seconds"] / ours["seconds"])
            ratio = f"{ours['iterations']} iterations, {ratios[variant][-1]:.1f}× (target 5)"
            print(line.format(variant, **ours), ratio, sep="   ")
    for variant, each in ratios.items():
        print(f"Geometric mean, {variant}: {statistics.geometric_mean(each):.1f}× (target 15)")


if __name__ == "__main__":
    main()
