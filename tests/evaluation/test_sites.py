import numpy as np
import pytest

from lvqstudio.common.errors import InputError
from lvqstudio.evaluation.folds import Plan
from lvqstudio.evaluation.runs import build
from lvqstudio.evaluation.sites import MOST_SITES, leave_sites_out
from lvqstudio.evaluation.summary import MOST_CURVES, Summary
from lvqstudio.model.presets import preset_recipe
from tests.tables import blobs, samples_of


def left_out(values, labels, sites, **plan):
    samples = samples_of(values, labels, groups={"camera": sites})
    recipe = preset_recipe("glvq", samples.dataset)
    return leave_sites_out(samples, recipe, Plan(**plan), "Camera")


def test_a_rule_that_holds_at_no_other_site_fails_only_when_sites_are_left_out():
    rng = np.random.default_rng(0)
    labels, sites = np.arange(120) % 2, np.arange(120) // 40
    values = rng.normal(size=(120, 3)) + 4 * (2 * labels[:, None] - 1) * np.eye(3)[sites]
    samples = samples_of(values, labels, groups={"camera": sites})
    ordinary = build(samples, preset_recipe("glvq", samples.dataset), Plan()).validation
    assert ordinary.scores.balanced_accuracy.value > 0.9
    assert left_out(values, labels, sites).validation.scores.balanced_accuracy.value < 0.65


def test_a_class_seen_at_one_site_is_untested_and_a_sample_with_no_site_is_never_tested():
    values, labels = blobs(gap=6)
    sites = np.where(labels == 2, "A", np.array(["a ", "B", "b", ""] * 15))
    test = left_out(values, labels, sites)
    assert [(s.name, s.samples, s.tested) for s in test.sites] == [("a", 30, 10), ("B", 20, 20)]
    assert test.untested_classes == ["2"]
    assert list(test.validation.scores.per_class) == ["0", "1"]
    assert [f.code for f in test.validation.findings] == ["untested-class", "unknown-site"]


def test_copies_at_another_site_are_not_learned_from():
    values, labels = blobs()
    copied = np.vstack([values, values]), np.tile(labels, 2), np.repeat(["A", "B"], 60)
    with pytest.raises(InputError, match="Nothing can be tested"):
        left_out(*copied)
    assert left_out(*copied, keep_copies_together=False).validation.tested.all()


@pytest.mark.parametrize(
    ("sites", "cause"), [(["A"] * 60, "at least two"), (range(60), f"at most {MOST_SITES}")]
)
def test_too_few_or_too_many_sites_are_refused(sites, cause):
    with pytest.raises(InputError, match=cause):
        left_out(*blobs(), sites)


def test_the_summary_keeps_the_weakest_curves_and_their_areas():
    samples = samples_of(*blobs(classes=12, width=12, gap=2, per_class=40))
    validation = build(samples, preset_recipe("glvq", samples.dataset), Plan(repeats=1)).validation
    summary = Summary.of(validation)
    aucs = {name: each.auc.value for name, each in summary.scores.per_class.items()}
    assert set(summary.curves) == set(sorted(aucs, key=aucs.get)[:MOST_CURVES])
    for name, (false, true) in summary.curves.items():
        assert np.trapezoid(true, false) == pytest.approx(aucs[name], abs=0.005)
    worst = summary.mistakes[0]
    assert worst.count == max(each.count for each in summary.mistakes)
    assert len(summary.samples_in(worst.true, worst.predicted)) == worst.count
