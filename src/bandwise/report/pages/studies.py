"""The reports of `compare` and `select`."""

from collections.abc import Iterator

import numpy as np

from bandwise.model.recipe import Recipe
from bandwise.report.elements import Element, Heading, Report, Table, in_words
from bandwise.report.figures import band_figures, validation_figures
from bandwise.report.figures.spectra_figures import Mean, data_section
from bandwise.report.pages import answers
from bandwise.report.pages.method_sections import ASSIGNMENTS, method_section
from bandwise.report.pages.record import data_record, short, size
from bandwise.utils.versions import versions
from bandwise.utils.wording import counted, listed
from bandwise.validation.metrics import Performance
from bandwise.workflows.compare_result import Comparison, Entry
from bandwise.workflows.select_result import Selection

_SHORT = {
    "calibration_accuracy": "calibration",
    "balanced_accuracy": "balanced",
    "n_bands": "bands",
}


def comparison_report(result: Comparison) -> Report:
    best, spectra = result.best, result.spectra
    table = result.table.reset_index().drop(columns=["method", "selector", "p_value"])
    table["interval"] = [answers.interval(entry.prediction) for entry in result.entries]
    table = table.astype({"n_bands": float}).dropna(axis=1, how="all").round({"seconds": 1})
    overview = Table(
        "The methods",
        "Calibration is the accuracy on the spectra that a fit has seen, and accuracy that on the "
        "others. Seconds are processor time, over all folds.",
        table.rename(columns=_SHORT | {"interval": "95% interval"}),
    )
    return Report(
        f"Methods compared on {short(spectra.source)}",
        size(spectra),
        {
            f"by {best.name}, the highest; 95% interval {answers.interval(best.prediction)}": (
                f"{best.prediction.accuracy:.1%}"
            )
        },
        {
            "Which is best, and how sure is that?": result.conclusion,
            "How were they tested?": result.design,
            "Which classes get confused?": _confusions(best.name, best.prediction),
            "Which samples should be checked?": _missed_by_all(
                [e.prediction for e in result.entries]
            ),
        },
        overview,
        _comparison_details(result, overview),
        result.notes,
        data_record(spectra)
        | {"Split": result.design, "Seed": best.recipe.seed, "Versions": versions()},
    )


def selection_report(result: Selection) -> Report:
    spectra, recipe = result.spectra, result.recipe
    *kept, tested, alone = result.conclusion.splitlines()
    best = result.choices[name := _best_selector(result)]
    overview = Table(
        "The bands",
        f"Frequency is the share of folds that chose the band too. {ASSIGNMENTS}",
        result.bands.round({"importance": 2}),
        ["frequency"],
    )
    count = counted(len(best.bands), "band")
    steady = {
        selector: f"{(rows['frequency'] >= 0.5).sum()} of {len(rows)}"
        for selector, rows in result.bands.groupby("selector", sort=False)
    }
    rounds = result.full.rounds
    return Report(
        f"Bands selected from {short(spectra.source)}",
        size(spectra),
        {
            f"with {count} by {name}": f"{best.performance.accuracy:.1%}",
            "with as many evenly spaced": f"{best.control.accuracy:.1%}",
            "with the full spectrum": f"{result.full.accuracy:.1%}",
        },
        {
            "How accurate are the bands?": "\n".join([*kept, tested]),
            "How sure is the choice?": "Bands that half of the folds or more chose as well: "
            f"{in_words(steady)}. The others depend on which samples were measured.",
            "Can they be measured alone?": alone,
            "Which classes get confused?": _confusions(name, best.performance),
            "Which samples should be checked?": _missed_by_all([result.full, best.performance]),
        },
        overview,
        _selection_details(result, overview),
        result.notes,
        data_record(spectra)
        | {
            "Split": answers.cross_validation(len(result.splits) // rounds, rounds),
            "Seed": recipe.seed,
            "Classifier": recipe.method,
            "Pretreatment": recipe.pretreatment,
            "Versions": versions(),
        },
    )


def _comparison_details(result: Comparison, overview: Table) -> Iterator[Element]:
    best, spectra = result.best, result.spectra
    yield Heading("How they did")
    yield validation_figures.accuracies(
        {e.name: (e.calibration, e.prediction) for e in result.entries}
    )
    yield overview
    yield validation_figures.confusion(best.prediction, f"Confusion matrix of {best.name}")
    yield Table("Per class", answers.PER_CLASS, result.per_class)
    folds = result.per_fold.drop(columns="seconds").rename(columns=_SHORT)
    yield Table("Per fold", "With the parameters that each fit chose for itself.", folds)
    if result.split != "cv":
        yield Table("The split", "What lies on each side of it.", result.counts.reset_index())
    bands = {e.recipe.select: e.folds[0].bands for e in result.entries if e.recipe.select}
    if chosen := {name: positions for name, positions in bands.items() if positions is not None}:
        yield Heading("The chosen bands")
        yield band_figures.chosen_bands(Mean.of(spectra), chosen, "As chosen in the first fold.")
    pretreated = max(result.entries, key=lambda entry: len(entry.chain.features.steps))
    yield from data_section(spectra, pretreated.chain.features, pretreated.recipe.pretreatment)
    drawn: dict[str, Entry] = {}
    for entry in sorted(result.entries, key=lambda entry: entry.recipe.select is not None):
        drawn.setdefault(entry.recipe.method, entry)
    for entry in drawn.values():
        yield from method_section(entry.chain, spectra, result.splits[0][0])


def _selection_details(result: Selection, overview: Table) -> Iterator[Element]:
    mean, agreement = Mean.of(result.spectra), result.agreement
    yield Heading("What the bands are worth")
    if len(result.spectra.axis) > 2:  # or there is no smaller count to try
        yield band_figures.accuracy_by_count(result.accuracy_by_count)
    table = result.table.rename(columns=_SHORT | {"even_accuracy": "evenly spaced"})
    caption = "Held out, with the ends of the 95% interval."
    yield Table("The selectors", caption, table, ["low", "high", "evenly spaced"])
    name = _best_selector(result)
    yield validation_figures.confusion(
        result.choices[name].performance, f"Confusion matrix with {name}"
    )
    yield Heading("The chosen bands")
    yield band_figures.chosen_bands(
        mean,
        {name: result.axis[choice.bands] for name, choice in result.choices.items()},
        "Chosen on all of the data."
        + " Selectors agree in the grey stretches." * bool(len(agreement)),
        zip(agreement["low"] - result.tolerance, agreement["high"] + result.tolerance, strict=True),
    )
    for name, choice in result.choices.items():
        if name in band_figures.IMPORTANCE:
            yield band_figures.importance(mean, name, choice.importances, choice.bands)
    yield overview
    if len(agreement):
        yield Table("Where selectors agree", "Two or more chose a band here.", agreement)
    features = Recipe(preprocess=result.recipe.pretreatment).fit_features(result.spectra)
    yield from data_section(result.spectra, features, result.recipe.pretreatment)


def _best_selector(result: Selection) -> str:
    return max(result.choices, key=lambda name: result.choices[name].performance.accuracy)


def _confusions(name: str, performance: Performance) -> str:
    return f"With {name}: {answers.confusions(performance)}"


def _missed_by_all(performances: list[Performance]) -> str:
    """No method is to blame for a spectrum that every one gets wrong every time."""
    pooled = Performance.pooled(performances)
    never_right = np.bincount(pooled.rows, pooled.correct)[pooled.rows] == 0
    if not never_right.any():
        return "None was wrong in every test."
    count = len(np.unique(pooled.rows[never_right]))
    return f"Wrong in every test ({count:,}): {listed(pooled.names[never_right], 10)}."
