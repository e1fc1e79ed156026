import csv
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy.io import loadmat

from lvqstudio import load_model
from lvqstudio.cli import main
from lvqstudio.common.errors import InputError
from tests.tables import blobs, read_workbook

COLUMNS = ["a.1", "a.2", "a.3", "share.1", "share.2", "share.3"]


def write(path, columns):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return path


def results(printed):
    return list(csv.DictReader(printed.out.splitlines()))


def train(data, folder, *options):
    path = folder / "model.lvq"
    assert main(["train", str(data), "-o", str(path), "--folds=2", "--repeats=1", *options]) == 0
    return path


@pytest.fixture(scope="module")
def table():
    values, labels = blobs(width=3)
    counts = np.exp(blobs(seed=1, width=3, gap=1)[0])
    values = np.hstack([values, counts / counts.sum(axis=1, keepdims=True)])
    return {"class": labels, **dict(zip(COLUMNS, values.T, strict=True))}


@pytest.fixture(scope="module")
def table_model(table, tmp_path_factory):
    folder = tmp_path_factory.mktemp("table")
    return train(write(folder / "t.csv", table), folder)


@pytest.fixture(scope="module")
def photo_model(leaves, tmp_path_factory):
    return train(leaves, tmp_path_factory.mktemp("photos"), "--preset=paper-hsv")


def test_a_table_may_keep_its_class_and_have_other_columns_in_any_order(
    lvq, table, table_model, tmp_path
):
    plain = results(lvq("predict", table_model, write(tmp_path / "plain.csv", table)))
    messy = {name.upper(): table[name] for name in reversed(COLUMNS)}
    messy |= {"What it was": table["class"], "height": [*range(58), "tall", "inf"]}
    printed = lvq("predict", table_model, write(tmp_path / "messy.csv", messy))
    assert results(printed) == plain and len(plain) == 60
    assert "Skipped" not in printed.err
    del messy["A.2"]
    lacking = lvq("predict", table_model, write(tmp_path / "less.csv", messy), status=2)
    assert "needs: a.2" in lacking.err


@pytest.mark.parametrize(("more", "matrices"), [(0, 3), (100, 1)])
def test_the_manual_applies_a_model_with_numpy_alone(lvq, table, tmp_path, more, matrices):
    added = np.random.default_rng(0).normal(size=(more, 60))
    table = table | {f"a.{at}": column for at, column in enumerate(added, 4)}
    table_model = train(write(tmp_path / "t.csv", table), tmp_path)
    assert len(load_model(table_model).network.metrics[0]) == matrices
    page = (Path(__file__).parents[2] / "docs" / "exporting.md").read_text(encoding="utf-8")
    (code,) = (c for c in re.findall(r"```python\n(.*?)```", page, re.S) if "def classify" in c)
    assert "lvqstudio" not in code
    exec(code, names := {})
    assert [scaler.root for scaler in load_model(table_model).scalers] == [False, True]
    table = table | {"a.1": np.append(np.nan, table["a.1"][1:])}
    classes, margins = names["classify"](table_model, table)
    lvq("predict", table_model, write(tmp_path / "t.csv", table), "-o", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert classes.tolist() == [row["class"] for row in rows]
    assert margins == pytest.approx([float(row["margin"]) for row in rows], abs=1e-5)


def test_equal_names_are_told_apart_and_inputs_are_kept(lvq, leaves, photo_model, tmp_path):
    photos = [tmp_path / farm / "leaf.jpg" for farm in ("north", "south")]
    for photo in photos:
        photo.parent.mkdir()
        shutil.copy(next(leaves.glob("*/*.jpg")), photo)
    for given in (photos, [photo.parent for photo in photos], [tmp_path]):
        rows = results(lvq("predict", photo_model, *given))
        assert [row["file"] for row in rows] == ["north/leaf.jpg", "south/leaf.jpg"]

    labels = write(tmp_path / "labels.csv", {"file": ["leaf.jpg"], "class": ["mine"]})
    assert "is kept" in lvq("predict", photo_model, tmp_path, "-o", labels, status=2).err
    assert "mine" in labels.read_text(encoding="utf-8")
    for _ in range(2):
        lvq("predict", photo_model, tmp_path, "-o", tmp_path / "results.csv")


def test_nothing_to_predict(lvq, photo_model, table_model, tmp_path):
    assert load_model(photo_model).predict([]) == load_model(table_model).predict([]) == []
    assert "no photos" in lvq("predict", photo_model, tmp_path, status=2).err
    assert "no file" in lvq("predict", photo_model, tmp_path / "nowhere", status=2).err
    (tmp_path / "cut.jpg").write_bytes(b"\xff\xd8")
    assert [row["status"] for row in results(lvq("predict", photo_model, tmp_path))] == [
        "unreadable"
    ]
    with pytest.raises(InputError, match=r"cut\.jpg"):
        load_model(photo_model).predict(tmp_path)


def test_python_gives_one_class_for_each_path_in_order(leaves, photo_model):
    model, photos = load_model(photo_model), sorted(leaves.glob("*/*.jpg"))
    alone = {photo: model.predict(photo)[0] for photo in photos}
    given = [photos[at] for at in np.random.default_rng(0).integers(len(photos), size=50)]
    assert model.predict(map(str, given)) == [alone[photo] for photo in given]
    assert model.predict(leaves) == list(alone.values())
    assert len(set(alone.values())) == 3


@pytest.mark.parametrize("preset", ["default", "grlvq", "lgmlvq", "glvq"])
def test_all_formats_hold_the_models_numbers(lvq, table, preset, tmp_path):
    named = table | {"class": [["=1+1", "bé", "long name"][at] for at in table["class"]]}
    path = train(write(tmp_path / "t.csv", named), tmp_path, f"--preset={preset}")
    for suffix in ("xlsx", "npz", "mat"):
        lvq("export", path, "-o", tmp_path / f"p.{suffix}")
    model, book = load_model(path), read_workbook(tmp_path / "p.xlsx")
    arrays, matlab = dict(np.load(tmp_path / "p.npz")), loadmat(tmp_path / "p.mat")
    block = model.recipe.blocks[0].name
    for found in (arrays, matlab):
        assert np.array_equal(found["prototypes_1"], model.prototypes[block])
        assert np.array_equal(found["relevance"], model.relevance)
        assert np.hstack(found["classes"].ravel()).tolist() == list(model.classes)
        assert np.array_equal(np.ravel(found.get("metric_1")), np.ravel(model.metrics.get(block)))
    header, *rows = book["Prototypes"]
    assert (header[3:], [row[1] for row in rows]) == (COLUMNS, model.prototype_classes)
    assert np.allclose([row[3:] for row in rows], np.hstack([*model.prototypes.values()]))
    relevance = [row[2:] for row in book["Λ"][1:]]
    assert np.allclose(relevance, model.relevance)
    assert ("Metrics" in book) == bool(model.metrics)
