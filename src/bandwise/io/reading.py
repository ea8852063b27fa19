"""`read` and `read_batches`: from paths and options to Spectra."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from bandwise.io.folders import Data
from bandwise.io.parts import Part, faults_in
from bandwise.io.reader import Reader, Unreadable
from bandwise.io.samples.grouping import Group
from bandwise.io.tables.in_rows import BLOCK_VALUES
from bandwise.spectra import Spectra
from bandwise.spectra.kinds import look_like_percentages
from bandwise.utils.atomic import PathLike
from bandwise.utils.wording import counted


def read(
    data: Data,
    *,
    label: str | None = None,
    group: Group = None,
    labels: PathLike | None = None,
    sheet: str | None = None,
    exclude: Sequence[str] | None = (),
    kind: str | None = None,
    unit: str | None = None,
) -> Spectra:
    """Read tables, spectrum files or folders of them as one set of spectra.

    `label` names the column of classes, and `labels` a sheet of names and classes. `group` names
    the columns that replicates share, or is a pattern on file names, or "none". `sheet` chooses a
    worksheet or MATLAB variable. `exclude` leaves out spectra, files, groups or classes by name.
    `kind` and `unit` hold for files that declare none. What was assumed is in the result's `notes`.
    """
    return Reader(data, label, group, labels, sheet, exclude, kind, unit).everything()


def read_batches(data: Data, **options: Any) -> Iterator[Spectra | Unreadable]:
    """As `read`, but a little at a time, each file on its own axis, and going on past faults."""
    return batches(Reader(data, **options))


def batches(reader: Reader) -> Iterator[Spectra | Unreadable]:
    batch: list[Part] = []
    found = False
    for item in reader.parts_or_faults():
        if batch and (isinstance(item, Unreadable) or not _goes_with(item, batch)):
            yield from _in_row_order(batch, reader)
            batch = []
        if isinstance(item, Unreadable):
            yield item
        else:
            batch.append(item)
        found = True
    if not found:
        raise reader.nothing_found()
    if batch:
        yield from _in_row_order(batch, reader)
    reader.check_exclusions()


def _in_row_order(parts: list[Part], reader: Reader) -> Iterator[Spectra | Unreadable]:
    descriptions = reader.describe(parts, whole=False)
    kept = reader.kept(descriptions)
    faults = {row: reason for row, reason in faults_in(parts).items() if kept[row]}
    more = f" and {counted(len(parts) - 1, 'more file')}" if len(parts) > 1 else ""
    spectra = reader.spectra(parts, descriptions, np.ones_like(kept))
    spectra.source = parts[0].file.name + more
    start = 0
    for end in (*sorted(faults), len(kept)):
        run = spectra[start:end]
        if kept[start:end].any():
            yield run if kept[start:end].all() else run[kept[start:end]]
            spectra = spectra.replace(notes=())
        if end in faults:
            yield Unreadable(str(descriptions.names[end]), faults[end])
        start = end + 1


def _goes_with(part: Part, batch: list[Part]) -> bool:
    """Whether a file can join a batch and get the answer that it would get alone."""
    new, last = part.spectra, batch[-1].spectra
    return (
        part.lone
        and batch[-1].lone
        and len(batch) * len(new.axis) < BLOCK_VALUES
        and (new.unit, new.kind) == (last.unit, last.kind)
        and np.array_equal(new.axis, last.axis)
        and (new.kind is not None or _scale(new) == _scale(last))
    )


def _scale(spectra: Spectra) -> tuple[bool, bool]:
    """Tells undeclared percentages, fractions and absorbance apart, well enough to batch them."""
    values = spectra.values[:, ::8]
    return look_like_percentages(values), bool(values.mean() > 0.6)
