from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QFileDialog

from lvqstudio.plots import theme
from lvqstudio.plots.ball_plot import BallPlot
from lvqstudio.plots.bars import Bars
from lvqstudio.plots.block_curves import BlockCurves
from lvqstudio.plots.curves import Curves, Series
from lvqstudio.plots.heatmap import ConfusionMatrix, Heatmap
from lvqstudio.plots.points import State
from lvqstudio.plots.sample_map import SampleMap

NAMES = ["<b>x</b>", "=1+1", "a very long name " * 5]
LABELS = [0, 1, 2]
VALUES = np.array([[9.0, 1, 0], [2, 5, 3], [0, 4, 7]])
LEFT = Qt.MouseButton.LeftButton
ARGUMENTS = {
    Heatmap: lambda values: (values, NAMES),
    ConfusionMatrix: lambda values: (values, NAMES),
    Bars: lambda values: (NAMES, values[0]),
    Curves: lambda values: ([Series(NAMES[0], *values[:2], markers=True)],),
    BlockCurves: lambda values: (values, LABELS, NAMES),
    SampleMap: lambda values: (values[:, :2], LABELS, NAMES, values[:1, 1:], [0]),
    BallPlot: lambda values: (values[1], [0, 1, 2], LABELS, NAMES, 0, 3.0),
}


@pytest.fixture
def make(qtbot):
    def make(kind, values=VALUES):
        figure = kind("Title", "Tip", "Across", "Up")
        qtbot.addWidget(figure)
        figure.resize(500, 400)
        figure.set_data(*ARGUMENTS[kind](values))
        return figure

    return make


@pytest.mark.parametrize("kind", ARGUMENTS)
def test_every_figure_saves_in_every_format_and_names_stay_text(make, kind, tmp_path):
    figure = make(kind)
    for suffix in ("png", "svg", "pdf", "csv"):
        figure.save(tmp_path / f"figure.{suffix}")
    words = {
        text.strip() for text in ElementTree.parse(tmp_path / "figure.svg").getroot().itertext()
    }
    assert {"Title", "Across", "Up", NAMES[0]} <= words
    assert QImage(tmp_path / "figure.png").width() == 2000
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")
    assert NAMES[0] in (tmp_path / "figure.csv").read_text(encoding="utf-8-sig")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ARGUMENTS)
@pytest.mark.parametrize("factor", [0, np.nan, 1e-12, 1e12])
def test_every_figure_draws_odd_numbers_at_any_size(make, kind, factor):
    figure = make(kind, VALUES * factor)
    for size in [(60, 60), (90, 120), (180, 150), (900, 200)]:
        figure.resize(*size)
        figure.grab()
    assert "Across" in figure.svg()
    figure.clear("Train first.")
    assert "Train first." in figure.svg() and "Across" not in figure.svg()


def test_the_menu_saves_on_white_in_the_dark_theme(make, monkeypatch, tmp_path):
    figure = make(Bars)
    monkeypatch.setattr(theme, "current", lambda: theme.DARK)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "bars"), ""))
    figure.menu.aboutToShow.emit()
    figure.menu.actions()[0].trigger()
    assert figure.grab().toImage().pixelColor(5, 50) == QColor(theme.DARK.surface)
    assert QImage(tmp_path / "bars.png").pixelColor(5, 50) == QColor("white")


def test_a_hundred_classes_look_different():
    assert len({(theme.class_colour(i).name(), theme.class_symbol(i)) for i in range(100)}) == 100


@pytest.mark.parametrize(
    ("kind", "signal", "target"),
    [
        (ConfusionMatrix, "cell_clicked", [2, 1]),
        (Curves, "point_clicked", [0, 2]),
        (Bars, "bar_clicked", [1]),
        (SampleMap, "sample_clicked", [2]),
    ],
)
def test_a_click_names_what_was_hit(qtbot, make, kind, signal, target):
    figure = make(kind)
    with qtbot.waitSignal(getattr(figure, signal)) as click:
        qtbot.mouseClick(figure, LEFT, pos=figure.position_of(*target))
    assert click.args == target


def test_the_map_draws_each_sample_in_its_colour_and_selects_by_dragging(qtbot, make):
    figure = make(SampleMap)
    centre = figure.position_of(1)
    drawn = figure.grab().toImage().pixelColor(centre)
    assert drawn.hue() == pytest.approx(theme.class_colour(1).hue(), abs=3)
    with qtbot.waitSignal(figure.samples_selected) as drag:
        qtbot.mousePress(figure, LEFT, pos=centre - QPoint(9, 9))
        qtbot.mouseMove(figure, centre + QPoint(9, 9))
        qtbot.mouseRelease(figure, LEFT, pos=centre + QPoint(9, 9))
    assert drag.args == [[1]]


def test_the_map_holds_still_when_other_points_move_a_little(make):
    figure = make(SampleMap)
    before = figure.position_of(1)
    moved = VALUES.copy()
    moved[0, 0] = 8
    figure.set_data(*ARGUMENTS[SampleMap](moved))
    assert figure.position_of(1) == before


def test_the_ball_keeps_true_distances_and_includes_its_boundary(make):
    figure = make(BallPlot)
    centre = figure.position_of(0, prototype=True)
    radii = np.array([np.hypot(*(figure.position_of(i) - centre).toTuple()) for i in range(3)])
    assert radii / radii[1] == pytest.approx(VALUES[1] / 5, abs=0.02)
    assert figure.states.tolist() == [State.COVERED, State.OTHER, State.INTRUDING]
    figure.set_epsilon(1)
    assert figure.states.tolist() == [State.UNCOVERED, State.OTHER, State.OTHER]
