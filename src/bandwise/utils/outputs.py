"""Bandwise's own outputs, told by their content. A command replaces no other file."""

import re
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO, NamedTuple

from bandwise.errors import BandwiseError
from bandwise.utils.atomic import PathLike, check_replaceable


class OutputKind(NamedTuple):
    """What a command writes. Its `marks` are column titles, for a table in any format."""

    description: str
    marks: set[str]


MODEL = OutputKind("a model", {"model.json"})
REPORT = OutputKind("a report", {"Bandwise</title>"})
VERDICTS = OutputKind("a table of verdicts", {"name", "verdict", "model_sha256"})
HITS = OutputKind("a table of hits", {"name", "rank", "match", "library", "date"})
CONVERTED = OutputKind("a converted table", {"name", "converted_by"})
COMPARISON = OutputKind("a comparison", {"method", "calibration_accuracy", "against_best"})
BANDS = OutputKind("a table of bands", {"selector", "position", "frequency", "assignment"})

WITHOUT_SPECTRA = (MODEL, REPORT, VERDICTS, HITS, COMPARISON, BANDS)
"""The kinds that are passed over in a folder of data."""

_HEAD_BYTES = 4096
_FIRST_SHEET = "xl/worksheets/sheet1.xml"


def kind_of(file: IO[bytes], kinds: Iterable[OutputKind]) -> OutputKind | None:
    """The one of `kinds` that an open file is, if any."""
    marks = _marks(file)
    return next((kind for kind in kinds if kind.marks <= marks), None)


def is_output(path: PathLike, kind: OutputKind) -> bool:
    """Whether there is a file at `path` that Bandwise wrote as this `kind`."""
    if not Path(path).is_file():
        return False
    try:
        with Path(path).open("rb") as file:
            return kind_of(file, [kind]) is not None
    except OSError:
        return False


def check_kind(path: PathLike, kind: OutputKind) -> None:
    """Refuse to write `kind` over anything but an earlier one, or an empty file."""
    check_replaceable(path)
    if Path(path).exists() and Path(path).stat().st_size and not is_output(path, kind):
        raise BandwiseError(
            f"exists, and is not {kind.description} from Bandwise.",
            "Choose another name for the output, or delete that file first.",
            source=path,
        )


def check_place(path: PathLike, inputs: Iterable[PathLike]) -> None:
    """Refuse an output that has no place, or that is one of the `inputs`."""
    check_replaceable(path)
    target = Path(path)
    if not target.resolve().parent.is_dir():
        remedy = "Create it, or choose another."
        raise BandwiseError("its folder does not exist.", remedy, source=path)
    if target.exists() and any(Path(item).exists() and target.samefile(item) for item in inputs):
        raise BandwiseError("is also an input.", "Choose another name for the output.", source=path)


def _marks(file: IO[bytes]) -> set[str]:
    head = file.read(_HEAD_BYTES)
    if head.startswith(b"PK"):
        return _marks_in_archive(file)
    text = head.decode("utf-8-sig", errors="replace").lstrip()
    if text.startswith("<"):
        return set(re.findall(r"\w+</title>", text))
    if text.startswith("["):
        return set(re.findall(r'"(\w+)":', text))
    return set(text.partition("\n")[0].rstrip().split(","))


def _marks_in_archive(file: IO[bytes]) -> set[str]:
    """A workbook that Excel has saved since keeps its text elsewhere, and is then the user's."""
    try:
        with zipfile.ZipFile(file) as archive:
            if _FIRST_SHEET not in archive.namelist():
                return set(archive.namelist())
            with archive.open(_FIRST_SHEET) as sheet:
                head = sheet.read(50 * _HEAD_BYTES).decode(errors="replace")
    except Exception:  # a damaged archive raises whatever its decompressor runs into
        return set()
    first_row = head.partition("</row>")[0]
    return set(re.findall(r"<t>(\w+)</t>", first_row))
