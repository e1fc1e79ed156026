"""A run's recipe in words, with the publications that it rests on."""

from dataclasses import asdict

import numpy as np

from lvqstudio import __version__
from lvqstudio.data.spelling import counted
from lvqstudio.evaluation.runs import Run
from lvqstudio.model.model import Model
from lvqstudio.model.recipe import BlockRecipe
from lvqstudio.reports.document import Part, Table, Text
from lvqstudio.reports.grids import Grid
from lvqstudio.selection import LOSSES

_WORKS = {
    "glvq": "Sato, A. and Yamada, K. (1996). Generalized learning vector quantization. Advances "
    "in Neural Information Processing Systems 8, 423–429.",
    "mb-glvq": "Mwebaze, E., Bearda, G., Biehl, M. and Zühlke, D. (2015). Combining dissimilarity "
    "measures for prototype-based classification. Proceedings of ESANN 2015.",
    "matrix": "Schneider, P., Biehl, M. and Hammer, B. (2009). Adaptive relevance matrices in "
    "learning vector quantization. Neural Computation 21, 3532–3561.",
    "divergence": "Mwebaze, E., Schneider, P., Schleif, F.-M., Aduwo, J. R., Quinn, J. A., Haase, "
    "S., Villmann, T. and Biehl, M. (2011). Divergence-based classification in learning vector "
    "quantization. Neurocomputing 74, 1429–1435.",
    "sift": "Lowe, D. G. (2004). Distinctive image features from scale-invariant keypoints. "
    "International Journal of Computer Vision 60, 91–110.",
    "deep": "Oquab, M. and others (2024). DINOv2: Learning robust visual features without "
    "supervision. Transactions on Machine Learning Research.",
    "waypoint": "Papari, G., Bunte, K. and Biehl, M. (2011). Waypoint averaging and step size "
    "control in learning by gradient descent. MIWOCI 2011, Machine Learning Reports, 16–26.",
    "adam": "Kingma, D. P. and Ba, J. (2015). Adam: A method for stochastic optimization. "
    "International Conference on Learning Representations.",
    "lbfgs": "Liu, D. C. and Nocedal, J. (1989). On the limited memory BFGS method for large "
    "scale optimization. Mathematical Programming 45, 503–528.",
    "selection": "Paaßen, B. and Villmann, T. (2021). Prototype selection based on set covering "
    "and large margins. MiWoCI 2021, Machine Learning Reports 03/2021.",
    "roc": "Fawcett, T. (2006). An introduction to ROC analysis. Pattern Recognition Letters 27, "
    "861–874.",
    "wilson": "Wilson, E. B. (1927). Probable inference, the law of succession, and statistical "
    "inference. Journal of the American Statistical Association 22, 209–212.",
}
_SOLVERS = {"waypoint": "gradient descent with waypoint averaging", "lbfgs": "L-BFGS"}
_RELEVANCES = {
    "fixed": "was held fixed",
    "diagonal": "was learned as a diagonal matrix",
    "full": "was learned without negative entries",
    "signed": "was learned with entries of either sign",
}
_SCALINGS = {"none": "As given", "standard": "Standardised", "root": "Standardised roots"}
_MASKS = {"plain": "the leaf, cut from its plain background", "centre": "the centre of the photo"}


class _Citations:
    """Numbers the works in the order in which they are first cited."""

    def __init__(self) -> None:
        self.works: list[str] = []

    def __call__(self, key: str) -> str:
        if _WORKS[key] not in self.works:
            self.works.append(_WORKS[key])
        return f"[{self.works.index(_WORKS[key]) + 1}]"


def describe_methods(run: Run) -> tuple[list[Part], list[Part]]:
    """Return the methods section and its references."""
    cite, model = _Citations(), run.model
    training = model.recipe.training
    given = ((name, value) for name, value in asdict(training).items() if value is not None)
    settings = (f"{name.replace('_', ' ')}: {value}" for name, value in given)
    parts: list[Part] = [
        Text(" ".join([*_features(model, cite), *_classifier(model, cite)])),
        Text(" ".join(_training(model, cite))),
        Text(" ".join(_validation(run, cite))),
        Table(_block_grid(model), "The blocks of features, and how each was compared."),
        Text(f"The training settings were {'; '.join(settings)}.", "small"),
    ]
    return parts, [Text(f"[{n}] {work}", "small") for n, work in enumerate(cite.works, 1)]


def _features(model: Model, cite: _Citations) -> list[str]:
    recipe, photos = model.recipe, model.recipe.photos
    size = f"{counted(len(recipe.columns), 'number')} in {counted(len(recipe.blocks), 'block')}"
    if photos is None:
        return [f"Each row was described by {size}."]
    region = _MASKS.get(photos.mask, "the whole photo" if photos.mask == "none" else photos.mask)
    said = [
        f"Each photo was measured at up to {photos.size} pixels on its longer side, over "
        f"{region}, and described by {size}."
    ]
    if any(name.startswith("sift") for name in photos.blocks):
        said.append(f"Keypoints were described by SIFT {cite('sift')}.")
    if "deep" in photos.blocks:
        said.append(f"Deep features came from the pretrained network DINOv2 {cite('deep')}.")
    return said


def _classifier(model: Model, cite: _Citations) -> list[str]:
    recipe, training = model.recipe, model.recipe.training
    counts = np.bincount(model.network.labels, minlength=len(model.classes))
    each = f"{counts.min()}" + f" to {counts.max()}" * bool(counts.max() > counts.min())
    said = [
        f"The classifier was made with LVQ Studio {__version__} by generalised learning vector "
        f"quantisation {cite('glvq')}: a sample gets the class of the nearest of "
        f"{counts.sum():,} prototypes, {each} for each class."
    ]
    if len(recipe.blocks) > 1:
        own = ", one for each class," * training.relevance_per_class
        said.append(
            f"The blocks' dissimilarities were combined as a quadratic form {cite('mb-glvq')}, "
            f"whose matrix Λ{own} {_RELEVANCES[training.relevance]}."
        )
    if model.metrics:
        scopes = {each.scope for each in recipe.dissimilarities} - {"shared"}
        own = "".join(f", one for each {scope}" for scope in sorted(scopes))
        said.append(f"A metric was learned within {_which(model)}{own} {cite('matrix')}.")
    if any(hasattr(each, "gamma") for each in recipe.dissimilarities):
        said.append(f"Histograms were compared by divergences {cite('divergence')}.")
    return said


def _which(model: Model) -> str:
    learned, blocks = len(model.metrics), len(model.recipe.blocks)
    return "the block" if blocks == 1 else "each block" if learned == blocks else "some blocks"


def _training(model: Model, cite: _Citations) -> list[str]:
    recipe, training = model.recipe, model.recipe.training
    cost = "the relative difference"
    if training.activation == "sigmoid":
        slope = "set by the size of the data" if training.slope is None else f"{training.slope:g}"
        cost = f"a sigmoid (slope {slope}) of {cost}"
    weights = training.class_weights
    weighted = ", with all classes weighted equally" if weights == "balanced" else ""
    weighted = weighted or ", with chosen weights for the classes" * (weights is not None)
    said = [
        f"Training minimised {cost} between the dissimilarities to the nearest right and the "
        f"nearest wrong prototype{weighted}, by {_SOLVERS.get(training.solver, 'Adam')} "
        f"{cite(training.solver)} for up to {counted(training.epochs, 'epoch')} "
        f"(seed {training.seed})."
    ]
    if recipe.start:
        said.append(f"The prototypes started at selected real samples {cite('selection')}.")
    if training.start == "informed":
        said.append(
            "Before training, blocks were screened for noise, and any learned matrix was started "
            "from a discriminant analysis."
        )
    noisy = any(each.standardisable for each in recipe.dissimilarities)
    if training.solver == "adam" and training.noise and noisy:
        said.append("Gaussian noise was added to the features against overfitting.")
    if training.patience:
        said.append("It stopped early, judged by a part of the training samples set aside.")
    if recipe.correct_for:
        said.append(_correction(recipe.correct_for, any(model.site_shares)))
    if recipe.selection:
        said.append(
            f"Real samples, selected by the method “{LOSSES[recipe.selection.loss].title}” "
            f"{cite('selection')}, then replaced the learned prototypes."
        )
    return said


def _correction(site: str, needed: bool) -> str:
    split = (
        f"To correct for the {site}, each block of the training samples was split by least "
        f"squares into a class mean and an offset for each {site}."
    )
    if not needed:
        return f"{split} No offsets were larger than shuffling gives, so nothing was changed."
    return (
        f"{split} Where the offsets were larger than shuffling gives, each training sample lost "
        f"its own offset and gained a fifth of that of a random {site}, so that the metric "
        "learned to ignore their directions. Classes that could not be told from their "
        f"{site}, and all held-out samples, stayed as they were."
    )


def _validation(run: Run, cite: _Citations) -> list[str]:
    description = run.validation.description
    if "cross-validation" in description:
        said = [
            f"Scores come from stratified {description}. Scaling and training were redone inside "
            "each fold, and the final model was then fitted on all samples."
        ]
    else:
        said = [f"Scores come from {description}, tested by a model that did not learn from them."]
        if run.model.prototype_counts.sum() == len(run.validation.names):
            said.append("The final model was then fitted on all samples.")
    said.append(
        "Copies of a sample were never on both sides of a test."
        if run.plan.keep_copies_together
        else "Copies of a sample could fall on both sides of a test, which inflates the scores."
    )
    said.append(
        f"The AUC {cite('roc')} is the mean over the classes of one against the rest. Intervals "
        f"are 95 % Wilson intervals {cite('wilson')}, widened where samples were held out "
        "together. They do not allow for the choice among several runs on the same data."
    )
    return said


def _block_grid(model: Model) -> Grid:
    rows = [
        [title, _dissimilarity(block), _scaling(block), f"{len(block.columns):,}"]
        for title, block in zip(model.recipe.block_titles, model.recipe.blocks, strict=True)
    ]
    return Grid(["Block", "Dissimilarity", "Values", "Features"], rows, text_columns=3)


def _scaling(block: BlockRecipe) -> str:
    return _SCALINGS[block.scaling if block.dissimilarity.standardisable else "none"]


def _dissimilarity(block: BlockRecipe) -> str:
    options = block.dissimilarity.to_parts()[0]
    wording = {"gamma": "γ = {}", "rank": "rank up to {}", "scope": "one for each {}"}
    said = (
        wording.get(name, name + " {}").format(value)
        for name, value in options.items()
        if name != "name" and value not in (None, "shared")
    )
    return ", ".join([block.dissimilarity.title, *said])
