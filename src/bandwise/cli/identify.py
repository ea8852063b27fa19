"""The `identify` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

import bandwise
from bandwise.cli import options
from bandwise.cli.terminal import notice, progress_bars, show_json, show_notes, show_table

if TYPE_CHECKING:
    import pandas as pd

Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Also write the rows as .csv, .xlsx or .json."),
]


def identify(
    model_file: options.ModelFile,
    source: options.Input,
    output: Output = None,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Tell what each spectrum is: identified, ambiguous, mixture, unknown or unusable."""
    from bandwise.io import read_batches
    from bandwise.io.writing import check_table_name, write_table
    from bandwise.utils.parallel import cores
    from bandwise.utils.plain_values import records

    source.check_outputs(output, also_read=model_file)
    if output:
        check_table_name(output)
    model = bandwise.load(model_file)
    with cores(jobs), progress_bars() as progress:
        answers = model.identify(read_batches(**source.arguments), progress)
    if output:
        write_table(model.stamped(answers), output)
    show_notes(answers.attrs["notes"])
    if as_json:
        show_json(records(answers))
    else:
        show_answers(answers)
    notice(totals(answers["verdict"]))
    if (answers["verdict"] == "unusable").any():
        raise Exit(1)


def totals(outcomes: "pd.Series") -> str:
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.value_counts().items())
    return f"Of {len(outcomes):,}: {counts}."


def show_answers(answers: "pd.DataFrame") -> None:
    show_table(_for_reading(answers, "name"), percent=["probability"])
    if "sample" in answers:
        samples = answers.filter(regex="^sample").drop_duplicates("sample")
        samples.columns = samples.columns.str.removeprefix("sample_")
        show_table(_for_reading(samples, "sample"), "Per sample", ["probability"])


def _for_reading(answers: "pd.DataFrame", name: str) -> "pd.DataFrame":
    """The class that a rejected spectrum is nearest to must not read as the answer."""
    rejected = answers["verdict"].isin(["unknown", "unusable"]) & answers["label"].notna()
    labels = answers["label"].astype(object)
    labels[rejected] = [f"(nearest: {label})" for label in labels[rejected]]
    return answers.assign(label=labels)[[name, "verdict", "label", "probability", "reason"]]
