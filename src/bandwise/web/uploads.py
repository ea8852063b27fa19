"""Uploaded files. They are kept under numbers, and their names are only ever text."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from bandwise.errors import BandwiseError
from bandwise.io.folders import SYSTEM_FILES, Entry, listing_of, lone_file, path_order
from bandwise.io.reader import Reader

Sent = tuple[str, BinaryIO]
"""A file's name, with any folders before it, and its content."""


class Upload:
    """The user's files and label sheet. They leave the disk when this is dropped."""

    def __init__(self, sent: Sequence[Sent], label_sheet: Sent | None = None) -> None:
        self._folder = TemporaryDirectory(prefix="bandwise-")
        self._count = 0
        entries: dict[str, Entry] = {}
        for name, content in sorted(sent, key=lambda file: path_order(file[0])):
            parts = tuple(name.split("/"))
            is_sheet = label_sheet and parts[-1] == label_sheet[0]
            if is_sheet or any(map(SYSTEM_FILES.fullmatch, parts[1:])):
                continue
            if name in entries:
                raise BandwiseError("came twice.", "Rename one, or send the folders.", source=name)
            in_folder = len(parts) > 1
            entries[name] = Entry(self._stored(name, content), parts, int(in_folder), not in_folder)
        if not entries:
            raise BandwiseError("The upload holds no spectrum files.")
        self.entries = list(entries.values())
        self.tops = list(dict.fromkeys(entry.parts[0] for entry in self.entries))
        """The files and folders that the user chose."""
        self.label_sheet = label_sheet and lone_file(self._stored(*label_sheet), label_sheet[0])

    def _stored(self, name: str, content: BinaryIO) -> Path:
        self._count += 1
        path = Path(self._folder.name, f"upload-{self._count}")
        try:
            with path.open("xb") as file:
                shutil.copyfileobj(content, file)
        except OSError as error:
            raise BandwiseError(f"cannot be stored ({error.strerror}).", source=name) from error
        return path


class UploadReader(Reader):
    """Takes the options of `bandwise.read`, and knows files by the names that they came with."""

    def __init__(self, upload: Upload, **options: Any) -> None:
        self.upload = upload  # which keeps the files on the disk
        files = listing_of(upload.entries, upload.tops)
        super().__init__(files, labels=upload.label_sheet, **options)
