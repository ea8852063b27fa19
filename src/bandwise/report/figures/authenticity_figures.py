"""One spectrum beside the classes that it was taken for, and the limit of a single class."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from bandwise.model.model import Model
from bandwise.report.elements import Figure, Plot
from bandwise.report.figures import drawing as draw
from bandwise.report.figures.drawing import Panel, plot, spectral_axis, text, titled
from bandwise.report.figures.spectra_figures import AFTER_SNV, over_class
from bandwise.spectra.sampling import sample_rows
from bandwise.verdicts.findings import MIXTURE
from bandwise.verdicts.profiles import Profiles

MOST_DOTS = 2000


def answer_plot(model: Model, answer: pd.Series, shape: np.ndarray) -> Plot:
    """For one row of answers that has a label. `shape` is as `Profiles.shapes` gives it."""
    profiles, label = model.identifier.profiles, answer["label"]
    if answer["verdict"] != MIXTURE:
        return over_class(profiles, model.classes.index(label), label, shape)
    pair = {name: model.classes.index(name) for name in (label, answer["mixed_with"])}
    return between_classes(profiles, pair, shape)


def between_classes(profiles: Profiles, pair: Mapping[str, int], shape: np.ndarray) -> Plot:
    """A mixture with its main and its added class. Below, all three less the main class."""
    axis, across = profiles.axis, spectral_axis(profiles.axis, profiles.unit)
    main, added = profiles.means[list(pair.values())]
    spectra = zip(
        [*pair, "This spectrum"], (main, added, shape), (draw.BLUE, draw.RED, draw.INK), strict=True
    )
    above, below = [], []
    for number, (name, values, ink) in enumerate(spectra):
        key = draw.keyed(name, number)
        above += draw.curves(axis, values, [text(name)], ink, 1.1, **key)
        below += draw.curves(axis, values - main, [text(name)], ink, 1.1, **key)
    return plot(
        Panel(above, across, titled(AFTER_SNV), 130),
        Panel(below, across, titled("Less the main class"), 130),
        width=860,
    )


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
        "Each dot is one test of a spectrum that the model had not seen. Strangeness is 0 for a "
        "typical genuine spectrum. Those to the left of the limit pass.",
        plot(Panel(traces, titled("Strangeness"), draw.named_rows(materials), height), width=760),
    )
