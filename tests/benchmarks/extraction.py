"""How quickly photos become features, beside a plain OpenCV loop.

    python -m tests.benchmarks.extraction

Each time is the best of several turns that alternate between the contestants.
"""

import os
import tempfile
import threading
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from lvqstudio.data.images import read_photo
from lvqstudio.features.blocks import BLOCKS, DEFAULT_BLOCKS, PAPER_BINS, PAPER_BLOCKS
from lvqstudio.features.extraction import extract
from lvqstudio.features.recipe import PhotoRecipe
from lvqstudio.features.weights import weights_path
from tests.benchmarks import SHARED_DATA

TURNS = 3
COPIES = 4
RECIPES = {"paper": PhotoRecipe(PAPER_BLOCKS), "default": PhotoRecipe(DEFAULT_BLOCKS)}
SIZE = RECIPES["paper"].size


def plain_loop(paths):
    sift = cv2.SIFT.create()
    for path in paths:
        image = cv2.imread(str(path))
        factor = SIZE / max(image.shape)
        image = cv2.resize(image, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
        hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)
        for channel, top in enumerate((180, 256, 256)):
            cv2.calcHist([hsv], [channel], None, [PAPER_BINS], [0, top])
        sift.detectAndCompute(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), None)


def distinct_copies(paths, folder):
    """A byte after the image makes each copy a new file to the cache."""
    copies = []
    for number, path in enumerate(paths * COPIES):
        copies.append(folder / f"{number}.jpg")
        copies[-1].write_bytes(path.read_bytes() + bytes([number]))
    return copies


def empty_cache(folder):
    os.environ["LVQSTUDIO_CACHE"] = tempfile.mkdtemp(dir=folder)


def compare(title, paths, folder):
    jobs = {"loop": plain_loop}
    for name, recipe in RECIPES.items():
        jobs[name] = jobs[f"{name} again"] = partial(extract, recipe=recipe)
        jobs[f"{name} + copies"] = partial(extract, recipe=recipe, likeness=True)
    times = defaultdict(list)
    for _ in range(TURNS):
        for name, job in jobs.items():
            if not name.endswith("again"):
                empty_cache(folder)
            wall, cpu = time.perf_counter(), time.process_time()
            job(paths)
            times[name].append((time.perf_counter() - wall, time.process_time() - cpu))
    best = {name: 1000 * np.min(turns, axis=0) / len(paths) for name, turns in times.items()}
    print(f"{title}: ms a photo (wall, CPU)")
    for name, (wall, cpu) in best.items():
        rival = name.removesuffix(" again") if name.endswith("again") else "loop"
        print(f"  {name:14} {wall:7.2f} {cpu:7.2f}   {best[rival][0] / wall:5.1f}× {rival}")


def longest_stall(paths, folder):
    """Return how long another thread, such as the window's, is kept waiting."""
    empty_cache(folder)
    worker = threading.Thread(target=extract, args=(paths, RECIPES["default"]))
    ticks = [time.perf_counter()]
    worker.start()
    while worker.is_alive():
        time.sleep(0.001)
        ticks.append(time.perf_counter())
    return np.diff(ticks).max()


def time_blocks(paths):
    cv2.setNumThreads(1)
    print("Each block alone: CPU ms a photo")
    photos = [read_photo(path, SIZE).pixels for path in paths]
    for name in BLOCKS:
        if name == "deep" and weights_path() is None:
            continue
        times = []
        for scene in map(PhotoRecipe((name,)).scene, photos):
            start = time.process_time()
            BLOCKS[name].measure(scene)
            times.append(time.process_time() - start)
        print(f"  {name:14} {1000 * np.median(times):7.1f}")


def main():
    phone = sorted((SHARED_DATA / "formats" / "phone").glob("*.jpg"))
    beans = sorted((SHARED_DATA / "photos" / "beans").glob("*/*"))[::25]
    print("Targets on phone photos: paper 3× loop, default 1× loop. Again: 20× the first time.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        phone = distinct_copies(phone, folder)
        compare("Phone photos", phone, folder)
        compare("Small photos", beans, folder)
        print(f"Longest stall: {1000 * longest_stall(phone, folder):.0f} ms (target: under 100)")
    time_blocks(beans[::5])


if __name__ == "__main__":
    main()
