"""The verdicts on some files, told apart by file and by spectrum."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.io.folders import Entry, listing_of
from bandwise.io.reader import Reader, Unreadable
from bandwise.io.reading import batches
from bandwise.model.answers import Batches
from bandwise.model.model import Model
from bandwise.spectra import Spectra
from bandwise.web.fields import OF_A_FILE, Settings, arguments
from bandwise.workflows.identify import BatchRecord, identify


@dataclass
class Scan:
    """What one file holds.

    Attributes
    ----------
    rows : dict
        The row of each spectrum in the record, by a digest that is the same if it is read again.
    whole : bool
        Whether each spectrum could be read, and covers the model's range.
    """

    rows: dict[str, int] = field(default_factory=dict)
    whole: bool = True


def scanned(
    model: Model, entries: Mapping[str, Entry], settings: Settings
) -> tuple[BatchRecord | None, dict[str, Scan]]:
    """Identify some files. There is no record if all are Bandwise's own outputs.

    Parameters
    ----------
    model : Model
    entries : dict
        The files by name.
    settings : dict
        How to read them.
    """
    scans = {name: Scan() for name in entries}
    try:
        listing = listing_of(list(entries.values()), list(entries))
    except BandwiseError:
        return None, scans
    contents: list[bytes] = []
    read = batches(Reader(listing, **arguments(settings, OF_A_FILE)))
    record = identify(model, _each_alone(read, contents), keep_shapes=True)
    answers = record.answers
    rows = zip(answers["name"], answers["reason"], record.shapes, contents, strict=True)
    for row, (name, reason, shape, content) in enumerate(rows):
        scan = scans[_file_of(name, entries)]
        scan.whole &= shape is not None and not np.isnan(shape).any()
        found = reason.encode() if shape is None else content
        scan.rows[hashlib.sha256(name.encode() + found).hexdigest()[:16]] = row
    return record, scans


def _each_alone(read: Batches, contents: list[bytes]) -> Iterator[Spectra | Unreadable]:
    """Without groups, as replicates come one by one. `contents` gains a digest for each row."""
    for batch in read:
        if isinstance(batch, Unreadable):
            contents.append(b"")
            yield batch._replace(group="")
        else:
            contents += [hashlib.sha256(values.tobytes()).digest() for values in batch.values]
            yield batch.replace(groups=None)


def _file_of(name: str, files: Mapping[str, Entry]) -> str:
    """A row of a table is called "file: row"."""
    while name and name not in files:
        name = name.rpartition(": ")[0]
    return name
