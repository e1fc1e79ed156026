import numpy as np
import pytest
from PySide6.QtCore import QPoint

from lvqstudio.data.loading import Source, load
from lvqstudio.dissimilarities import GammaDivergence
from lvqstudio.features.blocks import BLOCKS
from lvqstudio.gui.pages.features.block_dialog import BlockDialog
from tests.gui.test_data_page import pick


@pytest.fixture
def page(user, leaves):
    user.open(leaves)
    page = user.go_to("features")
    user.wait()
    return page


@pytest.fixture
def table_page(user, tmp_path):
    rows = "".join(f"{'ab'[at % 2]},{at}.5,{at % 2}.25,{at - 1}.5\n" for at in range(24))
    (tmp_path / "t.csv").write_text(f"class,width,height,tilt\n{rows}")
    user.open(tmp_path / "t.csv")
    page = user.go_to("features")
    user.wait()
    return page


def click_block(user, page, name, x=100):
    item = page.blocks.item(list(BLOCKS).index(name))
    user.click(page.blocks.viewport(), QPoint(x, page.blocks.visualItemRect(item).center().y()))
    user.wait()


def test_any_photo_stands_beside_the_class_averages(user, window, page):
    tab, strip = page.photos.colours, page.photos.strip
    assert [item.caption for item in strip.items[:3]] == ["healthy", "mosaic", "spots"]
    first = tab.views[0].curves.sample
    user.click(strip.viewport(), strip.position_of(2))
    user.wait()
    assert tab.photo.source == window.session.photo(window.session.selection.names[0])
    assert len(tab.photo.keypoints) and tab.photo.keypoints.max() <= 1
    assert not np.array_equal(tab.views[0].curves.sample, first)
    for view in tab.views:
        np.testing.assert_allclose(view.curves.curves.sum(axis=1), [1, 1, 1], rtol=1e-4)
    window.session.select([window.session.study.loaded.names[1]])
    assert strip.selected() == [3]


def test_blocks_are_shown_ticked_and_exported(user, window, page, tmp_path):
    click_block(user, page, "patches")
    patches = page.photos.block.views[0].patches
    assert patches.isVisible() and not patches.is_empty
    assert BLOCKS["patches"].description in user.reads()
    before = window.session.study.recipe.photos.blocks
    click_block(user, page, "hsv", x=12)
    assert set(window.session.study.recipe.photos.blocks) == {*before, "hsv"}
    user.will_choose(tmp_path / "features.csv")
    user.click("Export features…")
    user.wait()
    assert set(load(Source((tmp_path / "features.csv",))).blocks) == {*before, "hsv"}


def test_the_leaf_mask_is_chosen_and_undone(user, window, page):
    page.photos.tabs.setCurrentWidget(page.photos.masks)
    user.click(page.photos.masks.photos["centre"])
    assert window.session.study.recipe.photos.mask == "centre"
    assert "Centre of a field photo" in page.summary.text()
    window.session.undo()
    assert page.photos.masks.choices["none"].isChecked()


def test_columns_are_moved_or_shared_between_blocks(user, window, table_page, qtbot):
    np.testing.assert_allclose(table_page.rows.plain.curves[:, 1], [0.25, 1.25])
    for name, search, shared in (("size", "h", False), ("again", "tilt", True)):
        user.click("New…")
        dialog = window.findChildren(BlockDialog)[-1]
        user.click(dialog.use_button)
        assert dialog.messages.text("block") == "Tick at least one column."
        dialog.name.setText(name)
        qtbot.keyClicks(dialog.search, search)
        user.click(dialog.all_button)
        dialog.shared.setChecked(shared)
        user.click(dialog.use_button)
        user.wait()
    columns = [block.columns for block in window.session.study.recipe.blocks]
    assert columns == [("tilt",), ("width", "height"), ("tilt",)]
    assert table_page.rows.plain.title == "Class averages of again"
    user.click("Remove")
    assert table_page.summary.text() == "2 blocks · 3 of 3 columns"


def test_a_negative_value_in_a_divergence_is_named_at_once(user, window, table_page):
    expert = table_page.expert
    user.click("Expert settings")
    assert expert.rank.isVisible() and not expert.gamma.isVisible()
    pick(expert.kind, "γ-divergence")
    expert.gamma.setValue(0.5)
    user.wait()
    assert window.session.study.recipe.dissimilarities == (GammaDivergence(0.5),)
    assert "Row 2, column tilt holds -1.5" in user.reads()
    pick(expert.kind, "Manhattan")
    user.wait()
    assert not table_page.messages.names()
