"""The orchid paper: KNN, SVM and SSAE on the full spectrum, and the first two on chosen bands."""

from typing import Any

import numpy as np
import pandas as pd

from bandwise.workflows.compare_result import Entry
from bandwise.workflows.papers.paper import Paper, PaperComparison, PaperTable

SYMBOLS = {"k": "K", "C": "c", "gamma": "g", "h1": "h1", "h2": "h2"}
"""The parameters that the paper lists, and its names for them."""
SELECTORS = {"pca-loading": "PCA-loading", "cars": "CARS", "ssae-gb": "SSAE-GB"}
SIDES = ("calibration", "prediction")


def _tables(result: PaperComparison) -> list[PaperTable]:
    return [_full_spectra(result), _chosen_bands(result)]


def _full_spectra(result: PaperComparison) -> PaperTable:
    rows = []
    for method in ORCHID.methods:
        entry = result.printed(method)
        for side in SIDES:
            accuracies = _accuracies(entry, side)
            rows.append(
                {"model": method.upper(), "set": side}
                | {f"fold {number}": share for number, share in enumerate(accuracies, start=1)}
                | {"mean": np.mean(accuracies)}
                | {"parameters": _parameters(entry) if side == SIDES[0] else ""}
            )
    frame = pd.DataFrame(rows)
    return PaperTable(
        1,
        "Discriminant models on full spectra",
        "Accuracy in each fold. Where the folds chose different parameters, each is given in turn.",
        frame,
        list(frame.select_dtypes("number")),
    )


def _chosen_bands(result: PaperComparison) -> PaperTable:
    rows = []
    for selector, printed_name in SELECTORS.items():
        for method in ORCHID.on_bands:
            entry = result.printed(method, selector)
            rows.append(
                {"selector": printed_name, "bands": entry.n_bands, "model": method.upper()}
                | {side: np.mean(_accuracies(entry, side)) for side in SIDES}
                | {"parameters": _parameters(entry)}
            )
    return PaperTable(
        2,
        "Discriminant models on the chosen bands",
        "Mean accuracy over the folds, and the median number of bands: each fold chooses its own.",
        pd.DataFrame(rows),
        SIDES,
    )


def _accuracies(entry: Entry, side: str) -> list[float]:
    return [getattr(fold, side).accuracy for fold in entry.folds]


def _parameters(entry: Entry) -> str:
    listed = [name for name in SYMBOLS if name in entry.folds[0].parameters]
    chosen = {name: [fold.parameters[name] for fold in entry.folds] for name in listed}
    return ", ".join(f"{SYMBOLS[name]} {_in_turn(values)}" for name, values in chosen.items())


def _in_turn(values: list[Any]) -> str:
    shown = values if len(set(values)) > 1 else values[:1]
    return "/".join(f"{value:.3g}" if value < 1 else f"{value:g}" for value in shown)


ORCHID = Paper(
    name="orchid",
    title="the orchid paper",
    pretreatment="none",
    split="cv",
    methods={"knn": {}, "svm": {"grid": "paper"}, "ssae": {"form": "paper"}},
    improved=("svm", "ssae"),
    selectors={"pca-loading": {}, "cars": {}, "ssae-gb": {"form": "paper"}},
    on_bands=("svm", "knn"),
    departures="The paper names no pretreatment, so its methods get none. Parameters and bands are "
    "chosen inside each fold, and replicates stay together. The paper gives no optimiser, epochs "
    "or penalty weights for the SSAE, and no rule for PCA-loading, so those are Bandwise's. "
    "SSAE-GB averages the size of each spectrum's gradient, as the signs cancel.",
    tables=_tables,
)
