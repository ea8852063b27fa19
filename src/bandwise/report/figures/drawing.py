"""The look that all figures share: class styles, axes, and panels side by side."""

import html
import math
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from bandwise.report.elements import Plot
from bandwise.spectra.segments import segments

Trace = dict[str, Any]
Axis = dict[str, Any]

SAFE_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#333333")
"""Okabe and Ito's colours for colour-blind readers, without the yellow that paper loses."""
COLOURS = (*SAFE_COLOURS, "#882255", "#999933", "#4b2fa8", "#7a4a12", "#ee6677", "#14602e")
"""Past the safe ones, a class needs its symbol too."""
BLUE, RED, INK = COLOURS[0], COLOURS[1], COLOURS[6]
GREY = "#b5b5b5"

_SHAPES = ("circle", "square", "triangle-up", "diamond", "x", "triangle-down", "star", "cross")
_SHAPES_TOO = ("bowtie", "triangle-left", "hourglass", "triangle-right")
SYMBOLS = [shape + fill for fill in ("", "-open") for shape in (*_SHAPES, *_SHAPES_TOO)]
"""24 classes differ by symbol alone, and 312 by symbol and colour."""

WIDTH = 900
LONGEST_LABEL = 32
_PRINTED = {"kl": "K-L", "lssvm": "LS-SVM", "plsda": "PLS-DA", "pca": "PCA"}
_ACRONYMS = re.compile(r"\b(kl|lssvm|plsda|pca|simca|ssae|gb|svm|knn|cars|snv|msc)\b")
_KEY_STYLE = (
    "type",
    "name",
    "legendgroup",
    "mode",
    "orientation",
    "marker",
    "line",
    "fill",
    "fillcolor",
)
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


def text(words: object) -> str:
    """Users' words as Plotly must be given them, since it reads tags, fields and TeX in text."""
    return html.escape(str(words), quote=False).replace("{", "&#123;").replace("$", "&#36;")


def label(words: str, longest: int = LONGEST_LABEL) -> str:
    """The same for a legend or a tick. A long name keeps both ends, where names differ."""
    half = longest // 2
    return text(words if len(words) <= longest else f"{words[:half]}…{words[1 - half :]}")


def printed(option: str) -> str:
    """Methods, selectors and pretreatments as a paper would spell them."""
    return _ACRONYMS.sub(lambda word: _PRINTED.get(word[0], word[0].upper()), option)


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def marker(index: int, size: Any = 7) -> dict[str, Any]:
    symbol = SYMBOLS[index % len(SYMBOLS)]
    edge = {"width": 1.1 if symbol.endswith("open") else 0.5, "color": colour(index)}
    return {"color": colour(index), "symbol": symbol, "size": size, "line": edge}


def keyed(name: str, index: int) -> Trace:
    """What puts a trace in the legend: once for each `index`, and hidden or shown together."""
    return {"name": label(name), "legendgroup": str(index)}


def points(x: Any, y: Any, hover: Any, **style: Any) -> Trace:
    """A trace that shows `hover`, which is escaped already, and nothing else when pointed at."""
    shown = {"hoverinfo": "skip"} if hover is None else {"hoverinfo": "text", "hovertext": hover}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, **shown, **style}


def line(x: Any, y: Any, hover: Any, ink: str, width: float = 1.4, **style: Any) -> Trace:
    stroke = {"color": ink, "width": width, "simplify": False}  # or smooth bands get corners
    return points(x, y, hover, **{"mode": "lines", "line": stroke} | style)


def bars(lengths: np.ndarray, hovers: list[str], ink: str) -> Trace:
    """One for each of `named_rows`."""
    style = {"marker": {"color": ink}, "hoverinfo": "text", "hovertext": hovers}
    return {"type": "bar", "orientation": "h", "x": lengths, "y": np.arange(len(lengths)), **style}


def curves(
    axis: np.ndarray, rows: np.ndarray, hovers: Iterable[str], ink: str, width: float, **style: Any
) -> list[Trace]:
    """Spectra, with no line across a gap in the axis."""
    gaps = [part.start for part in segments(axis)[1:]]
    x = np.insert(axis, gaps, np.nan)
    ys = np.insert(np.atleast_2d(rows), gaps, np.nan, axis=1)
    return [
        line(
            x, y, hover, ink, width, hovertemplate=f"{hover}<br>%{{x:.5~g}}<extra></extra>", **style
        )
        for y, hover in zip(ys, hovers, strict=True)
    ]


def band(axis: np.ndarray, middle: np.ndarray, reach: np.ndarray, ink: str, **style: Any) -> Trace:
    """The shaded stretch within `reach` of a spectrum."""
    x = _outline(axis, axis, axis)
    y = _outline(axis, middle + reach, middle - reach)
    return line(x, y, None, ink, 0, fill="toself", fillcolor=faded(ink, 0.25), **style)


def _outline(axis: np.ndarray, upper: np.ndarray, lower: np.ndarray) -> np.ndarray:
    """Along `upper` and back along `lower`, once for each unbroken stretch of the axis."""
    loops = [np.r_[upper[part], lower[part][::-1], np.nan] for part in segments(axis)]
    return np.concatenate(loops)


def faded(ink: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(ink.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"


def titled(title: str, **settings: Any) -> Axis:
    return {"title": {"text": title, "standoff": 6}, **settings}


def spectral_axis(axis: np.ndarray, unit: str | None) -> Axis:
    """Wavenumbers run high to low. So does an undeclared axis that only they would span."""
    title = {"cm-1": "Wavenumber (cm<sup>-1</sup>)", "nm": "Wavelength (nm)"}.get(unit or "")
    backwards = unit == "cm-1" or (unit is None and axis[0] > 0 and axis[-1] > 2700)
    ends = [float(axis[0]), float(axis[-1])]
    return titled(
        title or "Position (unit not declared)",
        range=ends[::-1] if backwards else ends,
        tickformat="~f",
    )


def named_rows(names: Collection[str], title: str = "", margin: float = 0.5) -> Axis:
    """Names at 0, 1, 2 from the top. As categories, Plotly would read '01' as a number."""
    return titled(
        title,
        tickvals=list(range(len(names))),
        ticktext=[label(name) for name in names],
        range=[len(names) - 1 + margin, -margin],
    )


def percent_axis(title: str, **settings: Any) -> Axis:
    return titled(title, tickformat=".1~%", **settings)


def rows_height(count: int, each: int = 24) -> int:
    """Pixels for a panel with one row per name."""
    return max(90, count * (each if count <= 30 else 16))


@dataclass(frozen=True)
class Panel:
    traces: list[Trace]
    x: Axis
    y: Axis
    height: int = 320
    title: str = ""


def plot(
    *panels: Panel, columns: int = 1, width: int = WIDTH, left: int = 70, bottom: int = 50
) -> Plot:
    """Panels in rows of `columns`. In one column they touch, and share the lowest one's x axis."""
    stacked = columns == 1
    gap_x = 78 / (width - left)
    gap_y = 12 if stacked else 80
    heights = np.array([panel.height + gap_y for panel in panels[::columns]])
    total = int(heights.sum()) - gap_y
    step = (1 + gap_x) / columns
    data: list[Trace] = []
    layout: dict[str, Any] = {"annotations": []}
    for index, panel in enumerate(panels):
        row, column = divmod(index, columns)
        top = 1 - float(heights[:row].sum()) / total
        number = index + 1 if index else ""  # Plotly's axes are x, x2, x3 and so on
        x: Axis = {
            "domain": [column * step, min(1, (column + 1) * step - gap_x)],
            "anchor": f"y{number}",
        }
        y = {"domain": [max(0, top - panel.height / total), top], "anchor": f"x{number}"}
        if stacked and panel is not panels[-1]:
            x |= {"matches": f"x{len(panels)}", "showticklabels": False, "title": None}
        layout[f"xaxis{number}"] = _FRAME | panel.x | x
        layout[f"yaxis{number}"] = _FRAME | panel.y | y
        data += [trace | {"xaxis": f"x{number}", "yaxis": f"y{number}"} for trace in panel.traces]
        if panel.title:
            place = {"xref": f"x{number} domain", "yref": f"y{number} domain", "x": 0, "y": 1}
            anchors = {"xanchor": "left", "yanchor": "bottom", "showarrow": False}
            layout["annotations"].append({"text": f"<b>{panel.title}</b>", **place, **anchors})
    above = 24 if panels[0].title else 8
    keys = _legend(data)
    legend = _legend_height(keys, width - left)
    bottom = max(bottom, legend - total)  # Plotly cuts a legend at half the figure's height
    layout |= {
        "template": {"layout": {}},
        "width": width,
        "height": total + above + legend + bottom,
        "margin": {"l": left, "r": 20, "t": above + legend, "b": bottom},
        "font": {"family": "Arial, Helvetica, sans-serif", "size": 12, "color": INK},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "white", "bordercolor": INK, "font": {"color": INK}},
        "barmode": "stack",
        "showlegend": bool(legend),
        "legend": {
            "orientation": "h",
            "traceorder": "normal",
            "x": 0,
            "y": 1 + above / total,
            "yanchor": "bottom",
        },
    }
    unlisted = [trace | {"showlegend": False} for trace in data]
    return {"data": unlisted + keys, "layout": layout}


def _legend_height(keys: list[Trace], width: int) -> int:
    if not keys:
        return 0
    longest = max(len(key["name"]) for key in keys)
    per_row = max(1, width // (48 + 6 * longest))
    return 12 + 19 * math.ceil(len(keys) / per_row)


def _legend(data: list[Trace]) -> list[Trace]:
    """An empty trace for each group, whose mark can be read however small the group's own are."""
    keys: dict[str, Trace] = {}
    for trace in data:
        if "name" in trace and trace["legendgroup"] not in keys:
            key = {name: trace[name] for name in _KEY_STYLE if name in trace}
            if trace["type"] == "scatter" and "marker" in key:
                key["marker"] = key["marker"] | {"size": 8}
            if "line" in key and "fill" not in key:
                key["line"] = key["line"] | {"width": 2}
            keys[trace["legendgroup"]] = key | {"x": [None], "y": [None]}
    return list(keys.values())
