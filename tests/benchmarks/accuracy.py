"""The presets beside three black boxes, on the same features and folds.

Name the parts to run, or none for all. Every score is a balanced accuracy from 4 folds, twice,
with copies kept together.
"""

import argparse
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import balanced_accuracy_score
from sklearn.svm import SVC

from lvqstudio.common.threads import map_on_all_cores
from lvqstudio.data.examples import EXAMPLE_TABLES, example_table
from lvqstudio.data.loading import Source, load
from lvqstudio.evaluation.folds import Plan, divide
from lvqstudio.evaluation.gathering import gather
from lvqstudio.evaluation.runs import build
from lvqstudio.features.weights import weights_path
from lvqstudio.learning.groups import group_means, thin
from lvqstudio.model.fitting import Training
from lvqstudio.model.presets import preset_recipe
from lvqstudio.model.scaling import split_blocks
from tests.benchmarks import SHARED_DATA
from tests.tables import table_of_blocks

PHOTO_SETS = ("cassava", "beans", "tomato")
TABLES = ("mfeat", "leaves100", "segmentation")
FEW = 15
CHANGED_PHOTOS = 100


class ShrinkageLDA:
    """Ledoit-Wolf shrinkage and equal priors, with one solve however wide the data."""

    def fit(self, X, labels):
        means = group_means(X.astype(float), labels, labels.max() + 1)
        residuals = X - means[labels]
        covariance = residuals.T @ residuals / len(X)
        target = np.eye(len(covariance)) * covariance.diagonal().mean()
        error = np.mean(np.square(residuals).sum(axis=1) ** 2) - np.square(covariance).sum()
        share = min(error / len(X) / np.square(covariance - target).sum(), 1)
        self.weights = np.linalg.solve((1 - share) * covariance + share * target, means.T)
        self.offsets = (means * self.weights.T).sum(axis=1) / 2
        return self

    def predict(self, X):
        return (X @ self.weights - self.offsets).argmax(axis=1)


BLACK_BOXES = {
    "RBF-SVM": lambda: SVC(C=10, class_weight="balanced"),
    "LDA": ShrinkageLDA,
    "forest": lambda: RandomForestClassifier(class_weight="balanced", random_state=0),
}


def prepare(dataset, preset):
    recipe = preset_recipe(preset, dataset)
    return gather(dataset, recipe.photos), recipe


@cache
def shared(name, preset="default"):
    path = f"photos/{name}" if name in PHOTO_SETS else f"tables/{name}.csv"
    return prepare(load(Source((SHARED_DATA / path,))), preset)


def our_score(samples, recipe):
    return build(samples, recipe, Plan()).validation.scores.balanced_accuracy.value


def black_box_scores(samples, recipe):
    division = divide(samples, Plan())
    raw = split_blocks(samples.values, samples.columns, recipe.blocks)

    def answer(part):
        _, learned, held_out = part
        X = np.hstack(Training.of(samples, recipe, learned).scale(raw))
        boxes = (make().fit(X[learned], samples.labels[learned]) for make in BLACK_BOXES.values())
        return [samples.labels[held_out], *(box.predict(X[held_out]) for box in boxes)]

    truth, *answers = np.hstack(list(map_on_all_cores(answer, division.parts())))
    return {
        name: balanced_accuracy_score(truth, own)
        for name, own in zip(BLACK_BOXES, answers, strict=True)
    }


def show(title, figures):
    print(f"{title:26}", *(f"{name} {value:.3f} " for name, value in figures.items()), flush=True)


def compare(title, samples, recipe):
    show(title, {recipe.preset: our_score(samples, recipe)} | black_box_scores(samples, recipe))


def photos():
    """The presets `paper` and `default`."""
    for name in PHOTO_SETS:
        show(name, {"paper": our_score(*shared(name, "paper"))})
        compare(name, *shared(name))


def deep():
    """The preset `deep`."""
    if weights_path() is None:
        print("Skipped: the deep weights are missing.")
        return
    for name in PHOTO_SETS:
        compare(name, *shared(name, "deep"))


def few():
    """Each fold learns from 15 photos per class."""

    def score(samples, recipe):
        rng, scores = np.random.default_rng(0), []
        for _, learned, held_out in divide(samples, Plan()).parts():
            rows = learned[thin(samples.labels[learned], FEW * len(samples.classes), rng)]
            model = Training.of(samples, recipe, rows).run()
            answers = model.answer(model.scale(samples.take(held_out))).labels
            scores.append(balanced_accuracy_score(samples.labels[held_out], answers))
        return np.mean(scores)

    for name in PHOTO_SETS:
        show(name, {preset: score(*shared(name, preset)) for preset in ("paper", "default")})


def tables():
    """Real tables, and synthetic ones that are curved, wide or unequal."""
    for name in TABLES:
        compare(name, *shared(name))
    show("segmentation", {"gmlvq": our_score(*shared("segmentation", "gmlvq"))})
    for name in EXAMPLE_TABLES:
        compare(name, *prepare(example_table(name), "default"))
    mixture = {"n_informative": 6, "n_classes": 3, "flip_y": 0, "random_state": 0}
    made = {
        "breast cancer": datasets.load_breast_cancer(return_X_y=True),
        "synthetic moons": datasets.make_moons(400, noise=0.2, random_state=0),
        "synthetic rings": datasets.make_circles(400, noise=0.1, factor=0.5, random_state=0),
        "synthetic clusters": datasets.make_classification(1000, n_clusters_per_class=3, **mixture),
        "synthetic 90:8:2": datasets.make_classification(1500, weights=[0.9, 0.08], **mixture),
        "synthetic 90 by 2000": datasets.make_classification(90, 2000, n_redundant=200, **mixture),
    }
    for name, (X, labels) in made.items():
        compare(name, *prepare(table_of_blocks(labels, features=X), "default"))


def noise():
    """The importance of an added block of noise, and the most that other units change any."""
    rng = np.random.default_rng(0)

    def importance(labels, blocks):
        return Training.of(*prepare(table_of_blocks(labels, **blocks), "default")).run().importance

    for name in (*PHOTO_SETS, "mfeat", "leaves100"):
        whole, recipe = shared(name)
        some = whole.take(thin(whole.labels, FEW * len(whole.classes), rng))
        for samples in (whole, some):
            raw = split_blocks(samples.values, samples.columns, recipe.blocks)
            blocks = {block.name: X for block, X in zip(recipe.blocks, raw, strict=True)}
            figures = {}
            for width in (50, 400):
                added = blocks | {"noise": rng.normal(size=(len(samples), width))}
                figures[f"{width} columns"] = importance(samples.labels, added)["noise"]
            before = importance(samples.labels, blocks)
            after = importance(samples.labels, blocks | {recipe.blocks[0].name: raw[0] * 1000.0})
            figures["units"] = max(abs(after[block] - before[block]) for block in blocks)
            figures["least real block"] = min(before.values())
            show(f"{name}, {len(samples)} samples", figures)


def changes():
    """The share of held-out photos that keep their class when enlarged or turned."""

    def enlarged(image):
        factor = (12e6 / image.width / image.height) ** 0.5
        return image.resize([round(side * factor) for side in image.size], Image.Resampling.BICUBIC)

    def turned(image):
        return image.transpose(Image.Transpose.ROTATE_90)

    for name in PHOTO_SETS:
        samples, recipe = shared(name)
        _, learned, held_out = divide(samples, Plan()).parts()[0]
        model = Training.of(samples, recipe, learned).run()
        rows = np.random.default_rng(0).permutation(held_out)[:CHANGED_PHOTOS]
        paths = [samples.dataset.paths[row] for row in rows]
        before, figures = np.array(model.predict(paths)), {}
        for change in (enlarged, turned):
            with tempfile.TemporaryDirectory() as folder:
                copies = [Path(folder, f"{row}.jpg") for row in rows]
                for path, copy in zip(paths, copies, strict=True):
                    with Image.open(path) as image:
                        change(ImageOps.exif_transpose(image)).save(copy, quality=92)
                figures[change.__name__] = np.mean(before == model.predict(copies))
        show(name, figures)


def speed():
    """Seconds of CPU for one fit, and the longest wait for a chance to stop it."""

    def measure(title, samples, recipe):
        moments = [time.process_time()]
        Training.of(samples, recipe).run(lambda *_: moments.append(time.process_time()))
        show(title, {"fit": time.process_time() - moments[0], "wait": np.diff(moments).max()})

    measure("beans", *shared("beans"))
    for rows in (10_000, 100_000):
        X, labels = datasets.make_classification(
            rows, 200, n_informative=30, n_classes=5, random_state=0
        )
        data = table_of_blocks(labels, first=X[:, :100], second=X[:, 100:])
        measure(f"synthetic {rows} by 200", *prepare(data, "default"))


PARTS = {part.__name__: part for part in (photos, deep, few, tables, noise, changes, speed)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    for part in [PARTS[name] for name in parser.parse_args().parts or PARTS]:
        print(f"\n{part.__doc__}")
        part()
