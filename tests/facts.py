"""All that the checks know of a photo."""

from lvqstudio.features.facts import measure_facts, measure_likeness


def facts_of(photo):
    return measure_facts(photo) | measure_likeness(photo)
