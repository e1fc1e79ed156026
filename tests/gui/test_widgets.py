import io
import time

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFileDialog, QLabel, QPushButton

from lvqstudio.gui import style
from lvqstudio.gui.tasks import Task
from lvqstudio.gui.widgets import dialogs
from lvqstudio.gui.widgets.basics import Card, ElidedLabel, FoldOut
from lvqstudio.gui.widgets.gallery import Gallery, GalleryItem
from lvqstudio.gui.widgets.messages import Messages
from lvqstudio.gui.widgets.photo_view import PhotoView
from lvqstudio.gui.widgets.task_bar import TaskBar
from lvqstudio.gui.widgets.thumbnails import thumbnails
from lvqstudio.plots import theme

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def show(qtbot):
    def show(widget):
        qtbot.addWidget(widget)
        widget.resize(600, 400)
        widget.show()
        return widget

    return show


def red_photo():
    content = io.BytesIO()
    Image.new("RGB", (60, 40), "red").save(content, "PNG")
    return content.getvalue()


def colour_at(widget, point):
    return widget.grab().toImage().pixelColor(point)


def test_an_icon_follows_the_theme(qapp):
    icon = style.icon("square")
    for mode, palette in [("dark", theme.DARK), ("light", theme.LIGHT)]:
        style.apply_style(qapp, mode)
        assert icon.pixmap(32).toImage().pixelColor(16, 16) == QColor(palette.text)


def test_messages_are_named_plain_and_hidden_when_there_are_none(qtbot, show):
    messages, clicks = Messages(), []
    messages.warning("camera", "old")
    assert not messages.isVisible()
    card = show(Card(messages))
    messages.error("camera", "<b>x</b>", ("Fix", lambda: clicks.append(1)))
    assert messages.names() == ["camera"] and messages.text("camera") == "<b>x</b>"
    assert {each.textFormat() for each in card.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    qtbot.mouseClick(messages.findChild(QPushButton), LEFT)
    assert clicks == [1]
    messages.clear("camera")
    assert not messages.isVisible()


def test_the_task_bar_follows_and_cancels_its_task(qtbot, show):
    def work(progress):
        while True:
            progress("Reading", 3, 10)
            time.sleep(0.002)

    task = Task()
    bar = TaskBar(task)
    card = show(Card(bar))
    assert not bar.isVisibleTo(card)
    task.start(work, print)
    qtbot.waitUntil(lambda: bar.stage.text() == "Reading")
    assert bar.isVisible() and bar.remaining.text().startswith("3 of 10")
    qtbot.mouseClick(bar.cancel_button, LEFT)
    assert not task.running and not bar.isVisible()


def test_a_fold_out_opens_and_a_long_label_does_not_widen_it(qtbot, show):
    fold = show(FoldOut())
    fold.form.addRow(words := ElidedLabel("long " * 500))
    assert not words.isVisible()
    qtbot.mouseClick(fold.toggle, LEFT)
    assert words.isVisible() and fold.minimumSizeHint().width() < 300


def test_a_gallery_decodes_only_what_is_in_view(qtbot, show, tmp_path):
    missing = [GalleryItem(tmp_path / f"{i}.jpg", str(i)) for i in range(2000)]
    gallery = show(Gallery())
    gallery.set_items([GalleryItem(red_photo(), "red", "healthy", 0, "new"), *missing])
    qtbot.waitUntil(lambda: colour_at(gallery, gallery.position_of(0)) == QColor("red"))
    qtbot.waitUntil(lambda: thumbnails().problem(missing[0].source) == "The file is missing.")
    assert not thumbnails().problem(missing[100].source)


def test_a_gallery_reports_the_selections_of_the_user_only(qtbot, show):
    gallery, seen = show(Gallery()), []
    items = [GalleryItem(None, f"Row {i}") for i in range(50)]
    gallery.set_items(items)
    gallery.selection_changed.connect(seen.append)
    gallery.set_selected([7, 3, 4])
    gallery.set_items(items)
    assert gallery.selected() == [3, 4, 7]
    qtbot.mouseClick(gallery.viewport(), LEFT, pos=gallery.position_of(1))
    qtbot.keyClick(gallery, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert seen == [[1], [1, 2]]


def test_overlays_lie_on_the_photo_and_go_with_it(qtbot, show):
    view = show(PhotoView())
    centre = view.rect().center()
    view.set_photo(red_photo())
    qtbot.waitUntil(lambda: colour_at(view, centre) == QColor("red"))
    view.set_mask([[False]])
    assert colour_at(view, centre).red() < 100
    view.set_photo(red_photo())
    assert colour_at(view, centre) == QColor("red")
    view.set_heat([[-1.0]])
    assert colour_at(view, centre).blue() > colour_at(view, centre).red()


@pytest.mark.parametrize(("typed", "saved"), [("v1.2", "v1.2.xlsx"), ("a.CSV", "a.CSV")])
def test_saving_adds_the_suffix(monkeypatch, tmp_path, typed, saved):
    answer = str(tmp_path / typed), "Excel (*.xlsx)"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: answer)
    assert dialogs.choose_save(None, "Save", "", "CSV (*.csv);;Excel (*.xlsx)") == tmp_path / saved


def test_a_gallery_lists_numbers_in_order_and_still_speaks_of_the_items(qtbot):
    gallery = Gallery(by_caption=True)
    qtbot.addWidget(gallery)
    gallery.set_items([GalleryItem(None, name) for name in ("1", "10", "100", "2")])
    gallery.show()
    assert gallery.model().stringList() == ["1", "2", "10", "100"]
    qtbot.mouseClick(gallery.viewport(), Qt.MouseButton.LeftButton, pos=gallery.position_of(3))
    assert gallery.selected() == [3] and gallery.currentIndex().data() == "2"
    gallery.set_selected([1])
    assert [index.data() for index in gallery.selectedIndexes()] == ["10"]
