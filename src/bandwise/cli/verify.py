"""The `verify` command."""

from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

import bandwise
from bandwise.cli import options
from bandwise.cli.identify import Output, check_outputs, deliver
from bandwise.cli.terminal import progress_bars, show_table

if TYPE_CHECKING:
    from bandwise.workflows.identify import BatchRecord

Claim = Annotated[
    str | None, Option("--claim", metavar="CLASS", help="The class that every sample should be.")
]


def verify(
    model_file: options.ModelFile,
    source: options.Input,
    claim: Claim = None,
    output: Output = None,
    report: options.Report = None,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Tell whether each sample is what its label claims."""
    from bandwise.io import read_batches
    from bandwise.utils.parallel import cores
    from bandwise.workflows.verify import verify

    check_outputs(source, model_file, output, report)
    model = bandwise.load(model_file)
    with cores(jobs), progress_bars() as progress:
        record = verify(model, read_batches(**source.arguments), claim, bool(report), progress)
    deliver(record, _show_results, output, report, as_json)
    if (record.outcomes == "fail").any():
        raise Exit(3)
    if (record.answers["result"] == "unusable").any():
        raise Exit(1)


def _show_results(record: "BatchRecord") -> None:
    show_table(record.answers[["name", "claim", "result", "reason"]])
    if "sample" in record.answers:
        show_table(record.per_sample[["sample", "claim", "result", "reason"]], "Per sample")
