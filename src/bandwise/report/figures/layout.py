"""From panels to a Plotly figure, which is laid out for several widths. The page picks one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bandwise.report.elements import Plot
from bandwise.report.figures.drawing import INK, MARKED, Axis, Trace
from bandwise.report.figures.labels import LONGEST_LABEL, short_names, text

WIDTH = 900
NARROWER = (760, 620, 440, 300)
"""Each layout also serves the widths up to the next."""

# In pixels.
LETTER = 6.4
LINE = 13
LEFT, RIGHT, BOTTOM = 62, 20, 50
GAP_X, GAP_Y, GAP_STACKED = 72, 80, 12
NARROWEST_PANEL = 125

Layout = dict[str, Any]

_KEY_STYLE = ("type", "legendgroup", "mode", "orientation", "marker", "line", "fill", "fillcolor")
_FRAME = {
    "showline": True,
    "mirror": True,
    "linecolor": INK,
    "ticks": "outside",
    "ticklen": 4,
    "showgrid": False,
    "gridcolor": "#cfcfcf",
    "zeroline": False,
    "automargin": True,
    "exponentformat": "power",
}


@dataclass(frozen=True)
class Panel:
    """An axis may hold `names`, which become its ticks at 0, 1, 2 and so on."""

    traces: list[Trace]
    x: Axis
    y: Axis
    height: int = 320
    title: str = ""
    labels: Sequence[tuple[float, float, str]] = ()
    """Upright words above some points, the most important first. Those that fit are shown."""
    shaded: Sequence[tuple[float, float]] = ()
    """Stretches of the x axis to mark."""


def plot(*panels: Panel, columns: int = 1, width: int = WIDTH, right: int = RIGHT) -> Plot:
    """Panels in rows of `columns`. In one column they touch, and share the lowest one's x axis."""
    data: list[Trace] = []
    layout: Layout = {
        "template": {"layout": {"plot_bgcolor": "white"}},  # Python fills in an empty one
        "font": {"family": "Arial, Helvetica, sans-serif", "size": 12, "color": INK},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "white", "bordercolor": INK, "font": {"color": INK}},
        "barmode": "stack",
        "legend": {"orientation": "h", "traceorder": "normal", "x": 0, "yanchor": "bottom"},
        "shapes": [],
    }
    for index, panel in enumerate(panels):
        x, y = f"x{_number(index)}", f"y{_number(index)}"
        across, up = _FRAME | panel.x | {"anchor": y}, _FRAME | panel.y | {"anchor": x}
        if columns == 1 and panel is not panels[-1]:
            across |= {"matches": f"x{len(panels)}", "showticklabels": False, "title": None}
        for letter, axis in (("x", across), ("y", up)):
            axis.pop("names", None)
            layout[f"{letter}axis{_number(index)}"] = axis
        data += [trace | {"xaxis": x, "yaxis": y, "showlegend": False} for trace in panel.traces]
        layout["shapes"] += [_shade(low, high, x, y) for low, high in panel.shaded]
    keys = _legend(data)
    layout["showlegend"] = bool(keys)

    widths = [width, *(narrower for narrower in NARROWER if narrower < width)]
    full, *narrower = (_sizes(panels, columns, keys, each, right) for each in widths)
    for name, value in full.items():
        layout[name] = layout.get(name, {}) | value if isinstance(value, dict) else value
    return {"data": data + keys, "layout": layout, "narrower": narrower}


def _number(index: int) -> str:
    """Plotly's axes are x, x2, x3 and so on."""
    return str(index + 1) if index else ""


def _sizes(
    panels: Sequence[Panel], columns: int, keys: list[Trace], width: int, right: int
) -> Layout:
    """All of the layout that depends on the width."""
    gap_y = GAP_STACKED if columns == 1 else GAP_Y
    longest = min(LONGEST_LABEL, width // 20)
    left = max(_left_margin(panel.y, longest) for panel in panels)
    inner = width - left - right
    narrowest = max(NARROWEST_PANEL, 3 * panels[0].height // 5)
    columns = max(1, min(columns, (inner + GAP_X) // (narrowest + GAP_X)))
    panel_width = (inner + GAP_X) / columns - GAP_X
    heights = np.array([_height(panel, panel_width) for panel in panels[::columns]])
    total = int((heights + gap_y).sum()) - gap_y
    titles = short_names((panel.title for panel in panels), int((panel_width + right) / 7))

    sizes: Layout = {"annotations": []}
    bottom = BOTTOM
    for index, (panel, title) in enumerate(zip(panels, titles, strict=True)):
        row, column = divmod(index, columns)
        start = column * (panel_width + GAP_X) / inner
        top = 1 - float((heights[:row] + gap_y).sum()) / total
        across: Axis = {"domain": [start, min(1, start + panel_width / inner)]}
        up: Axis = {"domain": [max(0, top - heights[row] / total), top]}
        if "names" in panel.y:
            up |= _named_ticks(panel.y["names"], longest, heights[row])
        if "names" in panel.x:
            ticks, bottom = _named_columns(panel.x["names"], longest, panel_width)
            across |= ticks
        elif panel.x.get("type") == "log" and "tickvals" in panel.x:
            places = np.log10(panel.x["tickvals"])
            fitting = _apart(places, 26 * np.ptp(places) / (0.85 * panel_width))
            across["tickvals"] = [panel.x["tickvals"][tick] for tick in fitting]
        number = _number(index)
        sizes |= {f"xaxis{number}": across, f"yaxis{number}": up}
        sizes["annotations"] += [_title(title, number)] if title else []
        sizes["annotations"] += _labels(panel, number, panel_width)

    above = 24 if panels[0].title else 8
    legend = _legend_height(keys, inner)
    bottom = max(bottom, legend - total)  # Plotly cuts a legend at half the figure's height
    return sizes | {
        "width": width,
        "height": total + above + legend + bottom,
        "margin": {"l": left, "r": right, "t": above + legend, "b": bottom},
        "legend": {"y": 1 + above / total},
    }


def _left_margin(axis: Axis, longest: int) -> int:
    letters = max(map(len, short_names(axis.get("names", [""]), longest)))
    title = 24 if axis["title"]["text"] else 0
    return max(LEFT, int(LETTER * letters) + 10 + title)


def _height(panel: Panel, width: float) -> int:
    """A matrix stays square, as long as its rows can be read."""
    if "names" not in panel.x:
        return panel.height
    return min(panel.height, max(int(width), LINE * len(panel.y["names"])))


def _named_ticks(names: Sequence[str], longest: int, length: float) -> Axis:
    size = min(12, max(4, int(length / len(names) / 1.15)))
    return {"ticktext": list(map(text, short_names(names, longest))), "tickfont": {"size": size}}


def _named_columns(names: Sequence[str], longest: int, width: float) -> tuple[Axis, int]:
    """Ticks that lie flat, slant or stand, as there is room; and the margin that they need."""
    ticks = _named_ticks(names, longest, width)
    each = width / len(names)
    length = LETTER * ticks["tickfont"]["size"] / 12 * max(map(len, short_names(names, longest)))
    if length + 6 <= each:
        return ticks | {"tickangle": 0}, BOTTOM
    if each >= 1.6 * LINE:
        return ticks | {"tickangle": -45}, BOTTOM + int(0.7 * length)
    return ticks | {"tickangle": -90}, BOTTOM + int(length)


def _apart(places: np.ndarray, distance: float) -> list[int]:
    """The numbers of the places that are not too near an earlier one that was kept."""
    kept: list[int] = []
    for index, place in enumerate(places):
        if (np.abs(places[kept] - place) >= distance).all():
            kept.append(index)
    return kept


def _labels(panel: Panel, number: str, width: float) -> list[Layout]:
    if not panel.labels:
        return []
    places = np.array([x for x, _, _ in panel.labels])
    fitting = [panel.labels[n] for n in _apart(places, LINE * np.ptp(panel.x["range"]) / width)]
    style = {"xref": f"x{number}", "yref": f"y{number}", "showarrow": False, "font": {"size": 10}}
    style |= {"textangle": -90, "yanchor": "bottom", "yshift": 4}
    return [style | {"x": x, "y": y, "text": words} for x, y, words in fitting]


def _title(title: str, number: str) -> Layout:
    place = {"xref": f"x{number} domain", "yref": f"y{number} domain", "x": 0, "y": 1}
    anchors = {"xanchor": "left", "yanchor": "bottom", "showarrow": False}
    return {"text": f"<b>{text(title)}</b>", **place, **anchors}


def _shade(low: float, high: float, x: str, y: str) -> Layout:
    place = {"xref": x, "x0": low, "x1": high, "yref": f"{y} domain", "y0": 0, "y1": 1}
    return {"type": "rect", "layer": "below", "fillcolor": MARKED, "line": {"width": 0}, **place}


def _legend_height(keys: list[Trace], width: int) -> int:
    if not keys:
        return 0
    widths = [48 + 6 * len(key["name"]) for key in keys]
    per_row = len(keys) if sum(widths) <= width else max(1, width // max(widths))
    return 12 + 19 * math.ceil(len(keys) / per_row)


def _legend(data: list[Trace]) -> list[Trace]:
    """An empty trace for each group, whose mark can be read however small the group's own are.

    The names in `data` become those that the legend shows.
    """
    named = [trace for trace in data if "name" in trace]
    keys: dict[str, Trace] = {}
    for trace, name in zip(named, short_names(trace["name"] for trace in named), strict=True):
        trace["name"] = text(name)
        if trace["legendgroup"] not in keys:
            keys[trace["legendgroup"]] = _key(trace)
    return list(keys.values())


def _key(trace: Trace) -> Trace:
    key = {name: trace[name] for name in _KEY_STYLE if name in trace}
    if trace["type"] == "scatter" and "marker" in key:
        key["marker"] = key["marker"] | {"size": 8}
    if "line" in key and "fill" not in key:
        key["line"] = key["line"] | {"width": 2}
    return key | {"name": trace["name"], "x": [None], "y": [None]}
