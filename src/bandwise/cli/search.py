"""The `search` command."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from bandwise import errors
from bandwise.cli import options
from bandwise.cli.identify import Output
from bandwise.cli.spelling import as_flag
from bandwise.cli.terminal import progress_bars, show, show_json, show_notes, show_table

if TYPE_CHECKING:
    import pandas as pd

_OWN_OPTIONS = ("kind", "unit", "sheet", "layout", "exclude")


def _for_library(name: str, metavar: str) -> Any:
    return Option(f"--library-{name}", metavar=metavar, help=f"Like --{name}, for the library.")


LibraryPath = Annotated[
    Path,
    Argument(
        metavar="LIBRARY",
        help="The references: a table, file, folder, zip file or model. --label and --labels "
        "apply to it.",
    ),
]
Top = Annotated[int, Option("--top", min=1, metavar="N", help="Hits to list for each spectrum.")]


def search(
    library: LibraryPath,
    source: options.Input,
    top: Top = 5,
    ranges: options.Range = None,
    library_kind: Annotated[str | None, _for_library("kind", "KIND")] = None,
    library_unit: Annotated[str | None, _for_library("unit", "UNIT")] = None,
    library_sheet: Annotated[str | None, _for_library("sheet", "NAME")] = None,
    library_layout: Annotated[str | None, _for_library("layout", "WAY")] = None,
    library_exclude: Annotated[list[str] | None, _for_library("exclude", "NAME")] = None,
    output: Output = None,
    report: options.Report = None,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
) -> None:
    """Tell what in a library each sample is most like.

    The match of each hit is strong, weak or none.
    """
    from bandwise.io import read_batches
    from bandwise.io.writing import check_table_name, write_table
    from bandwise.utils.parallel import cores
    from bandwise.utils.plain_values import records
    from bandwise.workflows.search import opened, searched

    replace(source, data=[*source.data, library]).check_outputs(output, report)
    if output:
        check_table_name(output)
    with errors.spelling_options(_as_library_flag):
        try:
            references = opened(
                library,
                ranges or (),
                label=source.label,
                labels=source.labels,
                kind=library_kind,
                unit=library_unit,
                sheet=library_sheet,
                layout=library_layout,
                exclude=library_exclude,
            )
        except errors.BandwiseError as error:  # put into words here, with the library's options
            raise errors.BandwiseError(error.explanation, source=error.source) from None
    samples = read_batches(**replace(source, label=None, labels=None).arguments)
    with cores(jobs), progress_bars() as progress:
        found = searched(references, samples, top, report is not None, progress)
    hits = found.table()
    if output:
        write_table(found.stamped(), output)
    if as_json:
        show_json(records(hits))
    else:
        show_table(_for_reading(hits))
    show_notes(hits.attrs["notes"])
    if not as_json:
        show(f"\n{found.totals} The library has {references.size}.")
    options.write_report(found, report)
    if not hits["usable"].all():
        raise Exit(1)


def _as_library_flag(option: errors.Option) -> str:
    own = option.name in _OWN_OPTIONS
    return as_flag(replace(option, name=f"library-{option.name}") if own else option)


def _for_reading(hits: "pd.DataFrame") -> "pd.DataFrame":
    """Each name once, and one row for an unusable spectrum, whose hits must not read as answers."""
    first, usable = hits["rank"] == 1, hits["usable"]
    shown = hits.assign(
        name=hits["name"].where(first),
        label=hits["label"].where(usable),
        score=hits["score"].where(usable).map("{:.2f}".format, na_action="ignore"),
        match=hits["match"].where(usable, "unusable"),
        reason=hits["reason"].str.removeprefix("unusable: "),
    )
    rows = first | (usable & hits["label"].notna())
    return shown.loc[rows, ["name", "rank", "label", "score", "match", "reason"]]
