import numpy as np

from lvqstudio.evaluation.folds import Plan
from lvqstudio.evaluation.runs import build
from lvqstudio.model.diagnosis import diagnose
from lvqstudio.model.doubt import AnswerCurve
from lvqstudio.model.presets import preset_recipe
from tests.tables import blobs, samples_of, table_of


def test_the_threshold_gives_the_accuracy_that_was_named():
    rng = np.random.default_rng(0)
    margins = rng.random(1000)
    correct = rng.random(1000) < 0.5 + margins
    curve = AnswerCurve.fit(margins, correct)
    assert (curve.answered[0], curve.accuracy[0]) == (1, correct.mean())
    assert curve.margin_for(0.5) == 0
    for accuracy in (0.9, 0.95, 0.99):
        assert accuracy <= correct[margins >= curve.margin_for(accuracy)].mean() < accuracy + 0.01


def test_statuses_tell_ordinary_doubtful_and_strange_rows_apart():
    samples = samples_of(*blobs(per_class=150, width=12))
    model = build(samples, preset_recipe("default", samples.dataset), Plan()).model
    new, labels = blobs(seed=1, per_class=150, width=12)
    between = np.eye(12)[:2].sum(axis=0) * 1.5
    # Far only in a column that says nothing about the class.
    strange = 3 * np.eye(12)[0] + 30 * np.eye(12)[-1]
    table = table_of([between, strange, *new], [0, 0, *labels])
    first, second, *rest = (verdict.status for verdict in diagnose(model, table).verdicts)
    assert (first, second) == ("unsure", "unfamiliar")
    assert rest.count("unfamiliar") <= 0.03 * len(rest)
    assert rest.count("ok") > 0.8 * len(rest)
