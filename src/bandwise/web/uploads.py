"""Uploaded files. They are kept under numbers, and their names are only ever text."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from bandwise.errors import BandwiseError
from bandwise.io.folders import SYSTEM_FILES, File, natural_order
from bandwise.io.parts import Part
from bandwise.io.reader import Reader
from bandwise.io.samples.descriptions import Descriptions

Sent = tuple[str, BinaryIO]
"""A file's name, with any folders before it, and its content."""

_EXTENSION = re.compile(r"\.[A-Za-z0-9]{1,8}\Z|\Z")
_STAND_IN = re.compile(r"upload-(\d{7})(?:\.[A-Za-z0-9]+)?")


class Upload:
    """A copy of the user's folders in which numbers stand in for all names, in the same order.

    It leaves the disk when this is dropped.
    """

    def __init__(self, sent: Sequence[Sent], label_sheet: Sent | None = None) -> None:
        self._folder = TemporaryDirectory(prefix="bandwise-")
        self._places: dict[tuple[str, ...], Path] = {(): Path(self._folder.name)}
        self._names = [""]
        files = [(tuple(name.split("/")), content) for name, content in sent]
        for parts, content in sorted(files, key=lambda file: list(map(natural_order, file[0]))):
            is_sheet = label_sheet and parts[-1:] == label_sheet[:1]
            if not (is_sheet or any(map(SYSTEM_FILES.fullmatch, parts[1:]))):
                self._store(parts, content)
        self.tops = {key[0]: path for key, path in self._places.items() if len(key) == 1}
        if not self.tops:
            raise BandwiseError("The upload holds no spectrum files.")
        self.label_sheet = label_sheet and self._store(label_sheet[:1], label_sheet[1])

    def named(self, text: object) -> str:
        """A path or a message, with the user's own names in it."""
        below = str(text).replace(str(self._places[()] / "upload-"), "upload-")
        return _STAND_IN.sub(lambda match: self._names[int(match[1])], below)

    def _store(self, parts: tuple[str, ...], content: BinaryIO) -> Path:
        for depth, name in enumerate(parts, 1):
            if parts[:depth] not in self._places:
                # Readers tell a few formats apart by their extension.
                stand_in = f"upload-{len(self._names):07}{_EXTENSION.findall(name)[0]}"
                self._places[parts[:depth]] = self._places[parts[: depth - 1]] / stand_in
                self._names.append(name)
        path, name = self._places[parts], "/".join(parts)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                shutil.copyfileobj(content, file)
        except FileExistsError:
            raise BandwiseError(f"{name}: came twice. Rename one, or send the folders.") from None
        except OSError as error:
            raise BandwiseError(f"{name}: cannot be stored ({error.strerror}).") from error
        return path


class UploadReader(Reader):
    """Takes the options of `bandwise.read`, and knows files by the names that they came with."""

    def __init__(self, upload: Upload, **options: Any) -> None:
        self.upload = upload
        self.columns: list[str] = []
        """What could hold the label or the group, known even if reading then fails."""
        self.label_column: str | None = None
        try:
            super().__init__(upload.tops.values(), labels=upload.label_sheet, **options)
        except BandwiseError as error:
            raise BandwiseError(upload.named(error)) from error
        self.source, self.notes = upload.named(self.source), list(map(upload.named, self.notes))
        self.files = list(map(self._renamed, self.files))
        if self.label_sheet:
            self.label_sheet.path = Path(upload.named(self.label_sheet.path))

    def describe(self, parts: list[Part], whole: bool) -> Descriptions:
        if whole:
            self.columns = list(Descriptions(parts, self.source, self.several_files).columns)
        descriptions = super().describe(parts, whole)
        self.columns += [
            title for title in descriptions.from_sheet or () if title not in self.columns
        ]
        self.label_column = descriptions.label_column
        return descriptions

    def _renamed(self, file: File) -> File:
        named = self.upload.named
        return file._replace(name=named(file.name), folders=tuple(map(named, file.folders)))
