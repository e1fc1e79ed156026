"""Decoding against a plain OpenCV loop, and the search for copies against the number of photos."""

import time
from functools import partial

import cv2
import numpy as np

from lvqstudio.common.threads import core_count, map_on_all_cores
from lvqstudio.data.dataset import Dataset
from lvqstudio.data.images import Photo, read_photo
from lvqstudio.evaluation.checks import check
from lvqstudio.evaluation.copies import find_copies
from tests.benchmarks import SHARED_DATA
from tests.facts import facts_of

SIZE = 384


def timed(job):
    """Return the job's result, its seconds on the clock and its seconds of CPU."""
    clock, cpu = time.perf_counter(), time.process_time()
    return job(), time.perf_counter() - clock, time.process_time() - cpu


def decoding():
    paths = sorted((SHARED_DATA / "formats" / "phone").iterdir()) * 20

    def plain_loop():
        for path in paths:
            pixels = cv2.imread(str(path))
            scale = SIZE / max(pixels.shape)
            cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)

    _, plain_clock, plain_cpu = timed(plain_loop)
    _, clock, cpu = timed(lambda: list(map_on_all_cores(partial(read_photo, size=SIZE), paths)))
    print(
        f"Decoding phone photos on {core_count()} cores: {plain_clock / clock:.1f} times as fast "
        f"as cv2.imread, with {cpu / plain_cpu:.2f} of its CPU time"
    )


def synthetic_facts(seed):
    rng = np.random.default_rng(seed)
    knots = (rng.uniform(60, 160, 3) + rng.normal(0, 45, (24, 24, 1))).clip(0, 255).astype(np.uint8)
    pixels = cv2.resize(knots, (144, 144), interpolation=cv2.INTER_CUBIC)
    return facts_of(Photo(pixels, 144, 144, "")) | {"digest": np.array(str(seed))}


def checking():
    measured = list(map_on_all_cores(synthetic_facts, range(20_000)))
    for count in (1000, 20_000):
        facts = {name: np.array([one[name] for one in measured[:count]]) for name in measured[0]}
        labels = tuple(str(row % 5) for row in range(count))
        dataset = Dataset(title="", names=tuple(map(str, range(count))), labels=labels)
        copies, _, searching = timed(partial(find_copies, facts))
        _, _, checks = timed(partial(check, dataset, facts, copies))
        print(
            f"{count} synthetic photos: copies {searching:.2f} s and checks {checks:.2f} s of CPU, "
            f"{count - copies.max() - 1} false copies"
        )


if __name__ == "__main__":
    decoding()
    checking()
