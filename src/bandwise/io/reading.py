"""`read` and `read_batches`: from paths and options to Spectra."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.io.block import BLOCK_VALUES
from bandwise.io.folders import Data, File, Frame
from bandwise.io.parts import Part, faults_in
from bandwise.io.reader import Reader, Unreadable
from bandwise.io.samples.label_sheets import LabelSheet
from bandwise.io.samples.patterns import Group
from bandwise.spectra import Spectra
from bandwise.spectra.kinds import look_like_percentages
from bandwise.spectra.provenance import FILE_SHA256
from bandwise.utils.atomic import PathLike
from bandwise.utils.wording import counted


def read(
    data: Data,
    *,
    label: str | None = None,
    group: Group = None,
    labels: "PathLike | Frame | None" = None,
    sheet: str | None = None,
    exclude: Sequence[str] | None = (),
    kind: str | None = None,
    unit: str | None = None,
    layout: str | None = None,
) -> Spectra:
    """Read tables, spectrum files, folders of them, or DataFrames as one set of spectra.

    Parameters
    ----------
    data : path, DataFrame or Series, or a list of them
        Files, folders and zip archives of folders. A DataFrame is read like the table that it
        would be saved as, in which the titles are row 1. It is not changed.
    label : str, optional
        The column of classes, or a pattern on names such as ``"{label}_*"``.
    group : str or list of str, optional
        What replicates share: columns, a pattern on names such as ``"{sample}_*"``, or "none".
    labels : path, DataFrame or Series, optional
        A sheet of names and classes.
    sheet : str, optional
        The worksheet or MATLAB variable, where several hold spectra.
    exclude : list of str
        The spectra, files, folders, groups or classes to leave out, by name.
    kind : {"absorbance", "transmittance", "reflectance", "kubelka-munk", "intensity"}, optional
        What the values are, in files that do not say.
    unit : {"cm-1", "nm"}, optional
        The unit of the axis, in files that do not say.
    layout : {"rows", "columns", "long"}, optional
        Which way the spectra run in a table. By default it is found from the axis.

    Returns
    -------
    Spectra
        On one axis and of one kind. Its `notes` say what was assumed or left out.

    Raises
    ------
    BandwiseError
        If a file or a spectrum that is not excluded cannot be read.
    """
    return Reader(data, label, group, labels, sheet, exclude, kind, unit, layout).everything()


def read_batches(data: Data, **options: Any) -> Iterator[Spectra | Unreadable]:
    """Read a little at a time, each file on its own axis, and go on past faults.

    Every file and every named row yields something. Only hidden files, the label sheet, what
    Bandwise itself wrote, and rows that sum up the others are passed over.

    Parameters
    ----------
    data : path, DataFrame or Series, or a list of them
        As for `read`.
    **options
        Those of `read`. Without `label` or `labels`, the labels come only from a column called
        "label" or "class", or else from folders.

    Yields
    ------
    Spectra or Unreadable
        In the order of the files and their rows. ``metadata["file_sha256"]`` has the hash of each
        spectrum's file.
    """
    return batches(Reader(data, **options))


def batches(reader: Reader) -> Iterator[Spectra | Unreadable]:
    """As `read_batches`, from a reader that is made already."""
    items = _batches(reader)
    return _noting_unused_rows(items, reader.label_sheet) if reader.label_sheet else items


def _noting_unused_rows(
    items: Iterator[Spectra | Unreadable], sheet: LabelSheet
) -> Iterator[Spectra | Unreadable]:
    """Only the end shows which listed samples have no spectrum, so the last batch waits for it."""
    waiting: list[Spectra | Unreadable] = []
    for item in items:
        if isinstance(item, Spectra):
            yield from waiting
            waiting = []
        waiting.append(item)
    notes = sheet.notes_on_unused_rows()
    yield from (item.noting(*notes) if isinstance(item, Spectra) else item for item in waiting)


def _batches(reader: Reader) -> Iterator[Spectra | Unreadable]:
    if not reader.files:
        raise reader.nothing_found()
    batch: list[Part] = []
    for item in _parts_or_faults(reader):
        if batch and (isinstance(item, Unreadable) or not _goes_with(item, batch)):
            yield from _in_row_order(batch, reader)
            batch = []
        if isinstance(item, Unreadable):
            yield item
        else:
            batch.append(item)
    if batch:
        yield from _in_row_order(batch, reader)
    reader.check_exclusions()


def read_rows(frame: Frame) -> Spectra | list[Spectra | Unreadable]:
    """As `read`, but a row with a fault is listed in its place, and does not stop the others."""
    reader = Reader(frame)
    if (spectra := reader.restored()) is not None:
        return spectra
    parts = list(reader.every_part(reader.files[0]))
    if not faults_in(parts):
        return reader.together(parts)
    return list(_in_row_order(parts, reader, whole=True))


def _parts_or_faults(reader: Reader) -> Iterator[Part | Unreadable]:
    for file in reader.files:
        sha256 = file.entry.sha256()
        try:
            yield from (part._replace(sha256=sha256) for part in reader.every_part(file))
        except BandwiseError as error:
            group = _group_by_name(file, reader)
            yield Unreadable(file.name, str(error), tuple(error.options), sha256, group=group)


def _group_by_name(file: File, reader: Reader) -> str:
    """A file that cannot be read still belongs to the sample that its name or a sheet gives."""
    blank = Part(Spectra([[0.0]], names=[file.name]), file, {}, [], "", "", True, [], "")
    try:
        groups = copy(reader).describe([blank], whole=False).groups
    except BandwiseError:
        return ""
    return "" if groups is None else str(groups[0])


def _in_row_order(
    parts: list[Part], reader: Reader, whole: bool = False
) -> Iterator[Spectra | Unreadable]:
    try:
        descriptions = reader.describe(parts, whole)
    except BandwiseError as error:  # an option does not fit these files, and may fit the others
        if not reader.several_files:
            raise
        for part in parts:
            name = part.file.name
            names = [name] if part.lone else [f"{name}: {place}" for place in part.spectra.names]
            reason = str(error.about(name))
            yield from (Unreadable(each, reason, sha256=part.sha256) for each in names)
        return
    kept = reader.kept(descriptions)
    faults = {row: fault for row, fault in faults_in(parts).items() if kept[row]}
    spectra = reader.spectra(parts, descriptions, np.ones_like(kept))
    hashes = np.repeat([part.sha256 for part in parts], [len(part.spectra) for part in parts])
    spectra.metadata[FILE_SHA256] = hashes
    spectra.source = parts[0].file.name
    if len(parts) > 1 and not whole:
        spectra.source += f" and {counted(len(parts) - 1, 'more file')}"
    start = 0
    for end in (*faults, len(kept)):
        run, wanted = spectra[start:end], kept[start:end]
        if wanted.any():
            yield run if wanted.all() else run[wanted]
            spectra = spectra.replace(notes=())
        if end in faults:
            label, group = (
                "" if cells is None else str(cells[end])
                for cells in (spectra.labels, spectra.groups)
            )
            name, sha256 = str(descriptions.names[end]), str(hashes[end])
            yield Unreadable(name, str(faults[end]), (), sha256, label, group)
        start = end + 1
    reader.notes += spectra.notes  # if no batch has carried them yet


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
