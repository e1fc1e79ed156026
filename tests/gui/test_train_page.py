from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMessageBox

from lvqstudio.cli import main
from lvqstudio.features import weights
from lvqstudio.gui.pages.train import player as playing
from lvqstudio.gui.pages.train.player import State
from lvqstudio.model.model import load_model
from lvqstudio.plots.points import State as Place
from lvqstudio.study.live import LiveRun
from tests.tables import blobs

CLASSES = ("<b>x</b>", "a&b", "a class with a very long name indeed")


@pytest.fixture(autouse=True)
def hurry(monkeypatch):
    monkeypatch.setattr(playing, "_LEAST_EPOCHS_A_SECOND", 330)


@pytest.fixture
def table(tmp_path):
    rng = np.random.default_rng(0)
    lines = ["class,site,shape.1,shape.2,shape.3,tint.1,tint.2"]
    for row in range(90):
        values = 5 + rng.normal(size=5) + 2 * np.eye(5)[row % 3]
        lines.append(f"{CLASSES[row % 3]},s{row % 4},{','.join(f'{v:.3f}' for v in values)}")
    (path := tmp_path / "table.csv").write_text("\n".join(lines))
    return path


@pytest.fixture
def page(user, table):
    user.open(table)
    return user.go_to("train")


def pick(user, box, text):
    box.setCurrentIndex(box.findText(text))
    assert box.currentText() == text
    box.activated.emit(box.currentIndex())


def play_to_the_end(user, page):
    user.click("Play")
    user.wait(lambda: page.player.state is State.FINISHED)
    user.wait()


def step(user, page, epoch):
    user.click("Step")
    user.wait(
        lambda: page.tabs.sight and page.transport.position.text().startswith(f"Epoch {epoch} ")
    )


def open_tab(page, name):
    page.tabs.setCurrentIndex([page.tabs.tabText(i) for i in range(page.tabs.count())].index(name))
    return page.tabs.view


def test_three_clicks_give_a_score(user, window, leaves):
    user.will_choose(leaves)
    user.click("Open photos")
    user.wait(lambda: window.session.study)
    page = user.go_to("train")
    user.click("Play")
    user.wait(lambda: "Then refitted on all 36 photos" in user.reads())
    assert user.clicks == 3
    score = window.session.model.scores["balanced_accuracy"]
    assert page.status.score.text() == f"{100 * score:.1f} %"
    assert "synthetic" in user.reads()
    assert all(item.source.parent.name in item.caption for item in page.tabs.gallery.items)
    blocks = open_tab(page, "All blocks").blocks
    recipe = window.session.study.recipe
    for at, view in enumerate(blocks):
        words = recipe.feature_block(at).display == "words"
        assert view.currentWidget() is (view.patches if words else view.curves)
        assert view.currentWidget().table()[1]
    assert window.size().toTuple() == (1366, 768)


def test_clicks_save_the_model_that_the_command_line_makes(user, window, shared_data, tmp_path):
    folder, session = shared_data / "photos" / "cassava", window.session
    user.will_choose(folder)
    user.click("Open photos")
    user.wait(lambda: session.study)
    page = user.go_to("train")
    pick(user, page.settings.preset, "Paper: HSV with SIFT")
    user.click("Expert settings")
    user.qtbot.keyClick(page.settings.fields["seed"], Qt.Key.Key_Up)
    classes = user.go_to("data").classes
    user.wait()
    user.qtbot.wait(1)
    for name in ("cbb", "cbsd", "cgm"):
        (item,) = classes.findItems(name, Qt.MatchFlag.MatchExactly)
        user.click(classes.viewport(), classes.visualItemRect(item).topLeft() + QPoint(12, 12))
    user.go_to("train")
    play_to_the_end(user, page)
    cautions = [caution.message.partition(". ")[0] for caution in session.run.cautions]
    assert cautions and all(caution in user.reads() for caution in cautions)
    assert "The camera alone gives the right class" in user.reads()
    user.will_choose(tmp_path / "window.lvq")
    user.click("Save model…")
    user.wait()

    options = ["--classes", "healthy,cmd", "--preset", "paper", "--seed", "1"]
    assert not main(["train", str(folder), *options, "-o", str(tmp_path / "command.lvq")])
    ours, theirs = (load_model(tmp_path / name) for name in ("window.lvq", "command.lvq"))
    assert ours.recipe == theirs.recipe and ours.classes == ("cmd", "healthy")
    assert ours.scores == theirs.scores and ours.unsure_below == theirs.unsure_below
    assert np.array_equal(ours.relevance, theirs.relevance)
    assert all(map(np.array_equal, ours.network.prototypes, theirs.network.prototypes))


def test_step_timeline_pause_and_stop(user, window, page):
    step(user, page, 0)
    start = page.tabs.view.map.prototypes.copy()
    for epoch in (1, 2, 3):
        step(user, page, epoch)
    assert "Paused" in user.reads()
    assert not np.array_equal(page.tabs.view.map.prototypes, start)
    assert [len(line.x) for line in page.tabs.view.errors.series] == [4, 4]
    user.qtbot.keyClick(page.transport.timeline, Qt.Key.Key_Home)
    assert np.array_equal(page.tabs.view.map.prototypes, start)
    user.click("Play")
    user.click("Pause")
    user.click("Stop")
    user.wait()
    assert "made no model" in user.reads() and window.session.model is None


def test_stop_also_ends_the_cross_validation(user, window, page):
    session = window.session
    session.building.busy_changed.connect(lambda busy: busy and user.click("Stop"))
    user.click("Play")
    user.wait(lambda: page.player.state is State.STOPPED)
    user.wait()
    assert session.model is None and "made no model" in user.reads()


def test_the_timeline_reaches_epochs_that_were_not_kept(user, page, monkeypatch):
    monkeypatch.setattr(playing, "LiveRun", partial(LiveRun, most_bytes=30_000))
    play_to_the_end(user, page)
    assert page.player.live.frame(37)[0] != 37
    page.transport.timeline.setValue(37)
    user.wait()
    assert page.transport.position.text().startswith("Epoch 37 ") and page.tabs.sight.epoch == 37


def test_playing_again_adds_no_equal_run_and_the_views_say_what_they_show(user, window, page):
    for _ in range(2):
        play_to_the_end(user, page)
    assert len(window.session.study.runs) == 1
    assert page.live_button.isChecked() and page.tabs.sight.frame.cast.held_out.any()
    user.click("Current model")
    user.wait()
    assert page.tabs.sight.frame.model.network is window.session.model.network
    shown = open_tab(page, "Weights").importance.values[0]
    assert shown == pytest.approx(list(window.session.model.importance.values()))


def test_a_changed_setting_ends_the_run_and_marks_the_old_score(user, window, page):
    play_to_the_end(user, page)
    step(user, page, 0)
    page.settings.fields["prototypes_per_class"].setValue(2)
    user.wait()
    assert page.player.state is State.IDLE and page.model_button.isChecked()
    assert "Out of date: the settings have changed" in user.reads()
    play_to_the_end(user, page)
    assert [item.caption for item in page.tabs.gallery.items[:2]] == ["<b>x</b> 1", "<b>x</b> 2"]
    assert "Out of date" not in user.reads()


def test_clicks_select_samples_and_the_ball_holds_those_within_epsilon(user, window, page):
    play_to_the_end(user, page)
    figure = page.tabs.view.map
    user.click(figure, figure.position_of(len(figure.prototypes) - 1, prototype=True))
    sight = page.tabs.sight
    (chosen,) = sight.chosen
    assert window.inspector.isVisible()
    assert window.session.selection.names[0] == sight.frame.nearest[chosen]

    balls = open_tab(page, "Coverage")
    balls.slider.setValue(balls.slider.maximum() * 3 // 4)
    inside = sight.frame.distances[:, chosen] <= balls.ball.epsilon
    intruders = inside & (sight.labels != sight.prototype_labels[chosen])
    assert intruders.any() and np.array_equal(balls.map.states == Place.INTRUDING, intruders)
    user.click(f"Intruders: {intruders.sum()}")
    assert window.session.selection.names == tuple(np.array(sight.frame.cast.names)[intruders])
    assert window.size().toTuple() == (1366, 768)


def test_each_class_can_have_its_own_weights(user, window, page):
    user.click("Expert settings")
    switch = page.settings.fields["relevance_per_class"]
    user.qtbot.keyClick(switch, Qt.Key.Key_Space)
    play_to_the_end(user, page)
    view = open_tab(page, "Weights")
    pick(user, view.owner, "a&b")
    model = page.tabs.sight.frame.model
    assert view.relevance.matrix == pytest.approx(
        model.scaled_relevance[model.classes.index("a&b")]
    )
    inside = open_tab(page, "Inside a block")
    assert inside.matrix.matrix.trace() == pytest.approx(1)
    pick(user, inside.owner, "a&b")
    P = model.network.metrics[page.tabs.sight.block][model.classes.index("a&b")]
    assert inside.matrix.title.endswith("for a&b")
    assert inside.matrix.matrix == pytest.approx(P.T @ P, abs=1e-5)


def test_a_preset_keeps_the_seed_and_the_correction(user, window, page):
    page.settings.fields["seed"].setValue(7)
    pick(user, page.settings.correction, "site")
    pick(user, page.settings.preset, "GMLVQ")
    recipe = window.session.study.recipe
    assert (recipe.preset, recipe.training.seed, recipe.correct_for) == ("gmlvq", 7, "site")
    window.session.undo()
    assert page.settings.preset.currentText() == "Default"


def test_the_deep_preset_asks_for_its_weights(user, window, leaves, monkeypatch):
    monkeypatch.delenv("LVQSTUDIO_WEIGHTS", raising=False)
    user.open(leaves)
    page = user.go_to("train")
    for answer, preset in (("Cancel", "default"), ("Choose the file…", "deep")):
        pick(user, page.settings.preset, "Default with a deep block")
        (box,) = (box for box in window.findChildren(QMessageBox) if box.isVisible())
        assert weights.FILE_NAME in box.text()
        user.will_choose(Path(__file__).parents[1] / "features" / "stand_in.onnx")
        user.click(next(b for b in box.buttons() if b.text().replace("&", "") == answer))
        user.wait(lambda: not window.session.loading.running)
        assert window.session.study.recipe.preset == preset


def test_one_class_is_refused_in_place(user, window, page):
    study = window.session.study
    edits = replace(study.edits, unused_classes=frozenset(CLASSES[1:]))
    window.session.change(replace(study, edits=edits))
    user.click("Play")
    user.wait(lambda: page.messages.names())
    assert "at least two classes" in user.reads() and page.player.state is State.IDLE


def test_a_model_without_a_study_is_shown(user, window, table, tmp_path):
    main(["train", str(table), "-o", str(tmp_path / "model.lvq")])
    window.session.use_model(load_model(tmp_path / "model.lvq"), "model.lvq")
    page = user.go_to("train")
    user.wait()
    for tab in reversed(range(page.tabs.count())):
        page.tabs.setCurrentIndex(tab)
        window.grab()
    assert len(page.tabs.view.map.prototypes) == len(page.tabs.gallery.items) >= 3
    assert not page.transport.isEnabled()


def test_the_overview_shows_the_weights_and_starts_on_the_block_that_counts(user, window, tmp_path):
    values, labels = blobs(gap=5)
    noise = np.random.default_rng(1).normal(size=len(labels))
    lines = [
        f"{c},{n},{-n * n},{v[0]},{v[1]}" for c, n, v in zip(labels, noise, values, strict=True)
    ]
    table = tmp_path / "blocks.csv"
    table.write_text("\n".join(["class,noise.1,noise.2,signal.1,signal.2", *lines]))
    user.open(table)
    page = user.go_to("train")
    play_to_the_end(user, page)
    assert page.tabs.view.relevance.isVisible() and page.tabs.view.cost.isVisible()
    assert page.tabs.block.currentText() == "signal"
