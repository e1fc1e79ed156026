"""What a model file says of itself, in words."""

from lvqstudio.data.spelling import counted, some_of
from lvqstudio.model.model import Model

_CAUTIONS = {
    "untested-class": "Some classes were never tested.",
    "seen-in-training": "It was tested on samples that it had learned from.",
    "site-confounded": "Some classes came from sites of their own, and it may go by the site.",
    "hand-picked": "It was picked with the test samples in view, so the scores are optimistic.",
}


def scores_of(model: Model) -> list[tuple[str, str, str]]:
    """Return the title, the value and what guessing gives, for each score in the file."""
    forms = {
        "balanced_accuracy": ("Balanced accuracy", 100, "{:.1f} %", 1 / len(model.classes)),
        "auc": ("AUC", 1, "{:.3f}", 0.5),
        "accuracy": ("Accuracy", 100, "{:.1f} %", 0),
    }
    return [
        (
            title,
            form.format(unit * model.scores[name]),
            f"Chance {form.format(unit * chance)}" if chance else "Among all samples",
        )
        for name, (title, unit, form, chance) in forms.items()
        if name in model.scores
    ]


def cautions_of(model: Model) -> list[str]:
    """Return the doubts about its scores, of which the file keeps only the codes."""
    said = ["It learned from synthetic data, and knows nothing of real crops."] * model.synthetic
    shortcuts = [code for code in model.cautions if code.endswith("-shortcut")]
    if shortcuts:
        causes = some_of(code.removesuffix("-shortcut") for code in shortcuts)
        said.append(
            f"Something other than the symptoms gave the class away in its data ({causes}), so it "
            "may do worse in real use."
        )
    others = (code for code in model.cautions if code not in shortcuts)
    return said + [_CAUTIONS.get(code, "Some samples were not tested.") for code in others]


def describe(model: Model) -> str:
    recipe, noun = model.recipe, "photo" if model.recipe.photos else "row"
    corrected = f" It is corrected for the {recipe.correct_for}." if recipe.correct_for else ""
    return (
        f"It tells {len(model.classes)} classes apart: {some_of(model.classes, 12)}.\n"
        f"Its {counted(len(model.network.labels), 'prototype')} stand for "
        f"{counted(int(model.prototype_counts.sum()), noun)}.{corrected}\n"
        f"It describes a {noun} by {counted(len(recipe.columns), 'number')} in "
        f"{counted(len(recipe.blocks), 'block')}: {some_of(recipe.block_titles, 12)}."
    )
