"""Tables, sheets and models as people really bring them."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from lvqstudio import GMLVQ, load_model
from lvqstudio.data.loading import Source, load
from lvqstudio.data.writing import write_sheet, write_workbook
from lvqstudio.model.compatibility import arranged_like

CODES = np.repeat([0, 1, 2], 20)
CLASSES = np.array(["a", "b", "c"])[CODES]


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def sheet(tmp_path):
    def write(name, columns):
        rows = zip(*(np.asarray(cells).tolist() for cells in columns.values()), strict=True)
        write_sheet(tmp_path / name, list(columns), rows)
        return name

    return write


@pytest.fixture
def farms(tmp_path):
    rng = np.random.default_rng(0)
    for farm in ("North", "South"):
        (tmp_path / "survey" / farm).mkdir(parents=True)
        for photo in range(4):
            pixels = rng.integers(256, size=(32, 32, 3), dtype=np.uint8)
            Image.fromarray(pixels).save(tmp_path / "survey" / farm / f"IMG_{photo}.png")
    return {"farm": ["North"] * 4 + ["South"] * 4, "photo": [f"IMG_{n % 4}" for n in range(8)]}


def measurements(seed=0, names=("length", "width", "height")):
    values = np.random.default_rng(seed).normal(size=(60, len(names)))
    values += 4 * np.eye(3)[CODES][:, np.arange(len(names)) % 3]
    return dict(zip(names, values.T * np.arange(1, len(names) + 1)[:, None], strict=True))


def record(lvq, *arguments):
    return json.loads(lvq(*arguments, "--json").out)


def codes(result):
    return [finding["code"] for finding in result["findings"]]


def test_features_replace_their_own_file_but_never_a_sheet_among_the_photos(
    lvq, sheet, farms, tmp_path
):
    labels = sheet("survey/labels.csv", farms | {"class": ["a", "b"] * 4})
    before = (tmp_path / labels).read_bytes()
    options = ("features", "survey", "--preset", "paper-hsv", "-o")
    assert "part of your data" in lvq(*options, labels, status=2).err
    assert (tmp_path / labels).read_bytes() == before
    lvq(*options, "survey/features.csv")
    assert "[unused-sheet]" in lvq(*options, "survey/features.csv").err


def test_a_link_upwards_in_a_linked_folder_brings_in_no_other_photos(lvq, farms, tmp_path):
    (tmp_path / "links").mkdir()
    try:
        (tmp_path / "links/a").symlink_to(tmp_path / "survey/North", target_is_directory=True)
        (tmp_path / "links/a/up").symlink_to(tmp_path / "survey", target_is_directory=True)
    except OSError:
        pytest.skip("This system does not allow links.")
    assert record(lvq, "check", "links")["classes"] == {"a": 4}


def test_each_farm_may_have_its_own_worksheet(lvq, farms, tmp_path):
    sheets = {
        farm: (["photo", "class"], zip(farms["photo"], classes, strict=False))
        for farm, classes in (("north", "aaab"), ("South", "bccc"))
    }
    write_workbook(tmp_path / "survey" / "labels.xlsx", sheets)
    assert record(lvq, "check", "survey")["classes"] == {"a": 3, "b": 2, "c": 3}


def test_a_guessed_class_column_is_named_and_an_observer_is_no_class(lvq, sheet, farms):
    rest = farms | {"severity": [1, 2] * 4}
    found = record(lvq, "check", "survey", "--labels", sheet("1.csv", rest | {"by": [*"AB"] * 4}))
    assert "class-column" in codes(found)
    labels = sheet("2.csv", rest | {"observer": [*"AB"] * 4})
    assert "severity" in lvq("evaluate", "survey", "--labels", labels, status=2).err


def test_labels_that_fit_several_photos_are_named_as_the_cause(lvq, sheet, farms):
    labels = sheet("labels.csv", {"photo": farms["photo"][:4], "class": [*"abab"]})
    assert "Several photos" in lvq("evaluate", "survey", "--labels", labels, status=2).err


@pytest.mark.parametrize(("heading", "cells"), [("quality", CODES), ("Name", CLASSES)])
def test_a_last_column_of_few_values_is_the_class(lvq, sheet, heading, cells):
    found = record(lvq, "check", sheet("t.csv", measurements() | {heading: cells}))
    assert list(found["classes"].values()) == [20, 20, 20]
    assert codes(found) == ["class-column"]


def test_the_features_of_a_table_are_its_measurements(lvq, sheet):
    table = sheet("t.csv", measurements(names=("a.1", "a.2", "b")) | {"grade": CODES})
    lvq("features", table, "-o", "features.csv")
    given, written = (load(Source((Path(name),))) for name in (table, "features.csv"))
    assert (written.blocks, written.labels) == (given.blocks, given.labels)
    assert np.array_equal(written.values, given.values)


def test_rising_numbers_in_the_first_column_are_no_feature(lvq, sheet):
    table = sheet("t.csv", {"accession": 3 * np.arange(60)} | measurements() | {"class": CLASSES})
    assert [each["path"] for each in record(lvq, "check", table)["skipped"]] == ["accession"]


@pytest.mark.parametrize("others", [{}, {"y": [0] * 12}])
def test_points_on_a_line_keep_their_coordinate(lvq, sheet, others):
    table = sheet("t.csv", {"x": range(12), **others, "class": [*"aaaaaabbbbbb"]})
    options = ("--loss", "cover", "--metric", "euclidean", "--epsilon", 1.5, "--cost", 1)
    assert record(lvq, "select", table, *options)["prototypes"] == [1, 4, 7, 10]


def test_any_column_can_be_named_as_a_group_and_an_error_stands_alone(lvq, sheet):
    extra = {"nursery": np.arange(60) % 5, "id": range(60), "class": CLASSES}
    table = sheet("t.csv", measurements() | extra)
    found = record(lvq, "evaluate", table, "--group-by", "Nursery", "--repeats", 1)
    assert found["groups"] == ["nursery"]
    assert "by Nursery" in found["validation"]
    assert lvq("evaluate", table, "--group-by", "farm", status=2).err.count("\n") == 1


def test_a_test_table_is_read_by_the_models_columns_in_any_order(lvq, sheet):
    columns = measurements() | {"grade": CODES}
    lvq("train", sheet("t.csv", columns), "-o", "m.lvq", "--repeats", 1)
    turned = {name.upper(): columns[name] for name in reversed(columns)} | {"site": CLASSES}
    found = record(lvq, "evaluate", sheet("turned.csv", turned), "--model", "m.lvq")
    assert found["accuracy"] > 0.9
    assert codes(found) == ["group-shortcut", "seen-in-training"]
    assert "about the test set" in found["findings"][0]["message"]


def test_sites_merge_whatever_the_order_of_their_columns(lvq, sheet):
    names = ("b.1", "b.2", "a.1", "a.2", "a.3", "length", "width")
    first, second = (measurements(seed, names) | {"class": CLASSES} for seed in (0, 1))
    turned = {name.upper(): second[name] for name in reversed(second)}
    for site, columns in (("first", first), ("turned", turned)):
        lvq("train", sheet(f"{site}.csv", columns), "-o", f"{site}.lvq", "--repeats", 1)
    model = load_model("turned.lvq")
    arranged = arranged_like(model, load_model("first.lvq"))
    assert arranged.recipe.columns == load_model("first.lvq").recipe.columns
    assert np.allclose(arranged.distances("first.csv"), model.distances("first.csv"), rtol=1e-4)
    lvq("merge", "first.lvq", "turned.lvq", "-o", "merged.lvq")
    found = record(lvq, "evaluate", "turned.csv", "--model", "merged.lvq")
    assert found["accuracy"] > 0.95
    assert codes(found) == ["seen-in-training"]


def test_saved_estimators_merge_and_adapt(lvq, sheet):
    for seed in (0, 1):
        GMLVQ().fit(np.array([*measurements(seed).values()]).T, CLASSES).save(f"{seed}.lvq")
    lvq("merge", "0.lvq", "1.lvq", "-o", "merged.lvq")
    shifted = {name: cells + 5 for name, cells in measurements(2).items()} | {"class": CLASSES}
    lvq("adapt", "merged.lvq", sheet("new.csv", shifted), "-o", "adapted.lvq")
    before = record(lvq, "evaluate", "new.csv", "--model", "merged.lvq")["accuracy"]
    assert load_model("adapted.lvq").scores["accuracy"] > max(0.9, before)
