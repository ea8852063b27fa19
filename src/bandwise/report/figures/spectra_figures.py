"""What the data look like, before any model."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np
from sklearn.utils.extmath import randomized_svd

from bandwise.errors import Option
from bandwise.model.recipe import Features
from bandwise.preprocessing.scatter import snv
from bandwise.report.elements import Element, Figure, Heading, Plot
from bandwise.report.figures import drawing as draw
from bandwise.report.figures.drawing import Trace, spectral_axis, titled
from bandwise.report.figures.drawn_spectra import DrawnSpectra
from bandwise.report.figures.labels import text
from bandwise.report.figures.layout import Panel, plot
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.binning import binned, bins
from bandwise.verdicts.profiles import Profiles

MOST_CURVES = 100
MOST_SUSPECTS = 20
AFTER_SNV = "After SNV"


class Mean(NamedTuple):
    """A mean spectrum, to put above other panels so that their positions can be read as bands."""

    axis: np.ndarray
    values: np.ndarray
    unit: str | None

    @classmethod
    def of(cls, spectra: LabelledSpectra) -> Self:
        return cls(spectra.axis, spectra.values.mean(axis=0), spectra.unit)

    def panel(self, height: int = 120) -> Panel:
        curve = draw.curves(self.axis, self.values, ["Mean spectrum"], draw.INK, 1.2)
        up = titled("Mean spectrum", showticklabels=False, ticks="")
        return Panel(curve, spectral_axis(self.axis, self.unit), up, height)


def data_section(
    spectra: LabelledSpectra, features: Features, pretreatment: str, suspects: Sequence[int] = ()
) -> Iterator[Element]:
    """Where the method has no pretreatment, the figures use SNV."""
    treat: Callable[[np.ndarray], np.ndarray]
    if features.steps:
        treat = features.pretreat
        after = f"after {draw.printed(pretreatment)}"
        stand_in = ""
    else:
        treat = snv
        after = "after SNV"
        stand_in = " This SNV is only for the figure. The method does not need it."
    suspects = suspects[:MOST_SUSPECTS]
    many = DrawnSpectra.of(spectra, also=suspects)
    few = DrawnSpectra.of(spectra, max(MOST_CURVES, len(many.classes)), also=suspects)
    note = few.note
    bin_starts = bins(spectra.axis)[0]
    if len(bin_starts) < len(spectra.axis):
        note += " Neighbouring points are averaged for drawing."
    no_unit = (
        ""
        if spectra.unit
        else f" The unit of the axis is not known. Give it with {Option('unit')}."
    )
    yield Heading("The spectra")
    yield class_counts(spectra)
    yield Figure(
        "spectra",
        "The spectra before pretreatment",
        "Look for a spectrum that is far from its class. Point at it to see its name."
        f"{note}{no_unit}",
        _spectra(few, few.spectra.values, (spectra.kind or "value").capitalize()),
    )
    yield Figure(
        "pretreated",
        f"The spectra {after}",
        f"These differences remain after the pretreatment.{stand_in}{note}",
        _spectra(few, treat(few.spectra.values), text(after[0].upper() + after[1:])),
    )
    yield class_means(Profiles.fit(spectra), many.classes)
    yield _pca(many, treat(many.spectra.values), after)


def class_counts(spectra: LabelledSpectra) -> Figure:
    classes, counts = np.unique(spectra.labels, return_counts=True)
    samples = [len(np.unique(spectra.groups[spectra.labels == name])) for name in classes]
    words = [
        f"{n_spectra:,}" if n_samples == n_spectra else f"{n_spectra:,} ({n_samples:,})"
        for n_spectra, n_samples in zip(counts, samples, strict=True)
    ]
    bars = draw.bars(counts, list(map(text, classes)), draw.BLUE)
    bars |= {"text": words, "textposition": "outside"}
    across = titled("Spectra", range=[0, 1.2 * counts.max()])
    panel = Panel([bars], across, draw.named_rows(classes), draw.rows_height(len(classes), 20))
    replicated = " The number of samples is in brackets." if (counts != samples).any() else ""
    return Figure(
        "class-counts",
        "Spectra per class",
        "With few samples, a class is learnt less well and its results are less certain."
        f"{replicated}",
        plot(panel, width=680),
    )


def class_means(profiles: Profiles, classes: list[str]) -> Figure:
    axis = profiles.axis
    across = spectral_axis(axis, profiles.unit)
    differences = profiles.means - profiles.means.mean(axis=0)
    step = 1.6 * np.quantile(np.abs(differences) + profiles.spreads, 0.98) or 1.0
    means: list[Trace] = []
    rows: list[Trace] = []
    for index, name in enumerate(classes):
        ink, key = draw.colour(index), draw.keyed(name, index)
        style = key | _marked(index, len(classes))
        means += draw.curves(axis, profiles.means[index], [text(name)], ink, 1.3, **style)
        row = index - differences[index] / step
        rows.append(draw.band(axis, row, profiles.spreads[index] / step, ink, **key))
        rows += draw.curves(axis, row, [text(name)], ink, 1.2, **key)
    names = draw.named_rows(classes, "Difference from the mean", 1) | {"showgrid": True}
    return Figure(
        "class-means",
        "Class means, and where they differ",
        "Above: the mean spectrum of each class after SNV. Below: its difference from the mean of "
        "all classes, with ± 1 standard deviation shaded. Where the shading does not touch the "
        f"grey line, the class differs from the others. Rows are {step:.2g} SNV units apart.",
        plot(
            Panel(means, across, titled(AFTER_SNV), 260),
            Panel(rows, across, names, max(200, draw.rows_height(len(classes) + 1, 28))),
        ),
    )


def _spectra(drawn: DrawnSpectra, values: np.ndarray, quantity: str) -> Plot:
    starts = bins(drawn.spectra.axis)[0]
    axis = binned(drawn.spectra.axis[None], starts)[0]
    values = binned(values, starts)
    traces = []
    for index, name, own in drawn.by_class():
        key = draw.keyed(name, index)
        ink = draw.faded(draw.colour(index), 0.7)
        first, *rest = draw.curves(axis, values[own], drawn.hovers(own), ink, 0.8, **key)
        traces += [first | _marked(index, len(drawn.classes)), *rest]
    return plot(Panel(traces, spectral_axis(axis, drawn.spectra.unit), titled(quantity)))


def _marked(index: int, n_classes: int) -> Trace:
    """Once colours are not enough, a curve carries a few of its class's symbols."""
    if n_classes <= len(draw.SAFE_COLOURS):
        return {}
    return {"mode": "lines+markers", "marker": draw.marker(index) | {"maxdisplayed": 3}}


def _pca(drawn: DrawnSpectra, values: np.ndarray, after: str) -> Figure:
    centred = np.subtract(values, values.mean(axis=0), out=np.empty(values.shape, np.float32))
    vectors, roots, _ = randomized_svd(centred, min(3, *centred.shape), n_iter=3, random_state=0)
    shares = roots**2 / (np.einsum("ij,ij->i", centred, centred).sum() or 1)
    titles = np.array([f"PC {number} ({share:.1%})" for number, share in enumerate(shares, 1)])
    pairs = [list(pair) for pair in combinations(range(len(roots)), 2)] or [[0]]
    scores = vectors * roots
    panels = [drawn.scores(scores[:, pair], titles[pair].tolist(), 250) for pair in pairs]
    return Figure(
        "pca",
        f"Principal component scores {after}",
        f"These components hold {shares.sum():.1%} of the variance. PCA does not use the "
        f"classes, so the model may separate classes that overlap here.{drawn.note}",
        plot(*panels, columns=3),
    )
