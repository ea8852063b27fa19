"""The figures of the K-L paper's three methods. A loaded model has no spectra to place in them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import ndimage

from bandwise.classifiers.kl import KLClassifier
from bandwise.classifiers.lssvm import LSSVMClassifier
from bandwise.classifiers.simca import SIMCAClassifier
from bandwise.report.elements import Figure, Plot
from bandwise.report.figures import drawing as draw
from bandwise.report.figures.drawing import percent_axis, titled
from bandwise.report.figures.drawn_spectra import DrawnSpectra
from bandwise.report.figures.layout import Panel, plot

OTHERS = 200
"""How many spectra of other classes one Q-T² panel shows."""
ROOM_FOR_A_NUMBER = 5
"""In cells of the grid of regions, from a border."""


def kl_figures(kl: KLClassifier, drawn: DrawnSpectra | None, X: np.ndarray) -> Iterator[Figure]:
    shares = kl.eigenvalues_ / (kl.eigenvalues_.sum() or 1)
    of_means = Panel(
        [_scree(shares, kl.d1_, draw.BLUE)],
        counting_axis("Feature", len(shares)),
        percent_axis("Share of the eigenvalues", rangemode="tozero"),
        220,
        "Class means",
    )
    of_spreads = Panel(
        [_scree(kl.entropies_[:20], kl.d2_, draw.BLUE)],
        counting_axis("Feature", len(kl.entropies_[:20])),
        titled("Entropy"),
        220,
        "Class spreads",
    )
    yield Figure(
        "kl-eigenvalues",
        "K-L: the available features",
        "Class means: the eigenvalues of the whitened between-class scatter. Class spreads: the "
        "directions of lowest entropy, in which the classes differ most in spread. The model uses "
        "the features with filled marks.",
        plot(of_means, of_spreads, columns=2),
    )
    if drawn:
        kinds = zip(kl.score_blocks(X), ("Class means", "Class spreads"), strict=True)
        panels = [
            drawn.scores(T, [f"t<sub>{number}</sub> feature {n}" for n in (1, 2)], 350, title)
            for number, (T, title) in enumerate(kinds, 1)
            if T.size
        ]
        yield Figure(
            "kl-scores",
            "K-L: the two score spaces",
            f"The first two features of each kind. The model uses {kl.d1_} from the class means "
            f"and {kl.d2_} from their spreads.{drawn.fit_note}",
            plot(*panels, columns=2),
        )


def simca_figures(
    simca: SIMCAClassifier, drawn: DrawnSpectra | None, X: np.ndarray
) -> Iterator[Figure]:
    names = simca.classes_.tolist()
    panels = [
        Panel(
            [_scree(values, kept, draw.colour(index))],
            counting_axis("Component", len(values)),
            titled("Eigenvalue", type="log", nticks=3, minexponent=2),
        )
        for index, (values, kept) in enumerate(
            zip(simca.eigenvalues_, simca.n_components_, strict=True)
        )
    ]
    yield Figure(
        "simca-eigenvalues",
        "SIMCA: eigenvalues per class",
        "Each class has its own principal components. The model uses those with filled marks.",
        _per_class(panels, names),
    )
    if drawn is None:
        return
    Q, T2 = simca.distances(X)
    held_out = np.full((len(drawn.whole), 2), np.nan)
    held_out[drawn.trained] = simca.held_out_
    panels = []
    for code, name in enumerate(names):
        distances = np.column_stack([Q[:, code], T2[:, code]])
        fitted = (drawn.spectra.labels == name) & ~drawn.held_out
        if simca.rule != "paper":  # whose limit is set on the distances of the fit
            distances[fitted] = held_out[drawn.rows[fitted]]
        panels.append(_q_t2(drawn, name, distances, simca.limits_[code], simca.rule))
    if simca.rule == "paper":
        limit = (
            f"the textbook F-test at {simca.alpha:.1%}, which rejects more new spectra than that"
        )
        own = "Those of the calibration set were part of the fit."
    else:
        limit = f"the {simca.rule} rule, which rejects {simca.alpha:.1%} of the class's own spectra"
        own = "Each is measured against a model that was fitted without it."
    yield Figure(
        "simca-distances",
        "SIMCA: Q and T² per class",
        "Q is the distance from a class's model, and T² is the distance inside the model. Q₀ and "
        "T²₀ are the class's usual values. A class accepts what is inside the dashed limit. The "
        f"limit comes from {limit}. The spectra of the class are in colour. {own} Grey marks are "
        f"up to {OTHERS} spectra of other classes.{drawn.note}",
        _per_class(panels, names),
    )


def lssvm_figures(
    svm: LSSVMClassifier, drawn: DrawnSpectra | None, X: np.ndarray
) -> Iterator[Figure]:
    if len(svm.sweep_) > 1:
        counts = [step["n_components"] for step in svm.sweep_]
        hovers = [
            f"{step['n_components']} components: {step['accuracy']:.1%}<br>"
            f"gamma {step['gamma']:g}, sigma² {step['sigma2']:g}"
            for step in svm.sweep_
        ]
        accuracies = [step["accuracy"] for step in svm.sweep_]
        sweep = marked_line(counts, accuracies, hovers, np.equal(counts, svm.n_components_))
        across = titled("Principal components", type="log", tickvals=counts)
        yield Figure(
            "lssvm-sweep",
            "LS-SVM: accuracy against the number of components",
            "Each number has its best gamma and sigma². The filled mark was chosen. These "
            "accuracies were used to choose it, so they are too high. Report the held-out one.",
            plot(Panel([sweep], across, percent_axis("Accuracy in tuning"), 230), width=680),
        )
    if drawn is None:
        return
    x, y, regions = svm.decision_regions(200)
    scores = np.pad(svm.principal_scores(X), [(0, 0), (0, 1)])
    numbers = np.searchsorted(drawn.classes, regions) + 1
    areas, borders = _regions(x, y, numbers, len(drawn.classes))
    dots = drawn.dots(scores[:, 0], scores[:, 1])
    sign = "colour"
    if len(drawn.classes) > len(draw.SAFE_COLOURS):
        sign = "number"
        areas |= {"hoverinfo": "all", "hovertemplate": "Region of class %{z}<extra></extra>"}
        dots = [trace | {"name": f"{n}: {trace['name']}"} for n, trace in enumerate(dots, 1)]
        dots.append(_region_numbers(x, y, numbers))
    across = titled("PC 1 (scaled)", range=[x[0], x[-1]])
    up = titled("PC 2 (scaled)", range=[y[0], y[-1]])
    yield Figure(
        "lssvm-regions",
        "LS-SVM: decision regions",
        f"On the first two of its {svm.n_components_} components. Each region has the {sign} of "
        "its class. The other components take the values of the nearest training spectra, so a "
        f"mark in another class's region may still be classified correctly.{drawn.fit_note}",
        plot(Panel([areas, borders, *dots], across, up, 480)),
    )


def _region_numbers(x: np.ndarray, y: np.ndarray, numbers: np.ndarray) -> draw.Trace:
    """The class's number in the middle of its widest region, and of each other large one."""
    places = []
    for number in np.unique(numbers):
        inside = numbers == number
        depths = ndimage.distance_transform_cdt(np.pad(inside, 1))[1:-1, 1:-1]
        parts, _ = ndimage.label(inside)
        for part in np.unique(parts[depths >= min(depths.max(), ROOM_FOR_A_NUMBER)]):
            row, column = np.unravel_index((depths * (parts == part)).argmax(), depths.shape)
            places.append((x[column], y[row], number))
    across, up, shown = zip(*places, strict=True)
    disc = {"color": "rgba(255,255,255,0.85)", "size": 19, "line": {"color": draw.INK, "width": 1}}
    style = {"mode": "markers+text", "text": list(map(str, shown)), "textfont": {"size": 11}}
    return draw.points(np.array(across), np.array(up), None, marker=disc, **style)


def _regions(x: np.ndarray, y: np.ndarray, codes: np.ndarray, count: int) -> list[draw.Trace]:
    """A grid of class numbers as tinted areas, and the borders between them."""
    tints = [[code / (count - 1), draw.faded(draw.colour(code), 0.18)] for code in range(count)]
    areas = {"type": "heatmap", "x": x, "y": y, "z": codes, "zmin": 1, "zmax": count}
    areas |= {"colorscale": tints, "showscale": False, "hoverinfo": "skip"}
    dx, dy = x[1] - x[0], y[1] - y[0]
    stroke = np.array([-0.5, 0.5, np.nan])  # one cell long, and then the pen lifts
    rows, columns = np.nonzero(np.diff(codes, axis=1))
    upright_x = np.repeat(x[columns] + dx / 2, 3)
    upright_y = np.add.outer(y[rows], dy * stroke).ravel()
    rows, columns = np.nonzero(np.diff(codes, axis=0))
    level_x = np.add.outer(x[columns], dx * stroke).ravel()
    level_y = np.repeat(y[rows] + dy / 2, 3)
    across = np.concatenate([upright_x, level_x])
    up = np.concatenate([upright_y, level_y])
    return [areas, draw.line(across, up, None, "#8c8c8c", 0.5)]


def _q_t2(
    drawn: DrawnSpectra, name: str, distances: np.ndarray, limits: np.ndarray, rule: str
) -> Panel:
    """On the scale of DD-SIMCA's plots, which holds both zero and very distant spectra."""
    in_class = drawn.spectra.labels == name
    own, others = np.flatnonzero(in_class), np.flatnonzero(~in_class)
    others = others[:: 1 + len(others) // OTHERS]
    usual = np.nanmedian(distances[own], axis=0)
    usual[~(usual > 0)] = 1

    def dots(rows: np.ndarray, marker: draw.Trace) -> draw.Trace:
        hovers = [
            f"{hover}<br>Q {Q:.3g}, T² {T2:.3g}"
            for hover, (Q, T2) in zip(drawn.hovers(rows), distances[rows], strict=True)
        ]
        up, across = np.log1p(distances[rows] / usual).T
        return draw.points(across, up, hovers, marker=marker)

    q_limit, t_limit = limits
    edge = _limit_line(max(np.nanmax(distances[:, 1]), usual[1]), q_limit, t_limit, rule)
    up, across = np.log1p(edge / usual).T
    traces = [
        dots(others, {"color": draw.GREY, "size": 4}),
        dots(own, draw.marker(drawn.classes.index(name), 5 if len(own) < 100 else 4)),
        draw.line(across, up, None, draw.INK, line={"color": draw.INK, "width": 1, "dash": "dash"}),
    ]
    return Panel(traces, titled("ln(1 + T²/T²₀)", nticks=5), titled("ln(1 + Q/Q₀)", nticks=5))


def _limit_line(largest_t2: float, q_limit: float, t_limit: float, rule: str) -> np.ndarray:
    """The Q and T² of points along the edge of what a class accepts, in rows."""
    if not np.isfinite(t_limit):
        return np.array([[q_limit, 0], [q_limit, largest_t2]])
    if rule == "data-driven":  # a straight line, which the scale bends
        share = np.linspace(0, 1, 60)
        return np.column_stack([q_limit * (1 - share), t_limit * share])
    return np.array([[q_limit, 0], [q_limit, t_limit], [0, t_limit]])


def counting_axis(title: str, count: int) -> draw.Axis:
    """For the whole numbers from 1 to `count`."""
    ticks = {"dtick": 1} if count <= 5 else {"nticks": 6}
    return titled(title, range=[0.3, max(count, 1) + 0.7], **ticks)


def _scree(values: np.ndarray, kept: int, ink: str) -> draw.Trace:
    numbers = np.arange(1, len(values) + 1)
    hovers = [f"{number}: {value:.3g}" for number, value in enumerate(values, 1)]
    return marked_line(numbers, values, hovers, numbers <= kept, ink)


def marked_line(
    x: object, y: object, hovers: list[str], filled: np.ndarray, ink: str = draw.BLUE
) -> draw.Trace:
    """A line through open marks, of which those in use are `filled`."""
    dots = {"color": np.where(filled, ink, "white").tolist(), "line": {"color": ink, "width": 1.2}}
    return draw.line(x, y, hovers, ink, 1, mode="lines+markers", marker=dots | {"size": 6})


def _per_class(panels: list[Panel], names: list[str]) -> Plot:
    """Small panels under their classes' names."""
    columns = min(4, len(names))
    height = 220 if columns < 4 else 130
    pairs = zip(panels, names, strict=True)
    named = [replace(panel, height=height, title=name) for panel, name in pairs]
    return plot(*named, columns=columns)
