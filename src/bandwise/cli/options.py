"""Options that mean the same in every command."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import bandwise
from bandwise.cli.terminal import notice
from bandwise.utils.outputs import check_place
from bandwise.utils.typed import parameter_value

if TYPE_CHECKING:
    from bandwise.spectra import Spectra


def _text(flag: str, metavar: str, text: str) -> Any:
    return Option(flag, metavar=metavar, help=text, show_default=False)


Data = Annotated[
    list[Path],
    Argument(metavar="DATA...", help="Tables, spectrum files, folders or zip files."),
]
ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A model file made by train.")]

Label = Annotated[
    str | None,
    _text(
        "--label",
        "COLUMN",
        'The column of labels, or a pattern for the names, such as "{label}_*".',
    ),
]
Group = Annotated[
    str | None,
    _text(
        "--group",
        "COLUMN[,COLUMN]",
        'What the replicates of a sample share: columns, a pattern such as "{sample}_*", or none.',
    ),
]
Labels = Annotated[Path | None, _text("--labels", "FILE", "A table of names and their labels.")]
Sheet = Annotated[str | None, _text("--sheet", "NAME", "The worksheet or MATLAB variable to read.")]
Exclude = Annotated[
    list[str] | None,
    _text("--exclude", "NAME", "Leave out this spectrum, file, sample or class. Repeatable."),
]
Kind = Annotated[
    str | None,
    _text(
        "--kind",
        "KIND",
        "What the values are, if the file does not state it: absorbance, transmittance, "
        "reflectance, kubelka-munk or intensity.",
    ),
]
Unit = Annotated[str | None, _text("--unit", "UNIT", "cm-1 or nm, if the file does not state it.")]
Layout = Annotated[
    str | None, _text("--layout", "WAY", "Where a table has its spectra: rows, columns or long.")
]

Preprocess = Annotated[
    str | None,
    _text(
        "--preprocess",
        "STEPS",
        "Pretreatments in order, such as snv,d1:15, or none. Default: SNV. "
        "The ensemble makes its own.",
    ),
]
Range = Annotated[
    list[str] | None, _text("--range", "LO:HI", "Use only this range of the axis. Repeatable.")
]
Folds = Annotated[int, Option("--folds", metavar="N", help="Validate on N parts of the samples.")]
Seed = Annotated[int, Option("--seed", metavar="N", help="The same seed gives the same result.")]
Jobs = Annotated[
    int | None, Option("--jobs", min=1, metavar="N", help="Processor cores to use. Default: all.")
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Report = Annotated[
    Path | None, _text("--report", "FILE", "Write the report, with its figures, as one HTML file.")
]
Average = Annotated[bool, Option("--average", help="Average the replicates of each sample first.")]
Merge = Annotated[
    list[str] | None,
    Option("--merge", metavar="NEW=OLD,OLD", help="Join the OLD classes as NEW. Repeatable."),
]
Scheduler = Annotated[
    str | None, _text("--scheduler", "ADDRESS", "Do the work on this Dask cluster.")
]


def merges(texts: list[str] | None) -> dict[str, list[str]]:
    return {new: olds.split(",") for new, olds in _pairs(texts, "--merge nut=pecan,walnut")}


def settings(texts: list[str] | None, example: str) -> dict[str, Any]:
    return {name: parameter_value(text) for name, text in _pairs(texts, example)}


def _pairs(texts: list[str] | None, example: str) -> list[tuple[str, str]]:
    parts = [text.partition("=") for text in texts or ()]
    if broken := ["".join(part) for part in parts if not all(part)]:
        raise bandwise.BandwiseError(f"'{broken[0]}' needs a name, = and a value, as in {example}.")
    return [(name.strip(), value.strip()) for name, _, value in parts]


def write_report(result: object, path: Path | None) -> None:
    if path:
        from bandwise import report
        from bandwise.report.pages.record import command_line

        report.write(result, path, command_line(sys.argv[1:]))
        notice(f"The report is {path}. Open it in a browser.")


@dataclass(frozen=True)
class Input:
    """The data and how to read it. A command that takes one gets each field as an option."""

    data: Data
    label: Label = None
    group: Group = None
    labels: Labels = None
    sheet: Sheet = None
    exclude: Exclude = None
    kind: Kind = None
    unit: Unit = None
    layout: Layout = None

    @property
    def arguments(self) -> dict[str, Any]:
        return vars(self) | {"exclude": self.exclude or ()}

    def read(self) -> "Spectra":
        return bandwise.read(**self.arguments)

    def check_outputs(self, *outputs: Path | None, also_read: Path | None = None) -> None:
        """Refuse, before the work starts, outputs that would replace an input or each other."""
        from bandwise.io import files_in

        wanted = [output for output in outputs if output]
        if len({output.resolve() for output in wanted}) < len(wanted):
            raise bandwise.BandwiseError(
                "is given for two outputs.", "Give each its own name.", source=wanted[-1]
            )
        inputs = [*self.data, *filter(None, [self.labels, also_read])]
        if any(output.exists() for output in wanted):
            inputs += files_in(self.data)
        for output in wanted:
            check_place(output, inputs)
