import numpy as np
import pytest
from sklearn import metrics

from lvqstudio.evaluation.scores import roc_curve, score


def noisy_scores(rng, truth, classes):
    return np.round(rng.normal(size=(len(truth), classes)) + np.eye(classes)[truth], 1)


@pytest.mark.parametrize("seed", range(10))
def test_scores_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    truth = rng.choice(3, 80, p=[0.6, 0.25, 0.15])
    repeats = np.array([noisy_scores(rng, truth, 3) for _ in range(2)])
    scores = score(repeats, truth, np.arange(80), ("a", "b", "c"))

    def mean(measure):
        return pytest.approx(np.mean([measure(each) for each in repeats]))

    assert scores.accuracy.value == mean(lambda s: metrics.accuracy_score(truth, s.argmax(1)))
    assert scores.balanced_accuracy.value == mean(
        lambda s: metrics.balanced_accuracy_score(truth, s.argmax(1))
    )
    assert scores.auc.value == mean(lambda s: metrics.roc_auc_score(np.eye(3)[truth], s))
    assert scores.per_class["b"].specificity.value == mean(
        lambda s: metrics.recall_score(truth != 1, s.argmax(1) != 1)
    )
    assert scores.confusion.sum(axis=1).tolist() == np.bincount(truth).tolist()
    false, true = roc_curve(repeats[0, :, 0], truth == 0)
    expected = metrics.roc_auc_score(truth == 0, repeats[0, :, 0])
    assert np.trapezoid(true, false) == pytest.approx(expected)


def test_intervals_cover_the_truth_even_when_farms_make_samples_alike():
    rng = np.random.default_rng(0)
    truth, farms = np.arange(200) % 2, np.arange(200) // 20
    covered = 0
    for _ in range(200):
        right = rng.random(200) < rng.uniform(0.5, 1.0, 10)[farms]
        answers = np.eye(2)[np.where(right, truth, 1 - truth)]
        estimate = score(answers[None], truth, farms, ("a", "b")).balanced_accuracy
        covered += estimate.low <= 0.75 <= estimate.high
    assert 180 <= covered < 200


def test_a_perfect_score_on_few_samples_is_not_certain():
    truth = np.arange(10) % 2
    scores = score(np.eye(2)[truth][None], truth, np.arange(10), ("a", "b"))
    assert scores.balanced_accuracy.value == scores.balanced_accuracy.high == 1
    assert scores.balanced_accuracy.low < 0.75
    assert scores.auc.low < 0.9
