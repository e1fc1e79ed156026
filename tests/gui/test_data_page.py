import shutil

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QInputDialog

from lvqstudio.data.source import Source
from lvqstudio.data.writing import write_workbook
from lvqstudio.gui.pages.data.score_dialog import ScoreDialog
from lvqstudio.gui.source_dialog import SourceDialog
from lvqstudio.study.project import save_project
from lvqstudio.study.study import Study


@pytest.fixture
def page(user, window, leaves):
    user.open(leaves)
    return window.page("data")


def survey(leaves, folder, headings):
    """Two farms whose photos have the same names, and a workbook that says what they show."""
    rows = []
    for at, photo in enumerate(sorted(leaves.glob("*/*.jpg"))[::3]):
        farm, name = f"Farm {at % 2 + 1}", f"IMG_{at // 2:04}.jpg"
        (folder / farm).mkdir(parents=True, exist_ok=True)
        shutil.copy(photo, folder / farm / name)
        rows.append([farm, name, photo.parent.name, "yes" if at < 6 else "no", at % 4 + 1])
    write_workbook(folder / "scores.xlsx", {"Scores": (["Farm", "Photo", *headings], rows)})
    return folder


def counts(page):
    items = map(page.classes.topLevelItem, range(page.classes.topLevelItemCount()))
    return {item.text(0): item.text(1) for item in items}


def click_class(user, page, position, x=100):
    y = page.classes.visualItemRect(page.classes.topLevelItem(position)).center().y()
    user.click(page.classes.viewport(), QPoint(x, y))
    user.wait()


def click_photo(user, page, position):
    gallery = page.browser.gallery
    user.click(gallery.viewport(), gallery.position_of(position))
    user.window.activateWindow()
    gallery.setFocus()
    user.wait(gallery.hasFocus)


def pick(box, text):
    box.setCurrentIndex(box.findText(text))
    box.activated.emit(box.currentIndex())
    box.textActivated.emit(text)


def test_classes_are_counted_ticked_and_shown_alone(user, window, page):
    assert counts(page) == {"healthy": "12", "mosaic": "12", "spots": "12"}
    assert "This data is synthetic" in user.reads()
    click_class(user, page, 2, x=12)
    assert window.session.prepared.samples.classes == ("healthy", "mosaic")
    assert "Training uses 24 of 36 photos" in user.reads()
    assert sum(item.dimmed for item in page.browser.gallery.items) == 12
    click_class(user, page, 1)
    assert [item.detail for item in page.browser.gallery.items] == ["mosaic"] * 12
    user.click("Show all")
    user.wait()
    assert page.count.text() == "36 photos"


def test_the_keyboard_relabels_and_excludes_and_undo_takes_it_back(user, window, page, qtbot):
    click_photo(user, page, 0)
    qtbot.keyClick(page.browser.gallery, Qt.Key.Key_2)
    qtbot.keyClick(page.browser.gallery, Qt.Key.Key_Delete)
    user.wait()
    assert counts(page) == {"healthy": "11", "mosaic": "12 of 13", "spots": "12"}
    pick(page.browser.only, "Excluded")
    user.wait()
    assert [item.badge for item in page.browser.gallery.items] == ["Excluded"]
    assert page.exclude_button.text() == "Include"
    for _ in range(2):
        window.menus.actions["undo"].trigger()
    user.wait()
    assert set(counts(page).values()) == {"12"}
    assert not page.label_button.isEnabled(), "The selected photo is hidden by the filter."


def test_another_spelling_of_a_class_merges_with_it(user, page, monkeypatch):
    for typed, expected in (
        ("MOSAIC ", {"healthy": "12", "mosaic": "24"}),
        ("<b>a&b", {"<b>a&b": "24", "healthy": "12"}),
    ):
        monkeypatch.setattr(QInputDialog, "getText", lambda *_, typed=typed, **__: (typed, True))
        click_class(user, page, len(counts(page)) - 1)
        user.click("Rename…")
        user.wait()
        assert counts(page) == expected


def test_findings_lead_to_their_photos_and_unreadable_files_are_listed(
    user, window, leaves, tmp_path
):
    folder = shutil.copytree(leaves, tmp_path / "leaves")
    shutil.copy(min(folder.glob("healthy/*")), folder / "spots" / "copy.jpg")
    (folder / "spots" / "broken.jpg").write_bytes(b"no photo")
    user.open(folder)
    browser = window.page("data").browser
    assert [i.caption for i in browser.gallery.items if i.badge == "Unreadable"] == ["broken.jpg"]
    assert "are in different classes" in user.reads()
    user.click("Show 2 photos")
    user.wait()
    assert {item.detail for item in browser.gallery.items} == {"healthy", "spots"}
    user.click("List them")
    assert browser.skipped.isVisible() and browser.skipped.text(0, 0) == "spots/broken.jpg"


def test_a_survey_opens_without_questions_and_its_score_becomes_classes(
    user, window, leaves, tmp_path
):
    folder = survey(leaves, tmp_path / "survey", ["Diagnosis", "Sprayed", "Severity"])
    user.open(folder)
    page = window.page("data")
    assert counts(page) == {"healthy": "4", "mosaic": "4", "spots": "4"}
    page.commands["score"].trigger()
    dialog = window.findChild(ScoreDialog)
    dialog.cuts.setText("2, 9")
    assert not dialog.use_button.isEnabled() and "would be empty" in user.reads()
    dialog.cuts.setText("2, 4")
    dialog.names[0].setText("clean")
    user.click(dialog.use_button)
    user.wait()
    assert counts(page) == {"Severity 2 to 3": "6", "Severity 4": "3", "clean": "3"}

    before = (folder / "scores.xlsx").read_bytes()
    for path in (folder / "scores.xlsx", tmp_path / "labels.csv"):
        assert not (tmp_path / "labels.csv").exists()
        user.will_choose(path)
        page.commands["export"].trigger()
        user.wait()
    assert (folder / "scores.xlsx").read_bytes() == before
    assert "Farm 1/IMG_0000.jpg,clean" in (tmp_path / "labels.csv").read_text("utf-8")


def test_an_unclear_sheet_asks_for_the_class_column(user, window, leaves, tmp_path):
    user.open(survey(leaves, tmp_path / "survey", ["Seen", "Sprayed", "Severity"]))
    dialog = window.findChild(SourceDialog)
    assert dialog.isVisible() and not dialog.use_button.isEnabled()
    assert dialog.file_column.currentText() == "Photo"
    pick(dialog.class_column, "Sprayed")
    user.wait()
    assert dialog.messages.text("match") == "A class is found for 12 of 12 photos."
    user.click(dialog.use_button)
    user.wait()
    assert counts(window.page("data")) == {"no": "6", "yes": "6"}


def test_an_unclear_table_asks_and_then_sorts_by_a_column(user, window, tmp_path):
    rows = "".join(f"{'ab'[at % 2]},{'xyz'[at % 3]},{at}.5,{at % 5}.1\n" for at in range(30))
    (tmp_path / "t.csv").write_text(f"kind,sort,width,height\n{rows}")
    user.open(tmp_path / "t.csv")
    dialog = window.findChild(SourceDialog)
    assert "Cannot tell which column" in user.reads() and "--label" not in user.reads()
    pick(dialog.class_column, "kind")
    user.wait()
    user.click(dialog.use_button)
    user.wait()
    page = window.page("data")
    grid, header = page.browser.grid, page.browser.grid.horizontalHeader()
    for _ in range(2):
        user.click(header.viewport(), QPoint(header.sectionPosition(3) + 20, 8))
        user.wait()
    assert [grid.text(0, place) for place in range(4)] == ["31", "b", "z", "29.5"]
    user.click(grid.viewport(), QPoint(20, 8))
    assert window.session.selection.names == ("31",)
    user.click("Exclude")
    user.wait()
    assert grid.text(0, 1) == "b (excluded)"

    page.commands["labels"].trigger()
    user.wait()
    pick(window.findChildren(SourceDialog)[-1].class_column, "sort")
    user.wait()
    user.click("Use these")
    user.wait()
    assert counts(page) == {"x": "10", "y": "10", "z": "9 of 10"}


def test_added_and_moved_photos(user, window, leaves, tmp_path):
    first = shutil.copytree(leaves, tmp_path / "first")
    (tmp_path / "second").mkdir()
    (first / "spots").rename(tmp_path / "second" / "spots")
    user.open(first)
    page = window.page("data")
    user.will_choose(tmp_path / "second")
    page.commands["folder"].trigger()
    user.wait()
    assert counts(page) == {"healthy": "12", "mosaic": "12", "spots": "12"}

    save_project(window.session.study, tmp_path / "work.lvqproj")
    (tmp_path / "second").rename(tmp_path / "moved")
    window.opener.open([tmp_path / "work.lvqproj"])
    user.wait()
    assert "12 photos cannot be found" in user.reads()
    user.will_choose(tmp_path / "moved")
    user.click("Find them…")
    user.wait()
    assert "missing" not in user.reads() and "Training uses 36 of 36" in user.reads()


def test_a_dropped_sheet_labels_the_open_photos_and_any_other_table_opens(
    user, window, leaves, tmp_path
):
    folder = survey(leaves, tmp_path / "survey", ["Diagnosis", "Sprayed", "Severity"])
    sheet = (folder / "scores.xlsx").rename(tmp_path / "scores.xlsx")
    user.open(folder)
    window.opener.open([sheet])
    user.wait()
    user.click(window.findChild(SourceDialog).use_button)
    user.wait()
    assert counts(window.page("data")) == {"healthy": "4", "mosaic": "4", "spots": "4"}

    rows = [[at, at / 7, "ab"[at % 2]] for at in range(40)]
    write_workbook(tmp_path / "rows.xlsx", {"Rows": (["width", "length", "class"], rows)})
    window.opener.open([tmp_path / "rows.xlsx"])
    user.wait()
    assert counts(window.page("data")) == {"a": "20", "b": "20"}


def test_an_added_folder_of_photos_offers_its_name_as_their_class(user, page, leaves, tmp_path):
    user.will_choose(shutil.copytree(leaves / "spots", tmp_path / "rust"))
    page.commands["folder"].trigger()
    user.wait()
    assert "rust" not in counts(page) and "came without a class" in page.messages.text("added")
    user.click("Label as “rust”")
    user.wait()
    assert counts(page)["rust"] == counts(page)["spots"] and not page.messages.text("added")


def test_an_edit_made_while_measuring_reaches_the_samples(user, window, leaves):
    window.session.start(Study.open(Source((leaves,))))
    page = user.go_to("data")
    assert window.session.preparing.running
    page.editor.use_class("healthy", False)
    user.wait()
    assert page.classes.topLevelItem(0).checkState(0) == Qt.CheckState.Unchecked
    assert window.session.prepared.samples.classes == ("mosaic", "spots")
