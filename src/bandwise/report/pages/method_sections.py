"""The sections that show a fitted chain at work."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from bandwise.classifiers.kl import KLClassifier
from bandwise.classifiers.lssvm import LSSVMClassifier
from bandwise.classifiers.plsda import PLSDAClassifier
from bandwise.classifiers.simca import SIMCAClassifier
from bandwise.classifiers.ssae.classifier import SSAEClassifier
from bandwise.model.model import Model
from bandwise.model.recipe import Chain
from bandwise.report.elements import Element, Figure, Heading, Table
from bandwise.report.figures import band_figures
from bandwise.report.figures.drawing import Trace, points
from bandwise.report.figures.drawn_spectra import DrawnSpectra
from bandwise.report.figures.layout import plot
from bandwise.report.figures.method_figures import kl_figures, lssvm_figures, simca_figures
from bandwise.report.figures.paper_figures import centred_spectra
from bandwise.report.figures.plsda_figures import plsda_figures
from bandwise.report.figures.spectra_figures import Mean
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.assignments import assignment
from bandwise.spectra.sampling import sample_rows
from bandwise.workflows.papers.karhunen_loeve import DEVIATIONS, deviations

MAPPED_SPECTRA = 500
LISTED_DISTANCES = 200
ASSIGNMENTS = "An assignment is the usual one for that position. It is not derived from your data."


def method_section(
    chain: Chain,
    spectra: LabelledSpectra | None,
    trained: np.ndarray | None = None,
    mean: Mean | None = None,
) -> Iterator[Element]:
    """`trained` holds the rows that the chain was fitted to, if not all.

    Without spectra, `mean` gives the axis for what is drawn along it.
    """
    classifier = chain.classifier
    if isinstance(classifier, SSAEClassifier) and spectra is not None:
        yield Heading("Details of the SSAE")
        yield _maps(chain, DrawnSpectra.of(spectra, MAPPED_SPECTRA, trained))
        return
    if not isinstance(
        classifier, KLClassifier | SIMCAClassifier | LSSVMClassifier | PLSDAClassifier
    ):
        return

    drawn = None
    X = np.empty(0)
    if spectra is not None:
        drawn = DrawnSpectra.of(spectra, trained=trained)
        X = chain.features.transform(drawn.spectra.values)
        mean = Mean.of(spectra)
    elements: list[Element]
    match classifier:
        case KLClassifier():
            name = "the Karhunen-Loève classifier"
            elements = list(kl_figures(classifier, drawn, X))
            if drawn:
                centred = centred_spectra(drawn.whole, chain.features)
                elements = [centred, *elements, _distances(chain, drawn)]
        case SIMCAClassifier():
            name = "SIMCA"
            elements = list(simca_figures(classifier, drawn, X))
        case LSSVMClassifier():
            name = "the LS-SVM"
            elements = list(lssvm_figures(classifier, drawn, X))
        case PLSDAClassifier():
            name = "PLS-DA"
            selector = chain.features.selector
            bands = None if selector is None else selector.bands_
            elements = list(plsda_figures(classifier, drawn, X, mean, bands))
    if elements:
        yield Heading(f"Details of {name}")
        yield from elements


def mean_spectrum(model: Model) -> Mean:
    """Of the training spectra, or for a loaded model the typical one that its file holds."""
    if spectra := model.spectra:
        return Mean.of(spectra)
    return Mean(model.intake.axis, model.intake.typical, model.intake.unit)


def band_section(model: Model) -> Iterator[Element]:
    """Nothing, for a model of the full spectrum."""
    if model.bands is None or model.recipe.select is None:
        return
    selector = model.identifier.chain.features.selector
    intake = model.intake
    name = model.recipe.select.partition(":")[0]
    mean = mean_spectrum(model)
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


def _distances(chain: Chain, drawn: DrawnSpectra) -> Table:
    """Of the held-out spectra, if there are any."""
    held_out = np.delete(np.arange(len(drawn.whole)), drawn.trained)
    if len(held_out):
        spectra = drawn.whole[held_out]
        caption = f"{DEVIATIONS} These spectra were held out of the first fit."
    else:
        spectra = drawn.whole
        caption = (
            f"{DEVIATIONS} The model was fitted to these spectra. New ones will be further away."
        )
    rows = sample_rows(LISTED_DISTANCES, spectra.labels)
    if len(rows) < len(spectra):
        caption += f" The table lists {len(rows):,} of {len(spectra):,}, from all classes."
    return Table("K-L: the distance to each class", caption, deviations(chain, spectra[rows]))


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
        "Marks that are close together are similar in that layer. Do not compare the sizes of "
        f"clusters or their distances. A white symbol marks the middle of a class.{drawn.fit_note}",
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
