"""Files that were sent. They lie under numbers, and their names are only ever text."""

import zipfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from python_calamine import CalamineWorkbook

from bandwise import limits
from bandwise.errors import BandwiseError
from bandwise.io.folders import (
    SYSTEM_FILES,
    Entry,
    File,
    Listing,
    listing_of,
    lone_file,
    path_order,
)
from bandwise.io.formats.detection import WORKBOOK_SUFFIXES, naming_the_cause

MOST_WORKBOOKS = 3
"""How many are opened to list their worksheets."""


@dataclass(frozen=True)
class Files:
    """The files of one upload.

    Parameters
    ----------
    folder : Path
        Where they lie, as 0, 1, 2 and so on.
    names : list of str
        What the user calls them, with any folders and forward slashes.
    """

    folder: Path
    names: list[str]

    @cached_property
    def chosen(self) -> list[str]:
        """The files and folders that the user chose."""
        return list(dict.fromkeys(entry.parts[0] for entry in self._entries))

    @property
    def first(self) -> File:
        """The file of an upload that is a label sheet or a model."""
        return lone_file(self.folder / "0", self.names[0])

    def listing(self, without: File | None = None) -> Listing:
        """What a `Reader` takes.

        Parameters
        ----------
        without : File, optional
            The label sheet, which may lie among the files too.
        """
        sheet_name = without.name if without else None
        entries = [entry for entry in self._entries if entry.parts[-1] != sheet_name]
        return listing_of(entries, self.chosen)

    @cached_property
    def worksheets(self) -> list[str]:
        """Their names, in the first few workbooks."""
        books = [entry for entry in self._entries if entry.suffix in WORKBOOK_SUFFIXES]
        names = (name for book in books[:MOST_WORKBOOKS] for name in _worksheets(book.path))
        return list(dict.fromkeys(names))

    @cached_property
    def _entries(self) -> list[Entry]:
        entries: dict[str, Entry] = {}
        for number, name in sorted(enumerate(self.names), key=lambda pair: path_order(pair[1])):
            parts = tuple(name.split("/"))
            if any(map(SYSTEM_FILES.fullmatch, parts[1:])):
                continue
            if name in entries:
                raise BandwiseError("came twice.", "Rename one, or send the folders.", source=name)
            in_folder = len(parts) > 1
            entries[name] = Entry(self.folder / str(number), parts, int(in_folder), not in_folder)
        if not entries:
            raise BandwiseError("The upload holds no spectrum files.")
        return list(entries.values())


def _worksheets(path: Path) -> list[str]:
    """None for a file that cannot be opened. Reading it for its spectra names the cause."""
    with suppress(BandwiseError), naming_the_cause(), path.open("rb") as file:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                limits.check_bytes(sum(member.file_size for member in archive.infolist()))
        return CalamineWorkbook.from_filelike(file).sheet_names
    return []
