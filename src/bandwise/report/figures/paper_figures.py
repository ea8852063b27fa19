"""The papers' views of the spectra that the usual section on the data lacks."""

import numpy as np

from bandwise.model.recipe import Features
from bandwise.report.elements import Figure, Plot
from bandwise.report.figures import drawing as draw
from bandwise.report.figures.drawing import spectral_axis, titled
from bandwise.report.figures.drawn_spectra import DrawnSpectra
from bandwise.report.figures.labels import text
from bandwise.report.figures.layout import Panel, plot
from bandwise.report.figures.spectra_figures import MOST_CURVES
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.binning import binned, bins


def centred_spectra(spectra: LabelledSpectra, features: Features) -> Figure:
    """The K-L paper's Figure 7."""
    drawn = DrawnSpectra.of(spectra, max(MOST_CURVES, len(np.unique(spectra.labels))))
    values = features.pretreat(drawn.spectra.values)
    values = values - features.pretreat(DrawnSpectra.of(spectra).spectra.values).mean(axis=0)
    curves = [(values[own], drawn.hovers(own)) for _, _, own in drawn.by_class()]
    return Figure(
        "centred",
        "The spectra after pretreatment and mean centring",
        "The mean spectrum is subtracted. The method uses the differences that remain."
        f"{drawn.note}",
        _by_class(spectra, drawn.classes, curves, "Difference from the mean", 0.8),
    )


def average_spectra(spectra: LabelledSpectra) -> Figure:
    """The orchid paper's Figure 1B."""
    classes = np.unique(spectra.labels).tolist()
    curves = [
        (spectra.values[spectra.labels == name].mean(axis=0, keepdims=True), [text(name)])
        for name in classes
    ]
    return Figure(
        "average-spectra",
        "The average spectrum of each class",
        "Before any pretreatment.",
        _by_class(spectra, classes, curves, (spectra.kind or "value").capitalize(), 1.2),
    )


def _by_class(
    spectra: LabelledSpectra,
    classes: list[str],
    curves: list[tuple[np.ndarray, list[str]]],
    quantity: str,
    width: float,
) -> Plot:
    """`curves` holds each class's rows of values, and what each row says when pointed at."""
    starts, *_ = bins(spectra.axis)
    axis = binned(spectra.axis[None], starts)[0]
    traces = []
    for index, (name, (values, hovers)) in enumerate(zip(classes, curves, strict=True)):
        key = draw.keyed(name, index)
        ink = draw.colour(index)
        first, *rest = draw.curves(axis, binned(values, starts), hovers, ink, width, **key)
        if len(classes) > len(draw.SAFE_COLOURS):
            first |= {"mode": "lines+markers", "marker": draw.marker(index) | {"maxdisplayed": 3}}
        traces += [first, *rest]
    return plot(Panel(traces, spectral_axis(axis, spectra.unit), titled(quantity)))
