"""The report's figures. They are widgets, so only the thread of the window may draw them."""

from collections.abc import Iterator

from lvqstudio.evaluation.summary import MOST_CURVES
from lvqstudio.model.model import Model
from lvqstudio.plots.bars import Bars
from lvqstudio.plots.block_curves import BlockCurves
from lvqstudio.plots.evidence import Confusion, Importance, Relevance, RocCurves, ShuffleLoss
from lvqstudio.plots.figure import Figure
from lvqstudio.plots.heatmap import Heatmap
from lvqstudio.plots.legend import names_by_colour
from lvqstudio.plots.site_shares import SiteShares
from lvqstudio.reports.document import WIDTH, Drawing
from lvqstudio.reports.subject import Subject
from lvqstudio.study.frames import feature_relevance, frame_of_model, relevance_note

_MOST_PROTOTYPE_CURVES = 40
_MOST_FEATURES = 16


def draw_figures(subject: Subject) -> Iterator[tuple[str, Drawing]]:
    """Yield the figures by name, one at a time, so that the window can go on between them."""
    summary, model = subject.summary, subject.run.model
    validation, blocks = summary.validation, model.recipe.block_titles
    if summary.curves:
        roc = RocCurves()
        roc.show_summary(summary, subject.class_index)
        yield "roc", _drawing(roc, 380)
    confusion = Confusion()
    confusion.show_summary(summary)
    yield "confusion", _drawing(confusion, min(150 + 36 * len(validation.classes), 640))
    if len(blocks) > 1:
        for name, bars in (("importance", Importance()), ("shuffled", ShuffleLoss())):
            bars.show_validation(validation, blocks)
            yield name, _drawing(bars, min(84 + 20 * len(blocks), 800))
        relevance = Relevance()
        relevance.show_validation(validation, blocks)
        yield "relevance", _drawing(relevance, min(160 + 26 * len(blocks), 640))
    elif model.metrics:
        features, pairs = Bars(), Heatmap()
        show_features(model, features, pairs)
        yield "importance", _drawing(features, 100 + 20 * len(features.names))
        yield "relevance", _drawing(pairs, 200 + 26 * len(features.names))
    if model.recipe.correct_for and any(model.site_shares):
        sites = SiteShares()
        sites.show_shares(model.recipe.correct_for, blocks, model.site_shares)
        yield "sites", _drawing(sites, min(100 + 20 * len(blocks), 800))
    few = len(model.classes) <= MOST_CURVES and len(model.network.labels) <= _MOST_PROTOTYPE_CURVES
    if few and model.recipe.photos is None:
        yield "prototypes", _drawing(_prototype_curves(subject), 400)


def show_features(model: Model, bars: Bars, matrix: Heatmap) -> None:
    """Show what a model of one block has learned of its features, for lack of blocks to compare."""
    (metrics,), (block,) = model.network.metrics, model.recipe.blocks
    assert metrics is not None
    shares, shown, pairs = feature_relevance(metrics, _MOST_FEATURES)
    note = relevance_note(metrics, _MOST_FEATURES, block.dissimilarity.scope)
    ranked = sorted(shown.tolist(), key=lambda at: -shares[at])
    bars.set_title("Relevance of each feature")
    bars.set_tip(f"The model leans on the highest.{note}")
    bars.set_labels("Share", "")
    bars.set_data([block.columns[at] for at in ranked], shares[ranked], percent=True)
    matrix.set_title("How the features combine (PᵀP)")
    matrix.set_tip("The diagonal is each feature's relevance; other cells weigh pairs.")
    matrix.set_data(pairs, [block.columns[at] for at in shown])


def _prototype_curves(subject: Subject) -> Figure:
    model = subject.run.model
    block = max(model.recipe.blocks, key=lambda each: model.importance[each.name])
    among = ", the most important block" * (len(model.recipe.blocks) > 1)
    values, unit = frame_of_model(model, None).block_values(model.recipe.blocks.index(block))
    tip = f"Each curve is one prototype in {block.name}{among}."
    figure = BlockCurves("The prototypes' values", tip, "Column", unit or "Value")
    labels = [subject.class_index(name) for name in model.prototype_classes]
    ordered = names_by_colour(model.classes, subject.class_index)
    figure.set_data(values, labels, ordered, columns=block.columns)
    return figure


def _drawing(figure: Figure, height: int) -> Drawing:
    drawing = Drawing(figure.svg(WIDTH, height), height, figure.title, figure.tip)
    figure.deleteLater()
    return drawing
