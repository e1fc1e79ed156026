import json

import numpy as np

from lvqstudio import load_model
from tests.tables import blobs, write_table


def test_models_are_merged_and_adapted_and_drift_is_reported(lvq, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed in range(3):
        values, labels = blobs(seed, per_class=30)
        write_table(tmp_path / f"{seed}.csv", values + 4 * (seed == 2) * np.eye(4)[0], labels)
    for site in "01":
        lvq("train", f"{site}.csv", "-o", f"{site}.lvq", "--repeats", 1)
    assert "no score yet" in lvq("merge", "0.lvq", "1.lvq", "-o", "merged.lvq").err
    assert "differs from the training data" in lvq("predict", "merged.lvq", "2.csv").err
    assert "differs" not in lvq("predict", "merged.lvq", "1.csv").err

    assert "before adapting" in lvq("adapt", "merged.lvq", "2.csv", "-o", "adapted.lvq").out
    before = json.loads(lvq("evaluate", "2.csv", "--model", "merged.lvq", "--json").out)
    assert load_model("adapted.lvq").scores["accuracy"] > before["accuracy"] + 0.1
    assert "part of your data" in lvq("merge", "0.lvq", "1.lvq", "-o", "1.lvq", status=2).err
