"""Options that mean the same in every command."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option


def _text(flag: str, metavar: str, text: str) -> Any:
    return Option(flag, metavar=metavar, help=text, show_default=False)


Data = Annotated[
    list[Path], Argument(metavar="DATA...", help="Tables, spectrum files or folders of them.")
]
ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A model file made by train.")]

Label = Annotated[str | None, _text("--label", "COLUMN", "The column that holds the classes.")]
Group = Annotated[
    str | None,
    _text(
        "--group",
        "COLUMN[,COLUMN]",
        "What the replicates of a sample share: columns, a pattern on file names, or 'none'.",
    ),
]
Labels = Annotated[Path | None, _text("--labels", "FILE", "A sheet of file names and labels.")]
Sheet = Annotated[str | None, _text("--sheet", "NAME", "The sheet of a workbook to read.")]
Exclude = Annotated[
    list[str] | None,
    _text("--exclude", "NAME", "Leave out this spectrum, sample or class. Repeatable."),
]
Kind = Annotated[
    str | None,
    _text("--kind", "KIND", "absorbance, transmittance, reflectance or intensity, if undeclared."),
]
Unit = Annotated[str | None, _text("--unit", "UNIT", "cm-1 or nm, if undeclared.")]

Preprocess = Annotated[
    str | None,
    _text(
        "--preprocess",
        "STEPS",
        "Pretreatments in order, such as snv,d1:15, or 'none'. Default: SNV, except for the "
        "ensemble, which makes its own.",
    ),
]
Range = Annotated[
    list[str] | None, _text("--range", "LO:HI", "Use only this part of the axis. Repeatable.")
]
Folds = Annotated[int, Option("--folds", metavar="N", help="Folds of the cross-validation.")]
Seed = Annotated[int, Option("--seed", metavar="N", help="The same seed gives the same result.")]
Jobs = Annotated[
    int | None, Option("--jobs", min=1, metavar="N", help="Cores to use. Default: all of them.")
]
Json = Annotated[bool, Option("--json", help="Print the result as one JSON document.")]
