from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from lvqstudio.gui.simpler import SimplerModelView
from tests.tables import blobs, write_table


@pytest.fixture
def page(user, tmp_path):
    """The page on a table of three classes, before any training."""
    values, labels = blobs(per_class=12, gap=4)
    names = np.array(["<b>x</b>", "a&b", "plain"])[labels]
    user.open(write_table(tmp_path / "rows.csv", values, names))
    page = user.go_to("prototypes")
    user.wait()
    return page


def press(user, text):
    user.click(text)
    user.wait()


def click_item(user, gallery, position):
    user.click(gallery.viewport(), gallery.position_of(position))
    user.wait()


def type_in(user, field, text):
    field.selectAll()
    user.qtbot.keyClick(field, Qt.Key.Key_Delete)
    user.qtbot.keyClicks(field, text)
    user.qtbot.keyClick(field, Qt.Key.Key_Return)
    user.wait()


def badges(page):
    return [item.badge for item in page.cards.gallery.items]


def test_from_learned_photos_to_a_model_of_real_ones(user, leaves):
    user.open(leaves)
    user.train()
    page, session = user.go_to("prototypes"), user.window.session
    user.wait()
    assert set(badges(page)) == {"Learned"}
    assert [item.source for item in page.cards.gallery.items] == [
        session.photo(name) for name in session.run.prototype_names
    ]
    page.controls.count.setValue(5)
    press(user, "Select real samples")
    assert badges(page) == ["Real"] * 5
    assert "Proven to be the best set." in user.reads()
    click_item(user, page.cards.gallery, 4)
    assert session.selection.names == (page.balls.names[4],)
    assert page.ball_view.plots[0].distances == pytest.approx(page.balls.d[:, 4])

    shown = page.balls.d.copy()
    press(user, "Use as the model")
    assert sorted(session.run.prototype_names) == sorted(page.balls.names)
    assert page.balls.d == pytest.approx(shown, abs=1e-4)
    assert "cross-validation" in page.messages.text("score")
    assert "optimistic" not in user.reads() and "out of date" not in user.reads().lower()
    press(user, "Train from these")
    assert badges(page) == ["Learned"] * 5


def test_dragging_recolours_at_once_and_is_one_step_to_undo(user, page):
    press(user, "Select real samples")
    slider, session = page.controls.slider, user.window.session
    before = session.study.picks
    slider.setSliderDown(True)
    slider.setValue(0)
    count = len(before.chosen)
    assert page.tabs.tabText(1) == f"Not covered ({36 - count})"
    assert page.cards.gallery.items[0].detail == "1 covered · 0 intruders"
    assert page.loss_bar.text().startswith(f"Loss 36 = {36 - count} not covered + 0 intrusions")
    slider.setValue(slider.maximum())
    plot = page.ball_view.plots[0]
    assert plot.epsilon == pytest.approx(page.balls.reach, rel=1e-3)
    assert session.study.picks == before
    slider.setSliderDown(False)
    assert "Select again" in user.reads()
    session.undo()
    assert session.study.picks == before and "Proven" in user.reads()


def test_extreme_and_wrong_radii_are_explained(user, page):
    press(user, "Select real samples")
    field = page.controls.lengths["epsilon"]
    type_in(user, field, "999,5")
    assert "every ball holds everything" in user.reads()
    assert page.tabs.tabText(2) == "Intruders (36)"
    type_in(user, field, "-1")
    assert "at least 0" in page.messages.text("number") and field.text() == "999.5"
    type_in(user, field, "0")
    assert "only samples equal to its centre" in user.reads()
    user.click("Expert settings")
    while "hybrid" not in page.controls.method.currentText():
        user.qtbot.keyClick(page.controls.method, Qt.Key.Key_Down)
    press(user, "Select real samples")
    assert "ε must be above 0" in page.messages.text("select")
    assert "ε must be above 0" in page.loss_bar.text()


def test_picking_by_hand(user, page):
    session = user.window.session
    session.select(["2"])
    press(user, "Add")
    assert badges(page) == ["Pinned"]
    assert "No prototype stands for a&b, plain." in page.messages.text("lacking")
    assert not page.use_button.isEnabled()
    page.tabs.setCurrentWidget(page.uncovered)
    click_item(user, page.uncovered.gallery, 0)
    (added,) = session.selection.names
    press(user, "Add")
    press(user, "Fill in the rest")
    assert {"2", added} <= set(page.balls.names) and not page.messages.names()

    found = badges(page).index("Real")
    click_item(user, page.cards.gallery, found)
    name = page.balls.names[found]
    press(user, "Pin")
    assert badges(page)[found] == "Pinned"
    press(user, "Remove")
    press(user, "Fill in the rest")
    assert name not in page.balls.names
    session.undo()
    session.undo()
    user.wait()
    assert name in page.balls.names

    press(user, "Use as the model")
    assert sorted(session.run.prototype_names) == sorted(page.balls.names)
    assert "optimistic" in page.messages.text("score")
    assert session.why_stale(session.run) is None


def test_a_click_on_the_suggested_curve_selects_that_many(user, page):
    page.tabs.setCurrentWidget(page.suggest)
    press(user, "Suggest")
    plot = page.suggest.plot
    user.click(plot, plot.position_of_model(2))
    user.wait()
    assert page.controls.count.value() == len(badges(page)) == plot.models[2].size == 6
    user.qtbot.keyClick(plot, Qt.Key.Key_Left)
    user.wait()
    assert len(badges(page)) == 4
    study = user.window.session.study
    user.window.session.change(replace(study, edits=study.edits.with_excluded(["2"], True)), "Omit")
    user.wait()
    assert plot.is_empty and "Out of date" in user.reads()


def test_a_model_without_its_data_shows_its_cards(user, page):
    user.train()
    session = user.window.session
    model = session.model
    session.history = None
    session.replaced.emit()
    session.use_model(model, "from a file")
    assert page.cards.gallery.isVisible() and not page.controls.isVisible()
    assert [item.caption for item in page.cards.gallery.items] == model.prototype_classes


def test_finding_a_simpler_model(user, page, qtbot):
    session = user.window.session
    view = SimplerModelView(session)
    qtbot.addWidget(view)
    view.resize(900, 500)
    view.show()
    user.click(view.start_button)
    user.wait(lambda: view.search)
    user.click(view.plot, view.plot.position_of_model(1))
    picked = view.search.curve.points[view.plot.current]
    assert "9 samples that the curve has not seen" in view.note.text()
    user.click(view.use_button)
    user.wait()
    assert len(session.model.network.labels) == picked.prototypes == 6
    assert "9 samples held back" in view.messages.text("score")
    assert session.why_stale(session.run) is None
    session.change(replace(session.study, plan=replace(session.study.plan, folds=3)), "Folds")
    assert view.plot.is_empty and not view.use_button.isVisible()
