"""The reports of `train` and `validate`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from bandwise.model import narrative
from bandwise.model.model import Model
from bandwise.model.results import Challenge, Validation
from bandwise.report.elements import Element, Heading, Report, Table
from bandwise.report.figures import validation_figures
from bandwise.report.figures.spectra_figures import class_means, data_section
from bandwise.report.pages import answers
from bandwise.report.pages.method_sections import band_section, method_section
from bandwise.report.pages.record import data_record, short, size
from bandwise.utils.versions import versions
from bandwise.utils.wording import counted
from bandwise.validation.metrics import Performance
from bandwise.workflows.validate import Assessment

HELD_OUT = "Held-out accuracy"
NOT_VALIDATED = "Nobody knows: it was trained without validation. Validate it before you trust it."


def model_report(model: Model) -> Report:
    validation, training = model.validation, model.training
    classes = counted(len(model.classes), "class", "classes")
    permutation = model.permutation and narrative.permutation_in_words(model.permutation)
    return Report(
        f"A model of {short(training.source)}",
        f"Method {model.recipe.method}, trained on {counted(training.n_spectra)} of "
        f"{counted(training.n_groups, 'sample')} in {classes}",
        answers.headlines(validation, HELD_OUT),
        (answers.about(validation, HELD_OUT) or {"How accurate is it?": NOT_VALIDATED})
        | _about_strangers(model.challenge)
        | {"Could it be luck?": permutation or ""},
        per_class(validation) if validation else None,
        _model_details(model),
        training.notes,
        {"Data": training.source, "Data SHA-256": training.sha256, "Split": _split(model)}
        | _model_record(model)
        | {"Versions": model.versions},
    )


def assessment_report(result: Assessment) -> Report:
    validation, name, spectra = result.validation, result.accuracy_name, result.spectra
    unknown = {"How accurate is it?": "These data cannot say: the model knows none of the classes."}
    return Report(
        f"A test on {short(spectra.source)}",
        f"The {result.model.recipe.method} model of {short(result.model.training.source)}, on "
        f"{size(spectra)}",
        answers.headlines(validation, name),
        (answers.about(validation, name) or unknown) | _about_strangers(result.challenge),
        per_class(validation) if validation else None,
        _assessment_details(result),
        spectra.notes,
        data_record(spectra)
        | {"Split": "None: every spectrum was tested, and nothing was fitted"}
        | _model_record(result.model)
        | {"Training data SHA-256": result.model.training.sha256, "Versions": versions()},
    )


def per_class(performance: Performance) -> Table:
    return Table("Per class", answers.PER_CLASS, performance.per_class.reset_index())


def _model_details(model: Model) -> Iterator[Element]:
    identifier = model.identifier
    yield from _results(model.validation, model.challenge)
    if model.permutation:
        yield validation_figures.permutations(model.permutation)
    if model.spectra is None:
        yield Heading("The spectra")
        yield class_means(identifier.profiles, model.classes)
    else:
        features, pretreatment = identifier.chain.features, model.recipe.pretreatment
        yield from data_section(model.spectra, features, pretreatment, _suspects(model.validation))
    if model.bands is not None:
        yield from band_section(model)
    elif model.recipe.method == "ensemble" and len(model.intake.axis) > 2:
        yield Heading("What the model looks at")
        yield validation_figures.drivers(model)
    yield from method_section(identifier.chain, model.spectra)


def _assessment_details(result: Assessment) -> Iterator[Element]:
    features, recipe = result.model.identifier.chain.features, result.model.recipe
    yield from _results(result.validation, result.challenge)
    if not features.needs_only_bands:
        yield from data_section(
            result.spectra, features, recipe.pretreatment, _suspects(result.validation)
        )


def _results(validation: Validation | None, challenge: Challenge | None) -> Iterator[Element]:
    if validation:
        yield Heading("How it did")
        yield validation_figures.confusion(validation)
        yield per_class(validation)
        yield validation_figures.verdicts(validation)
    if validation and len(validation.suspects) + len(validation.misclassified):
        yield Heading("Samples to check")
        yield from _samples(
            "Spectra that may be mislabelled or faulty",
            "Check the label or measure again. Leave one out, with --exclude, only for a reason "
            "of its own: dropping what a model gets wrong makes any model look good.",
            validation.suspects,
        )
        yield from _samples(
            "Misclassified spectra",
            "Each with the class that it was most often taken for.",
            validation.misclassified,
        )
    if challenge:
        yield Heading("Strangers")
        yield validation_figures.verdicts(challenge)
        caption = "The last column is the class that most of those which passed were taken for."
        yield Table("What became of them", caption, challenge.per_class, list(challenge.shares))


def _samples(title: str, caption: str, table: pd.DataFrame) -> Iterator[Table]:
    if table.empty:
        return
    if table["group"].equals(table["name"]):
        table = table.drop(columns="group")
    if "times_tested" in table and table["times_tested"].max() == 1:
        table = table.drop(columns=["times_wrong", "times_tested"])
    yield Table(f"{title} ({len(table):,})", caption, table.rename(columns={"group": "sample"}))


def _suspects(validation: Validation | None) -> list[int]:
    """Row numbers, the strangest first."""
    if validation is None:
        return []
    by_strangeness = validation.rows[np.argsort(-validation.strangeness, kind="stable")]
    return pd.unique(by_strangeness[np.isin(by_strangeness, validation.suspects.index)]).tolist()


def _about_strangers(challenge: Challenge | None) -> dict[str, str]:
    return {"Would a stranger pass?": narrative.challenge_in_words(challenge) if challenge else ""}


def _split(model: Model) -> str:
    if model.validation is None:
        return "None"
    rounds = model.validation.rounds
    return answers.cross_validation(model.options["folds"], rounds)


def _model_record(model: Model) -> dict[str, Any]:
    summary = model.summary()
    return {
        "Seed": model.recipe.seed,
        "Method": model.recipe.method,
        "Settings": summary["settings"],
        "Pretreatment": summary["pretreatment"],
        "Selector": summary["selector"],
        "Needs": f"{summary['needs']}: {summary['range']}, {counted(summary['n_points'], 'point')}",
        "Kind": summary["kind"],
        "Alpha": summary["alpha"],
        "Model SHA-256": model.sha256,
    }
