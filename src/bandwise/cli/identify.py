"""The `identify` command."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

import bandwise
from bandwise.cli import options
from bandwise.cli.terminal import progress_bars, show, show_json, show_notes, show_table

if TYPE_CHECKING:
    import pandas as pd

    from bandwise.workflows.identify import BatchRecord

Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Also save the table as .csv, .xlsx or .json."),
]


def identify(
    model_file: options.ModelFile,
    source: options.Input,
    output: Output = None,
    report: options.Report = None,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Tell which class each sample is, and whether it is pure.

    The verdict is identified, ambiguous, mixture, unknown or unusable.
    """
    from bandwise.io import read_batches
    from bandwise.utils.parallel import cores
    from bandwise.workflows.identify import identify

    check_outputs(source, model_file, output, report)
    model = bandwise.load(model_file)
    with_labels = bool(source.label or source.labels)
    with cores(jobs), progress_bars() as progress:
        record = identify(
            model, read_batches(**source.arguments), with_labels, bool(report), progress
        )
    deliver(record, _show_record, output, report, as_json)
    if (record.answers["verdict"] == "unusable").any():
        raise Exit(1)


def check_outputs(
    source: options.Input, model_file: Path, output: Path | None, report: Path | None
) -> None:
    from bandwise.io.writing import check_table_name

    source.check_outputs(output, report, also_read=model_file)
    if output:
        check_table_name(output)


def deliver(
    record: "BatchRecord",
    show_rows: Callable[["BatchRecord"], None],
    output: Path | None,
    report: Path | None,
    as_json: bool,
) -> None:
    """The notes and totals come last, so that they stay on the screen."""
    from bandwise.io.writing import write_table
    from bandwise.utils.plain_values import records

    if output:
        write_table(record.answers, output)
    if as_json:
        show_json(records(record.answers))
    else:
        show_rows(record)
    show_notes(record.answers.attrs["notes"])
    if not as_json:
        show(f"\n{record.totals}")
    options.write_report(record, report)


def show_answers(answers: "pd.DataFrame") -> None:
    table = _for_reading(answers, "name")
    if "mismatch" in answers:
        marks = answers["mismatch"].map({True: " (mismatch)", False: ""})
        table.insert(1, "labelled", answers["claim"].fillna("") + marks)
    show_table(table, percent=["probability"])


def _show_record(record: "BatchRecord") -> None:
    show_answers(record.answers)
    if "sample" in record.answers:
        show_table(_for_reading(record.per_sample, "sample"), "Per sample", ["probability"])


def _for_reading(answers: "pd.DataFrame", name: str) -> "pd.DataFrame":
    """The class that a rejected spectrum is nearest to must not read as the answer."""
    rejected = answers["verdict"].isin(["unknown", "unusable"]) & answers["label"].notna()
    labels = answers["label"].astype(object)
    labels[rejected] = [f"(nearest: {label})" for label in labels[rejected]]
    return answers.assign(label=labels)[[name, "verdict", "label", "probability", "reason"]]
