import io
import json
import struct
import tracemalloc
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lvqstudio import InputError, PrototypeSelector, load_model
from lvqstudio.evaluation.folds import Plan
from lvqstudio.evaluation.runs import build
from lvqstudio.model import model as model_module
from lvqstudio.model.presets import preset_recipe
from tests.tables import blobs, samples_of

VALUES, LABELS = blobs()
VALUES = np.abs(VALUES)


def trained(preset):
    samples = samples_of(VALUES, LABELS, blocks={"a": 2, "b": 2})
    return build(samples, preset_recipe(preset, samples.dataset), Plan(2, 1)).model


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.lvq"
    trained("default").save(path)
    return path


def rewritten(path, target, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return target


def npy(array):
    content = io.BytesIO()
    np.save(content, array)
    return content.getvalue()


@pytest.mark.parametrize("preset", ["default", "paper", "glvq", "grlvq", "gmlvq", "lgmlvq"])
def test_a_saved_model_is_the_same_model(preset, tmp_path):
    model = trained(preset)
    model.save(tmp_path / "a.lvq")
    loaded = load_model(tmp_path / "a.lvq")
    assert loaded.recipe == model.recipe
    assert loaded.scores == model.scores
    np.testing.assert_array_equal(loaded.distances(VALUES), model.distances(VALUES))
    loaded.save(tmp_path / "b.lvq")
    assert (tmp_path / "a.lvq").read_bytes() == (tmp_path / "b.lvq").read_bytes()


def test_a_model_shows_its_parts_in_the_units_of_the_data(saved):
    model = load_model(saved)
    prototypes = np.hstack(list(model.prototypes.values()))
    assert model.predict(prototypes) == model.prototype_classes
    assert model.distances(prototypes).diagonal().max() < 1e-6
    assert np.trace(model.relevance) == pytest.approx(1)
    assert sum(model.importance.values()) == pytest.approx(1)
    assert model.metrics["a"].shape[1] == 2
    assert len(model.history["cost"]) == model.recipe.training.epochs + 1


@pytest.mark.parametrize(
    "members",
    [
        {"model.json": b"[]"},
        {"model.json": b"[" * 100_000},
        {"network/omega.npy": npy(np.ones((1, 5, 5)))},
        {"network/omega.npy": npy(np.full((1, 2, 2), np.nan))},
        {"network/omega.npy": npy(np.array([{}], object))},
        {"network/labels.npy": npy(np.array([0, 1, 10**12]))},
        {"network/prototypes/0.npy": npy(np.zeros(3)).replace(b"(3,)       ", b"(9999999999")},
    ],
)
def test_a_model_with_a_bad_part_is_refused(saved, tmp_path, members):
    path = rewritten(saved, tmp_path / "bad.lvq", lambda all_members: all_members.update(members))
    with pytest.raises(InputError, match=r"bad\.lvq is damaged"):
        load_model(path)


def test_random_damage_is_refused_or_harmless(saved, tmp_path):
    rng, content = np.random.default_rng(0), saved.read_bytes()
    expected, refused = load_model(saved).predict(VALUES), 0
    for trial in range(200):
        damaged = bytearray(content[: rng.integers(len(content))] if trial % 5 == 0 else content)
        damaged[rng.integers(len(damaged))] ^= 1 << rng.integers(8)
        (tmp_path / "bad.lvq").write_bytes(damaged)
        try:
            assert load_model(tmp_path / "bad.lvq").predict(VALUES) == expected
        except InputError:
            refused += 1
    assert refused > 100


def test_a_newer_or_an_oversized_model_says_so(saved, tmp_path, monkeypatch):
    def from_the_future(members):
        members["model.json"] = json.dumps(json.loads(members["model.json"]) | {"version": 2})

    with pytest.raises(InputError, match="newer version"):
        load_model(rewritten(saved, tmp_path / "new.lvq", from_the_future))
    monkeypatch.setattr(model_module, "_FORMAT", replace(model_module._FORMAT, most_megabytes=1))
    path = rewritten(saved, tmp_path / "big.lvq", lambda all_: all_.update(pad=bytes(2 << 20)))
    with pytest.raises(InputError, match="too large"):
        load_model(path)


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_member_that_understates_its_size_is_not_unpacked(tmp_path, method):
    with zipfile.ZipFile(path := tmp_path / "m.lvq", "w", method) as archive:
        archive.writestr("model.json", bytes(20_000_000))
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", 20_000_000), struct.pack("<I", 9)))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="damaged"):
            load_model(path)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def test_a_frame_is_read_by_its_names_in_any_case_and_never_by_guessing(saved):
    model = load_model(saved)
    frame = pd.DataFrame(VALUES, columns=[name.upper() for name in model.recipe.layout])
    assert model.predict(frame.iloc[:, ::-1]) == model.predict(VALUES)
    assert model.predict(pd.DataFrame(VALUES)) == model.predict(VALUES)
    with pytest.raises(InputError, match="none of the model's columns"):
        model.predict(frame.add_prefix("other "))


def test_diagnose_adds_a_status_to_each_class(saved):
    model, rows = load_model(saved), np.vstack([VALUES[:1], VALUES[:1] + 99])
    verdicts = model.diagnose(rows)
    assert [each.predicted for each in verdicts] == model.predict(rows)
    assert [each.status == "unfamiliar" for each in verdicts] == [False, True]


def test_a_selection_remembers_the_samples_that_taught_its_metric(saved):
    selector = PrototypeSelector(metric=load_model(saved), effort=0.01).fit(*blobs(seed=1))
    assert selector.model_.has_seen(samples_of(VALUES, LABELS, blocks={"a": 2, "b": 2})).all()
