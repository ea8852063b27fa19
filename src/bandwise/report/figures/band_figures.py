"""Which bands were chosen, why, and what they are worth."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from bandwise.report.elements import Figure
from bandwise.report.figures import drawing as draw
from bandwise.report.figures.drawing import Trace, named_rows, percent_axis, titled
from bandwise.report.figures.labels import text
from bandwise.report.figures.layout import Panel, plot
from bandwise.report.figures.spectra_figures import Mean
from bandwise.spectra.assignments import assignment
from bandwise.workflows.select_result import CONTROL, FULL

IMPORTANCE = {
    "ssae-gb": "The size of the auto-encoder's gradient with respect to the spectrum",
    "cars": "The share of the rounds in which each point was kept",
    "pca-loading": "The size of the leading PCA loadings",
    "forward": "The square root of the most that each point could explain at any step",
}


def chosen_bands(
    mean: Mean,
    bands: Mapping[str, np.ndarray],
    caption: str,
    shaded: Sequence[tuple[float, float]] = (),
) -> Figure:
    """`bands` holds each selector's positions, and `shaded` stretches of the axis to mark."""
    above = mean.panel(200)
    rows = []
    for index, (name, positions) in enumerate(bands.items()):
        lift = 0.05 * index * np.ptp(mean.values)  # or one selector's marks would hide another's
        heights = np.interp(positions, mean.axis, mean.values) + lift
        dots = draw.points(
            positions, heights, _hovers(positions, mean.unit), marker=draw.marker(index, 6)
        )
        above.traces.append(dots | draw.keyed(draw.printed(name), index))
        tick = {
            "symbol": "line-ns-open",
            "size": 16,
            "color": draw.colour(index),
            "line": {"width": 1.5},
        }
        rows.append(
            dots | {"y": np.full(len(positions), index), "marker": tick, "legendgroup": str(index)}
        )
    names = named_rows(
        [f"{draw.printed(name)} ({len(positions)})" for name, positions in bands.items()]
    )
    below = Panel(rows, above.x, names, 10 + 32 * len(bands))
    figure = plot(*(replace(panel, shaded=shaded) for panel in (above, below)))
    return Figure("bands", "The chosen bands over the mean spectrum", caption, figure)


def importance(mean: Mean, name: str, curve: np.ndarray, bands: np.ndarray) -> Figure:
    """`bands` are column numbers."""
    axis = mean.axis
    above = mean.panel()
    digits = 0 if np.ptp(axis) > 100 else 2
    ranked = bands[np.argsort(-curve[bands], kind="stable")]
    labels = [(axis[band], 1, f"{axis[band]:.{digits}f}") for band in ranked]
    # The labels stand in a row above the curve, and a thin line leads up from each band.
    leads = np.column_stack([curve[bands], np.ones(len(bands)), np.full(len(bands), np.nan)])
    traces = [
        draw.line(np.repeat(axis[bands], 3), leads.ravel(), None, draw.GREY, 0.6),
        *draw.curves(axis, curve, ["Importance"], draw.BLUE, 1),
        draw.points(
            axis[bands], curve[bands], _hovers(axis[bands], mean.unit), marker=draw.marker(1, 5)
        ),
    ]
    up = titled("Importance", range=[0, 1.2], tickvals=[0, 0.25, 0.5, 0.75, 1])
    figure = plot(above, Panel(traces, above.x, up, 260, labels=labels))
    return Figure(
        f"importance-{name}",
        f"Importance by {draw.printed(name)}, with the chosen bands",
        f"{IMPORTANCE[name]}, scaled to 1. The {len(bands)} bands are marked. Point at a mark "
        "to see its position.",
        figure,
    )


def accuracy_by_count(table: pd.DataFrame) -> Figure:
    """`table` has the columns selector, n_bands, accuracy, low and high."""
    is_full = table["selector"] == FULL
    full = table[is_full].iloc[0]
    curves = table[~is_full]
    ends = np.array([curves["n_bands"].min() / 1.15, curves["n_bands"].max() * 1.15])
    level = [full["accuracy"]] * 2
    limits = np.repeat([full["low"], full["high"]], 2)
    traces: list[Trace] = [
        draw.line(ends, level, f"{FULL}: {level[0]:.1%}", draw.INK, 1) | draw.keyed(FULL, -1),
        draw.line(np.r_[ends, ends[::-1]], limits, None, draw.INK, 0, legendgroup="-1")
        | {"fill": "toself", "fillcolor": draw.faded(draw.INK, 0.1)},
    ]
    for index, (name, curve) in enumerate(curves.groupby("selector", sort=False)):
        hovers = [
            f"{name}, {row.n_bands} bands<br>{row.accuracy:.1%} ({row.low:.1%} to {row.high:.1%})"
            for row in curve.itertuples()
        ]
        ink, dash = ("#777777", "dash") if name == CONTROL else (draw.colour(index), "solid")
        dots = draw.marker(index) | {"color": ink, "line": {"width": 0}}
        trace = draw.points(curve["n_bands"].to_numpy(), curve["accuracy"].to_numpy(), hovers)
        trace |= {
            "mode": "lines+markers",
            "marker": dots,
            "line": {"color": ink, "width": 1.5, "dash": dash},
        }
        traces.append(trace | draw.keyed(draw.printed(name), index))
    ticks = np.unique(curves["n_bands"]).tolist()
    across = titled("Bands", type="log", tickvals=ticks, range=np.log10(ends).tolist())
    return Figure(
        "accuracy-by-count",
        "Accuracy against the number of bands",
        "The bands are chosen again in each fold. A selector is useful where it is above the line "
        "for evenly spaced bands. The grey area is the 95% interval for the full spectrum.",
        plot(Panel(traces, across, percent_axis("Held-out accuracy")), width=760),
    )


def _hovers(positions: np.ndarray, unit: str | None) -> list[str]:
    return [
        f"{position:.5g} {unit or ''}<br>{text(assignment(position, unit))}"
        for position in positions
    ]
