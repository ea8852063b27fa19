"""The look that all figures share: colours, symbols, traces and axes."""

import re
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np

from bandwise.spectra.segments import segments

Trace = dict[str, Any]
Axis = dict[str, Any]

SAFE_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#333333")
"""Okabe and Ito's colours for colour-blind readers, without the yellow that paper loses."""
COLOURS = (*SAFE_COLOURS, "#882255", "#999933", "#4b2fa8", "#7a4a12", "#ee6677", "#14602e")
"""Past the safe ones, a class needs its symbol too."""
BLUE, RED, INK = COLOURS[0], COLOURS[1], COLOURS[6]
GREY, MID_GREY = "#b5b5b5", "#777777"
MARKED = "#fcefb4"
"""The yellow behind a region that the text names."""

_SHAPES = ("circle", "square", "triangle-up", "diamond", "x", "triangle-down", "star", "cross")
_SHAPES_TOO = ("bowtie", "triangle-left", "hourglass", "triangle-right")
SYMBOLS = [shape + fill for fill in ("", "-open") for shape in (*_SHAPES, *_SHAPES_TOO)]
"""24 classes differ by symbol alone, and 312 by symbol and colour."""

_PRINTED = {"kl": "K-L", "lssvm": "LS-SVM", "plsda": "PLS-DA", "pca": "PCA"}
_ACRONYMS = re.compile(r"\b(kl|lssvm|plsda|pca|simca|ssae|gb|svm|knn|cars|snv|msc)\b")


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
    return {"name": name, "legendgroup": str(index)}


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
        names=list(names),
        range=[len(names) - 1 + margin, -margin],
    )


def percent_axis(title: str, **settings: Any) -> Axis:
    return titled(title, tickformat=".1~%", **settings)


def rows_height(count: int, each: int = 24) -> int:
    """Pixels for a panel with one row per name."""
    return max(90, count * (each if count <= 30 else 16))
