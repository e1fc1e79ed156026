"""The command that repeats a run, and what it cannot repeat."""

import os
import re
import shlex
from dataclasses import replace
from pathlib import Path

from lvqstudio.data.dataset import UNLABELLED, Dataset
from lvqstudio.data.source import Source
from lvqstudio.evaluation.runs import Run
from lvqstudio.model.presets import preset_recipe
from lvqstudio.model.recipe import Recipe


def repeating_command(
    run: Run, source: Source, dataset: Dataset, *, some_classes: bool = False
) -> tuple[list[str], list[str]]:
    """Return the command's words, and what the run had that no option can say.

    `dataset` holds the readable samples before any edit, of `some_classes` or of all.
    """
    paths = _from_common_folder([*source.paths, *filter(None, [source.labels])])
    classes = run.validation.classes
    some_classes = some_classes or set(classes) < set(dataset.class_counts)
    options: dict[str, object] = {
        "labels": paths.pop() if source.labels else None,
        "label-column": source.label_column,
        "file-column": source.file_column,
        "worksheet": source.worksheet,
        "classes": ",".join(classes) if some_classes else None,
    }
    recipe_options, repeated = _recipe_options(run.model.recipe, dataset)
    options |= recipe_options
    if "cross-validation" in run.validation.description:
        options |= {"folds": run.plan.folds, "repeats": run.plan.repeats}
    options |= {"group-by": run.plan.group_by, "leave-out": run.site_test and run.site_test.group}
    words = ["lvqstudio", "report", *(paths or ["DATA"])]
    for name, value in options.items():
        if value is not None:
            dashed = str(value).startswith("-")
            words += [f"--{name}={value}"] if dashed else [f"--{name}", str(value)]
    words += ["--split-copies"] * (not run.plan.keep_copies_together)

    used = {*classes} if some_classes else {*dataset.labels} - {UNLABELLED}
    read = [pair for pair in zip(dataset.names, dataset.labels, strict=True) if pair[1] in used]
    labels = (classes[label] for label in run.validation.truth.tolist())
    lacks = {
        "the data, which is built into the window and is no file": not source.paths,
        "the changes made in the window to labels and to which samples are used": (
            read != list(zip(run.validation.names, labels, strict=True))
        ),
        "the choice of classes, since a name holds a comma": (
            some_classes and any("," in name for name in classes)
        ),
        "the selection of samples as prototypes": run.model.selected_rows is not None,
        "the search for a simpler model": "held back" in run.validation.description,
        "the expert settings": replace(run.model.recipe, selection=None) != repeated,
        "the test on separate samples": run.separate_test is not None,
    }
    return [*words, "-o", "report.html"], [what for what, lacking in lacks.items() if lacking]


def quoted(words: list[str], *, powershell: bool = os.name == "nt") -> str:
    """Return a line in which a shell takes every word literally."""
    if not powershell:
        return shlex.join(words)
    # PowerShell takes curly single quotes for straight ones.
    return " ".join(
        word
        if re.fullmatch(r"[A-Za-z-][\w-]*|\d", word, re.ASCII)
        else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
        for word in words
    )


def _recipe_options(recipe: Recipe, dataset: Dataset) -> tuple[dict[str, object], Recipe]:
    """Return the options that come nearest to a recipe, and the recipe that they give."""
    training = recipe.training
    preset = preset_recipe(recipe.preset, dataset, training.seed)
    count = training.prototypes_per_class
    count = count if isinstance(count, int) else preset.training.prototypes_per_class
    mask = recipe.photos and recipe.photos.mask
    options: dict[str, object] = {
        "preset": recipe.preset,
        "seed": training.seed,
        "prototypes": None if count == preset.training.prototypes_per_class else count,
        "epochs": None if training.epochs == preset.training.epochs else training.epochs,
        "mask": None if preset.photos is None or mask == preset.photos.mask else mask,
        "correct-for": recipe.correct_for,
    }
    return options, replace(
        preset,
        training=replace(preset.training, prototypes_per_class=count, epochs=training.epochs),
        photos=replace(preset.photos, mask=mask) if preset.photos and mask else None,
        correct_for=recipe.correct_for,
    )


def _from_common_folder(paths: list[Path]) -> list[str]:
    """Spell paths from the folder that holds them all: a report should not name the user's own."""
    paths = [Path(os.path.normpath(path.absolute())) for path in paths]
    if len({path.anchor for path in paths}) == 1:
        folder = os.path.commonpath([path.parent for path in paths])
        paths = [path.relative_to(folder) for path in paths]
    return [f"./{path}" if str(path).startswith("-") else str(path) for path in paths]
