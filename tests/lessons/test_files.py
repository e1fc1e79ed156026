import json
import subprocess
import sys

import pytest

from lvqstudio.cli import main
from lvqstudio.common.errors import InputError
from lvqstudio.common.files import shipped
from lvqstudio.lessons.files import read_lesson, shipped_lessons, write_lesson
from lvqstudio.lessons.scenes import Lesson, Plane, Points, Step


def one_step(**fields):
    step = {"title": "One", "plane": {"points": "moons"}} | fields
    return json.dumps({"format": 1, "title": "Mine", "steps": [step]})


def plane(**fields):
    return one_step(plane={"points": "moons"} | fields)


FAULTS = {
    "not valid JSON": '{"format": 1,\n "title": }',
    "in UTF-8": b"\x89PNG\r\n\xff",
    '"format": 1': "[1, 2]",
    "nested too deeply": "[" * 200_000,
    "larger than 4 MB": " " * 4_000_001,
    "'steps' is missing": '{"format": 1, "title": "Mine"}',
    "number of steps": '{"format": 1, "title": "Mine", "steps": []}',
    "in step 1, there is no field 'txt'": one_step(txt="Hello"),
    "in step 1, text has a value of the wrong kind": one_step(text=5),
    "2,000 characters": one_step(text="x" * 2001),
    "exactly one of": one_step(leaves={}),
    "define no macros": one_step(formula=r"\def\a{\a\a}\a"),
    "nest 5 braces": one_step(formula="{" * 9 + "}" * 9),
    "same number of bars": one_step(plane=None, histograms={"sample": [1, 1]}),
    "choose from nearest-neighbour, lvq1": plane(method="svm"),
    "points must be rows or two clouds": plane(points="spirals"),
    "entry 2 of rows": plane(points={"rows": [[0, 0, 0], [1, 1, 7]]}),
    "not nan": plane(points={"rows": [[0, float("nan"), 0]]}),
    "picked must be below 120": plane(picked=120),
    "epsilon must be between": plane(epsilon=0),
    "cost has a value of the wrong kind": plane(cost=10**400),
    "size of metric": plane(metric=[[0, 0], [0, 0]]),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_malformed_file_gets_one_line_that_names_the_cause(cause, tmp_path, capsys):
    path, content = tmp_path / "mine.lvqlesson", FAULTS[cause]
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(InputError, match=path.name):
        read_lesson(path)
    assert main(["lesson", str(path)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_a_file_saved_by_a_text_editor_with_a_byte_order_mark_opens(tmp_path):
    path = tmp_path / "mine.lvqlesson"
    path.write_text(one_step(text="γ"), encoding="utf-8-sig")
    assert read_lesson(path).steps[0].text == "γ"


def test_lessons_come_back_as_they_were_written(tmp_path):
    points = Points(((0.5, -1, 0), (2, 3.25, 1)), ("<b>x</b>", "a&b"))
    steps = (Step("[\n 1,\n 2]", plane=Plane(points)), Step("Two", plane=Plane(points, picked=0)))
    path = tmp_path / "mine.lvqlesson"
    for lesson in (*map(read_lesson, shipped_lessons().values()), Lesson("Mine", steps)):
        write_lesson(lesson, path)
        assert read_lesson(path) == lesson
    assert path.read_text(encoding="utf-8").count("[2, 3.25, 1]") == 1


def test_the_list_has_one_lesson_a_line_and_needs_no_qt():
    script = "import sys; from lvqstudio.cli import main; main(['lesson', '--list']);"
    script += "sys.exit('PySide6' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert [line.split()[0] for line in done.stdout.decode().splitlines()] == list(
        shipped_lessons()
    )


def test_a_name_opens_the_window_and_an_unknown_one_does_not(monkeypatch, capsys):
    opened = []
    monkeypatch.setattr(
        "lvqstudio.gui.application.run_window", lambda lesson: opened.append(lesson)
    )
    assert [main(["lesson", *name]) for name in (["Metric"], [], ["metrics"])] == [0, 0, 2]
    assert opened == [shipped_lessons()["metric"], ""]
    assert "no lesson or file metrics" in capsys.readouterr().err


def test_the_example_in_the_manual_opens(tmp_path):
    manual = shipped("docs", "teaching.md").read_text(encoding="utf-8")
    path = tmp_path / "week-3.lvqlesson"
    path.write_text(manual.split("```json")[1].split("```")[0], encoding="utf-8")
    first, second = read_lesson(path).steps
    assert second.plane.points == first.plane.points
    assert all(f"`{name}`" in manual for name in shipped_lessons())
