import numpy as np
import pytest

from lvqstudio.common.errors import InputError
from lvqstudio.evaluation.folds import Plan, divide, stratify
from tests.tables import blobs, samples_of


@pytest.mark.parametrize("seed", range(20))
def test_folds_share_each_class_evenly(seed):
    rng = np.random.default_rng(seed)
    labels, count = rng.integers(4, size=rng.integers(20, 90)), rng.integers(2, 7)
    folds = stratify(labels, np.arange(len(labels)), count, rng)
    for label in np.unique(labels):
        assert np.ptp(np.bincount(folds[labels == label], minlength=count)) <= 1
    assert len(set(folds)) == count


@pytest.mark.parametrize("seed", range(10))
def test_no_farm_and_no_copy_is_on_both_sides(seed):
    rng = np.random.default_rng(seed)
    values, labels = blobs(seed)
    values[:3] = values[-3:]
    farms = rng.integers(14, size=len(labels))
    division = divide(samples_of(values, labels, groups={"Farm ID": farms}), Plan(), seed)
    assert division.description == "4-fold cross-validation by Farm ID, twice"
    held = []
    for _, learned, held_out in division.parts():
        assert not set(farms[learned]) & set(farms[held_out])
        assert not set(values[learned, 0]) & set(values[held_out, 0])
        held += held_out.tolist()
    assert sorted(held) == sorted(2 * list(range(len(labels))))


def test_copies_do_not_chain_farms_into_one():
    values, labels = blobs()
    values[0:6:2] = values[1:7:2]
    values[1] = values[2]
    division = divide(samples_of(values, labels, groups={"farm": np.arange(60) % 3}), Plan())
    assert division.description == "3-fold cross-validation by farm"
    for _, learned, held_out in division.parts():
        assert len(held_out) == 20
        assert not set(values[learned, 0]) & set(values[held_out, 0])


def test_plants_are_the_group_when_a_class_grows_on_one_farm():
    values, labels = blobs()
    groups = {"farm": labels, "plant": np.arange(60) // 4, "date": np.arange(60) % 5}
    samples = samples_of(values, labels, groups=groups)
    assert divide(samples, Plan()).group == "plant"
    assert divide(samples, Plan(group_by="DATE")).group == "DATE"
    assert divide(samples, Plan(group_by="none")).group is None
    with pytest.raises(InputError, match="Choose from farm, plant, date"):
        divide(samples, Plan(group_by="village"))


def test_a_test_split_is_used_and_its_copies_leave_the_training():
    values, labels = blobs()
    values[1] = values[0]
    split = np.where(np.arange(60) % 4 == 0, "test", "train")
    samples = samples_of(values, labels, groups={"split": split})
    ((_, learned, held_out),) = divide(samples, Plan()).parts()
    assert held_out.tolist() == list(range(0, 60, 4))
    assert set(range(60)) - {*learned, *held_out} == {1}
    assert len(divide(samples, Plan(use_test_split=False)).parts()) == 8


def test_one_group_for_all_is_refused():
    values, labels = blobs()
    with pytest.raises(InputError, match="share one farm"):
        divide(samples_of(values, labels, groups={"farm": ["x"] * 60}), Plan(group_by="farm"))
