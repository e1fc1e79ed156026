import csv
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris, load_wine
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lvqstudio import GLVQ, GMLVQ, GRLVQ, LGMLVQ, MBGLVQ, InputError, load_model
from lvqstudio.cli import main
from lvqstudio.data.loading import Source, load
from lvqstudio.dissimilarities import GammaDivergence
from lvqstudio.learning import objective, training
from lvqstudio.model.fitting import Training
from lvqstudio.model.presets import preset_recipe
from lvqstudio.model.samples import measure

X, NUMBERS = load_iris(return_X_y=True)
Y = np.array(["setosa", "versicolor", "virginica"])[NUMBERS]
NAMES = ["sepal.1", "sepal.2", "petal.1", "petal.2"]
FOLDS = StratifiedKFold(4, shuffle=True, random_state=0)


def write_table(path, names=NAMES):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([[*names, "class"], *zip(*X.T.tolist(), Y, strict=True)])
    return path


def frame():
    return pytest.importorskip("pandas").DataFrame(X, columns=NAMES)


@pytest.mark.parametrize("kind", [MBGLVQ, GRLVQ, GMLVQ, LGMLVQ])
def test_a_learned_metric_needs_no_scaler(kind):
    wine = load_wine(return_X_y=True)
    raw = cross_val_score(kind(), *wine, cv=FOLDS).mean()
    scaled = cross_val_score(make_pipeline(StandardScaler(), kind()), *wine, cv=FOLDS).mean()
    assert raw > 0.92
    assert raw == pytest.approx(scaled, abs=0.02)


@pytest.mark.parametrize(
    ("name", "kind", "least"), [("segmentation", GMLVQ, 0.91), ("mfeat", MBGLVQ, 0.975)]
)
def test_defaults_on_real_tables(shared_data, name, kind, least):
    table = load(Source((shared_data / "tables" / f"{name}.csv",)))
    assert cross_val_score(kind(), table.values, np.array(table.labels), cv=FOLDS).mean() >= least


def test_mbglvq_is_the_default_preset(tmp_path):
    table = load(Source((write_table(tmp_path / "iris.csv"),)))
    model = Training.of(measure(table, None), preset_recipe("default", table)).run()
    fitted = MBGLVQ(blocks={"sepal": [0, 1], "petal": [2, 3]}).fit(table.values, Y)
    assert fitted.model_.recipe.training == model.recipe.training
    assert fitted.distances(X) == pytest.approx(model.distances(X))


@pytest.mark.parametrize(
    "estimator",
    [
        GLVQ(prototypes_per_class={"setosa": 1, "virginica": 3}, solver="waypoint"),
        GRLVQ(class_weight={"virginica": 2}, patience=5),
        GMLVQ(rank=np.int64(2), regularisation=0.01, solver="adam", batch_size=50),
        LGMLVQ(scope="prototype", prototypes_per_class=[1, 2, 2], class_weight="balanced"),
        MBGLVQ(blocks=[[3, 2], slice(1, 3)], relevance_per_class=True, random_state=None),
        MBGLVQ(blocks=[range(4)] * 2, dissimilarities=[GammaDivergence(0.5), "manhattan"]),
    ],
    ids=repr,
)
def test_a_saved_estimator_gives_the_same_answers(estimator, tmp_path, capsys):
    estimator.fit(X, Y).save(tmp_path / "iris.lvq")
    assert estimator.score(X, Y) > 0.85
    expected = estimator.predict(X).tolist()
    assert load_model(tmp_path / "iris.lvq").predict(X) == expected
    assert main(["predict", str(tmp_path / "iris.lvq"), str(write_table(tmp_path / "x.csv"))]) == 0
    assert [
        row["class"] for row in csv.DictReader(capsys.readouterr().out.splitlines())
    ] == expected


def test_columns_without_names_are_read_by_position(tmp_path):
    fitted, path = GMLVQ().fit(X, NUMBERS), tmp_path / "x.csv"
    np.savetxt(path, np.c_[NUMBERS, X], "%g", ",", header="class,a,b,c,d", comments="")
    assert fitted.model_.predict(path) == fitted.predict(X).astype(str).tolist()
    np.savetxt(path, np.c_[NUMBERS, X], "%g", ",", header="e,a,b,c,d", comments="")
    with pytest.raises(InputError, match="only by position"):
        fitted.model_.predict(path)


def test_a_data_frame_gives_blocks_and_names(tmp_path):
    fitted = MBGLVQ(dissimilarities={"petal": "weighted"}).fit(frame(), Y)
    assert fitted.blocks_ == {"sepal": [0, 1], "petal": [2, 3]}
    assert fitted.block_importances_["petal"] > 0.5
    assert fitted.model_.predict(frame()[NAMES[::-1]]) == fitted.predict(frame()).tolist()
    blocks = [["petal.2", 0], slice("sepal.2", "petal.1"), "sepal.1", X[0] > 2]
    found = MBGLVQ(blocks=blocks, max_iter=1).fit(frame(), Y).blocks_
    assert list(found.values()) == [[3, 0], [1, 2], [0], [0, 1]]
    mapped = GMLVQ(rank=2).set_output(transform="pandas").fit_transform(frame(), Y)
    assert list(mapped.columns) == ["gmlvq0", "gmlvq1"]


@pytest.mark.parametrize("kind", [GRLVQ, GMLVQ])
def test_transform_and_relevance_give_the_distances(kind):
    fitted = kind().fit(X, Y)
    D = pytest.approx(fitted.distances(X), abs=1e-4)
    assert cdist(fitted.transform(X), fitted.transform(fitted.prototypes_), "sqeuclidean") == D
    offsets, relevance = X[:, None] - fitted.prototypes_, fitted.relevance_
    relevance = np.diag(relevance) if kind is GRLVQ else relevance
    assert np.einsum("npi,ij,npj->np", offsets, relevance, offsets) == D
    assert fitted.feature_importances_[2:].sum() > 0.5


@pytest.mark.parametrize(
    "estimator",
    [
        GRLVQ(),
        GMLVQ(rank=2),
        LGMLVQ(),
        LGMLVQ(scope="prototype", prototypes_per_class=2),
        MBGLVQ(blocks=[[0, 1, 2], [2, 3]], dissimilarities=["hellinger", "euclidean"]),
    ],
    ids=repr,
)
def test_a_fit_resumes_from_its_own_attributes(estimator):
    scores = estimator.set_params(max_iter=20).fit(X, Y).decision_function(X)
    resumed = replace(
        estimator,
        max_iter=0,
        initial_prototypes=estimator.prototypes_,
        initial_labels=estimator.prototype_labels_,
        initial_relevance=estimator.relevance_,
    )
    assert resumed.fit(X, Y).decision_function(X) == pytest.approx(scores, abs=1e-3)


def test_glvq_starts_at_the_class_means_and_lowers_its_cost():
    means = [X[name == Y].mean(axis=0) for name in np.unique(Y)]
    assert GLVQ(max_iter=0).fit(X, Y).distances(X) == pytest.approx(cdist(X, means) ** 2, abs=1e-4)
    fitted = GLVQ(max_iter=7, tol=0).fit(X, Y)
    assert fitted.n_iter_ == 7
    assert (np.diff(fitted.loss_curve_) < 0).all()


def test_grid_search():
    grid = {"gmlvq__rank": np.arange(1, 3), "gmlvq__prototypes_per_class": [1, 2]}
    search = GridSearchCV(make_pipeline(GMLVQ(max_iter=20)), grid, cv=3, scoring="accuracy")
    assert search.fit(X, Y).best_score_ > 0.95


def test_the_number_of_cores_changes_nothing(monkeypatch):
    whole = GMLVQ(max_iter=5).fit(X, Y).distances(X)
    monkeypatch.setattr(objective, "_WORTH_TWO_CORES", 0)
    together = GMLVQ(max_iter=5).fit(X, Y).distances(X)
    monkeypatch.setattr(training, "core_count", lambda: 1)
    assert (GMLVQ(max_iter=5).fit(X, Y).distances(X) == together).all()
    assert together == pytest.approx(whole, abs=1e-3)


@pytest.mark.parametrize(
    ("estimator", "cause"),
    [
        (MBGLVQ(blocks=[[0, 4]]), "column 4"),
        (MBGLVQ(blocks=[["petal"]]), "column petal"),
        (MBGLVQ(blocks=[slice(2, 2)]), "no columns"),
        (MBGLVQ(blocks=3), "list or a dict"),
        (MBGLVQ(dissimilarities=["gamma", "gamma"]), "2 entries for 1 blocks"),
        (MBGLVQ(dissimilarities={"leaf": "gamma"}), "'leaf'"),
        (MBGLVQ(dissimilarities="gama"), "Choose from"),
        (MBGLVQ(dissimilarities="gamma"), "Row .*negative"),
        (MBGLVQ(initial_relevance=np.eye(2)), "1×1"),
        (
            MBGLVQ(blocks=[0, 1], initial_prototypes={"block 1": [[1]] * 3, "block 2": [[1]]}),
            "rows",
        ),
        (GMLVQ(initial_relevance=-np.eye(4)), "positive semi-definite"),
        (GMLVQ(initial_prototypes=X[:3, :2]), "rows of 4"),
        (GMLVQ(initial_prototypes=X[:3], initial_labels=["a", "b", "c"]), "class a"),
        (GMLVQ(rank=1.5), "rank"),
        (GMLVQ(scaling="robust"), "scaling"),
        (GLVQ(solver="newton"), "solver"),
        (GLVQ(class_weight={"rose": 2}), "class rose"),
        (GLVQ(class_weight="heavy"), "Class weights"),
    ],
)
def test_a_bad_parameter_is_named(estimator, cause):
    with pytest.raises(InputError, match=cause):
        estimator.fit(X - 1, Y)


@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_units_beyond_single_precision(unit):
    for kind in (GLVQ, GMLVQ):
        usual = kind(max_iter=5).fit(X, Y).prototypes_
        assert kind(max_iter=5).fit(X * unit, Y).prototypes_ / unit == pytest.approx(
            usual, abs=0.01
        )


@pytest.mark.parametrize(("rank", "rows"), [(2, 2), (None, X.shape[1])])
def test_rank_limits_the_matrix_of_a_block(rank, rows):
    (P,) = MBGLVQ(rank=rank, max_iter=2).fit(X, Y).model_.metrics.values()
    assert P.shape == (len(set(Y)), rows, X.shape[1])


def test_a_wide_table_gets_one_matrix_for_all_classes():
    wide = np.random.default_rng(0).normal(size=(len(Y), 101))
    (P,) = MBGLVQ(max_iter=2).fit(wide, Y).model_.metrics.values()
    assert P.shape == (20, 101)
