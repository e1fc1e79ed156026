"""What the checks know of a photo."""

from lvqstudio.features.facts import measure_facts
from lvqstudio.features.scene import Scene


def facts_of(photo):
    return measure_facts(photo, Scene(photo.pixels, 384))
