"""How a model did, and what it looks at."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from bandwise.classifiers.ensemble.classifier import EnsembleClassifier
from bandwise.model.model import Model
from bandwise.model.results import Challenge, Validation
from bandwise.report.elements import Figure, Plot
from bandwise.report.figures import drawing as draw
from bandwise.report.figures.drawing import named_rows, percent_axis, titled
from bandwise.report.figures.labels import LONGEST_LABEL, text
from bandwise.report.figures.layout import WIDTH, Panel, plot
from bandwise.report.figures.spectra_figures import Mean
from bandwise.report.pages.answers import interval
from bandwise.spectra.sampling import sample_rows
from bandwise.validation.metrics import Performance
from bandwise.validation.permutation import PermutationTest
from bandwise.verdicts.findings import IDENTIFIED

RIGHTLY = "identified, correct"
WRONGLY = "identified, wrong"
OUTCOMES = {
    RIGHTLY: draw.BLUE,
    WRONGLY: draw.RED,
    "ambiguous": "#b5d9ef",
    "mixture": "#8f7cc0",
    "unknown": "#9a9a9a",
    "unusable": "#333333",
}
MOST_DOTS = 2000
PROBES = 480
"""About how many altered spectra the model is shown, to see which regions it relies on."""


def confusion(performance: Performance, title: str = "Confusion matrix") -> Figure:
    classes, counts = performance.classes, performance.confusion.to_numpy()
    totals = counts.sum(axis=1, keepdims=True)
    shares = counts / np.maximum(totals, 1)
    # Even one error must show, so its tint starts well above white.
    error_tints = np.where(counts > 0, 0.2 + 0.8 * shares, 0)
    tints = np.where(np.eye(len(classes)), shares, -error_tints)
    hovers = [
        [
            f"{text(true)}<br>predicted as {text(taken)}<br>{count} of {total[0]}" if count else ""
            for taken, count in zip(classes, row, strict=True)
        ]
        for true, row, total in zip(classes, counts, totals, strict=True)
    ]
    cells = {
        "type": "heatmap",
        "z": tints,
        "zmin": -1,
        "zmax": 1,
        "showscale": False,
        "colorscale": [[0, "#ec8233"], [0.5, "white"], [1, "#74bae6"]],
        "xgap": 1,
        "ygap": 1,
        "hoverinfo": "text",
        "hovertext": hovers,
        "text": np.where(counts, counts.astype(str), "").tolist(),
        "texttemplate": "%{text}",
        "textfont": {"color": "black"},
    }
    rounds = performance.rounds
    summed = f" Counts are summed over {rounds} rounds of validation." if rounds > 1 else ""
    return Figure(
        "confusion",
        title,
        "Each row shows the answers for one true class. Correct answers are blue, on the "
        f"diagonal. Errors are orange.{summed}",
        _matrix(cells, classes, "Predicted class", "True class"),
    )


def verdicts(result: Validation | Challenge) -> Figure:
    if_identified = np.where(result.labels == result.predicted, RIGHTLY, WRONGLY)
    outcomes = np.where(result.verdicts == IDENTIFIED, if_identified, result.verdicts)
    shares = pd.crosstab(result.labels, outcomes, normalize="index")
    bars = [
        draw.bars(
            shares[outcome].to_numpy(),
            [f"{text(name)}<br>{share:.1%} {outcome}" for name, share in shares[outcome].items()],
            ink,
        )
        | draw.keyed(outcome, index)
        for index, (outcome, ink) in enumerate(OUTCOMES.items())
        if outcome in shares
    ]
    across = percent_axis("Share of the class's spectra", range=[0, 1])
    panel = Panel(bars, across, named_rows(shares.index), draw.rows_height(len(shares), 20))
    if isinstance(result, Challenge):
        caption = (
            "No spectrum here should be identified. Orange shows those that were identified as "
            "another class."
        )
        return Figure("strangers", "Classes that the model did not know", caption, plot(panel))
    caption = (
        "Each spectrum should be identified as its own class (dark blue). Only orange is a wrong "
        "answer. With the other verdicts, the model did not confirm a class."
    )
    return Figure("verdicts", "Verdicts per class", caption, plot(panel))


def blend_limits(limits: pd.DataFrame, title: str, caption: str) -> Figure:
    """For more classes than a table has room for."""
    names = limits.index.tolist()
    percent = (100 * limits.fillna(1)).round().to_numpy(copy=True)
    np.fill_diagonal(percent, np.nan)
    words = [
        ["" if np.isnan(n) else f"{n:.0f}" if n <= 50 else "-" for n in row] for row in percent
    ]
    hovers = [
        [f"{text(main)}<br>with {text(added)}" if main != added else "" for added in names]
        for main in names
    ]
    cells = {"type": "heatmap", "z": percent, "zmin": 0, "zmax": 60, "showscale": False}
    cells |= {"colorscale": [[0, "white"], [1, "#e9a15f"]], "xgap": 1, "ygap": 1}
    cells |= {"hoverinfo": "text", "hovertext": hovers}
    cells |= {"text": words, "texttemplate": "%{text}", "textfont": {"color": "black"}}
    caption += " The numbers are percentages. A dash means that even a blend of 50% may pass."
    return Figure(
        "blend-limits", title, caption, _matrix(cells, names, "Added class", "Main class")
    )


def _matrix(cells: draw.Trace, names: Sequence[str], columns: str, rows: str) -> Plot:
    side = min(630, 170 + 26 * len(names))
    across = named_rows(names, columns) | {"range": [-0.5, len(names) - 0.5]}
    longest_name = min(LONGEST_LABEL, max(map(len, names)))
    width = min(WIDTH, side + 120 + 6 * longest_name)
    return plot(Panel([cells], across, named_rows(names, rows), side), width=width)


def acceptance(names: np.ndarray, labels: np.ndarray, strangeness: np.ndarray, own: str) -> Figure:
    """The spectra of the class `own`, and of any other materials, against its limit."""
    rows = sample_rows(MOST_DOTS, labels)
    names, labels, strangeness = names[rows], labels[rows], strangeness[rows]
    materials = sorted(set(labels.tolist()), key=lambda name: (name != own, name))
    offsets = np.random.default_rng(0).uniform(-0.3, 0.3, len(rows))
    traces = []
    for number, material in enumerate(materials):
        these = labels == material
        hovers = [text(name) for name in names[these]]
        dots = {"color": draw.BLUE if material == own else draw.RED, "size": 6, "opacity": 0.7}
        traces.append(draw.points(strangeness[these], number + offsets[these], hovers, marker=dots))
    dashed = {"color": draw.INK, "width": 1.5, "dash": "dash"}
    limit = draw.line([1, 1], [-0.5, len(materials) - 0.5], "The limit", draw.INK, line=dashed)
    traces.append(limit | draw.keyed("acceptance limit", -1))
    height = max(120, draw.rows_height(len(materials), 44))
    return Figure(
        "acceptance",
        "The acceptance limit",
        "Each dot is a spectrum that the model had not seen. Strangeness is the distance from the "
        "class: 0 for a typical genuine spectrum, and 1 at the limit. Spectra to the left of the "
        "limit pass.",
        plot(Panel(traces, titled("Strangeness"), draw.named_rows(materials), height), width=760),
    )


def accuracies(performances: Mapping[str, tuple[Performance, Performance]]) -> Figure:
    """Each method's calibration and prediction."""
    fitted = [calibration for calibration, _ in performances.values()]
    held_out = [prediction for _, prediction in performances.values()]
    rows = np.arange(len(performances))
    x = np.array([result.accuracy for result in held_out])
    low, high = np.transpose([result.interval for result in held_out])
    whiskers = {"array": high - x, "arrayminus": x - low, "thickness": 1.2, "color": draw.BLUE}
    hovers = [f"{result.accuracy:.1%} ({interval(result)})" for result in held_out]
    seen = np.array([result.accuracy for result in fitted])
    ring = {"symbol": "circle-open", "color": "#777777", "size": 9}
    traces = [
        draw.points(x, rows, hovers, marker=draw.marker(0, 9), error_x=whiskers)
        | draw.keyed("held out, with 95% interval", 0),
        draw.points(seen, rows, [f"{share:.1%}" for share in seen], marker=ring)
        | draw.keyed("calibration", 1),
    ]
    names = [draw.printed(name) for name in performances]
    up = named_rows(names) | {"showgrid": True, "gridcolor": "#eeeeee"}
    return Figure(
        "accuracies",
        "Accuracy of each method",
        "All methods were tested on the same folds. If the calibration accuracy is far above the "
        "held-out accuracy, the method is overfitted.",
        plot(
            Panel(traces, percent_axis("Accuracy"), up, draw.rows_height(len(rows), 28)), width=760
        ),
    )


def permutations(test: PermutationTest) -> Figure:
    counts, edges = np.histogram(test.shuffled, np.linspace(0, 1, 51))
    chance = {"type": "bar", "x": edges[:-1] + 0.01, "y": counts, "marker": {"color": draw.GREY}}
    found = draw.line([test.accuracy] * 2, [0, counts.max()], f"{test.accuracy:.1%}", draw.RED, 3)
    traces = [chance | draw.keyed("shuffled labels", 0), found | draw.keyed("true labels", 1)]
    panel = Panel(
        traces,
        percent_axis("Accuracy", range=[0, 1.02]),
        titled("Shuffles", rangemode="tozero"),
        200,
    )
    caption = (
        "If the accuracy is not due to chance, the orange line is to the right of all grey bars. "
        "Each value is from one round of validation, so it can differ from the accuracy above."
    )
    return Figure("permutations", "Permutation test", caption, plot(panel, width=680))


def drivers(model: Model, ensemble: EnsembleClassifier) -> Figure:
    profiles = model.identifier.profiles
    drops = region_drops(model, ensemble)
    relative = drops.clip(0) / np.maximum(drops.max(axis=1, keepdims=True), 1e-12)
    height = draw.rows_height(len(drops), 22)
    cells = {
        "type": "heatmap",
        "x": np.linspace(profiles.axis[0], profiles.axis[-1], drops.shape[1]),
        "z": relative,
        "zmin": 0,
        "zmax": 1,
        "ygap": 1,
        "colorscale": [[0, "white"], [0.5, "#8dbfdd"], [1, "#003a63"]],
        "hovertext": [[text(name)] * drops.shape[1] for name in model.classes],
        "hovertemplate": "%{hovertext}<br>around %{x:.4~g}: %{z:.2f}<extra></extra>",
        "colorbar": {
            "thickness": 10,
            "outlinewidth": 0,
            "len": min(height, 200),
            "lenmode": "pixels",
            "y": 0,
            "ypad": 0,
            "yanchor": "bottom",
            "tickvals": [0, 1],
        },
    }
    above = Mean(model.intake.axis, model.intake.typical, profiles.unit).panel()
    return Figure(
        "drivers",
        "The regions that matter for each class",
        "A darker region matters more to the model for that class. To measure this, one region of "
        "the class's mean spectrum is replaced by the mean of all classes, and the fall in the "
        "class's score is recorded. It is not proof of a chemical cause.",
        plot(above, Panel([cells], above.x, named_rows(model.classes), height), right=44),
    )


def region_drops(model: Model, ensemble: EnsembleClassifier) -> np.ndarray:
    """Classes x regions, for the ensemble. Its outputs are used, as probabilities saturate."""
    chain, profiles = model.identifier.chain, model.identifier.profiles
    axis, means = profiles.axis, profiles.means
    affordable = int(np.clip(PROBES // len(means), 24, 60))
    count = max(2, min(len(axis) // 4, affordable))
    centres, step = np.linspace(axis[0], axis[-1], count, retstep=True)
    # The windows overlap smoothly and sum to 1. The first changes nothing.
    offsets = (axis - centres[:, None]) / step
    windows = np.cos(np.pi / 2 * offsets.clip(-1, 1)) ** 2
    windows = np.vstack([np.zeros_like(axis), windows])
    widths = np.diff(profiles.bin_starts, append=len(model.intake.axis))
    weights = ensemble.weights_
    scores: list[np.ndarray] = []
    for own in np.array_split(np.arange(len(means)), 1 + len(means) // 25):
        # Slopes are replaced, not values: an offset cut to a window would pass for a band.
        change = means.mean(axis=0) - means[own, None]
        slopes = np.diff(change, prepend=change[..., :1])
        change = np.cumsum(windows * slopes, axis=-1)
        shapes = means[own, None] + change - change.mean(axis=-1, keepdims=True)
        values = profiles.levels[1] + profiles.amplitudes[1] * shapes.reshape(-1, len(axis))
        on_full_axis = np.repeat(values, widths, axis=1)
        outputs = ensemble.outputs(chain.features.transform(on_full_axis))
        mixed = np.tensordot(weights, outputs, 1).reshape(len(own), len(windows), -1)
        scores.extend(mixed[np.arange(len(own)), :, own])
    return np.array([row[0] - row[1:] for row in scores])
