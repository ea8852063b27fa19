"""Why one spectrum got its verdict: the spectrum beside the classes that the reason names."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from bandwise.model.claims import FAIL
from bandwise.model.model import Model
from bandwise.preprocessing.scatter import snv
from bandwise.report.elements import Plot
from bandwise.report.figures import drawing as draw
from bandwise.report.figures.drawing import Trace, spectral_axis, titled
from bandwise.report.figures.known_spectra import KnownView, known_views, training_range
from bandwise.report.figures.labels import text
from bandwise.report.figures.layout import Panel, plot
from bandwise.report.figures.spectra_figures import AFTER_SNV
from bandwise.verdicts.findings import AMBIGUOUS, IDENTIFIED, MIXTURE, UNKNOWN, UNUSABLE
from bandwise.verdicts.profiles import USUAL_SPREADS, Profiles

WIDTH = 860
OWN = "This spectrum"


class Shown(NamedTuple):
    """A class in the figure."""

    code: int
    name: str
    ink: str

    @property
    def key(self) -> Trace:
        return draw.keyed(self.name, self.code)


def how_to_read(verdicts: Iterable[str]) -> str:
    """What the figures of answers with these verdicts show."""
    given = set(verdicts)
    sentences = []
    if given - {UNUSABLE}:
        sentences.append(
            "The black line is the spectrum, after the model's correction for the instrument and "
            f"SNV. Each class is drawn as its mean ± {USUAL_SPREADS} standard deviations (SD)."
        )
    if UNKNOWN in given:
        sentences.append(
            "Yellow marks where an unknown spectrum differs most after SNV. A derivative can show "
            "other places. Genuine spectra can also go a little past the limit."
        )
    if UNUSABLE in given:
        sentences.append("An unusable spectrum is drawn as measured, beside the training spectra.")
    return " ".join(sentences)


def answer_plot(model: Model, answer: pd.Series, shape: np.ndarray | None) -> Plot:
    """The figure for one row of `identify` or `verify`.

    Parameters
    ----------
    model : Model
    answer : Series
        The row.
    shape : ndarray or None
        The row's entry in `BatchRecord.shapes`. Without one, only the classes are drawn.
    """
    profiles = model.identifier.profiles
    shape = np.full(len(profiles.axis), np.nan) if shape is None else np.asarray(shape, float)
    classes = _named_classes(model.classes, answer)
    if answer["verdict"] == UNUSABLE:
        return _unusable(model, classes, shape)
    is_unknown = answer["verdict"] == UNKNOWN
    panels = [_over_classes(profiles, classes, shape), _difference(profiles, classes, shape)]
    if is_unknown or len(classes) > 1:
        panels += _derivative(model, classes, shape, is_unknown)
    if is_unknown and np.isfinite(shape).any():
        panels[:2] = _with_region(panels[:2], profiles, classes[0].code, shape)
    return plot(*panels, width=WIDTH)


def _named_classes(names: list[str], answer: pd.Series) -> list[Shown]:
    """The class that was found comes first."""
    verdict, label = answer["verdict"], answer["label"]
    if pd.isna(label):
        return []
    roles = {
        label: {UNKNOWN: "Nearest: ", UNUSABLE: "Nearest: ", MIXTURE: "Main: "}.get(verdict, "")
    }
    if verdict == MIXTURE:
        roles[answer["mixed_with"]] = "Added: "
    if verdict == AMBIGUOUS:  # where a blend is suspected, the other class is not the runner-up
        others = [name for name in names if name != label and f"'{name}'" in answer["reason"]]
        roles |= dict.fromkeys(others, "")
    if answer.get("result") == FAIL:
        roles[label] = roles[label] or ("" if verdict == AMBIGUOUS else "Found: ")
        roles[answer["claim"]] = "Claimed: "
    if verdict == IDENTIFIED and len(roles) == 1:
        return [Shown(names.index(label), f"{label}: mean ± {USUAL_SPREADS} SD", draw.BLUE)]
    return [
        Shown(names.index(name), role + name, draw.colour(number))
        for number, (name, role) in enumerate(roles.items())
    ]


def _over_classes(profiles: Profiles, classes: list[Shown], shape: np.ndarray) -> Panel:
    traces = _with_bands(profiles, classes, shape, np.zeros_like(shape))
    return Panel(traces, spectral_axis(profiles.axis, profiles.unit), titled(AFTER_SNV), 130)


def _difference(profiles: Profiles, classes: list[Shown], shape: np.ndarray) -> Panel:
    traces = _with_bands(profiles, classes, shape, profiles.means[classes[0].code])
    up = titled("Difference<br>after SNV")
    return Panel(traces, spectral_axis(profiles.axis, profiles.unit), up, 110)


def _with_bands(
    profiles: Profiles, classes: list[Shown], shape: np.ndarray, zero: np.ndarray
) -> list[Trace]:
    axis, traces = profiles.axis, []
    for shown in classes:
        mean, reach = profiles.means[shown.code] - zero, profiles.spreads[shown.code]
        traces.append(draw.band(axis, mean, USUAL_SPREADS * reach, shown.ink, **shown.key))
        traces += draw.curves(axis, mean, [text(shown.name)], shown.ink, 1, **shown.key)
    return traces + _own(axis, shape - zero)


def _own(axis: np.ndarray, values: np.ndarray) -> list[Trace]:
    return draw.curves(axis, values, [OWN], draw.INK, 1.2, **draw.keyed(OWN, -1))


def _completed(shape: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """An end that was not measured follows the class mean, joined without a step."""
    differences, points = shape - mean, np.arange(len(shape))
    measured = np.isfinite(shape)
    if not measured.any():
        return mean
    return mean + np.interp(points, points[measured], differences[measured])


def _with_region(
    panels: list[Panel], profiles: Profiles, code: int, shape: np.ndarray
) -> list[Panel]:
    region, words = profiles.region(_completed(shape, profiles.means[code]), code)
    square = {"symbol": "square", "color": draw.MARKED, "line": {"color": "#b59a2a", "width": 1}}
    key = draw.points([None], [None], None, marker=square) | draw.keyed(words.capitalize(), -2)
    panels[-1].traces.append(key)
    return [replace(panel, shaded=[region]) for panel in panels]


def _derivative(
    model: Model, classes: list[Shown], shape: np.ndarray, is_unknown: bool
) -> list[Panel]:
    """The one in which the spectrum, or else the second class, is furthest from the first class.

    There is none if SNV shows more.
    """
    first, *others = classes
    profiles = model.identifier.profiles
    whole = _completed(shape, profiles.means[first.code])

    def distance(known: KnownView) -> float:
        if is_unknown:
            return known.excess(known.of(whole), first.code)
        return float(np.square(known.deviations(known.means[others[0].code], first.code)).mean())

    known = max(known_views(model), key=distance, default=None)
    if known is None or not known.view.derivative:
        return []
    axis, zero = profiles.axis, np.zeros_like(shape)
    key = draw.keyed("Usual limit of the class", -3)
    dashed = {"color": first.ink, "width": 1, "dash": "dash"}
    limits = [zero + known.limit, zero - known.limit]
    traces = draw.curves(axis, np.array(limits), ["Limit"] * 2, first.ink, 1, line=dashed, **key)
    traces += draw.curves(axis, zero, [text(first.name)], first.ink, 1, **first.key)
    for shown in others:
        mean = known.deviations(known.means[shown.code], first.code)
        traces += draw.curves(axis, mean, [text(shown.name)], shown.ink, 1.2, **shown.key)
    own = np.where(np.isnan(shape), np.nan, known.deviations(known.of(whole), first.code))
    traces += _own(axis, own)
    if is_unknown and (outside := np.abs(own) > known.limit).any():
        dots = draw.points(
            axis[outside], own[outside], None, marker={"color": "#c00000", "size": 4}
        )
        traces.append(dots | draw.keyed("Outside the limit", -4))
    order = "1st" if known.view.derivative == 1 else "2nd"
    up = titled(f"Difference in {order}<br>derivative (SD)")
    return [Panel(traces, spectral_axis(axis, profiles.unit), up, 130)]


def _unusable(model: Model, classes: list[Shown], values: np.ndarray) -> Plot:
    """Above, its scale beside that of the training spectra. Below, its shape alone."""
    profiles = model.identifier.profiles
    axis = profiles.axis
    low, high = training_range(model)
    usual = draw.band(axis, (low + high) / 2, (high - low) / 2, draw.MID_GREY)
    usual["line"]["width"] = 1  # or it would vanish beside a much stronger spectrum
    traces = [usual | draw.keyed("Training spectra", -5), *_own(axis, values)]
    up = titled((model.intake.kind or "value").capitalize())
    panels = [Panel(traces, spectral_axis(axis, profiles.unit), up, 170)]
    if classes:
        measured = np.isfinite(values)
        shape = values.copy()
        shape[measured] = snv(values[None, measured])[0] if measured.any() else []
        panels.append(_over_classes(profiles, classes, shape))
    return plot(*panels, width=WIDTH)
