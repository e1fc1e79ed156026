import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from lvqstudio.common.errors import Cancelled
from lvqstudio.common.threads import core_count
from lvqstudio.features import extraction
from lvqstudio.features.cache import FILE_NAME
from lvqstudio.features.extraction import extract
from lvqstudio.features.recipe import PhotoRecipe
from tests.features.leaves import leaf, write_leaves

RECIPE = PhotoRecipe(("hue", "patches"), size=64)


@pytest.fixture(autouse=True)
def cache_file(tmp_path, monkeypatch):
    monkeypatch.setenv("LVQSTUDIO_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / FILE_NAME


@pytest.fixture
def photos(tmp_path):
    return write_leaves(tmp_path, 3)


@pytest.fixture
def decoded(monkeypatch):
    calls, read_photo = [], extraction.read_photo
    monkeypatch.setattr(extraction, "read_photo", lambda *a: calls.append(a) or read_photo(*a))
    return calls


def test_unreadable_photos_are_listed_and_the_rest_go_on(photos, tmp_path):
    photos[1].write_text("no photo")
    found = extract([*photos, tmp_path / "absent.jpg"], RECIPE)
    assert found.rows.tolist() == [0, 2] and found.values.shape == (2, RECIPE.width)
    assert sorted(found.problems) == [1, 3]
    assert all(len(fact) == 2 for fact in found.facts.values())


def test_a_photo_is_known_by_its_content_and_not_its_name(photos, decoded):
    first = extract(photos, RECIPE)
    moved = [path.rename(path.with_stem(f"new {path.stem}")) for path in photos]
    assert np.array_equal(extract(moved, RECIPE).values, first.values)
    assert len(decoded) == len(photos)


def test_a_replaced_photo_of_the_same_size_and_date_gets_its_own_features(tmp_path):
    path, values = tmp_path / "leaf.bmp", []
    for seed in range(2):
        Image.fromarray(leaf(seed=seed)).save(path)
        os.utime(path, (0, 0))
        values.append(extract([path], RECIPE).values)
    assert not np.allclose(*values)


def test_another_recipe_is_not_served_from_the_cache(photos):
    words = RECIPE.vocabulary("patches")["patches.words"][::-1]
    others = [
        PhotoRecipe(RECIPE.blocks, size=96),
        PhotoRecipe(RECIPE.blocks, "centre", 64),
        PhotoRecipe(RECIPE.blocks, size=64, vocabularies={"patches.words": words}),
    ]
    first = extract(photos, RECIPE).values
    assert not any(np.allclose(extract(photos, other).values, first) for other in others)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"not a database" * 99,
        lambda content: content[: len(content) // 2],
        lambda content: content.replace(b"values", b"valves"),
    ],
    ids=["overwritten", "cut short", "altered"],
)
def test_a_damaged_cache_mends_itself(photos, cache_file, decoded, damage):
    first = extract(photos, RECIPE).values
    cache_file.write_bytes(damage(cache_file.read_bytes()))
    for _ in range(2):
        assert np.array_equal(extract(photos, RECIPE).values, first)
    decoded.clear()
    extract(photos, RECIPE)
    assert not decoded


def test_a_locked_cache_is_bypassed_and_kept(photos, cache_file, decoded):
    extract(photos[:1], RECIPE)
    with closing(sqlite3.connect(cache_file)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert len(extract(photos, RECIPE).rows) == len(photos)
    decoded.clear()
    extract(photos[:1], RECIPE)
    assert not decoded


def test_a_cache_that_cannot_be_written_is_bypassed(photos, cache_file):
    cache_file.parent.write_text("a file where the folder should be")
    assert len(extract(photos, RECIPE).rows) == len(photos)


def test_work_done_before_a_crash_is_kept(photos, decoded):
    script = (
        "import os, sys\n"
        "from lvqstudio.features.extraction import PhotoRecipe, extract\n"
        f"extract(sys.argv[1:], {RECIPE!r}, lambda _, done, total: done == 2 and os._exit(9))"
    )
    assert subprocess.run([sys.executable, "-c", script, *photos]).returncode == 9
    extract(photos[:2], RECIPE)
    assert not decoded


def test_cancelling_stops_after_a_few_photos(tmp_path, decoded):
    def cancel(stage, done, total):
        if done:
            raise Cancelled

    paths = [tmp_path / f"{number}.png" for number in range(8 * core_count())]
    for number, path in enumerate(paths):
        Image.new("RGB", (number + 1, 4)).save(path)
    with pytest.raises(Cancelled):
        extract(paths, RECIPE, cancel)
    assert 0 < len(decoded) <= len(paths) / 2


def test_a_full_disk_costs_only_time(photos):
    pytest.importorskip("resource", reason="This system cannot limit the size of files.")
    script = (
        "import resource, sys\n"
        "from lvqstudio.features.extraction import PhotoRecipe, extract\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))\n"
        f"print(len(extract(sys.argv[1:], {RECIPE!r}).rows))"
    )
    assert int(subprocess.check_output([sys.executable, "-B", "-c", script, *photos])) == 3
    assert len(extract(photos, RECIPE).rows) == 3
