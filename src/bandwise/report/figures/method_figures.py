"""The figures of the K-L paper's three methods. A loaded model has no spectra to place in them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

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
        counting_axis("Feature", 20),
        titled("Entropy"),
        220,
        "Class spreads",
    )
    yield Figure(
        "kl-eigenvalues",
        "K-L: the features on offer",
        "The eigenvalues of the whitened between-class scatter, and the within-class directions "
        "of least entropy, in which the classes differ most in spread. Filled marks are in use.",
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
            _logarithmic("Eigenvalue"),
        )
        for index, (values, kept) in enumerate(
            zip(simca.eigenvalues_, simca.n_components_, strict=True)
        )
    ]
    yield Figure(
        "simca-eigenvalues",
        "SIMCA: eigenvalues per class",
        "Each class has its own principal components. Filled marks are those that it keeps.",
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
        limit = f"the textbook F-test at {simca.alpha:.1%}, which rejects more new spectra"
        own = "with those of the calibration set as they were fitted"
    else:
        limit = f"{simca.rule} rule, {simca.alpha:.1%} of its own rejected by design"
        own = "each against a model fitted without it"
    yield Figure(
        "simca-distances",
        "SIMCA: Q and T² per class",
        "Q is the distance from a class's model, and T² that within it. The class accepts what "
        f"lies inside the dashed limit ({limit}). Its own spectra are in colour, {own}. "
        f"Grey marks are up to {OTHERS} spectra of the other classes."
        f"{drawn.note}",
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
            "With the best gamma and sigma² for each number; the filled mark was chosen. These "
            "accuracies made that choice, so quote the held-out one instead.",
            plot(Panel([sweep], across, percent_axis("Accuracy in tuning"), 230), width=680),
        )
    if drawn is None:
        return
    x, y, regions = svm.decision_regions(200)
    scores = np.pad(svm.principal_scores(X), [(0, 0), (0, 1)])
    areas = _regions(x, y, np.searchsorted(drawn.classes, regions), len(drawn.classes))
    across = titled("PC 1 (scaled)", range=[x[0], x[-1]])
    up = titled("PC 2 (scaled)", range=[y[0], y[-1]])
    yield Figure(
        "lssvm-regions",
        "LS-SVM: decision regions",
        f"On the first two of its {svm.n_components_} components. The others follow the nearest "
        "training spectra, so a mark on the wrong colour need not be an error."
        f"{drawn.fit_note}",
        plot(Panel(areas + drawn.dots(scores[:, 0], scores[:, 1]), across, up, 480)),
    )


def _regions(x: np.ndarray, y: np.ndarray, codes: np.ndarray, count: int) -> list[draw.Trace]:
    """A grid of class numbers as tinted areas, and the borders between them."""
    tints = [[code / (count - 1), draw.faded(draw.colour(code), 0.18)] for code in range(count)]
    areas = {"type": "heatmap", "x": x, "y": y, "z": codes, "zmin": 0, "zmax": count - 1}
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
    """Q is logarithmic, as other classes lie decades away. So is T², unless it is zero."""
    Q, T2 = distances.T
    q_limit, t_limit = limits
    in_class = drawn.spectra.labels == name
    own = np.flatnonzero(in_class)
    others = np.flatnonzero(~in_class)
    others = others[:: 1 + len(others) // OTHERS]
    limit = _limit_line(T2, q_limit, t_limit, rule)
    index = drawn.classes.index(name)
    traces = [
        draw.points(
            T2[others], Q[others], drawn.hovers(others), marker={"color": draw.GREY, "size": 4}
        ),
        draw.points(
            T2[own],
            Q[own],
            drawn.hovers(own),
            marker=draw.marker(index, 5 if len(own) < 100 else 4),
        ),
        draw.line(*limit, None, draw.INK, line={"color": draw.INK, "width": 1, "dash": "dash"}),
    ]
    shown = np.r_[own, others]
    across = (
        _logarithmic("T²", np.r_[T2[shown], t_limit]) if T2.any() else titled("T²", tickvals=[0])
    )
    return Panel(traces, across, _logarithmic("Q", np.r_[Q[shown], q_limit]))


def _limit_line(
    T2: np.ndarray, q_limit: float, t_limit: float, rule: str
) -> tuple[np.ndarray, np.ndarray]:
    """The T² and Q of points along the edge of what a class accepts."""
    if not np.isfinite(t_limit):
        ends = [T2.min() / 2, T2.max() * 2] if T2.any() else [-1, 1]
        return np.array(ends), np.full(2, q_limit)
    if rule == "data-driven":  # a straight line, which logarithmic axes bend
        first_half = np.geomspace(1e-5, 0.5, 60)
        share = np.concatenate([first_half, 1 - first_half[::-1]])
        return t_limit * share, q_limit * (1 - share)
    return t_limit * np.array([1e-5, 1, 1]), q_limit * np.array([1, 1, 1e-5])


def _logarithmic(title: str, values: np.ndarray | None = None) -> draw.Axis:
    axis = titled(title, type="log", dtick=1, minexponent=2)
    if values is None:
        return axis
    logs = np.log10(values[np.isfinite(values) & (values > 0)])
    low, high = logs.min() - 0.2, logs.max() + 0.2
    return axis | {"range": [min(low, high - 2), high], "dtick": 1 + int(high - low) // 5}


def counting_axis(title: str, count: int) -> draw.Axis:
    """For the whole numbers from 1 to `count`."""
    if count <= 8:
        step = 1
    elif count <= 40:
        step = 5
    else:
        step = 20
    return titled(title, tick0=0, dtick=step)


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
