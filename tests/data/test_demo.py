import numpy as np
import pytest

from lvqstudio.common.errors import Cancelled
from lvqstudio.data.demo import DEMO_CLASSES, SYNTHETIC_NOTE, demo_folder, draw_leaf, write_demo


def photos(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob("*/*.jpg")}


def test_the_demo_is_marked_synthetic_and_has_a_folder_per_class():
    folder = demo_folder(per_class=2)
    assert "synthetic" in (folder / SYNTHETIC_NOTE).read_text("utf-8")
    assert sorted(path.parent.name for path in photos(folder)) == sorted(2 * DEMO_CLASSES)


def test_the_seed_decides_the_leaves(tmp_path):
    first, again, other = (
        photos(write_demo(tmp_path / name, per_class=1, seed=seed))
        for name, seed in [("first", 0), ("again", 0), ("other", 1)]
    )
    assert first == again
    assert not set(first.values()) & set(other.values())


def test_a_cancelled_demo_is_completed_and_no_file_is_replaced(tmp_path):
    def cancel(*_):
        raise Cancelled

    with pytest.raises(Cancelled):
        write_demo(tmp_path, cancel, per_class=4)
    own = tmp_path / "healthy" / "healthy-001.jpg"
    own.write_bytes(b"mine")
    assert len(photos(write_demo(tmp_path, per_class=4))) == 12
    assert own.read_bytes() == b"mine"


@pytest.mark.parametrize("kind", DEMO_CLASSES)
@pytest.mark.parametrize("background", ["soil", "foliage", "paper", "wood", "cloth"])
def test_a_green_leaf_lies_in_the_middle(kind, background):
    pixels = draw_leaf(kind, np.random.default_rng(3), 96, background)
    assert pixels.shape == (96, 96, 3)
    assert np.median(pixels[36:60, 36:60], axis=(0, 1)).argmax() == 1
