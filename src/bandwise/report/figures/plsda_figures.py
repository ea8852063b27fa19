"""What a chemometrician looks at in a PLS-DA: its components, scores, loadings and VIP."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from bandwise.classifiers.plsda import PLSDAClassifier
from bandwise.report.elements import Figure
from bandwise.report.figures import drawing as draw
from bandwise.report.figures.drawing import Trace, percent_axis, titled
from bandwise.report.figures.drawn_spectra import DrawnSpectra
from bandwise.report.figures.layout import Panel, plot
from bandwise.report.figures.method_figures import counting_axis, marked_line
from bandwise.report.figures.spectra_figures import Mean


def plsda_figures(
    pls: PLSDAClassifier,
    drawn: DrawnSpectra | None,
    X: np.ndarray,
    mean: Mean | None,
    bands: np.ndarray | None,
) -> Iterator[Figure]:
    """`bands` are the columns of `mean` that the model takes, if not all."""
    if len(pls.accuracy_path_) > 1:
        yield _components(pls)
    if not hasattr(pls, "vip_"):  # from a file that was saved without them
        return
    titles = [f"LV {number} ({share:.1%})" for number, share in enumerate(pls.explained_, 1)]
    if drawn:
        yield _scores(drawn, pls.latent_scores(X), titles, pls.n_components_)
    if mean:
        positions = mean.axis if bands is None else mean.axis[bands]
        if len(positions) == len(pls.vip_):
            yield _loadings(mean, positions, pls.loadings_, titles)
            yield _vip(mean, positions, pls.vip_)


def _components(pls: PLSDAClassifier) -> Figure:
    counts = np.arange(1, len(pls.accuracy_path_) + 1)
    hovers = [f"{count}: {share:.1%}" for count, share in enumerate(pls.accuracy_path_, 1)]
    path = marked_line(counts, pls.accuracy_path_, hovers, counts == pls.n_components_)
    across = counting_axis("Latent variables", len(counts))
    return Figure(
        "plsda-components",
        "PLS-DA: accuracy against the number of latent variables",
        "The filled mark was chosen. It has the fewest wrong or nearly wrong answers. These "
        "accuracies were used to choose it, so they are too high. Report the held-out accuracy.",
        plot(Panel([path], across, percent_axis("Accuracy in tuning"), 230), width=680),
    )


def _scores(drawn: DrawnSpectra, scores: np.ndarray, titles: list[str], n_used: int) -> Figure:
    pairs = [list(pair) for pair in combinations(range(len(titles)), 2)] or [[0]]
    panels = [drawn.scores(scores[:, pair], [titles[n] for n in pair], 250) for pair in pairs]
    return Figure(
        "plsda-scores",
        "PLS-DA: scores",
        f"The model has {n_used} latent variables (LV). The first ones are shown, each with its "
        f"share of the spectra's variance.{drawn.fit_note}",
        plot(*panels, columns=3),
    )


def _loadings(mean: Mean, positions: np.ndarray, loadings: np.ndarray, titles: list[str]) -> Figure:
    above = mean.panel()
    panels = [
        Panel(_along(mean, positions, loading, title), above.x, titled(title, zeroline=True), 120)
        for loading, title in zip(loadings.T, titles, strict=True)
    ]
    return Figure(
        "plsda-loadings",
        "PLS-DA: loadings",
        "A spectrum with a high score on a latent variable is stronger where its loading is "
        "positive, and weaker where it is negative, after the pretreatment.",
        plot(above, *panels),
    )


def _vip(mean: Mean, positions: np.ndarray, vip: np.ndarray) -> Figure:
    above = mean.panel()
    dashed = {"color": draw.INK, "width": 1, "dash": "dash"}
    average = draw.line(mean.axis[[0, -1]], [1, 1], None, draw.INK, line=dashed)
    traces = [*_along(mean, positions, vip, "VIP"), average]
    return Figure(
        "plsda-vip",
        "PLS-DA: variable importance in projection",
        "Over all latent variables and classes. Points above the dashed line at 1 matter more "
        "than the average. Without autoscaling, points that vary most get higher values.",
        plot(above, Panel(traces, above.x, titled("VIP", rangemode="tozero"), 240)),
    )


def _along(mean: Mean, positions: np.ndarray, values: np.ndarray, name: str) -> list[Trace]:
    """A curve over the whole axis, or a mark at each chosen band."""
    if len(positions) == len(mean.axis):
        return draw.curves(positions, values, [name], draw.BLUE, 1.2)
    hovers = [f"{name}<br>{position:.5g}" for position in positions]
    return [draw.points(positions, values, hovers, marker=draw.marker(0, 6))]
