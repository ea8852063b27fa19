"""The reports of `compare` and `select`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import pandas as pd

from bandwise.model.recipe import Recipe
from bandwise.report.elements import Element, Heading, Report, Table, in_words
from bandwise.report.figures import band_figures, validation_figures
from bandwise.report.figures.spectra_figures import Mean, data_section
from bandwise.report.pages import answers
from bandwise.report.pages.ensembles import settings_in_words
from bandwise.report.pages.method_sections import ASSIGNMENTS, method_section
from bandwise.report.pages.papers import paper_sections
from bandwise.report.pages.record import data_record, short, size
from bandwise.utils.versions import versions
from bandwise.utils.wording import counted, listed
from bandwise.validation.metrics import Performance
from bandwise.workflows.compare_result import SHARE_HEADINGS, Comparison, Entry, parameters_in_words
from bandwise.workflows.papers.paper import PaperComparison
from bandwise.workflows.select_result import Selection


def comparison_report(result: Comparison) -> Report:
    best, spectra = result.best, result.spectra
    overview = Table(
        "The methods",
        "Calibration is the accuracy on the training spectra. Prediction is the accuracy on "
        "held-out spectra. Seconds are the processor time for all folds.",
        result.overview,
        SHARE_HEADINGS,
    )
    missed = _always_wrong([entry.prediction for entry in result.entries])
    report = Report(
        title=f"Methods compared on {short(spectra.source)}",
        subtitle=size(spectra),
        headlines=_highest(result),
        answers={
            "Which is best, and how certain is that?": result.conclusion,
            "How were they tested?": result.design,
            "Which classes get confused?": _confusions(best.name, best.prediction),
            answers.TO_CHECK: _missed_in_words(missed),
        },
        overview=overview,
        details=chain(_outcome(result, overview, missed), _method_details(result)),
        notes=result.notes,
        record={
            **data_record(spectra),
            "Split": result.design,
            "Seed": best.recipe.seed,
            "Versions": versions(),
        },
    )
    if isinstance(result, PaperComparison):
        title = "The paper's methods, and Bandwise's defaults"
        return _as_paper(report, result, _outcome(result, overview, missed, title))
    return report


def selection_report(result: Selection) -> Report:
    spectra, recipe = result.spectra, result.recipe
    name = _best_selector(result)
    best = result.choices[name]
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
    missed = _always_wrong([result.full, best.performance])
    return Report(
        title=f"Bands selected from {short(spectra.source)}",
        subtitle=size(spectra),
        headlines={
            **answers.accuracy_headline(best.performance, f"with {count} by {name}"),
            "with as many evenly spaced": f"{best.control.accuracy:.1%}",
            "with the full spectrum": f"{result.full.accuracy:.1%}",
        },
        answers={
            "How accurate are the bands?": result.accuracy_in_words,
            "How stable is the choice?": "Bands that at least half of the folds also chose: "
            f"{in_words(steady)}. The others depend on which samples were measured.",
            "Can they be measured alone?": result.measuring_in_words,
            "Which classes get confused?": _confusions(name, best.performance),
            answers.TO_CHECK: _missed_in_words(missed),
        },
        overview=overview,
        details=_selection_details(result, overview, missed),
        notes=result.notes,
        record={
            **data_record(spectra),
            "Split": answers.cross_validation(len(result.splits) // rounds, rounds),
            "Seed": recipe.seed,
            "Classifier": recipe.method,
            "Pretreatment": recipe.pretreatment,
            "Versions": versions(),
        },
    )


def _highest(result: Comparison) -> dict[str, str]:
    best = result.best.prediction
    names = [entry.name for entry in result.leaders]
    if len(names) > 1:
        by = f"by each of {', '.join(names)}: a tie"
    else:
        by = f"by {names[0]}, the highest" if len(result.entries) > 1 else f"by {names[0]}"
    meaning = f"{by}; 95% interval {answers.interval(best)}"
    if len({entry.prediction.missed_in_words for entry in result.leaders}) == 1:
        return answers.accuracy_headline(best, meaning)
    return {f"{meaning}. {result.missed_in_words}": f"{best.accuracy:.1%}"}


def _as_paper(report: Report, result: PaperComparison, beside: Iterator[Element]) -> Report:
    paper = result.paper
    about_paper = {
        "What do Bandwise's defaults change?": result.improvements,
        "How does this differ from the paper?": paper.departures,
    }
    first, *others = report.answers.items()
    return replace(
        report,
        title=f"{paper.title[0].upper()}{paper.title[1:]}, on {short(result.spectra.source)}",
        answers=dict([first, *about_paper.items(), *others]),
        details=chain(paper_sections(result), beside),
    )


def _outcome(
    result: Comparison, overview: Table, missed: pd.DataFrame, title: str = "Test results"
) -> Iterator[Element]:
    best = result.best
    yield Heading(title)
    yield validation_figures.accuracies(
        {entry.name: (entry.calibration, entry.prediction) for entry in result.entries}
    )
    yield overview
    yield validation_figures.confusion(best.prediction, f"Confusion matrix of {best.name}")
    yield Table("Per class", answers.PER_CLASS, result.per_class)
    caption = "The parameters were chosen separately in each fold."
    chosen = result.per_fold["parameters"].map(settings_in_words).map(parameters_in_words)
    yield Table("Per fold", caption, result.fold_overview.assign(parameters=chosen), SHARE_HEADINGS)
    yield from _missed_table(missed)
    if result.split != "cv":
        yield Table(
            "The split",
            "The number of samples and spectra in each set.",
            result.counts.reset_index(),
        )


def _method_details(result: Comparison) -> Iterator[Element]:
    spectra = result.spectra
    chosen = {
        entry.recipe.select: entry.folds[0].bands
        for entry in result.entries
        if entry.recipe.select and entry.folds[0].bands is not None
    }
    if chosen:
        yield Heading("The chosen bands")
        yield band_figures.chosen_bands(Mean.of(spectra), chosen, "As chosen in the first fold.")
    pretreated = max(result.entries, key=lambda entry: len(entry.chain.features.steps))
    yield from data_section(spectra, pretreated.chain.features, pretreated.recipe.pretreatment)
    # Each method once, on the full spectrum if it was tried there.
    drawn: dict[str, Entry] = {}
    for entry in sorted(result.entries, key=lambda entry: entry.recipe.select is not None):
        drawn.setdefault(entry.recipe.method, entry)
    first_train, _ = result.splits[0]
    for entry in drawn.values():
        yield from method_section(entry.chain, spectra, first_train)


def _selection_details(
    result: Selection, overview: Table, missed: pd.DataFrame
) -> Iterator[Element]:
    mean, agreement = Mean.of(result.spectra), result.agreement
    yield Heading("Accuracy with the chosen bands")
    if len(result.spectra.axis) > 2:  # or there is no smaller count to try
        yield band_figures.accuracy_by_count(result.accuracy_by_count)
    table = result.table.rename(columns={"n_bands": "bands", "even_accuracy": "evenly spaced"})
    caption = "The accuracy is on held-out spectra. Low and high are the ends of its 95% interval."
    yield Table("The selectors", caption, table, ["low", "high", "evenly spaced"])
    name = _best_selector(result)
    yield validation_figures.confusion(
        result.choices[name].performance, f"Confusion matrix with {name}"
    )
    yield from _missed_table(missed)
    yield Heading("The chosen bands")
    caption = "Chosen on all of the data."
    if len(agreement):
        caption += " Selectors agree in the yellow regions."
    positions = {name: result.axis[choice.bands] for name, choice in result.choices.items()}
    lows = agreement["low"] - result.tolerance
    highs = agreement["high"] + result.tolerance
    yield band_figures.chosen_bands(mean, positions, caption, list(zip(lows, highs, strict=True)))
    for name, choice in result.choices.items():
        if name in band_figures.IMPORTANCE:
            yield band_figures.importance(mean, name, choice.importances, choice.bands)
    yield overview
    if len(agreement):
        yield Table("Where selectors agree", "Two or more selectors chose a band here.", agreement)
    features = Recipe(preprocess=result.recipe.pretreatment).fit_features(result.spectra)
    yield from data_section(result.spectra, features, result.recipe.pretreatment)


def _best_selector(result: Selection) -> str:
    return max(result.choices, key=lambda name: result.choices[name].performance.accuracy)


def _confusions(name: str, performance: Performance) -> str:
    return f"With {name}: {answers.confusions(performance)}"


def _always_wrong(performances: list[Performance]) -> pd.DataFrame:
    """No method is to blame for a spectrum that every one gets wrong every time."""
    missed = Performance.pooled(performances).misclassified
    always = missed[missed["times_wrong"] == missed["times_tested"]]
    return always.sort_index()[["name", "label", "predicted"]]


def _missed_in_words(missed: pd.DataFrame) -> str:
    if missed.empty:
        return "None was wrong in every test."
    names = missed["name"].tolist()
    verb = "was" if len(names) == 1 else "were"
    return f"{answers.counted_by_name(names)} {verb} wrong in every test: {listed(names, 10)}."


def _missed_table(missed: pd.DataFrame) -> Iterator[Table]:
    if len(missed):
        title = f"Spectra that were wrong in every test ({len(missed):,})"
        caption = "Check their labels. Each is listed with the class that was predicted most often."
        yield Table(title, caption, missed, questions=[answers.TO_CHECK])
