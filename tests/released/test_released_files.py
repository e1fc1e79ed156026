"""Files as each release saved them, from synthetic data. Never make them again."""

from pathlib import Path

import pytest

from lvqstudio import load_model
from lvqstudio.study.project import open_project

FIRST = Path(__file__).with_name("1.0.0")


@pytest.mark.parametrize(("preset", "margin"), [("default", 0.833), ("paper", 0.256)])
def test_a_model_answers_as_it_did(preset, margin):
    (verdict,) = load_model(FIRST / f"{preset}.lvq").diagnose(FIRST / "synthetic-leaf.jpg")
    assert verdict.predicted == "spots"
    # Image libraries round a little differently from one version or processor to the next.
    assert verdict.margin == pytest.approx(margin, abs=0.03)


def test_a_project_opens_whole():
    study = open_project(FIRST / "table.lvqproj")
    assert (len(study.dataset), study.dataset.labels[0], study.edits.excluded) == (60, "1", {"3"})
    assert (study.picks.chosen, study.picks.pinned) == (("4", "30"), {"4"})
    assert study.run.validation.scores.accuracy.value == pytest.approx(58 / 59)
    assert study.run.model.predict(study.dataset.values[[2, 30, 50]]) == ["0", "1", "2"]
