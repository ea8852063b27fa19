"""What was understood of some files."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bandwise.errors import BandwiseError, Option
from bandwise.io.folders import Data, readable
from bandwise.io.parts import Part
from bandwise.io.reader import Reader
from bandwise.spectra import Spectra, kinds
from bandwise.spectra.metadata import group_candidates, label_candidates
from bandwise.utils import outputs
from bandwise.utils.atomic import PathLike
from bandwise.workflows.preparation import prepare


@dataclass
class Inspection:
    """`notes` says what was assumed or left out, and `problem` what would stop `train`."""

    path: str
    format: str
    n_files: int
    n_spectra: int
    layout: str | None = None
    n_points: int | None = None
    range: tuple[float, float] | None = None
    unit: str | None = None
    kind: str | None = None
    value_range: tuple[float, float] | None = None
    columns: list[str] = field(default_factory=list)
    label_candidates: list[str] = field(default_factory=list)
    group_candidates: list[str] = field(default_factory=list)
    classes: dict[str, int] = field(default_factory=dict)
    n_groups: int | None = None
    unreadable: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problem: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain values."""
        return asdict(self)


class Needs(NamedTuple):
    """All that stops `train` on some data, and options that would get past each in turn."""

    problems: list[BandwiseError]
    options: list[Option]
    """One without a value needs the user's own word."""


def inspect(data: PathLike, **options: Any) -> Inspection:
    """Describe a file or a folder, and go on past bad files.

    Parameters
    ----------
    data : path
        A file, a folder or a zip archive of a folder.
    **options
        Those of `read`.

    Returns
    -------
    Inspection
    """
    reader = Reader(data, **options)
    parts: list[Part] = []
    errors: list[BandwiseError] = []
    for file in reader.spectrum_files():
        try:
            parts.extend(reader.parts(file))
        except BandwiseError as error:
            errors.append(error)
    if errors and not parts:
        raise errors[0] if len(errors) == 1 else BandwiseError("\n".join(map(str, errors[:10])))
    found = Inspection(
        readable(data),
        ", ".join(dict.fromkeys(part.format for part in parts)),
        len({part.file for part in parts}),
        sum(len(part.spectra) for part in parts),
        ", ".join(dict.fromkeys(part.layout for part in parts if part.layout)) or None,
        unreadable=list(map(str, errors)),
    )
    try:
        spectra = reader.together(parts)
    except BandwiseError as error:
        if found.n_files < 2:
            raise
        found.problem = str(error)
        return found
    _describe(spectra, found)
    return found


def needs(data: Data, **options: Any) -> Needs:
    """Find every option that `train` lacks, by trying the likely value of each in turn.

    Parameters
    ----------
    data : path or list of paths
    **options
        Those of `read` that were given. They are never changed.

    Returns
    -------
    Needs
    """
    found = Needs([], [])
    while True:
        reader, spectra = None, None
        try:
            reader = Reader(data, **options)
            spectra = reader.everything()
            prepare(spectra, one_class=True)
            return found
        except BandwiseError as error:
            found.problems.append(error)
            option = _likely_option(error, reader, spectra)
        if option is None or options.get(option.name) is not None:
            return found
        found.options.append(option)
        if option.value is None:
            return found
        options[option.name] = option.value


def is_model_file(path: Path) -> bool:
    """By its name, so that a damaged one is reported as a model, or else by its content."""
    return path.suffix.lower() == ".bwm" or outputs.is_output(path, outputs.MODEL)


def _likely_option(
    error: BandwiseError, reader: Reader | None, spectra: Spectra | None
) -> Option | None:
    if reader and spectra is not None and spectra.labels is None:
        if reader.offered_sheets and not reader.label_sheet:
            return Option("labels", _near(reader.offered_sheets[0]))
        candidates = label_candidates(spectra.metadata)
        return Option("label", candidates[0] if candidates else _label_pattern(spectra))
    if spectra is not None and spectra.kind is None and kinds.look_like_percentages(spectra.values):
        return Option("kind", "reflectance" if spectra.unit == "nm" else "transmittance")
    asked = [
        option
        for option in error.options[:1]
        if option.name in ("sheet", "layout", "unit", "group")
    ]
    return asked[0] if asked else None


def _label_pattern(spectra: Spectra) -> str | None:
    """The pattern for names whose first words look like classes."""
    for mark in "_- ":
        starts = np.array([name.partition(mark)[0] for name in spectra.names.tolist()])
        if all(start.isalpha() for start in starts) and label_candidates({"start": starts}):
            return f"{{label}}{mark}*"
    return None


def _near(path: Path) -> str:
    """As short as the user would type it."""
    return readable(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _describe(spectra: Spectra, found: Inspection) -> None:
    found.n_spectra, found.n_points = spectra.values.shape
    found.range = float(spectra.axis[0]), float(spectra.axis[-1])
    found.unit, found.kind = spectra.unit, spectra.kind
    found.value_range = float(spectra.values.min()), float(spectra.values.max())
    found.columns = list(spectra.metadata)
    found.label_candidates = label_candidates(spectra.metadata)
    found.group_candidates = group_candidates(spectra.metadata)
    if spectra.labels is not None:
        found.classes = dict(Counter(filter(None, spectra.labels.tolist())))
    if spectra.labels is not None or found.label_candidates:
        try:
            spectra = prepare(spectra, one_class=True)
            found.classes = dict(Counter(spectra.labels.tolist()))
            found.n_groups = len(set(spectra.groups.tolist()))
        except BandwiseError as error:
            found.problem = str(error)
    elif spectra.kind is None and kinds.look_like_percentages(spectra.values):
        spectra = spectra.noting(
            f"The values look like percentages. Say what they are with {Option('kind')}."
        )
    found.notes = list(spectra.notes)
