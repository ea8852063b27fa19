"""The `compare` command."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import bandwise
from bandwise.catalog import METHODS, SELECTORS
from bandwise.cli import options
from bandwise.cli.terminal import progress_bars, show, show_json, show_notes, show_table
from bandwise.cluster import on_cluster
from bandwise.errors import BandwiseError

if TYPE_CHECKING:
    from bandwise.workflows.compare_result import Comparison

Methods = Annotated[
    list[str] | None,
    Option(
        "--methods", "--method", metavar="A,B", help=f"From {', '.join(METHODS)}. Default: all."
    ),
]
Select = Annotated[
    list[str] | None,
    Option(
        "--select",
        metavar="S,T",
        help=f"Band selectors, each NAME or NAME:COUNT, from {', '.join(SELECTORS)}; "
        "'none' is the full spectrum.",
    ),
]
Split = Annotated[str, Option("--split", metavar="SPLIT", help="cv, rank-ks or kennard-stone.")]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="METHOD.NAME=VALUE", help="Fix a parameter of a method. Repeatable."),
]


def compare(
    source: options.Input,
    methods: Methods = None,
    select: Select = None,
    split: Split = "cv",
    folds: options.Folds = 3,
    preprocess: options.Preprocess = None,
    ranges: options.Range = None,
    settings: Settings = None,
    average: options.Average = False,
    merge: options.Merge = None,
    report: options.Report = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Compare methods and band selectors on the same folds."""
    source.check_outputs(report)
    with on_cluster(scheduler), progress_bars() as progress:
        result = bandwise.compare(
            source.read(),
            methods,
            select=select,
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
    options.write_report(result, report)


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

    show(result.design)
    if result.split != "cv":
        show_table(result.counts.reset_index(), "The split")
    show_table(result.per_class, "Per class", ("sensitivity", "precision", "specificity"))

    folds = result.fold_overview
    folds["parameters"] = folds["parameters"].map(_parameters)
    show_table(folds, "Per fold", SHARE_HEADINGS)

    table = result.overview
    table["seconds"] = table["seconds"].map("{:7.1f}".format)
    show_table(table, "All folds", SHARE_HEADINGS)
    show(f"\n{result.conclusion}")


def _parameters(chosen: dict[str, Any]) -> str:
    return ", ".join(f"{name} {_rounded(value)}" for name, value in chosen.items())


def _rounded(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:.3g}" if value < 100 else f"{value:.0f}"
