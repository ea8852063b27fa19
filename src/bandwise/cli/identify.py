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
    """Tell what each spectrum is: identified, ambiguous or unknown."""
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
    if unusable := answers["label"].isna().sum():
        notice(
            f"{unusable:,} of {len(answers):,} could not be used. Each is listed with its reason."
        )
        raise Exit(1)


def show_answers(answers: "pd.DataFrame") -> None:
    columns = ["name", "verdict", "label", "probability", "runner_up", "reason"]
    show_table(answers[columns], percent=["probability"])
    if "sample" in answers:
        samples = answers.filter(regex="^sample").drop_duplicates("sample")
        samples.columns = samples.columns.str.removeprefix("sample_")
        show_table(samples, "Per sample", ["probability"])
