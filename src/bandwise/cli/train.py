"""The `train` and `update` commands."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import bandwise
from bandwise.catalog import METHODS, SELECTORS
from bandwise.cli import options
from bandwise.cli.terminal import notice, progress_bars, show, show_json, show_notes
from bandwise.cli.validation_tables import show_changes, show_results
from bandwise.cluster import on_cluster
from bandwise.errors import BandwiseError
from bandwise.utils.outputs import REPORT, check_kind, is_output

if TYPE_CHECKING:
    from bandwise.model.model import Model

Output = Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The model file to write.")]
Method = Annotated[str, Option("--method", metavar="M", help=f"One of {', '.join(METHODS)}.")]
Select = Annotated[
    str | None,
    Option(
        "--select",
        metavar="S:COUNT",
        help=f"Use only COUNT bands. S is one of {', '.join(SELECTORS)}.",
    ),
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Give a parameter a fixed value. Repeatable."),
]
Alpha = Annotated[
    float | None,
    Option(
        "--alpha",
        metavar="SHARE",
        help="The share of genuine samples that may be unknown. Default: 0.05; for one class 0.1.",
    ),
]
Across = Annotated[
    str | None,
    Option("--across", metavar="COLUMN", help="Hold out whole days, operators or instruments."),
]
Challenge = Annotated[
    bool,
    Option(
        "--challenge", help="Measure how often a new class passes: train again without each class."
    ),
]
Permutations = Annotated[
    int,
    Option(
        "--permutations",
        min=0,
        metavar="N",
        help="Test for luck: validate with shuffled labels, N times.",
    ),
]
Validate = Annotated[
    bool, Option("--validate/--no-validate", help="Test the model on held-out samples.")
]
NoReport = Annotated[
    bool, Option("--no-report", help="Write no report. By default it is saved beside the model.")
]


def train(
    source: options.Input,
    output: Output,
    method: Method = "ensemble",
    preprocess: options.Preprocess = None,
    ranges: options.Range = None,
    select: Select = None,
    settings: Settings = None,
    average: options.Average = False,
    merge: options.Merge = None,
    alpha: Alpha = None,
    validate: Validate = True,
    folds: options.Folds = 3,
    across: Across = None,
    challenge: Challenge = False,
    permutations: Permutations = 0,
    report: options.Report = None,
    no_report: NoReport = False,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Train a model on labelled spectra, and validate it."""
    report = _report_path(output, report, no_report)
    source.check_outputs(output, report)
    with on_cluster(scheduler), progress_bars() as progress:
        model = bandwise.train(
            source.read(),
            method,
            preprocess=preprocess,
            ranges=ranges or (),
            select=select,
            settings=options.settings(settings, "--set d2=3"),
            average=average,
            merge=options.merges(merge),
            alpha=alpha,
            validate=validate,
            folds=folds,
            across=across,
            challenge=challenge,
            permutations=permutations,
            seed=seed,
            jobs=jobs,
            progress=progress,
        )
    _deliver(model, output, report, as_json)


def update(
    model_file: options.ModelFile,
    source: options.Input,
    output: Output,
    merge: options.Merge = None,
    validate: Validate = True,
    report: options.Report = None,
    no_report: NoReport = False,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Add samples, classes or another instrument, as a new model."""
    from bandwise.workflows.update.joining import held_and_other

    report = _report_path(output, report, no_report)
    source.check_outputs(output, report, also_read=model_file)
    model = bandwise.load(model_file)
    try:
        in_model, in_files = held_and_other(model, source.exclude or [])
    except BandwiseError as error:
        raise error.about(model_file) from None
    spectra = replace(source, exclude=in_files).read()
    with progress_bars() as progress:
        updated = bandwise.update(
            model,
            spectra,
            validate,
            exclude=in_model,
            merge=options.merges(merge),
            jobs=jobs,
            progress=progress,
        )
    _deliver(updated, output, report, as_json)


def _beside(output: Path) -> Path:
    return output.parent / f"{output.name.removesuffix('.bwm')}.report.html"


def _report_path(output: Path, report: Path | None, no_report: bool) -> Path | None:
    if report and no_report:
        raise BandwiseError("--report and --no-report cannot be used together. Give only one.")
    if report or no_report:
        return report
    check_kind(_beside(output), REPORT)
    return _beside(output)


def _deliver(model: "Model", output: Path, report: Path | None, as_json: bool) -> None:
    beside = _beside(output)
    has_old_report = output.exists() and is_output(beside, REPORT)
    model.save(output)
    if has_old_report and not (report and report.resolve() == beside.resolve()):
        _remove_old_report(beside)
    show_notes(model.training.notes)
    if as_json:
        show_json(model.to_json())
    else:
        show_training(model)
        show(f"Saved the model as {output}")
    options.write_report(model, report)


def _remove_old_report(path: Path) -> None:
    """It describes the model that was just replaced, and would pass for the new one's."""
    try:
        path.unlink()
    except OSError as error:
        notice(f"{path} describes the old model, but cannot be removed ({error.strerror}).")
    else:
        notice(f"Removed {path}, which described the old model.")


def show_training(model: "Model") -> None:
    from bandwise.model.narrative import blends_in_words, changes_in_words, permutation_in_words

    show_results(model.validation, model.challenge, model.accuracy_name)
    show(blends_in_words(model))
    if model.changes:
        show_changes(model.changes)
        show(f"\n{changes_in_words(model.changes, model.classes)}")
    if model.permutation:
        show(permutation_in_words(model.permutation))
    if model.bands is not None:
        positions = ", ".join(f"{band:.5g}" for band in model.bands)
        show(f"Bands: {positions}. To identify, the model needs {model.summary()['needs']}.")
