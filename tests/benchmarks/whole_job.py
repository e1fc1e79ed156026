"""From 3,000 photos of 12 megapixels to a report, with a kill on the way.

The photos are the beans, cut, enlarged and given grain, so that they weigh what a phone's do.
They take about 9 GB in the cache folder and are kept for the next run.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from lvqstudio.common.files import cache_folder
from lvqstudio.common.threads import map_on_all_cores
from tests.benchmarks import SHARED_DATA

PHOTOS = 3000
KILLED_AFTER_SECONDS = 25


def phone_photos():
    folder = cache_folder() / "phone-survey"
    beans = sorted((SHARED_DATA / "photos" / "beans").glob("*/*"))
    grain = np.random.default_rng(0).integers(14, size=(3000, 4000, 1), dtype=np.uint8).repeat(3, 2)

    def enlarge(number):
        shot, bean = divmod(number, len(beans))
        if not (path := folder / beans[bean].parent.name / f"IMG_{number:04}.jpg").exists():
            pixels = cv2.imread(str(beans[bean]))
            top, height = shot * len(pixels) // 8, 3 * len(pixels) // 4
            large = cv2.resize(pixels[top : top + height], (4000, 3000))
            path.parent.mkdir(parents=True, exist_ok=True)
            cv2.imwrite(str(path), cv2.add(large, grain), [cv2.IMWRITE_JPEG_QUALITY, 90])
        return path.stat().st_size

    sizes = list(map_on_all_cores(enlarge, range(PHOTOS)))
    print(f"{len(sizes)} photos of {np.mean(sizes) / 1e6:.1f} MB")
    return folder


def report(photos, scratch, cache, kill_after=None):
    """Return the seconds, the peak memory in GB and the messages of one `lvqstudio report`."""
    command = [sys.executable, "-m", "lvqstudio", "report", photos, "-o", scratch / "report.pdf"]
    environment = os.environ | {"LVQSTUDIO_CACHE": str(scratch / cache)}
    began = time.perf_counter()
    process = subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True)
    if kill_after:
        time.sleep(kill_after)
        process.kill()
    messages = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert kill_after or status == 0, messages
    return time.perf_counter() - began, usage.ru_maxrss / 1e6, messages


if __name__ == "__main__":
    photos = phone_photos()
    with tempfile.TemporaryDirectory() as name:
        seconds, memory, messages = report(photos, Path(name), "whole")
        print(f"In one go: {seconds:.0f} s, {memory:.2f} GB")
        print("Time left, as first shown:", re.findall(r".* left", messages)[:1])
        killed, _, _ = report(photos, Path(name), "resumed", KILLED_AFTER_SECONDS)
        rest, _, _ = report(photos, Path(name), "resumed")
        print(f"Killed after {killed:.0f} s, the rest took {rest:.0f} s")
