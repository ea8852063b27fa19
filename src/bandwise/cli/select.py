"""The `select` command."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

import bandwise
from bandwise.catalog import METHODS, SELECTORS
from bandwise.cli import options
from bandwise.cli.compare import Output, check_tables_name, write_tables
from bandwise.cli.terminal import progress_bars, show, show_json, show_notes, show_table
from bandwise.cluster import on_cluster

if TYPE_CHECKING:
    from bandwise.workflows.select_result import Selection

Selectors = Annotated[
    list[str] | None,
    Option(
        "--method",
        "--methods",
        metavar="S,T",
        help=f"Selectors: any of {', '.join(SELECTORS)}. Default: forward.",
    ),
]
Count = Annotated[
    int | None,
    Option("--count", metavar="N", help="Bands to keep. Default: the selector decides."),
]
Classifier = Annotated[
    str,
    Option(
        "--classifier", metavar="M", help=f"The method that tests the bands: {', '.join(METHODS)}."
    ),
]


def select(
    source: options.Input,
    method: Selectors = None,
    count: Count = None,
    classifier: Classifier = "svm",
    preprocess: options.Preprocess = None,
    ranges: options.Range = None,
    average: options.Average = False,
    merge: options.Merge = None,
    folds: options.Folds = 3,
    output: Output = None,
    report: options.Report = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Find the few bands that tell the classes apart."""
    source.check_outputs(output, report)
    check_tables_name(output)
    with on_cluster(scheduler), progress_bars() as progress:
        result = bandwise.select(
            source.read(),
            method,
            count,
            classifier=classifier,
            preprocess=preprocess,
            ranges=ranges or (),
            merge=options.merges(merge),
            average=average,
            folds=folds,
            seed=seed,
            jobs=jobs,
            progress=progress,
        )
    show_notes(result.notes)
    if as_json:
        show_json(result.to_json())
    else:
        _show(result)
    write_tables(result, output)
    options.write_report(result, report)


def _show(result: "Selection") -> None:
    unit = result.spectra.unit or "position"
    for name, bands in result.bands.groupby("selector", sort=False):
        table = bands.drop(columns="selector").rename(
            columns={"position": unit, "frequency": "folds"}
        )
        show_table(table, f"Bands chosen by {name}", ("importance", "folds"))
    if len(result.agreement):
        show_table(result.tables["Agreement"], "Where the selectors agree")

    curves = result.accuracy_by_count
    names = list(dict.fromkeys(curves["selector"]))
    table = curves.pivot(index="n_bands", columns="selector", values="accuracy")[names]
    show_table(table.rename_axis("bands").reset_index(), "Held-out accuracy", names)
    show(f"\n{result.conclusion}")
