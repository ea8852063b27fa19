"""The reports of `train` and `validate`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from bandwise.classifiers.ensemble.classifier import EnsembleClassifier
from bandwise.errors import Option
from bandwise.model import narrative
from bandwise.model.model import Model
from bandwise.model.results import Challenge, Changes, Validation
from bandwise.report.elements import Element, Heading, Report, Table
from bandwise.report.figures import validation_figures
from bandwise.report.figures.spectra_figures import class_means, data_section
from bandwise.report.figures.validation_figures import acceptance
from bandwise.report.pages import answers
from bandwise.report.pages.ensembles import members_table, settings_in_words
from bandwise.report.pages.method_sections import band_section, mean_spectrum, method_section
from bandwise.report.pages.record import data_record, short, size
from bandwise.spectra import LabelledSpectra
from bandwise.utils.versions import versions
from bandwise.utils.wording import counted, listed
from bandwise.validation.metrics import Performance
from bandwise.workflows.validate import Assessment

WIDEST_TABLE = 6
NOT_VALIDATED = "This is not known: it was trained without validation. Validate it before use."


def model_report(model: Model) -> Report:
    validation, training = model.validation, model.training
    classes = counted(len(model.classes), "class", "classes")
    questions = _about(validation, model.accuracy_name) or {"How accurate is it?": NOT_VALIDATED}
    if model.changes:
        changes = narrative.changes_in_words(model.changes, model.classes)
        questions = {"What did the update change?": changes} | questions
    questions |= _about_unknown_classes(model.challenge)
    question = "Would a blend pass?" if len(model.classes) > 1 else "Would another material pass?"
    questions[question] = narrative.blends_in_words(model)
    if model.permutation:
        questions["Could the accuracy be due to chance?"] = narrative.permutation_in_words(
            model.permutation
        )
    record = {
        "Data": training.source,
        "Files": listed(training.files, 2000) if len(training.files) > 1 else None,
        "Data SHA-256": training.sha256,
        **{
            f"Update {number}": narrative.history_in_words(step)
            for number, step in enumerate(training.history, start=1)
        },
        "Split": _split(model),
        **_model_record(model),
        "Versions": model.versions,
    }
    return Report(
        title=f"A model of {short(training.source)}",
        subtitle=f"Method {model.recipe.method}, trained on {counted(training.n_spectra)} of "
        f"{counted(training.n_groups, 'sample')} in {classes}",
        headlines=_headlines(validation, model.accuracy_name),
        answers=questions,
        overview=per_class(validation) if validation and not validation.one_class else None,
        details=_model_details(model),
        notes=training.notes,
        record=record,
    )


def assessment_report(result: Assessment) -> Report:
    validation, name, spectra = result.validation, result.accuracy_name, result.spectra
    unknown = {"How accurate is it?": "It cannot be tested: the model knows none of the classes."}
    questions = _about(validation, name) or unknown
    questions |= _about_unknown_classes(result.challenge)
    model = result.model
    record = {
        **data_record(spectra),
        "Split": "None: every spectrum was tested, and nothing was fitted",
        **_model_record(model),
        "Training data SHA-256": model.training.sha256,
        "Versions": versions(),
    }
    return Report(
        title=f"A test on {short(spectra.source)}",
        subtitle=f"The {model.recipe.method} model of {short(model.training.source)}, on "
        f"{size(spectra)}",
        headlines=_headlines(validation, name),
        answers=questions,
        overview=per_class(validation) if validation and not validation.one_class else None,
        details=_assessment_details(result),
        notes=spectra.notes,
        record=record,
    )


def _headlines(validation: Validation | None, name: str) -> dict[str, str]:
    if validation and validation.one_class:
        meaning = f"{name.lower()}, 95% interval {answers.interval(validation)}"
        return {meaning: f"{validation.accuracy:.1%}"}
    return answers.headlines(validation, name)


def _about(validation: Validation | None, name: str) -> dict[str, str]:
    if validation and validation.one_class:
        return {"Do genuine samples pass?": narrative.accuracy_in_words(validation, name)}
    return answers.about(validation, name)


def per_class(performance: Performance) -> Table:
    return Table("Per class", answers.PER_CLASS, performance.per_class.reset_index())


def _model_details(model: Model) -> Iterator[Element]:
    identifier = model.identifier
    classifier = identifier.chain.classifier
    validation, spectra = model.validation, model.spectra
    if model.changes:
        yield from _changes_section(model.changes)
    if validation and validation.one_class:
        yield Heading("Test results")
        yield acceptance(
            validation.names, validation.labels, validation.strangeness, model.classes[0]
        )
    yield from _outcome_sections(validation, model.challenge)
    if identifier.blends is not None:
        yield Heading("Blends")
        yield _blend_limits(model.blend_limits)
    if model.permutation:
        yield validation_figures.permutations(model.permutation)
    if spectra is None:
        yield Heading("The spectra")
        yield class_means(identifier.profiles, model.classes)
    else:
        features, pretreatment = identifier.chain.features, model.recipe.pretreatment
        yield from data_section(spectra, features, pretreatment, _suspect_rows(model.validation))
    if model.bands is not None:
        yield from band_section(model)
    elif isinstance(classifier, EnsembleClassifier) and len(model.intake.axis) > 2:
        yield Heading("What the model uses")
        yield validation_figures.drivers(model, classifier)
        yield members_table(classifier, identifier.profiles)
    if not isinstance(classifier, EnsembleClassifier):
        mean = None if identifier.chain.features.needs_only_bands else mean_spectrum(model)
        yield from method_section(identifier.chain, _as_learnt(model), mean=mean)


def _changes_section(changes: Changes) -> Iterator[Element]:
    yield Heading("The update")
    overview, changed = changes.overview, changes.changed
    yield Table(
        "Before and after",
        "Every answer is from a model that had not seen that sample.",
        overview,
        overview.columns[3:].tolist(),
    )
    if len(changed):
        caption = "Spectra that are not correctly identified come first. Some change by chance."
        yield Table(f"Answers that changed ({len(changed):,})", caption, changed)


def _as_learnt(model: Model) -> LabelledSpectra | None:
    spectra = model.spectra
    if spectra is None:
        return None
    kept = spectra[np.delete(np.arange(len(spectra)), model.identifier.set_aside)]
    return kept.replace(values=model.identifier.corrected(kept.values))


def _blend_limits(limits: pd.DataFrame) -> Element:
    title = "The share from which a blend is detected"
    caption = (
        "From this share of the added class, nine in ten blends are not identified as the main "
        "class. An identified sample may contain less than this share. The limits are calculated "
        "from sums of spectra, so they are approximate for real blends."
    )
    if len(limits) > WIDEST_TABLE:
        return validation_figures.blend_limits(limits, title, caption)
    cells = limits.map(lambda limit: "over 50%" if np.isnan(limit) else f"{limit:.0%}")
    cells = cells.mask(np.eye(len(limits), dtype=bool), "")
    return Table(title, caption, cells.rename(columns="+ {}".format).reset_index())


def _assessment_details(result: Assessment) -> Iterator[Element]:
    features, recipe = result.model.identifier.chain.features, result.model.recipe
    if len(result.model.classes) == 1:
        spectra, strangeness = result.spectra, result.answers["strangeness"].to_numpy()
        yield Heading("Test results")
        yield acceptance(spectra.names, spectra.labels, strangeness, result.model.classes[0])
    yield from _outcome_sections(result.validation, result.challenge)
    if not features.needs_only_bands:
        yield from data_section(
            result.spectra, features, recipe.pretreatment, _suspect_rows(result.validation)
        )


def _outcome_sections(
    validation: Validation | None, challenge: Challenge | None
) -> Iterator[Element]:
    if validation and not validation.one_class:
        yield Heading("Test results")
        yield validation_figures.confusion(validation)
        yield per_class(validation)
        yield validation_figures.verdicts(validation)
    if validation and len(validation.suspects) + len(validation.misclassified):
        yield Heading("Samples to check")
        yield from _sample_table(
            "Spectra that may be mislabelled or faulty",
            f"Check the label, or measure again. Remove a spectrum with {Option('exclude')} only "
            "if you find a fault. If you remove spectra only because the model gets them wrong, "
            "the accuracy will be too high.",
            validation.suspects,
        )
        if validation.one_class:
            rejected = validation.misclassified.drop(columns=["label", "predicted"])
            caption = "These are genuine, but outside the limit."
            yield from _sample_table("Rejected spectra", caption, rejected)
        else:
            caption = "Each is listed with the class that was predicted most often."
            yield from _sample_table("Misclassified spectra", caption, validation.misclassified)
    if challenge:
        yield Heading("Unknown classes")
        yield validation_figures.verdicts(challenge)
        caption = "The last column is the class as which they were most often identified."
        if challenge.estimated:
            caption += " These are estimates: each class in turn is treated as unknown."
        title = "Verdicts for unknown classes"
        yield Table(title, caption, challenge.per_class, list(challenge.shares))


def _sample_table(title: str, caption: str, table: pd.DataFrame) -> Iterator[Table]:
    if table.empty:
        return
    if table["group"].equals(table["name"]):
        table = table.drop(columns="group")
    if "times_tested" in table and table["times_tested"].max() == 1:
        table = table.drop(columns=["times_wrong", "times_tested"])
    table = table.rename(columns={"group": "sample"})
    yield Table(f"{title} ({len(table):,})", caption, table, questions=[answers.TO_CHECK])


def _suspect_rows(validation: Validation | None) -> list[int]:
    """Row numbers, the strangest first."""
    if validation is None:
        return []
    by_strangeness = validation.rows[np.argsort(-validation.strangeness, kind="stable")]
    is_suspect = np.isin(by_strangeness, validation.suspects.index)
    return pd.unique(by_strangeness[is_suspect]).tolist()


def _about_unknown_classes(challenge: Challenge | None) -> dict[str, str]:
    if challenge is None:
        return {}
    return {"Would an unknown class pass?": narrative.challenge_in_words(challenge)}


def _split(model: Model) -> str:
    if model.validation is None:
        return "None"
    if across := model.options.get("across"):
        return f"Each '{across}' is held out in turn, with all replicates of its samples"
    rounds = model.validation.rounds
    return answers.cross_validation(model.options["folds"], rounds)


def _model_record(model: Model) -> dict[str, Any]:
    summary = model.summary()
    return {
        "Seed": model.recipe.seed,
        "Method": model.recipe.method,
        "Settings": settings_in_words(summary["settings"]),
        "Pretreatment": summary["pretreatment"],
        "Selector": summary["selector"],
        "Needs": f"{summary['needs']}: {summary['range']}, {counted(summary['n_points'], 'point')}",
        "Kind": summary["kind"],
        "Alpha": summary["alpha"],
        "Model SHA-256": model.sha256,
    }
