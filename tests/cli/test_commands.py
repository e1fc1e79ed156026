import csv
import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from lvqstudio import load_model
from lvqstudio.cli import COMMANDS
from lvqstudio.data.loading import Source, load
from tests.tables import blobs, read_workbook, write_table


@pytest.fixture
def photos(leaves, tmp_path):
    folder = shutil.copytree(leaves, tmp_path / "private farm")
    whole = (folder / "spots" / "spots-001.jpg").read_bytes()
    (folder / "spots" / "cut.jpg").write_bytes(whole[: len(whole) // 2])
    return folder


def python(script, *arguments, **environment):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_photos_become_a_model_that_answers_alike_in_a_fresh_process(lvq, photos, tmp_path):
    model = tmp_path / "m.lvq"
    assert "Skipped spots/cut.jpg" in lvq("train", photos, "-o", model, "--folds", 2).err
    rows = list(csv.DictReader(lvq("predict", model, photos / "spots").out.splitlines()))
    assert list(rows[0].values())[1:] == ["", "", "unreadable"]
    assert {row["class"] for row in rows[1:]} == {"spots"}

    script = """
import json, sys, lvqstudio
model = lvqstudio.load_model(sys.argv[1])
margins = model.network.class_scores(model.distances(sys.argv[2:])).max(axis=1)
print(json.dumps([model.predict(sys.argv[2:]), margins.tolist(), "PySide6" in sys.modules]))
"""
    paths = [photos / "spots" / f"spots-00{number}.jpg" for number in (3, 2, 1)]
    fresh = python(script, model, *paths, LVQSTUDIO_CACHE=str(tmp_path / "empty"))
    classes, margins, imported_qt = json.loads(fresh.stdout)
    assert classes == [row["class"] for row in rows[3:0:-1]]
    assert margins == pytest.approx([float(row["margin"]) for row in rows[3:0:-1]], abs=1e-6)
    assert not imported_qt

    with zipfile.ZipFile(model) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert b"private farm" not in content and b".jpg" not in content
    assert load_model(model).synthetic and not load_model(model).pictures


def test_the_seed_decides_the_model(lvq, tmp_path):
    table = write_table(tmp_path / "t.csv", *blobs())
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        lvq("train", table, "-o", tmp_path / f"{name}.lvq", "--seed", seed, "--repeats", 1)
    a, b, c = ((tmp_path / f"{name}.lvq").read_bytes() for name in "abc")
    assert a == b != c


def test_features_open_as_a_table_that_scores_as_the_photos_do(lvq, photos, tmp_path):
    lvq("features", photos, "--preset", "paper", "-o", tmp_path / "f.csv")
    table = load(Source((tmp_path / "f.csv",)))
    widths = {name: len(columns) for name, columns in table.blocks.items()}
    assert widths == {"hue": 50, "saturation": 50, "value": 50, "sift": 128}
    of_photos, of_table = (
        json.loads(lvq("evaluate", data, "--preset", "paper", "--json").out)
        for data in (photos, tmp_path / "f.csv")
    )
    assert of_photos["auc"] == pytest.approx(of_table["auc"], abs=0.01)
    assert of_photos["classes"] == {"healthy": 12, "mosaic": 12, "spots": 12}
    assert [each["path"] for each in of_photos["skipped"]] == ["spots/cut.jpg"]


def test_a_class_that_looks_like_a_formula_stays_text(lvq, tmp_path):
    values, labels = blobs(gap=8)
    table = write_table(
        tmp_path / "t.csv", values, [["=1+1", "<b>x</b>", "c"][at] for at in labels]
    )
    lvq("train", table, "-o", tmp_path / "m.lvq", "--preset", "glvq")
    lvq("predict", tmp_path / "m.lvq", table, "-o", tmp_path / "p.xlsx")
    header, first, *_ = read_workbook(tmp_path / "p.xlsx")["Sheet1"]
    assert (header, first[:2]) == (["row", "class", "margin", "status"], [2, "=1+1"])
    assert lvq("predict", tmp_path / "m.lvq", table).out.splitlines()[1].startswith("2,'=1+1,")


def test_the_demo_runs_with_no_screen_and_says_that_it_is_synthetic(lvq, tmp_path):
    assert "synthetic" in lvq("demo", "-o", tmp_path / "demo", "--epochs", 20).out
    model = load_model(tmp_path / "demo" / "synthetic-leaves.lvq")
    assert 0.75 < model.scores["balanced_accuracy"] < 0.99


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("trian", "not a command"),
        ("train t.csv", "required: -o"),
        ("evaluate nowhere", "no file or folder"),
        ("evaluate empty", "photo"),
        ("evaluate t.csv --classes 0", "only one class"),
        ("evaluate t.csv --classes 0,7", "no class named '7'"),
        ("evaluate t.csv --folds 1", "between 2 and"),
        ("evaluate t.csv --seed -1", "seed"),
        ("evaluate t.csv --group-by farm", "no group or column named"),
        ("evaluate t.csv --preset deep", "cannot be used on a table"),
        ("evaluate t.csv --preset paper", "Row "),
        ("features t.csv -o t.csv", "part of your data"),
        ("train t.csv -o nowhere/m.lvq", "no folder"),
        ("predict t.csv t.csv", "not an LVQ Studio model"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(lvq, command, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    write_table(tmp_path / "t.csv", *blobs())
    printed = lvq(*command.split(), status=2)
    assert message in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)


def test_help_loads_neither_qt_nor_scikit_learn():
    script = """
import contextlib, sys
from lvqstudio.cli import COMMANDS, main
for command in [[], *([name] for name in COMMANDS)]:
    with contextlib.suppress(SystemExit):
        main([*command, "--help"])
sys.exit(any(name in sys.modules for name in ("PySide6", "sklearn")))
"""
    done = python(script)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("usage: lvqstudio") == len(COMMANDS) + 1


def test_no_display_gets_a_message():
    script = "import sys; from lvqstudio.cli import main; sys.exit(main([]))"
    done = python(script, QT_QPA_PLATFORM="xcb", DISPLAY="", WAYLAND_DISPLAY="")
    assert done.returncode == 2
    assert "no display" in done.stderr
