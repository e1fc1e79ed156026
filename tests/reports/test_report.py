import html
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from lvqstudio.cli import main
from lvqstudio.data.source import Source
from lvqstudio.evaluation.folds import Plan
from lvqstudio.evaluation.runs import build
from lvqstudio.model.presets import preset_recipe
from lvqstudio.reports.command import quoted, repeating_command
from lvqstudio.reports.methods import describe_methods
from tests.tables import blobs, samples_of, write_table

NAMES = np.array(["<b>x</b>", "=1+1", "a&b $(c)"])


@pytest.fixture
def table(tmp_path, qapp):
    values, labels = blobs(gap=2)
    farms = np.where(labels == 1, "North", np.array(["North", "<i>South"] * 30))
    return write_table(tmp_path / "it's $HOME.csv", values, NAMES[labels], farm=farms)


def report(data, output, *options):
    assert main(["report", str(data), "-o", str(output), *options]) == 0
    return output.read_text(encoding="utf-8") if output.suffix == ".html" else pages_of(output)


def pages_of(pdf):
    if not shutil.which("pdftotext"):
        pytest.skip("Reading a PDF needs pdftotext.")
    text = subprocess.check_output(["pdftotext", "-layout", pdf, "-"], encoding="utf-8")
    return re.sub(r"[ \t]+", " ", text).split("\f")[:-1]


def command_in(page):
    return shlex.split(html.unescape(re.search(r'class="code">(.*?)</p>', page)[1]))


def test_the_page_is_self_contained_keeps_names_as_text_and_agrees_with_evaluate(table, capsys):
    page = report(table, table.with_name("r.html"), "--leave-out", "farm")
    assert "&lt;b&gt;x&lt;/b&gt;" in page and "<b>" not in page and "<i>" not in page
    assert all(
        link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="(.*?)"', page)
    )
    assert str(table.parent) not in page
    assert "Untested at a new farm: =1+1." in page

    main(["evaluate", str(table), "--leave-out", "farm", "--json"])
    scores = json.loads(capsys.readouterr().out)
    new_site = scores["new_site"]
    assert new_site["untested_classes"] == ["=1+1"]
    assert [site["tested"] for site in new_site["sites"]] == [20, 20]
    for each in (scores, new_site):
        assert f'"value">{100 * each["balanced_accuracy"]:.1f} %' in page


def test_the_command_gives_the_same_report_again(table, monkeypatch):
    options = ["--classes", "=1+1,a&b $(c)", "--seed", "3", "--folds", "3", "--epochs", "20"]
    page = report(table, table.with_name("first.html"), *options, "--preset", "gmlvq")
    assert "incomplete" not in page
    monkeypatch.chdir(table.parent)
    assert main(command_in(page)[1:]) == 0
    assert table.with_name("report.html").read_text(encoding="utf-8") == page


def test_the_command_says_what_it_cannot_repeat(tmp_path):
    samples = samples_of(*blobs())
    recipe, source = preset_recipe("glvq", samples.dataset), Source((tmp_path / "-t.csv",))
    expert = replace(recipe, training=replace(recipe.training, slope=2.0))
    run = build(samples.take(np.arange(1, 60)), expert, Plan())
    words, lacks = repeating_command(run, source, samples.dataset)
    assert words[2] == "./-t.csv"
    assert len(lacks) == 2 and "labels" in lacks[0] and "expert" in lacks[1]
    assert quoted(["x", "it's $a", "1,2"], powershell=True) == "x 'it''s $a' '1,2'"


def test_the_methods_follow_the_recipe():
    values, labels = blobs()
    samples = samples_of(np.exp(values), labels, blocks={"a": 2, "b": 2})

    def methods(preset):
        run = build(samples, preset_recipe(preset, samples.dataset), Plan(folds=2, repeats=1))
        parts, references = describe_methods(run)
        text = " ".join(part.text for part in parts if hasattr(part, "text"))
        assert {*re.findall(r"\[\d+\]", text)} == {each.text.split()[0] for each in references}
        return text

    paper, plain = methods("paper"), methods("glvq")
    assert all(word in paper for word in ("divergences", "waypoint", "either sign", "2-fold"))
    assert "L-BFGS" in plain and "Λ" not in plain and "divergences" not in plain


def test_synthetic_photos_are_marked_and_prototypes_have_pictures(leaves, tmp_path, qapp):
    page = report(leaves, tmp_path / "r.html", "--preset", "paper-hsv", "--repeats", "1")
    assert "This data is synthetic" in page
    assert page.count("data:image/jpeg") == 3


def test_a_long_table_keeps_its_rows_whole_under_a_header_on_each_page(tmp_path, qapp):
    values, labels = blobs(per_class=4, classes=100, width=5)
    names = [
        f"kind{label:03} with a name that is long enough to take two lines end" for label in labels
    ]
    data = write_table(tmp_path / "many.csv", values, names)
    pages = report(data, tmp_path / "r.pdf", "--preset", "glvq", "--epochs", "2", "--repeats", "1")
    tables = [page for page in pages if re.search(r"kind\d+.* 4 \d+\.\d %", page)]
    assert len(tables) > 2
    assert all("Sensitivity Specificity" in page for page in tables)
    assert sum(len(re.findall(r"kind\d+.* 4 \d+\.\d %", page)) for page in tables) == 100
    assert all(page.count("kind") == len(re.findall(r"\bend\b", page)) for page in tables[1:-1])


@pytest.mark.skipif(sys.platform != "linux", reason="Only fontconfig can be left with no fonts.")
def test_a_pdf_is_legible_with_no_display_and_no_font(table):
    (configuration := table.with_name("fonts.conf")).write_text("<fontconfig/>")
    unset = {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    environment["FONTCONFIG_FILE"] = str(configuration)
    command = [sys.executable, "-m", "lvqstudio", "report", table, "-o", table.with_name("r.pdf")]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert "No font is installed" in done.stderr
    text = "".join(pages_of(table.with_name("r.pdf")))
    assert "Balanced accuracy" in text and "<b>x</b>" in text and "ROC curves" in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["report", "-o", "r.docx"], "end its name in .html or .pdf"),
        (["evaluate", "--leave-out", "phone"], "Choose from farm"),
        (["evaluate", "--leave-out", "farm", "--model", "m.lvq"], "cannot be used with --model"),
    ],
)
def test_bad_options_are_named(table, capsys, arguments, cause):
    assert main([*arguments, str(table)]) == 2
    assert cause in capsys.readouterr().err
