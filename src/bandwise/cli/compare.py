"""The `compare` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import bandwise
from bandwise.catalog import METHODS, SELECTORS
from bandwise.cli import options
from bandwise.cli.terminal import notice, progress_bars, show, show_json, show_notes, show_table
from bandwise.cluster import on_cluster
from bandwise.errors import BandwiseError

if TYPE_CHECKING:
    from bandwise.workflows.compare_result import Comparison
    from bandwise.workflows.papers.paper import PaperComparison
    from bandwise.workflows.select_result import Selection

MOST_CELLS = 400

Methods = Annotated[
    list[str] | None,
    Option(
        "--methods", "--method", metavar="A,B", help=f"Any of {', '.join(METHODS)}. Default: all."
    ),
]
Select = Annotated[
    list[str] | None,
    Option(
        "--select",
        metavar="S,T",
        help=f"Selectors, each as NAME or NAME:COUNT. The names are {', '.join(SELECTORS)}. "
        "'none' is the full spectrum.",
    ),
]
Paper = Annotated[
    str | None,
    Option(
        "--paper",
        metavar="PAPER",
        help="Run a paper as printed, beside Bandwise's defaults: orchid or karhunen-loeve.",
    ),
]
Split = Annotated[
    str | None,
    Option(
        "--split",
        metavar="SPLIT",
        help="Which samples to hold out: cv (cross-validation, the default), rank-ks, "
        "kennard-stone, a COLUMN that says calibration or test, or COLUMN=VALUE.",
    ),
]
Settings = Annotated[
    list[str] | None,
    Option(
        "--set", metavar="METHOD.NAME=VALUE", help="Give a parameter a fixed value. Repeatable."
    ),
]
Output = Annotated[
    Path | None,
    Option(
        "--output", "-o", metavar="FILE", help="Write all tables as .xlsx, or the main one as .csv."
    ),
]


def compare(
    source: options.Input,
    methods: Methods = None,
    select: Select = None,
    paper: Paper = None,
    split: Split = None,
    folds: options.Folds = 3,
    preprocess: options.Preprocess = None,
    ranges: options.Range = None,
    settings: Settings = None,
    average: options.Average = False,
    merge: options.Merge = None,
    output: Output = None,
    report: options.Report = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Find which method is most accurate, on the same folds."""
    source.check_outputs(output, report)
    check_tables_name(output)
    with on_cluster(scheduler), progress_bars() as progress:
        result = bandwise.compare(
            source.read(),
            methods,
            select=select,
            paper=paper,
            preprocess=preprocess,
            ranges=ranges or (),
            split=split,
            folds=folds,
            settings=_by_method(settings),
            average=average,
            merge=options.merges(merge),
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


def check_tables_name(path: Path | None) -> None:
    """Refuse a name of no known format before the work starts."""
    if path:
        from bandwise.io import sheets, writing

        writing.check_table_name(path, sheets.SUFFIXES)


def write_tables(result: "Comparison | Selection", path: Path | None) -> None:
    """Write the result's tables, if a `path` was given, and say which it holds."""
    if path:
        from bandwise.io import sheets

        tables = result.tables
        written = sheets.write_tables(tables, path)
        more = " An .xlsx file holds the other tables too." if len(written) < len(tables) else ""
        notice(f"{path} holds: {', '.join(written)}.{more}")


def _by_method(texts: list[str] | None) -> dict[str, dict[str, Any]]:
    settings: dict[str, dict[str, Any]] = {}
    for key, value in options.settings(texts, "--set kl.d2=3").items():
        method, dot, name = key.partition(".")
        if not dot:
            raise BandwiseError(
                f"--set {key} does not name its method.", "Write it as in --set kl.d2=3."
            )
        settings.setdefault(method.lower(), {})[name] = value
    return settings


def _show(result: "Comparison") -> None:
    """The details first, so that the answer is what stays on the screen."""
    from bandwise.workflows.compare_result import SHARE_HEADINGS  # slow to import
    from bandwise.workflows.papers.paper import PaperComparison

    show(result.design)
    if isinstance(result, PaperComparison):
        _show_paper(result)
        title = "The paper's methods, and Bandwise's defaults"
        conclusion = f"{result.conclusion}\n\n{result.improvements}"
    else:
        if result.split != "cv":
            show_table(result.counts.reset_index(), "The split")
        show_table(result.per_class, "Per class", ("sensitivity", "precision", "specificity"))
        show_table(result.fold_overview, "Per fold", SHARE_HEADINGS)
        title = "All folds"
        conclusion = result.conclusion
    table = result.overview
    table["seconds"] = table["seconds"].map("{:7.1f}".format)
    show_table(table, title, SHARE_HEADINGS)
    show(f"\n{conclusion}")


def _show_paper(result: "PaperComparison") -> None:
    show(f"\nWhere this differs from {result.paper.title}: {result.paper.departures}")
    for table in result.paper_tables:
        title = f"Table {table.number}. {table.title}"
        if table.frame.size > MOST_CELLS:
            show(f"\n{title}\nToo large for the screen. Use --report FILE or -o FILE.xlsx.")
        else:
            show_table(table.frame, title, table.shares)
