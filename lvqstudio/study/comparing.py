"""Runs side by side: the paper's table for the user's photos, and keeping the list of runs."""

from collections.abc import Callable
from dataclasses import replace

from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.evaluation.runs import Run, build
from lvqstudio.evaluation.sites import SiteTest, leave_sites_out
from lvqstudio.features.recipe import PhotoRecipe
from lvqstudio.model.presets import preset_recipe
from lvqstudio.model.recipe import Recipe, photo_columns
from lvqstudio.model.samples import Samples, measure
from lvqstudio.study.preparation import Prepared
from lvqstudio.study.study import Study

PUBLISHED_AUCS: dict[str, tuple[float | None, float | None]] = {
    "paper-joined": (0.867, None),
    "paper-hsv": (0.924, 0.976),
    "paper": (0.963, 0.977),
    "default": (None, None),
}
"""The presets of the paper's table, with Mwebaze and colleagues' AUCs in the lab and the field."""


def paper_runs(study: Study, data_key: str) -> dict[str, Run | None]:
    """Return, for each preset of the paper's table, its run on this data with the study's plan."""
    if study.recipe.photos is None:
        return {}
    alike = [run for run in study.runs if (run.data_key, run.plan) == (data_key, study.plan)]
    return {
        preset: next((run for run in reversed(alike) if run.model.recipe == recipe), None)
        for preset in PUBLISHED_AUCS
        for recipe in [_recipe(preset, study)]
    }


def make_paper_runs(
    study: Study, prepared: Prepared, progress: Progress = no_progress
) -> list[Run]:
    """Make the runs that the paper's table still lacks, all on the same folds."""
    have = paper_runs(study, prepared.data_key)
    recipes = [_recipe(preset, study) for preset, run in have.items() if run is None]
    blocks = dict.fromkeys(name for r in recipes if r.photos for name in r.photos.blocks)
    # One pass, so that each photo is decoded once.
    everything = _measured(prepared, PhotoRecipe(tuple(blocks)), progress)
    runs = []
    for number, recipe in enumerate(recipes, 1):

        def report(stage: str, done: int, total: int, number: int = number) -> None:
            progress(f"{stage} method {number} of {len(recipes)}", done, total)

        assert recipe.photos is not None
        samples = _with_columns(everything, photo_columns(recipe.photos.blocks))
        run = build(samples, recipe, study.plan, prepared.findings, report)
        runs.append(replace(run, origin=study.recipe))
    return runs


def try_new_sites(
    run: Run, prepared: Prepared, group: str, progress: Progress = no_progress
) -> SiteTest:
    """Leave one site out at a time, with the recipe and the samples of a run."""
    if run.data_key != prepared.data_key:
        raise InputError("The data has changed since this run. Cross-validate again first.")
    recipe = run.model.recipe
    samples = _measured(prepared, recipe.photos, progress)
    return leave_sites_out(samples, recipe, run.plan, group, progress)


def with_run_changed(study: Study, run: Run, change: Callable[[Run], Run]) -> Study:
    """Change a run, which may have been renamed, moved or removed since it was looked at."""

    def is_it(each: Run) -> bool:
        return each.validation is run.validation and each.model.network is run.model.network

    return replace(study, runs=tuple(change(each) if is_it(each) else each for each in study.runs))


def without_run(study: Study, position: int) -> Study:
    """Remove a run. If it was the current one, the newest takes over."""
    runs, current = (*study.runs[:position], *study.runs[position + 1 :]), study.current
    if current == position:
        current = len(runs) - 1 if runs else None
    elif current is not None and current > position:
        current -= 1
    return replace(study, runs=runs, current=current)


def _recipe(preset: str, study: Study) -> Recipe:
    return preset_recipe(preset, study.loaded, study.recipe.training.seed)


def _measured(prepared: Prepared, photos: PhotoRecipe | None, progress: Progress) -> Samples:
    """Return the samples in use with other features, and otherwise just as they are."""
    samples = prepared.samples
    if photos == prepared.study.recipe.photos:
        return samples
    again = measure(samples.dataset, photos, progress)
    if len(again) < len(samples):
        lost = again.dataset.skipped[-1]
        raise InputError(f"{lost.path} can no longer be read: {lost.reason}")
    return replace(samples, columns=again.columns, values=again.values)


def _with_columns(samples: Samples, columns: tuple[str, ...]) -> Samples:
    places = {name: at for at, name in enumerate(samples.columns)}
    values = samples.values.take([places[name] for name in columns], axis=1)
    return replace(samples, columns=columns, values=values)
