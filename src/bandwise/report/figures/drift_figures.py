"""Strangeness, shift and noise over time, against a model's limits."""

import numpy as np

from bandwise.report.elements import Figure
from bandwise.report.figures import drawing as draw
from bandwise.report.figures.drawing import titled
from bandwise.report.figures.labels import text
from bandwise.report.figures.layout import Panel, plot
from bandwise.verdicts.drift import WARNING, Drift, Gauge

MOST_DOTS = 1500


def drift_chart(drift: Drift) -> Figure:
    caption = (
        "Each dot is a sample on the day of its measurement. Strangeness is the distance from the "
        "known classes: above its limit, a sample is rejected. The limits of shift and noise are "
        "the most that the model was made for."
    )
    if len(drift.readings) > MOST_DOTS:
        caption += f" {MOST_DOTS:,} of {len(drift.readings):,} are drawn."
    panels = [_panel(drift, gauge) for gauge in drift.gauges]
    return Figure("drift", "The measurements over time", caption, plot(*panels, width=860))


def _panel(drift: Drift, gauge: Gauge) -> Panel:
    count = len(drift.readings)
    shown = drift.readings.iloc[np.linspace(0, count - 1, min(count, MOST_DOTS)).astype(int)]
    times = shown["time"].dt.strftime("%Y-%m-%d %H:%M:%S").tolist()
    hovers = [text(name) for name in shown["name"]]
    dots = {"color": draw.BLUE, "size": 5, "opacity": 0.6}
    traces = [draw.points(times, shown[gauge.name].to_numpy(), hovers, marker=dots)]

    warning = gauge.usual + WARNING * (gauge.limit - gauge.usual)
    for name, level, dash in (("Limit", gauge.limit, "dash"), ("Warning level", warning, "dot")):
        style: draw.Trace = {
            "line": {"color": draw.INK, "width": 1, "dash": dash},
            "legendgroup": name,
        }
        for y in (level, -level) if gauge.two_sided else (level,):
            ends = [times[0], times[-1]]
            traces.append(draw.line(ends, [y, y], None, draw.INK, name=name, **style))

    if drift.testable:
        drifting = gauge in drift.drifting
        name, ink = ("Drifting", draw.RED) if drifting else ("Median", draw.INK)
        for part in (drift.first, drift.latest):
            ends = [f"{time:%Y-%m-%d %H:%M:%S}" for time in part["time"].iloc[[0, -1]]]
            median = [float(part[gauge.name].median())] * 2
            key = {"name": name, "legendgroup": name, "mode": "lines+markers"}
            bar = {"symbol": "line-ew", "size": 16, "line": {"color": ink, "width": 2.5}}
            traces.append(draw.line(ends, median, None, ink, 2.5, marker=bar, **key))
    title = gauge.name.capitalize() + (f"<br>({gauge.unit})" if gauge.unit else "")
    return Panel(traces, titled("Measured", type="date"), titled(title), 140)
