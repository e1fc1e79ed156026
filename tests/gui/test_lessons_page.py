import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMessageBox

from lvqstudio.gui.pages.lessons.plane_tools import ColumnsDialog
from lvqstudio.lessons.drafts import list_drafts
from lvqstudio.lessons.files import read_lesson, shipped_lessons, write_lesson
from lvqstudio.lessons.scenes import Lesson, Plane, Step

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(autouse=True)
def no_shelf(request, monkeypatch):
    """Only one test needs the shelf's pictures, which take a while."""
    if "shelf" not in request.node.name:
        monkeypatch.setattr("lvqstudio.gui.pages.lessons.page.catalogue", lambda _: [])


def opened(user, lesson, step=0):
    user.window.open_lesson(lesson)
    user.wait()
    player = user.window.page("lessons").player
    for _ in range(step):
        user.click("Next")
    user.wait()
    return player


def drag(qtbot, figure, *positions):
    qtbot.mousePress(figure, LEFT, pos=positions[0])
    for position in positions[1:]:
        qtbot.mouseMove(figure, position)
    qtbot.mouseRelease(figure, LEFT, pos=positions[-1])


def numbers(user, stage):
    user.wait(lambda: not stage.formulas.busy)
    return " ".join(line.formula for line in stage.formulas.lines)


def press(user, key):
    user.window.activateWindow()
    user.wait(user.window.isActiveWindow)
    user.qtbot.keyClick(user.window, key)


def test_each_lesson_opens_from_the_shelf_in_one_click_and_all_its_steps_fit(user):
    page = user.go_to("lessons")
    user.wait()
    for name, path in shipped_lessons().items():
        user.click(page.shelf.tiles[name])
        user.wait()
        for step in read_lesson(path).steps:
            user.wait()
            user.window.grab()
            assert step.text in user.reads() and not page.messages.names()
            assert page.player.script.verticalScrollBar().maximum() == 0
            assert page.player.stage.minimumSizeHint().width() <= page.player.stage.width()
            assert (user.window.width(), user.window.height()) == (1366, 768)
            page.player.next.click()
        user.click("All lessons")


def test_points_are_painted_moved_and_erased_and_the_numbers_follow(user, qtbot):
    stage = opened(user, "nearest-prototype").stage
    plane = stage.planes[0]
    assert "0 wrong" in plane.tip
    user.click("Paint")
    user.click(plane, plane.position_of((2.5, -1.5)))
    assert len(plane.board.points) == 61 and "1 wrong" in plane.tip

    user.click("Move")
    drag(qtbot, plane, plane.position_of((2.5, -1.5)), plane.position_of((-1.7, 2.4)))
    assert plane.board.points[-1] == pytest.approx((-1.7, 2.4), abs=0.02)
    own = np.square(plane.board.points[-1] - (-1.7, -0.6)).sum()
    assert f"= {own:.2f}" in numbers(user, stage) and "0 wrong" in plane.tip

    drag(qtbot, plane, plane.position_of((-1.7, -0.6)), plane.position_of((3, -2)))
    assert plane.board.prototypes[0] == pytest.approx((3, -2), abs=0.02)
    assert plane.board.wrong.sum() > 10

    user.click("Erase")
    user.click(plane, plane.position_of((-1.7, 2.4)))
    assert len(plane.board.points) == 60 and not numbers(user, stage)


def test_the_keyboard_does_what_the_mouse_does(user, qtbot):
    plane = opened(user, "nearest-prototype").stage.planes[0]
    before = plane.board
    for key in (Qt.Key.Key_N, Qt.Key.Key_Up, Qt.Key.Key_P, Qt.Key.Key_Left, Qt.Key.Key_A):
        qtbot.keyClick(plane, key)
    assert plane.board.points[0, 1] > before.points[0, 1] and len(plane.board.points) == 61
    assert plane.board.prototypes[0, 0] < before.prototypes[0, 0]
    qtbot.keyClick(plane, Qt.Key.Key_Delete)
    assert len(plane.board.points) == 60


def test_a_run_steps_both_ways_plays_and_repeats(user):
    stage = opened(user, "playground").stage
    plane, start = stage.planes[0], stage.planes[0].board.prototypes
    for name in ("Step", "Step", "Back"):
        user.click(name)
    assert plane.title == "GLVQ, epoch 1"
    stage.transport.speed.setCurrentText("Fast")
    user.click("Play")
    user.wait(lambda: stage.playground.run.position > 5)
    user.click("Reset")
    assert not stage.transport.playing and (plane.board.prototypes == start).all()
    user.click("New start")
    assert (plane.board.prototypes != start).any()


def test_the_solver_follows_a_slider_until_the_user_chooses(user, qtbot):
    stage = opened(user, "large-margin", step=2).stage
    plane = stage.planes[0]
    assert plane.tip.startswith("2 prototypes")
    stage.dials["cost"].slider.setValue(0)
    user.wait()
    assert plane.tip.startswith("13 prototypes")
    qtbot.mouseDClick(plane, LEFT, pos=plane.position_of((0, 0)))
    assert plane.tip.startswith("12 prototypes")
    user.click("Find the best")
    user.wait()
    assert plane.tip.startswith("13 prototypes")


def test_bars_and_gamma_change_the_divergence(user, qtbot):
    stage = opened(user, "divergences", step=1).stage
    assert "= 0.412" in numbers(user, stage)
    stage.gamma.slider.setValue(20)
    assert numbers(user, stage).count("= 0.475") == 2
    top = stage.bars.position_of(1, 0, 0.9)
    drag(qtbot, stage.bars, top + QPoint(0, 90), top)
    assert stage.scene().prototype == pytest.approx((0.9, 0.3, 0.6), abs=0.011)
    assert "= 0.475" not in numbers(user, stage)


def test_two_columns_of_a_table_become_the_plane(user, tmp_path):
    stage = opened(user, "playground").stage
    rows = [f"{at},{at % 7},{at * at},{['<b>x</b>', 'a&b'][at % 2]}" for at in range(3, 23)]
    (path := tmp_path / "mine.csv").write_text("\n".join(["size,hue,area,class", *rows]))
    user.will_choose(path)
    stage.tools.sets.actions()[-1].trigger()
    user.wait()
    dialog = stage.findChild(ColumnsDialog)
    dialog.across.setCurrentText("hue")
    dialog.up.setCurrentText("area")
    dialog.accept()
    user.wait()
    plane = stage.planes[0]
    assert (plane.x_label, plane.y_label) == ("hue (standardised)", "area (standardised)")
    assert len(plane.board.points) == 20 and plane.board.class_names == ("<b>x</b>", "a&b")


def test_a_presentation_has_large_type_and_turns_by_keys(user):
    player, window = opened(user, "outlier"), user.window
    usual = player.script.text.font().pixelSize()
    user.click("Present")
    assert window.isFullScreen() and not (window.rail.isVisible() or window.menuBar().isVisible())
    assert player.script.text.font().pixelSize() > usual
    for key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
        press(user, key)
    assert "2 of 4" in user.reads()
    press(user, Qt.Key.Key_Escape)
    assert window.rail.isVisible() and not window.isFullScreen()


def test_a_presentation_goes_on_to_any_lesson_of_the_shelf(user):
    player = opened(user, "outlier")
    user.click("Present")
    (lesson,) = (each for each in player.others.actions() if each.text() == "Pull and push")
    lesson.trigger()
    user.wait()
    assert "LVQ1: one point at a time" in user.reads() and user.window.isFullScreen()


def test_a_lecturer_saves_scenes_and_words_and_the_file_opens_as_it_was(user, tmp_path):
    player = opened(user, "playground")
    user.click("Edit")
    player.editor.lesson_title.setText("Week 3")
    player.editor.text.setPlainText("<b>Bold</b> & true")
    user.click("Add step")
    plane = player.stage.planes[0]
    user.click("Paint")
    user.click(plane, plane.position_of((3, 3)))
    user.click("Step")
    left = plane.board
    user.will_choose(path := tmp_path / "week-3.lvqlesson")
    user.click("Save lesson…")
    assert not list_drafts()

    user.window.opener.open([path])
    user.wait()
    assert "Week 3" in user.reads() and player.script.text.text() == "<b>Bold</b> & true"
    assert player.script.text.textFormat() == Qt.TextFormat.PlainText
    assert len(plane.board.points) == len(left.points) - 1
    user.click("Next")
    assert (plane.board.points == left.points).all()
    assert plane.board.prototypes == pytest.approx(left.prototypes, abs=0.006)


def test_unsaved_edits_wait_as_a_draft_until_they_are_discarded(user, monkeypatch):
    player = opened(user, "divergences")
    user.click("Edit")
    player.editor.notice.setPlainText("Half an hour of work")
    user.click("All lessons")
    user.window.page("lessons").shelf.drafts.menu().actions()[0].trigger()
    user.wait()
    assert "Half an hour of work" in user.reads()
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Yes)
    user.click("Edit")
    user.click("Discard changes")
    assert not list_drafts()


def test_a_run_is_saved_as_a_gif(user, tmp_path):
    stage = opened(user, "pull-and-push", step=2).stage
    user.will_choose(path := tmp_path / "run.gif")
    user.click("Save GIF…")
    user.wait()
    assert "Saved run.gif" in user.reads() and stage.playground.run.position == 0
    with Image.open(path) as gif:
        first = np.asarray(gif.convert("RGB"), int)
        gif.seek(gif.n_frames - 1)
        assert gif.n_frames > 20 and np.abs(first - gif.convert("RGB")).mean() > 5


def test_a_malformed_file_gets_a_message_and_a_bad_formula_does_no_harm(user, tmp_path):
    (path := tmp_path / "odd.lvqlesson").write_text("{")
    opened(user, path)
    assert "odd.lvqlesson cannot be opened as a lesson: line 1" in user.reads()
    formulas = (r"\frac{", "^^", r"\left(", "<svg> & \x01", r"\,")
    steps = tuple(Step(each, formula=each, plane=Plane("empty")) for each in formulas)
    write_lesson(Lesson("Odd", steps), path)
    player = opened(user, path)
    for formula in formulas:
        user.window.grab()
        assert formula in user.reads() and "cannot be opened" not in user.reads()
        player.next.click()
