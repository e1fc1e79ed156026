"""Correcting, adapting, merging and drift, on synthetic sites made from the beans."""

import sys
from dataclasses import replace

import numpy as np

from lvqstudio.common.threads import map_on_all_cores
from lvqstudio.evaluation.scores import balanced_accuracy
from lvqstudio.model.adapting import adapt
from lvqstudio.model.fitting import Training
from lvqstudio.model.merging import merge, plain_mean
from lvqstudio.model.presets import preset_recipe
from lvqstudio.model.samples import class_numbers
from tests.benchmarks.site_photos import LOOKS, site

SEEDS = range(10)


def taken(rows, looks, sites=None):
    """Return these beans, each with its look, under the names of their sites."""
    looks = np.broadcast_to(np.array(looks, object), len(rows))
    samples = site(looks[0]).take(rows)
    for look in set(looks):
        own = site(look).take(rows[looks == look])
        samples.values[looks == look] = own.values
        samples.facts["appearance"][looks == look] = own.facts["appearance"]
    groups = {"site": tuple(map(str, looks if sites is None else sites))}
    return replace(samples, dataset=replace(samples.dataset, groups=groups))


def fit(samples, correct_for=None):
    recipe = replace(preset_recipe("default", samples.dataset), correct_for=correct_for)
    return Training.of(samples, recipe).run().profiled(samples)


def accuracy(model, samples):
    predicted = [model.classes[label] for label in model.answer(model.scale(samples)).labels]
    return balanced_accuracy(class_numbers(predicted, samples.classes), samples.labels)


def draw(seed):
    """Return a generator, three looks, the training and the test rows, and all labels."""
    rng, labels = np.random.default_rng(seed), site(None).labels
    test, train = np.split(rng.permutation(len(labels)), [len(labels) // 3])
    return rng, rng.permutation(LOOKS)[:3], train, test, labels


def correction(seed):
    rng, looks, train, test, labels = draw(seed)
    found = {}
    for count in (2, 3):
        # Each class has 80 % of its photos from one site.
        strays = (rng.random(len(train)) >= 0.8) * rng.integers(1, count, len(train))
        tied = looks[(labels[train] + seed + strays) % count]
        untied = rng.choice(looks[:count], len(train))
        tests = taken(np.tile(test, count), np.repeat(looks[:count], len(test)))
        found |= {
            f"{count} sites: untied training": accuracy(fit(taken(train, untied)), tests),
            f"{count} sites: tied": accuracy(fit(taken(train, tied)), tests),
            f"{count} sites: tied, corrected": accuracy(fit(taken(train, tied), "site"), tests),
        }
    alike, plain = taken(train, None, tied), taken(test, None)
    return found | {
        "no site effect": accuracy(fit(alike), plain),
        "no site effect, corrected": accuracy(fit(alike, "site"), plain),
    }


def adapting(seed):
    _, (home, *others), train, test, labels = draw(seed)
    few = np.concatenate([test[labels[test] == label][:10] for label in range(3)])
    test = np.setdiff1d(test, few)
    model = fit(taken(train, home))
    return {
        "own site": accuracy(model, taken(test, home)),
        "new site": np.mean([accuracy(model, taken(test, new)) for new in others]),
        "new site, adapted": np.mean(
            [accuracy(adapt(model, taken(few, new)), taken(test, new)) for new in others]
        ),
    }


def geodesic_mean(matrices, weights):
    """The log-Euclidean mean of PᵀP, made regular by a small ridge within their joint span."""
    _, strengths, span = np.linalg.svd(plain_mean(matrices, weights), full_matrices=False)
    ridge, logarithm = 0.01 * strengths[0] ** 2, 0
    for P, weight in zip(matrices, weights, strict=True):
        values, vectors = np.linalg.eigh((P @ span.T).T @ (P @ span.T))
        logarithm += weight * vectors * np.log(values + ridge) @ vectors.T
    values, vectors = np.linalg.eigh(logarithm)
    return (vectors * np.sqrt(np.maximum(np.exp(values) - ridge, 0))).T @ span


def merging(seed):
    rng, looks, train, test, labels = draw(seed)
    tests = taken(np.tile(test, 3), np.repeat(looks, len(test)))
    # In the uneven case one site lacks a class and another has very few of one.
    shares = {"even": np.ones((3, 3)), "uneven": np.array([[0, 1, 1], [1, 0.1, 1], [1, 1, 1]])}
    found = {}
    for case, share in shares.items():
        homes = np.array([rng.choice(3, p=share[c] / share[c].sum()) for c in labels[train]])
        models = [fit(taken(train[homes == at], look)) for at, look in enumerate(looks)]
        merged = merge(models, "abc")
        strange = merged.answer(merged.scale(tests)).strangeness > merged.familiarity.limit
        found |= {
            f"{case}: best single site": max(accuracy(model, tests) for model in models),
            f"{case}: merged": accuracy(merged, tests),
            f"{case}: merged, geodesic": accuracy(merge(models, "abc", geodesic_mean), tests),
            f"{case}: all photos together": accuracy(fit(taken(train, looks[homes])), tests),
            f"{case}: unfamiliar to the merged": strange.mean(),
        }
    return found


def drift_of(model, samples):
    blocks = model.scale(samples)
    return model.drift(blocks, samples.facts, model.answer(blocks))


def drift(seed):
    rng, (home, *others), train, test, labels = draw(seed)
    model = fit(taken(train, home))

    def reported(look, among):
        batches = (taken(rng.choice(among, 50, replace=False), look) for _ in range(30))
        return np.mean([bool(drift_of(model, each)) for each in batches])

    return {
        "shifted batches reported": np.mean([reported(look, test) for look in others]),
        "unshifted batches reported": reported(home, test),
        "unshifted, one class only": reported(home, test[labels[test] == seed % 3]),
    }


if __name__ == "__main__":
    for look in (None, *range(LOOKS)):
        site(look)
    for part in (correction, adapting, merging, drift):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            results = list(map_on_all_cores(part, SEEDS))
            print(part.__name__)
            for name in results[0]:
                each = [result[name] for result in results]
                print(f"  {name:<36}{np.mean(each):.3f}   {' '.join(f'{v:.3f}' for v in each)}")
