"""Changes to a study's recipe."""

from dataclasses import replace

from lvqstudio.model.presets import preset_recipe
from lvqstudio.study.study import Study


def with_preset(study: Study, name: str) -> Study:
    """Return the study with another preset, but the same seed, leaf mask and correction."""
    old = study.recipe
    new = preset_recipe(name, study.loaded, old.training.seed)
    photos = replace(new.photos, mask=old.photos.mask) if new.photos and old.photos else new.photos
    return replace(study, recipe=replace(new, photos=photos, correct_for=old.correct_for))
