"""What was understood of some files."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from bandwise.errors import BandwiseError
from bandwise.io import Unreadable
from bandwise.io.formats.detection import is_workbook, start_of
from bandwise.io.parts import Part
from bandwise.io.reader import Reader
from bandwise.spectra import Spectra, kinds
from bandwise.spectra.metadata import group_candidates, label_candidates
from bandwise.utils.atomic import PathLike
from bandwise.workflows.preparation import prepare


@dataclass
class Inspection:
    """`notes` says what was assumed or left out, and `problem` what would stop `train`."""

    path: str
    format: str
    n_files: int
    n_spectra: int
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
        return asdict(self)


def inspect(data: PathLike, **options: Any) -> Inspection:
    """Describe a file or a folder, read with the options of `read`, and go on past bad files."""
    reader = Reader(data, **options)
    items = list(reader.parts_or_faults())
    parts = [item for item in items if isinstance(item, Part)]
    unreadable = [item.reason for item in items if isinstance(item, Unreadable)]
    if unreadable and not parts:
        raise BandwiseError("\n".join(unreadable[:10]))
    found = Inspection(
        str(data),
        ", ".join(dict.fromkeys(part.format for part in parts)),
        len({part.file for part in parts}),
        sum(len(part.spectra) for part in parts),
        unreadable=unreadable,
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


def is_model_file(path: Path) -> bool:
    """By its name, or as a zip archive that is no workbook."""
    if path.suffix.lower() == ".bwm":
        return True
    try:
        start = start_of(path) if path.is_file() else b""
    except OSError:
        return False
    return (
        start.startswith(b"PK") and path.suffix.lower() != ".zip" and not is_workbook(path, start)
    )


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
            spectra = prepare(spectra)
            found.classes = dict(Counter(spectra.labels.tolist()))
            found.n_groups = len(set(spectra.groups.tolist()))
        except BandwiseError as error:
            found.problem = str(error)
    elif spectra.kind is None and kinds.look_like_percentages(spectra.values):
        spectra = spectra.noting("The values look like percentages: --kind says of what.")
    found.notes = list(spectra.notes)
