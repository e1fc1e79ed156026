"""Each job through the window, the command line and Python, at a usual size and ten times that.

The photos are beans; the first job of each row of results finds the cache empty, except in Python.
The tables are synthetic, with 200 columns and five classes.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QAbstractButton, QFileDialog

import lvqstudio
from lvqstudio.data.loading import Source, load
from tests.benchmarks import SHARED_DATA
from tests.benchmarks.window import gaps_until, idle, open_window
from tests.tables import blobs, write_table


def photos(count, folder):
    beans = sorted((SHARED_DATA / "photos" / "beans").glob("*/*"))
    for bean in beans[:: len(beans) // count][:count]:
        (folder / "data" / bean.parent.name).mkdir(parents=True, exist_ok=True)
        shutil.copy(bean, folder / "data" / bean.parent.name)
    return folder / "data"


def rows(count, folder):
    values, labels = blobs(per_class=count // 5, classes=5, width=200)
    return write_table(folder / "data.csv", values.round(4), labels)


def seconds(job):
    began = time.perf_counter()
    job()
    return f"{time.perf_counter() - began:.2f} s"


def on_the_command_line(data, folder):
    model = folder / "model.lvq"
    commands = {
        "features": ["features", data, "-o", folder / "features.csv"],
        "check": ["check", data],
        "train": ["train", data, "-o", model],
        "select": ["select", data],
        "predict": ["predict", model, data],
        "report": ["report", data, "-o", folder / "report.pdf"],
    }
    for name, arguments in commands.items():
        command = [sys.executable, "-m", "lvqstudio", *arguments]
        yield name, seconds(partial(subprocess.run, command, check=True, capture_output=True))


def in_python(data, folder):
    yield "predict", seconds(lambda: lvqstudio.load_model(folder / "model.lvq").predict(data))
    table = load(Source((folder / "features.csv",)))
    for estimator in (lvqstudio.MBGLVQ(), lvqstudio.PrototypeSelector()):
        yield type(estimator).__name__, seconds(partial(estimator.fit, table.values, table.labels))


def in_the_window(data, folder):
    with open_window() as window:
        session = window.session

        def click(text):
            buttons = window.findChildren(QAbstractButton)
            next(b for b in buttons if b.isVisible() and b.text().strip() == text).click()

        # Each is a page, what the user does there, and what they wait for.
        jobs = {
            "open": ("Start", lambda: window.opener.open([data]), lambda: session.prepared),
            "features": ("Features", lambda: None, lambda: True),
            "train": ("Train", lambda: click("Play"), lambda: session.run),
            "select": (
                "Prototypes",
                lambda: click("Select real samples"),
                lambda: session.study.picks.chosen,
            ),
            "predict": (
                "Diagnose",
                lambda: window.page("diagnose").take_drop([data]),
                lambda: True,
            ),
            "report": ("Results", lambda: click("Save report…"), (folder / "saved.pdf").exists),
        }
        answer = (str(folder / "saved.pdf"), "")
        for name, (page, act, done) in jobs.items():
            with patch.object(QFileDialog, "getSaveFileName", return_value=answer):
                QTimer.singleShot(0, partial(click, page))
                gaps = [*gaps_until(idle(window))]
                QTimer.singleShot(0, act)
                gaps += [*gaps_until(lambda done=done: done() and idle(window)())]
            yield name, f"{sum(gaps) / 1000:.2f} s (stall {max(gaps):.0f} ms)"


if __name__ == "__main__":
    for make, count in ((photos, 100), (photos, 1000), (rows, 2000), (rows, 20_000)):
        with tempfile.TemporaryDirectory() as name:
            data = make(count, folder := Path(name))
            print(f"{count:,} {make.__name__}")
            for interface in (on_the_command_line, in_python, in_the_window):
                if interface is not in_python:
                    os.environ["LVQSTUDIO_CACHE"] = str(folder / interface.__name__)
                timings = ", ".join(f"{job} {took}" for job, took in interface(data, folder))
                print(f"  {interface.__name__.replace('_', ' ')}: {timings}", flush=True)
