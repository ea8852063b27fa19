"""The default method's members, in a chemist's words."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from bandwise.classifiers.ensemble.classifier import EnsembleClassifier
from bandwise.classifiers.ensemble.views import View
from bandwise.report.elements import Table
from bandwise.verdicts.profiles import Profiles

_SETTINGS = {
    "members": "models combined:",
    "heaviest": "most weight on:",
    "views": "pretreatments combined:",
    "n_components": "components",
}
_CONTRASTS = {
    "unit": ", vector normalised",
    "root": ", with weak bands enlarged",
    "local": ", normalised region by region",
}


def settings_in_words(chosen: Mapping[str, Any]) -> dict[str, Any]:
    """What a fit chose. A window is left out, as it counts points that were averaged first."""
    settings = dict(chosen)
    if "heaviest" in settings:
        view = re.sub(r" over \d+ points", "", settings["heaviest"])
        settings["heaviest"] = view.replace("as measured", "no pretreatment")
    return {_SETTINGS.get(name, name): value for name, value in settings.items()}


def members_table(ensemble: EnsembleClassifier, profiles: Profiles) -> Table:
    names = [_pretreatment(member.view, profiles) for member in ensemble.members_]
    weights = pd.Series(ensemble.weights_).groupby(pd.Index(names, name="pretreatment"))
    table = weights.agg(models="size", weight="sum").sort_values("weight", ascending=False)
    return Table(
        "The pretreatments that the model combines",
        "The model is a weighted mean of several small models (least-squares SVMs). Each has its "
        "own pretreatment. Those that were right more often in training have more weight.",
        table.reset_index(),
        ["weight"],
    )


def _pretreatment(view: View, profiles: Profiles) -> str:
    if not view.derivative:
        return "SNV" if view.contrast == "snv" else "No pretreatment"
    order = "First" if view.derivative == 1 else "Second"
    width = float(f"{view.window * np.median(np.diff(profiles.axis)):.2g}")
    window = f"{width:g} {profiles.unit or 'axis units'}"
    return f"{order} derivative over {window}{_CONTRASTS.get(view.contrast, '')}"
