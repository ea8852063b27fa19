"""The sections that show a fitted chain at work."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from bandwise.classifiers.kl import KLClassifier
from bandwise.classifiers.lssvm import LSSVMClassifier
from bandwise.classifiers.simca import SIMCAClassifier
from bandwise.classifiers.ssae.classifier import SSAEClassifier
from bandwise.model.model import Model
from bandwise.model.recipe import Chain
from bandwise.report.elements import Element, Figure, Heading, Table
from bandwise.report.figures import band_figures
from bandwise.report.figures.drawing import Trace, plot, points
from bandwise.report.figures.drawn_spectra import DrawnSpectra
from bandwise.report.figures.method_figures import kl_figures, lssvm_figures, simca_figures
from bandwise.report.figures.spectra_figures import Mean
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.assignments import assignment

MAPPED_SPECTRA = 500
ASSIGNMENTS = "An assignment is the usual one for that position, and not a finding."


def method_section(
    chain: Chain, spectra: LabelledSpectra | None, trained: np.ndarray | None = None
) -> Iterator[Element]:
    """`trained` holds the rows that the chain was fitted to, if not all."""

    classifier = chain.classifier
    if isinstance(classifier, SSAEClassifier) and spectra is not None:
        yield Heading("Inside the SSAE")
        yield _maps(chain, DrawnSpectra.of(spectra, MAPPED_SPECTRA, trained))
        return
    if not isinstance(classifier, KLClassifier | SIMCAClassifier | LSSVMClassifier):
        return

    drawn = None
    X = np.empty(0)
    if spectra is not None:
        drawn = DrawnSpectra.of(spectra, trained=trained)
        X = chain.features.transform(drawn.spectra.values)
    match classifier:
        case KLClassifier():
            name = "the Karhunen-Loève classifier"
            figures = list(kl_figures(classifier, drawn, X))
        case SIMCAClassifier():
            name = "SIMCA"
            figures = list(simca_figures(classifier, drawn, X))
        case LSSVMClassifier():
            name = "the LS-SVM"
            figures = list(lssvm_figures(classifier, drawn, X))
    if figures:
        yield Heading(f"Inside {name}")
        yield from figures


def band_section(model: Model) -> Iterator[Element]:
    """Nothing, for a model of the full spectrum."""
    if model.bands is None or model.recipe.select is None:
        return
    selector = model.identifier.chain.features.selector
    intake = model.intake
    name = model.recipe.select.partition(":")[0]
    mean = (
        Mean.of(model.spectra) if model.spectra else Mean(intake.axis, intake.typical, intake.unit)
    )
    yield Heading("The chosen bands")
    if len(mean.axis) == len(selector.importances_):
        caption = f"To identify, the model needs {model.summary()['needs']}."
        yield band_figures.chosen_bands(mean, {name: model.bands}, caption)
        if name in band_figures.IMPORTANCE:
            yield band_figures.importance(mean, name, selector.importances_, selector.bands_)
    table = {
        "position": model.bands,
        "importance": selector.importances_[selector.bands_].round(2),
        "assignment": [assignment(position, intake.unit) for position in model.bands],
    }
    yield Table("The bands", ASSIGNMENTS, pd.DataFrame(table))


def _maps(chain: Chain, drawn: DrawnSpectra) -> Figure:
    from bandwise.workflows.embedding import layer_maps  # t-SNE is slow to import

    maps = layer_maps(chain, drawn.spectra, max_spectra=len(drawn.rows))
    axes = ("t-SNE 1", "t-SNE 2")
    panels = [
        drawn.scores(places[["x", "y"]].to_numpy(), axes, 250, layer.capitalize())
        for layer, places in maps.items()
    ]
    for panel in panels[1:]:
        panel.traces.extend([_centre(dots) for dots in panel.traces if len(dots["x"])])
    return Figure(
        "tsne",
        "t-SNE of the input and of each hidden layer",
        "Marks that lie together are alike in that layer. Sizes and distances of clusters mean "
        f"little. A white symbol marks the middle of a class.{drawn.fit_note}",
        plot(*panels, columns=3),
    )


def _centre(dots: Trace) -> Trace:
    """In a tight cluster the marks merge, and only this shows their symbol."""
    symbol = dots["marker"]["symbol"].removesuffix("-open")
    outline = {
        "symbol": symbol,
        "size": 9,
        "color": "white",
        "line": {"color": "black", "width": 1},
    }
    x = float(np.median(dots["x"]))
    y = float(np.median(dots["y"]))
    return points([x], [y], None, marker=outline, legendgroup=dots["legendgroup"])
