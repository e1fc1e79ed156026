from dataclasses import replace

import numpy as np
import pytest

from lvqstudio.data.dataset import Dataset, Table
from lvqstudio.data.demo import demo_folder
from lvqstudio.data.images import read_photo
from lvqstudio.evaluation.checks import check
from lvqstudio.evaluation.copies import find_copies, find_equal_rows
from tests.facts import facts_of

LABELS = ["a"] * 30 + ["b"] * 30


def samples(labels, **groups):
    names = tuple(str(row) for row in range(len(labels)))
    return Dataset(title="", names=names, labels=tuple(labels), groups=groups)


def plain_facts(count):
    return {
        "camera": np.full(count, ""),
        "size": np.full((count, 2), 500),
        "background": np.zeros((count, 9)),
    }


def findings(dataset, facts=None, copies=None):
    copies = np.arange(len(dataset)) if copies is None else np.array(copies, int)
    return {finding.code: finding for finding in check(dataset, facts, copies)}


def opened(folder, step=1):
    paths = sorted(folder.glob("*/*"))[::step]
    measured = [facts_of(read_photo(path, 384)) for path in paths]
    facts = {name: np.array([one[name] for one in measured]) for name in measured[0]}
    facts["digest"] = np.array([str(path) for path in paths])
    return samples([path.parent.name for path in paths]), facts, find_copies(facts)


def test_clean_empty_and_unlabelled_data_have_no_findings():
    assert not findings(samples(LABELS), plain_facts(60))
    assert not findings(samples([""] * 20), plain_facts(20))
    assert not findings(samples([]), {"digest": np.array([], str)})


def test_copies_stand_together_and_only_two_labels_conflict():
    found = findings(samples(["a", "a", "a", "b", "", "a"]), copies=[0, 1, 2, 0, 1, 2])
    assert found["duplicates"].samples == ("0", "3", "1", "4", "2", "5")
    assert found["conflicting-labels"].samples == ("0", "3")
    assert "“a” and “b”" in found["conflicting-labels"].message


def test_a_table_speaks_of_rows():
    values = np.array([[1.0], [2.0], [1.0]])
    table = Table(**vars(samples("aab")), columns=("x",), values=values, blocks={"x": ("x",)})
    found = findings(table, copies=find_equal_rows(values))
    assert found["duplicates"].message.startswith("1 row appears more than once")


def test_small_and_unequal_classes():
    found = findings(samples(["a"] * 40 + ["b"] * 3 + [""]))
    assert set(found) == {"tiny-class", "unequal-classes"}
    assert "“b” has 3" in found["tiny-class"].message
    assert found["tiny-class"].samples == ("40", "41", "42")


@pytest.mark.parametrize(
    ("fact", "values"),
    [("camera", ["x", "y"]), ("size", [(640, 480), (800, 600)]), ("background", np.eye(2, 9))],
)
def test_a_fact_that_follows_the_class_is_a_shortcut(fact, values):
    facts = plain_facts(62) | {fact: np.repeat(values, [30, 32], axis=0)}
    found = findings(samples([*LABELS, "", ""]), facts)
    assert list(found) == [f"{fact}-shortcut"]
    assert "100 % of the photos, where guessing gives 50 %" in found[f"{fact}-shortcut"].message
    assert {LABELS[int(name)] for name in found[f"{fact}-shortcut"].samples} == {"a", "b"}


def test_one_class_of_many_with_its_own_camera_is_named():
    labels = [str(number) for number in range(10) for _ in range(20)]
    facts = plain_facts(200) | {"camera": np.array(labels) == "7"}
    assert "tells “7” from the rest" in findings(samples(labels), facts)["camera-shortcut"].message


def test_a_farm_is_a_shortcut_but_plants_and_splits_are_not():
    by_tens, by_threes = (tuple(str(row // size) for row in range(60)) for size in (10, 3))
    assert "“farm”" in findings(samples(LABELS, farm=by_tens))["group-shortcut"].message
    assert not findings(samples(LABELS, Plant_ID=by_tens, split=by_tens, tag=by_threes))


@pytest.mark.parametrize("per_class", [5, 12, 40])
def test_chance_rarely_raises_a_shortcut_even_when_every_photo_has_copies(per_class):
    rng = np.random.default_rng(per_class)
    copies = np.repeat(np.arange(2 * per_class), 3)
    alarms = 0
    for _ in range(30):
        facts = {
            "camera": rng.choice(list("xyz"), 2 * per_class)[copies],
            "size": rng.integers(400, 600, (2 * per_class, 2))[copies],
            "background": rng.random((2 * per_class, 9))[copies],
        }
        found = findings(samples(np.where(copies < per_class, "a", "b").tolist()), facts, copies)
        alarms += sum(code.endswith("-shortcut") for code in found)
    assert alarms <= 1


@pytest.mark.parametrize(("shortcut", "codes"), [(False, []), (True, ["background-shortcut"])])
def test_only_the_demo_with_a_shortcut_has_one(shortcut, codes):
    assert list(findings(*opened(demo_folder(per_class=15, shortcut=shortcut)))) == codes


def test_the_cassava_photos_have_a_camera_shortcut_and_second_shots(shared_data):
    dataset, facts, copies = opened(shared_data / "photos" / "cassava")
    found = findings(dataset, facts, copies)
    assert "“healthy”" in found["camera-shortcut"].message
    assert "duplicates" in found and len(copies) - len(set(copies)) >= 26
    assert "conflicting-labels" not in found
    shuffled = replace(dataset, labels=tuple(np.random.default_rng(0).permutation(dataset.labels)))
    assert not [code for code in findings(shuffled, facts, copies) if code.endswith("-shortcut")]


def test_the_beans_have_no_camera_shortcut(shared_data):
    assert "camera-shortcut" not in findings(*opened(shared_data / "photos" / "beans", step=5))
