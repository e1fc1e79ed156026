"""The Data page with very many photos: first thumbnails, scrolling, edits and memory.

The photos are synthetic blotches, all different. `--no-wait` stops before they are measured.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QTimer

from lvqstudio.common.threads import map_on_all_cores
from lvqstudio.gui.widgets.thumbnails import thumbnails
from lvqstudio.gui.window import MainWindow
from tests.benchmarks.window import for_seconds, gaps_until, open_window

CLASSES = 5


def make_photos(folder: Path, count: int) -> None:
    def make(number: int) -> None:
        blotches = np.random.default_rng(number).integers(0, 200, (18, 24, 3), np.uint8)
        photo = Image.fromarray(blotches).resize((512, 384), Image.Resampling.BILINEAR)
        photo.save(folder / f"class {number % CLASSES}" / f"IMG_{number:05}.jpg")

    for number in range(CLASSES):
        (folder / f"class {number}").mkdir(parents=True)
    list(map_on_all_cores(make, range(count)))


def peak_gigabytes() -> float:
    if sys.platform == "win32":
        return float("nan")
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e9 if sys.platform == "darwin" else 1e6)


def run(window: MainWindow, folder: Path, wait: bool) -> None:
    session, arrivals = window.session, []
    thumbnails().arrived.connect(lambda: arrivals.append(None) if session.study else None)
    began = time.perf_counter()
    window.opener.open([folder])
    opening = gaps_until(lambda: arrivals).max()
    seconds = time.perf_counter() - began
    print(f"first thumbnails    {seconds:6.2f} s   (target 2), longest stall {opening:.0f} ms")

    page = window.page("data")
    browser, bar = page.browser, page.browser.gallery.verticalScrollBar()
    gaps = gaps_until(for_seconds(4), lambda: bar.setValue(bar.value() + 40))
    print(
        f"scrolling           {1000 / gaps.mean():6.0f} frames a second while measuring, "
        f"longest stall {gaps.max():.0f} ms"
    )

    edits = {
        "select one": lambda: session.select(browser.names[:1]),
        "relabel one": lambda: page.editor.relabel(browser.selected(), "class 1"),
        "untick a class": lambda: page.editor.use_class("class 2", False),
        "select all": browser.gallery.selectAll,
        "exclude all": page.exclude_button.click,
        "undo": session.undo,
        "search": lambda: browser.narrow(text="img_001"),
    }
    for name, edit in edits.items():
        QTimer.singleShot(0, edit)
        print(f"{name:<20}{gaps_until(for_seconds(1.5)).max():6.0f} ms  longest stall (target 100)")

    if wait:
        stall = gaps_until(lambda: not session.preparing.running).max()
        assert session.prepared, session.problem
        seconds = time.perf_counter() - began
        print(f"measured after      {seconds:6.0f} s, longest stall {stall:.0f} ms")
    print(f"peak memory         {peak_gigabytes():6.2f} GB  (target 1.5 once measured)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=20_000)
    parser.add_argument("--no-wait", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LVQSTUDIO_CACHE"] = scratch
        make_photos(Path(scratch, "photos"), arguments.photos)
        print(f"{arguments.photos:,} photos")
        with open_window() as window:
            run(window, Path(scratch, "photos"), not arguments.no_wait)


if __name__ == "__main__":
    main()
