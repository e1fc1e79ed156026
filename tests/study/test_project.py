import errno
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from lvqstudio.common.errors import InputError
from lvqstudio.data.source import Source
from lvqstudio.evaluation.folds import Plan
from lvqstudio.evaluation.runs import build
from lvqstudio.model.presets import preset_recipe
from lvqstudio.study.edits import Edits
from lvqstudio.study.history import History
from lvqstudio.study.locating import MISSING, REPLACED, locate_photos, with_all_digests
from lvqstudio.study.picks import Picks
from lvqstudio.study.preparation import prepare
from lvqstudio.study.project import open_project, save_project
from lvqstudio.study.study import Study

FIRST, SECOND = "healthy/healthy-001.jpg", "spots/spots-002.jpg"


def with_a_run(study):
    return study.with_run(build(prepare(study, None).samples, study.recipe, study.plan))


@pytest.fixture
def survey(leaves, tmp_path):
    """A folder with photos and their saved project."""
    folder = tmp_path / "survey"
    study = Study.open(Source((shutil.copytree(leaves, folder / "photos"),)))
    study = replace(
        study,
        recipe=preset_recipe("paper-hsv", study.loaded, seed=3),
        plan=Plan(2, 1),
        edits=Edits({FIRST: "mosaic"}, frozenset({"spots/spots-001.jpg"})),
        picks=Picks((FIRST, SECOND), frozenset({FIRST})),
    )
    save_project(with_all_digests(with_a_run(study)), folder / "work.lvqproj")
    return folder


def named_in(study, code):
    return [name for each in study.loaded.findings if each.code == code for name in each.samples]


def test_a_project_that_moves_with_its_photos_opens_as_it_was(survey, tmp_path):
    before = open_project(survey / "work.lvqproj")
    moved = survey.rename(tmp_path / "другое место")
    study = open_project(moved / "work.lvqproj")
    assert study.loaded.paths[0] == moved / "photos" / FIRST
    assert study.dataset.labels[0] == "mosaic"
    assert study.picks == Picks((FIRST, SECOND), frozenset({FIRST}))
    assert study.recipe.training.seed == 3
    assert study.run.validation.scores.auc == before.run.validation.scores.auc
    assert not study.loaded.findings
    assert prepare(study, None).why_stale(study.run, study) is None


def test_a_project_that_moves_alone_finds_its_photos_where_they_were(survey, tmp_path):
    study = open_project((survey / "work.lvqproj").rename(tmp_path / "work.lvqproj"))
    assert study.loaded.paths[0] == survey / "photos" / FIRST


def test_renamed_photos_are_found_and_missing_ones_listed_until_found(survey, tmp_path):
    renamed = (survey / "photos" / FIRST).rename(survey / "photos" / "new name.jpg")
    (tmp_path / "elsewhere").mkdir()
    (survey / "photos" / SECOND).rename(tmp_path / "elsewhere" / "x.jpg")
    study = open_project(survey / "work.lvqproj")
    assert study.loaded.paths[0] == renamed
    assert named_in(study, MISSING) == [SECOND]
    assert prepare(study, None).why_stale(study.run, study) == "the data has changed"
    found = locate_photos(study, [tmp_path / "elsewhere"])
    assert not named_in(found, MISSING)
    assert prepare(found, None).why_stale(found.run, found) is None


def test_a_replaced_photo_gets_its_own_features(survey):
    before = prepare(open_project(survey / "work.lvqproj"), None)
    shutil.copy2(survey / "photos" / SECOND, survey / "photos" / FIRST)
    study = open_project(survey / "work.lvqproj")
    values = prepare(study, None).samples.values
    assert named_in(study, REPLACED) == [FIRST]
    assert (values[0] == before.samples.values[before.rows[SECOND]]).all()


def test_a_table_travels_inside_its_project(tmp_path):
    study = with_a_run(Study.open(Source(example="iris")))
    save_project(study, tmp_path / "iris.lvqproj")
    again = open_project(tmp_path / "iris.lvqproj")
    assert (again.loaded.values == study.loaded.values).all()
    assert (again.run.name, again.recipe) == ("1. Default", study.recipe)


def test_a_full_disk_leaves_the_saved_project_whole(survey, monkeypatch):
    path = survey / "work.lvqproj"
    study, content = open_project(path), path.read_bytes()

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save_project(replace(study, runs=(), current=None), path)
    assert path.read_bytes() == content
    assert sorted(each.name for each in survey.iterdir()) == ["photos", "work.lvqproj"]


def test_a_process_killed_while_saving_leaves_the_saved_project_whole(survey):
    path = survey / "work.lvqproj"
    content = path.read_bytes()
    script = """
import pathlib, sys, time, numpy
from lvqstudio.study.project import open_project, save_project
path = pathlib.Path(sys.argv[1])
study = open_project(path)
numpy.save = lambda *_, **__: (print("half-way", flush=True), time.sleep(60))
save_project(study, path)
"""
    with subprocess.Popen([sys.executable, "-c", script, path], stdout=subprocess.PIPE) as saver:
        assert saver.stdout.readline().strip() == b"half-way"
        saver.kill()
    assert path.read_bytes() == content


def test_a_damaged_project_gets_a_message(survey):
    path = survey / "work.lvqproj"
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(InputError, match="damaged, or is not an LVQ Studio project"):
        open_project(path)


def test_undo_takes_back_edits_but_keeps_runs():
    history = History(Study.open(Source(example="iris")))
    name = history.study.loaded.names[0]
    history.change(replace(history.study, edits=Edits({name: "virginica"})), "Relabel")
    history.change(with_a_run(history.study), None)
    history.undo()
    assert (history.study.dataset.labels[0], len(history.study.runs)) == ("setosa", 1)
    assert (history.to_undo, history.to_redo) == (None, "Relabel")
    history.redo()
    assert history.study.dataset.labels[0] == "virginica"
