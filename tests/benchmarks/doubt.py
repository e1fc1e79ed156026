"""How well "unsure" and "unfamiliar" work on the beans.

Each of four models is built, thresholds and all, on three quarters of the photos and judged on
the rest. Name the presets to run, or none for `default` and `paper`.
"""

import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from lvqstudio.data.loading import Source, list_photos, load
from lvqstudio.evaluation.folds import Plan, divide
from lvqstudio.evaluation.gathering import gather
from lvqstudio.evaluation.runs import build
from lvqstudio.model.diagnosis import diagnose
from lvqstudio.model.presets import preset_recipe
from tests.benchmarks import SHARED_DATA

WITH_PLANTS = {"flower.webp", "iphone_hdr_NO.jpg", "jolla.jpg"}
BLANK_COLOURS = ("black", "white", "grey", "green", "olivedrab", "saddlebrown", "skyblue")


def without_plants(data):
    files = sorted((data / "formats").glob("*/*"))
    return list_photos([path for path in files if path.name not in WITH_PLANTS])


def blank_frames(folder):
    """Plain colours, each as it is and with a sensor's noise."""
    noise = np.random.default_rng(0).normal(0, 3, (300, 400, 3))
    for colour in BLANK_COLOURS:
        plain = Image.new("RGB", (400, 300), colour)
        plain.save(folder / f"{colour}.png")
        noisy = (np.asarray(plain) + noise).clip(0, 255).astype(np.uint8)
        Image.fromarray(noisy).save(folder / f"{colour}-noisy.jpg")
    return list_photos([folder])


def familiar(model, photos):
    return [each.name for each in diagnose(model, photos).verdicts if each.status != "unfamiliar"]


@dataclass
class HeldOut:
    margins: np.ndarray
    wrong: np.ndarray
    statuses: np.ndarray

    @classmethod
    def of(cls, diagnoses):
        pairs = [pair for d in diagnoses for pair in zip(d.verdicts, d.dataset.labels, strict=True)]
        columns = ((each.margin, each.predicted != label, each.status) for each, label in pairs)
        return cls(*map(np.array, zip(*columns, strict=True)))

    def error_of_surest(self, share):
        return self.wrong[self.margins >= np.quantile(self.margins, 1 - share)].mean()


def measure(preset, blanks):
    beans = load(Source((SHARED_DATA / "photos" / "beans",)))
    recipe, others = preset_recipe(preset, beans), without_plants(SHARED_DATA)
    samples = gather(beans, recipe.photos)
    models, diagnoses = [], []
    for _, learned, held_out in divide(samples, Plan(repeats=1), seed=1).parts():
        models.append(build(samples.take(learned), recipe, Plan()).model)
        diagnoses.append(diagnose(models[-1], samples.dataset.take(held_out)))
    found = HeldOut.of(diagnoses)
    ok = found.statuses == "ok"
    print(f"{preset}, {len(ok)} held-out beans")
    print(f"  error: all {found.wrong.mean():.1%}, surest 80 % {found.error_of_surest(0.8):.1%}")
    print(f"  at the suggested threshold: {ok.mean():.1%} ok, {found.wrong[ok].mean():.1%} wrong")
    print(f"  unfamiliar: {np.mean(found.statuses == 'unfamiliar'):.1%} of the beans")
    for title, photos in (("pictures with no plant", others), ("blank frames", blanks)):
        passed = [name for model in models for name in familiar(model, photos)]
        share = 1 - len(passed) / len(photos) / len(models)
        print(f"  unfamiliar: {share:.1%} of {len(photos)} {title}", *sorted(set(passed)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        frames = blank_frames(Path(folder))
        for name in sys.argv[1:] or ("default", "paper"):
            measure(name, frames)
