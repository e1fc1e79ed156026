import json
import signal

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import cross_val_score

from lvqstudio import GMLVQ, LGMLVQ, MBGLVQ, InputError, PrototypeSelector, load_model
from lvqstudio.cli import main
from lvqstudio.cli.terminal import Meter
from lvqstudio.selection import LOSSES

X, NUMBERS = (part[::3] for part in load_iris(return_X_y=True))
Y = np.array(["setosa", "versicolor", "virginica"])[NUMBERS]
LINE = "x,class\n9,\n50,c\n0,a\n1,a\n2,a\n7,b\n8,b\n9,b\n"


@pytest.mark.parametrize("loss", LOSSES)
def test_a_matrix_a_metric_and_a_saved_file_agree(loss, tmp_path):
    options = {"loss": loss, "exact": False, "effort": 0.05}
    plain = PrototypeSelector(**options).fit(X, Y)
    matrix = PrototypeSelector(metric="precomputed", **options).fit(cdist(X, X), Y)
    assert plain.prototype_indices_.tolist() == matrix.prototype_indices_.tolist()
    assert (plain.prototypes_ == X[plain.prototype_indices_]).all()
    assert plain.loss_ == pytest.approx(matrix.loss_)
    assert plain.decision_function(X) == pytest.approx(
        matrix.decision_function(cdist(X, X)), abs=1e-4
    )
    assert plain.score(X, Y) > 0.8
    plain.save(tmp_path / "chosen.lvq")
    assert load_model(tmp_path / "chosen.lvq").predict(X) == plain.predict(X).tolist()


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_a_sample_on_the_edge_of_a_ball_is_inside(metric):
    line = np.array([[0], [1], [2], [7], [8], [9], [1000]])
    fitted = PrototypeSelector(metric=metric, epsilon=1, cost=1).fit(line, list("aaabbbc"))
    assert fitted.prototype_indices_.tolist() == [1, 4, 6]
    assert (fitted.loss_, fitted.optimal_) == (3, True)


def test_a_learned_metric_is_fitted_inside_or_lent():
    trained = GMLVQ().fit(X, Y)
    mapped = PrototypeSelector(loss="medoids").fit(trained.transform(X), Y)
    for metric in (GMLVQ(), FrozenEstimator(trained), trained.model_):
        fitted = PrototypeSelector(loss="medoids", metric=metric).fit(X, Y)
        assert fitted.loss_ == pytest.approx(mapped.loss_, rel=1e-4)
    learner = MBGLVQ(blocks=[[2, 3], [0, 1]], max_iter=10)
    assert cross_val_score(PrototypeSelector(metric=learner), X, Y, cv=2).mean() > 0.85
    assert not hasattr(learner, "model_")


@pytest.mark.parametrize("scope", ["class", "prototype"])
def test_each_class_keeps_its_own_metric_among_fewer_classes(scope):
    model = LGMLVQ(scope=scope, max_iter=10).fit(X, Y).model_
    selector, kept = PrototypeSelector(loss="medoids", metric=model), NUMBERS > 0
    expected = selector.fit(X, Y).distances(X)[:, 1:]
    assert selector.fit(X[kept], Y[kept]).distances(X) == pytest.approx(expected, abs=1e-5)
    with pytest.raises(InputError, match="none for rose"):
        selector.fit(X, np.where(kept, Y, "rose"))


def test_what_has_no_meaning_is_refused(tmp_path):
    with pytest.raises(InputError, match="precomputed"):
        PrototypeSelector(metric="precomputed").fit(cdist(X, X), Y).save(tmp_path / "x.lvq")
    with pytest.raises(InputError, match="GMLVQ"):
        PrototypeSelector(metric="matrix").fit(X, Y)


def select(capsys, *arguments, status=0):
    assert main(["select", *map(str, arguments), "--json"]) == status
    return json.loads(capsys.readouterr().out)


@pytest.fixture
def iris(tmp_path):
    rows = (",".join(map(str, [*row, name])) for row, name in zip(X, Y, strict=True))
    (tmp_path / "iris.csv").write_text("\n".join(["a,b,c,d,class", *rows]))
    return tmp_path / "iris.csv"


def test_positions_count_unlabelled_rows_and_other_classes(tmp_path, capsys):
    (tmp_path / "line.csv").write_text(LINE)
    options = ["--metric", "euclidean", "--epsilon", 1, "--cost", 1, "--classes", "a,b"]
    found = select(capsys, tmp_path / "line.csv", *options, "-o", tmp_path / "line.lvq")
    assert (found["prototypes"], found["loss"], found["optimal"]) == ([3, 6], 2, True)
    assert load_model(tmp_path / "line.lvq").predict([[4], [5]]) == ["a", "b"]
    assert main(["select", str(tmp_path / "line.csv"), *map(str, options)]) == 0
    assert "Proven to be the best set" in capsys.readouterr().out


def test_positions_count_unreadable_photos(tmp_path, capsys):
    from PIL import Image

    rng = np.random.default_rng(0)
    names = ["a/0.png", "a/1.png", "a/2.png", "b/0.png", "b/1.png"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        pixels = rng.integers(99, size=(64, 64, 3)) + [0, 150, 0] * np.array(name < "b")
        Image.fromarray(pixels.astype(np.uint8)).save(tmp_path / name)
    (tmp_path / names[0]).write_bytes(b"not a photo")
    found = select(capsys, tmp_path, "--preset", "paper-hsv", "--loss", "medoids")
    assert [names[place] for place in found["prototypes"]] == found["names"]
    assert found["prototype_classes"] == ["a", "b"]


def test_the_saved_model_is_the_printed_set_and_is_validated(iris, tmp_path, capsys):
    options = ["--count", 4, "--epochs", 10, "--folds", 2, "--repeats", 1]
    found = select(capsys, iris, *options, "-o", tmp_path / "x.lvq")
    model = load_model(tmp_path / "x.lvq")
    assert model.selected_rows.tolist() == found["prototypes"]
    assert len(found["prototypes"]) == 4
    assert model.scores["accuracy"] > 0.8
    again = select(capsys, iris, "--count", 4, "--model", tmp_path / "x.lvq")
    assert again["prototypes"] == found["prototypes"]


def test_ctrl_c_keeps_the_best_set(iris, tmp_path, capsys, monkeypatch):
    usual = signal.getsignal(signal.SIGINT)

    def press(meter, stage, done, total):
        if stage == "Measuring distances":
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Meter, "__call__", press)
    options = ["--metric", "euclidean", "--loss", "lmnn", "-o", tmp_path / "x.lvq"]
    found = select(capsys, iris, *options, status=130)
    assert found["cancelled"]
    assert not found["optimal"]
    assert load_model(tmp_path / "x.lvq").selected_rows.tolist() == found["prototypes"]
    assert signal.getsignal(signal.SIGINT) is usual
