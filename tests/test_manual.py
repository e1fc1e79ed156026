import re
import shlex
import shutil
from pathlib import Path

import pytest

from lvqstudio.cli import COMMANDS, main
from lvqstudio.dissimilarities import DISSIMILARITIES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEEDS_A_PERSON_OR_A_NETWORK = re.compile(r"lvqstudio (weights|lesson(?! --list))")


def examples(page):
    """Return a page's commands and Python examples, in order."""
    pattern = r"^ *(lvqstudio [^\n]*)$|^```python\n(.*?)```"
    found = re.findall(pattern, page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [pair for pair in found if not NEEDS_A_PERSON_OR_A_NETWORK.match(pair[0])]


@pytest.fixture
def desk(leaves, survey, tmp_path, monkeypatch):
    """The folders that the manual speaks of."""
    shutil.copytree(survey, tmp_path / "survey")
    for name in ("leaves", "labelled-photos"):
        shutil.copytree(leaves, tmp_path / name)
    (tmp_path / "leaves" / "spots" / "spots-001.jpg").unlink()
    (tmp_path / "new-photos").mkdir()
    for number, photo in enumerate(sorted(leaves.glob("*/*-001.jpg")), start=1):
        shutil.copy(photo, tmp_path / "new-photos" / f"{number}.jpg")
    monkeypatch.chdir(tmp_path)
    yield
    DISSIMILARITIES.pop("squared", None)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_commands_and_examples_run(page, desk, qapp):
    names = {}
    for command, code in examples(page):
        if command:
            _, *arguments = shlex.split(command, comments=True)
            assert main(arguments) == 0, command
            assert "-o" not in arguments or Path(arguments[arguments.index("-o") + 1]).exists()
        exec(code, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^):#]+)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).is_file(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text("utf-8"), re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_page_and_command_is_listed_and_ci_runs_the_readme_s_command():
    readme, commands = (path.read_text("utf-8") for path in (PAGES[0], ROOT / "docs/commands.md"))
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
    assert [name for name in COMMANDS if f"| `{name} " not in commands] == []
    assert (ROOT / ".ci" / "run").read_text("utf-8").splitlines()[-1] in readme.splitlines()
