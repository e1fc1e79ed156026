"""The report's figures. They are widgets, so only the thread of the window may draw them."""

from collections.abc import Iterator

from lvqstudio.evaluation.summary import MOST_CURVES
from lvqstudio.plots.block_curves import BlockCurves
from lvqstudio.plots.evidence import Confusion, Importance, Relevance, RocCurves, ShuffleLoss
from lvqstudio.plots.figure import Figure
from lvqstudio.plots.site_shares import SiteShares
from lvqstudio.reports.document import WIDTH, Drawing
from lvqstudio.reports.subject import Subject

_MOST_PROTOTYPE_CURVES = 40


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
    if model.recipe.correct_for and any(model.site_shares):
        sites = SiteShares()
        sites.show_shares(model.recipe.correct_for, blocks, model.site_shares)
        yield "sites", _drawing(sites, min(100 + 20 * len(blocks), 800))
    few = len(model.classes) <= MOST_CURVES and len(model.network.labels) <= _MOST_PROTOTYPE_CURVES
    if few and model.recipe.photos is None:
        yield "prototypes", _drawing(_prototype_curves(subject), 320)


def _prototype_curves(subject: Subject) -> Figure:
    model = subject.run.model
    block = max(model.recipe.blocks, key=lambda each: model.importance[each.name])
    among = ", the most important block" * (len(model.recipe.blocks) > 1)
    tip = f"Each curve is one prototype in {block.name}{among}, in the units of the table."
    figure = BlockCurves("The prototypes' values", tip, "Column", "Value")
    labels = [subject.class_index(name) for name in model.prototype_classes]
    names = dict(zip(labels, model.prototype_classes, strict=True))
    ordered = [names.get(index, "") for index in range(max(labels) + 1)]
    figure.set_data(model.prototypes[block.name], labels, ordered, columns=block.columns)
    return figure


def _drawing(figure: Figure, height: int) -> Drawing:
    drawing = Drawing(figure.svg(WIDTH, height), height, figure.title, figure.tip)
    figure.deleteLater()
    return drawing
