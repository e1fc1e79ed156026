from dataclasses import replace

import numpy as np
import pytest

from lvqstudio.common.errors import Cancelled
from lvqstudio.data.source import Source
from lvqstudio.evaluation.folds import divide
from lvqstudio.model.fitting import Training
from lvqstudio.study.frames import feature_relevance
from lvqstudio.study.live import LiveRun
from lvqstudio.study.preparation import prepare
from lvqstudio.study.study import Study


@pytest.fixture(scope="module")
def wine():
    study = Study.open(Source(example="wine"))
    recipe = replace(study.recipe, training=replace(study.recipe.training, epochs=30))
    study = replace(study, recipe=recipe)
    return study, prepare(study, None)


def test_an_interrupted_run_ends_as_the_first_fold_does(wine):
    study, prepared = wine

    def cancel_at_ten(_, done, total):
        if done == 10:
            raise Cancelled

    live = LiveRun(study, prepared)
    live.advance(3)
    assert len(live.epochs) == 4
    with pytest.raises(Cancelled):
        live.advance(None, cancel_at_ten)
    live.advance()

    samples = prepared.samples
    _, learned, held_out = divide(samples, study.plan).parts()[0]
    model = Training.of(samples, study.recipe, learned).run()
    frame = live.frame(30)[1]
    assert live.ended and np.array_equal(np.flatnonzero(frame.cast.held_out), held_out)
    assert frame.distances == pytest.approx(
        np.sqrt(model.network.distances(model.scale(samples))), abs=1e-3
    )
    wrong = model.answer(model.scale(samples)).labels != samples.labels
    assert live.epochs[-1].held_out_error == pytest.approx(wrong[held_out].mean())
    assert not {samples.dataset.names[row] for row in held_out} & set(frame.nearest)


def test_memory_is_bounded_and_any_epoch_can_be_recalled(wine):
    roomy = LiveRun(*wine)
    roomy.advance()
    tight = LiveRun(*wine, most_bytes=6 * roomy.frame(0)[1].bytes)
    tight.advance()
    kept = {tight.frame(epoch)[0] for epoch in range(31)}
    assert len(kept) <= 7 and {0, 30} <= kept and 13 not in kept
    assert np.array_equal(tight.recall(13).distances, roomy.frame(13)[1].distances)


def test_feature_relevance_is_the_mean_matrix_at_trace_one():
    P = np.random.default_rng(0).normal(size=(3, 2, 7))
    whole = (P.transpose(0, 2, 1) @ P).sum(axis=0)
    whole /= whole.trace()
    profile, columns, matrix = feature_relevance(P, 4)
    assert profile == pytest.approx(whole.diagonal())
    assert set(columns) == set(np.argsort(-profile)[:4])
    assert matrix == pytest.approx(whole[np.ix_(columns, columns)])
