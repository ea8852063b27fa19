"""From the paths that a user gives to the files to read, and their names."""

import hashlib
import os
import re
import sys
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, NamedTuple, TypeAlias, TypeGuard

from bandwise import limits
from bandwise.errors import BandwiseError
from bandwise.spectra.metadata import words
from bandwise.utils import outputs
from bandwise.utils.atomic import PathLike

if TYPE_CHECKING:
    from pandas import DataFrame, Series

Frame: TypeAlias = "DataFrame | Series"
Data: TypeAlias = "PathLike | Frame | Iterable[PathLike] | Iterable[Frame]"

SYSTEM_FILES = re.compile(r"(?i)\..*|~\$.*|thumbs\.db|desktop\.ini|__macosx|__pycache__")
_DOCUMENTS = re.compile(
    r"(?i)\.(pdf|docx?|odt|rtf|pptx?|md|html?|xml|json|ya?ml|toml|ini|log|png|jpe?g|gif|bmp|tiff?"
    r"|svg|zip|gz|7z|rar|py|ipynb|r|m|exe|lnk|url|bak|tmp|db|bwm)"
)
_SPECTRA = re.compile(
    r"(?i)\.(\d+|csv|tsv|dpt|asc|asp|prn|xlsx?|j?dx|jcm|jcamp|sp[acg]?|jws|asd|mat)"
)
_NOTES = re.compile(
    r"\b(read ?me|notes?|labels?|classes|meta(data)?|info|licen[cs]e|results?|list|log|protocol)\b"
)


@dataclass(frozen=True, eq=False)
class InMemory:
    """A frame in the place of a file. Unlike the frame, it can be compared and be a key."""

    frame: Frame


class Entry(NamedTuple):
    """Where a file's bytes are, and what the user calls it. For an upload, the two differ."""

    path: Path
    parts: tuple[str, ...]
    """Its folders, and then its own name."""
    depth: int
    """How many of those are the folder that the user chose, or else the file's own folder."""
    given: bool
    """Whether the user named it, rather than a folder that it is in."""
    member: zipfile.Path | None = None
    """The file itself, where `path` is an archive."""
    in_memory: InMemory | None = None

    @property
    def suffix(self) -> str:
        _, dot, ending = self.parts[-1].rpartition(".")
        return f".{ending.lower()}" if dot else ""

    @property
    def is_document(self) -> bool:
        """Whether it lies in a folder, under the extension of a document, picture or program."""
        return not self.given and bool(_DOCUMENTS.fullmatch(self.suffix))

    def open(self) -> IO[bytes]:
        return (self.member or self.path).open("rb")

    def content(self) -> bytes:
        """All its bytes. Errors leave it to the caller to name the file."""
        try:
            with self.open() as file:
                if not self.member:  # an archive was checked as a whole
                    limits.check_bytes(os.fstat(file.fileno()).st_size)
                return file.read()
        except OSError as error:
            raise BandwiseError(
                f"cannot be opened ({error.strerror or error}).",
                "Check the name, and close the file if it is open in another program.",
            ) from error

    def sha256(self) -> str:
        """Blank if it cannot be opened, or is a pipe, which can be read only once."""
        try:
            return hashlib.sha256(self.content()).hexdigest() if self.path.is_file() else ""
        except Exception:  # reading it for its spectra names the cause
            return ""


class File(NamedTuple):
    """A file among the others that are read with it."""

    entry: Entry
    name: str
    """With its folders, below the one that all the data shares."""
    folders: tuple[str, ...] = ()
    """Without those that hold everything, as an unpacked archive has."""
    expected: bool = True
    """Whether its extension is one of spectra, or the usual one in its folder."""

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def may_be_notes(self) -> bool:
        """Whether finding no spectra in it is a reason to pass over it, rather than an error."""
        if self.entry.given:
            return False
        return not self.expected or bool(_NOTES.search(words(self.stem)))


class Listing(NamedTuple):
    """The files of some data, and what messages call them all."""

    files: list[File]
    own_outputs: list[str]
    """The names of the models, reports and verdicts that lie among them."""
    source: str


def listing(data: Data, without: PathLike | None = None) -> Listing:
    """The files on disk that `data` names or holds, but for the label sheet `without`."""
    items = _items(data)
    if items and all(map(is_frame, items)):
        return _listing_of_frames(items)
    paths = _paths(items)
    found: dict[Path, Entry] = {}
    for path in paths:
        for entry in _entries(path):
            if entry.given or entry.path not in found:
                found[entry.path] = entry
    if without is not None:
        found.pop(_absolute(Path(without)), None)
    return listing_of(list(found.values()), [readable(path) for path in paths])


def listing_of(entries: list[Entry], chosen: list[str]) -> Listing:
    """Name the `entries` that lie in what the user has `chosen`. A chosen zip is a folder."""
    source = _source(chosen)
    kept, own_outputs = [], []
    for entry in (inner for outer in entries for inner in _unzipped(outer)):
        if _is_own_output(entry):
            own_outputs.append(entry.parts[-1])
        else:
            kept.append(entry)
    if not kept:
        raise no_spectrum_files(source)
    spectral = [entry for entry in kept if not entry.is_document] or kept
    depth = _shared_depth({entry.parts[: entry.depth] for entry in kept})
    shared = _shared_depth({entry.parts[:-1] for entry in spectral})
    # The last folder stays even if it holds everything, since it may be the only class.
    shallowest = min(len(entry.parts) for entry in spectral)
    wrapping = max(depth, min(shared, shallowest - 2))
    suffixes = Counter(entry.suffix for entry in spectral)
    files = []
    for entry in kept:
        is_usual = suffixes[entry.suffix] > len(spectral) / 2
        expected = is_usual or bool(_SPECTRA.fullmatch(entry.suffix))
        files.append(File(entry, "/".join(entry.parts[depth:]), entry.parts[wrapping:-1], expected))
    return Listing(files, own_outputs, source)


def no_spectrum_files(source: str) -> BandwiseError:
    """The error for a folder that is empty, or holds only other things."""
    return BandwiseError("holds no spectrum files.", source=source)


def files_in(data: Data) -> list[Path]:
    """The files that `read` would open.

    Parameters
    ----------
    data : path or list of paths
        Files and folders.
    """
    entries = (file.entry for file in listing(data).files)
    on_disk = (entry for entry in entries if not (entry.is_document or entry.in_memory))
    return list(dict.fromkeys(entry.path for entry in on_disk))


def lone_file(path: Path, name: str) -> File:
    """A file that is read by itself, such as a label sheet."""
    return File(Entry(path, (name,), depth=0, given=True), name)


def frame_file(frame: Frame, name: str) -> File:
    """A frame under the name that messages give it."""
    return File(Entry(Path(), (name,), depth=0, given=True, in_memory=InMemory(frame)), name)


def is_frame(data: object) -> TypeGuard[Frame]:
    """Whether it is a DataFrame or a Series. Reading a file does not load pandas for this."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(data, pandas.DataFrame | pandas.Series)


def readable(name: PathLike) -> str:
    """A name that any output can hold: bytes that are not UTF-8 are spelled out, as in `\\xe9`."""
    return os.fsencode(name).decode(errors="backslashreplace")


def names_file(name: str, file: str) -> bool:
    """Whether `name` is the file, with or without folders and extension, or one of its folders."""
    key, path = ("/" + text.casefold().replace("\\", "/").strip("/ ") for text in (name, file))
    stem = re.sub(r"\.\w+$", "", path)
    return f"{key}/" in f"{path}/" or stem.endswith(key) or key.endswith(path)


def natural_order(name: str) -> list[tuple[str, int]]:
    """So that `s2` comes before `s10`, as in a file manager."""
    parts = re.findall(r"(\D*)(\d{0,18})", name.casefold())
    return [*((text, int(digits or -1)) for text, digits in parts), (name, 0)]


def path_order(name: str) -> list[list[tuple[str, int]]]:
    """As `natural_order`, for a name with folders before it."""
    return [natural_order(part) for part in name.split("/")]


def _items(data: Data) -> list[object]:
    if isinstance(data, Iterable) and not isinstance(data, str) and not hasattr(data, "shape"):
        return list(data)
    return [data]


def _listing_of_frames(frames: list[Frame]) -> Listing:
    files = []
    for number, frame in enumerate(frames, start=1):
        name = "DataFrame" if frame.ndim == 2 else "Series"
        name += f" {number}" if len(frames) > 1 else ""
        is_named = frame.ndim == 1 and isinstance(frame.name, str) and frame.name
        files.append(frame_file(frame, frame.name if is_named else name))
    return Listing(files, [], _source([file.name for file in files]))


def _source(chosen: list[str]) -> str:
    return chosen[0] if len(chosen) == 1 else f"{chosen[0]} and {len(chosen) - 1:,} more"


def _paths(items: list[object]) -> list[Path]:
    paths = [Path(item) for item in items if isinstance(item, str | os.PathLike) and item != ""]
    if not paths or len(paths) < len(items):
        raise BandwiseError(
            "Give the path of a file or a folder, a pandas DataFrame, or a list of either. For an "
            "array, use bandwise.Spectra."
        )
    return paths


def _entries(path: Path) -> list[Entry]:
    absolute = _absolute(path)
    depth = len(absolute.parts)
    if path.is_dir():
        return [Entry(file, _parts(file), depth, given=False) for file in _walk(absolute)]
    if path.is_file():
        return [Entry(absolute, _parts(absolute), depth - 1, given=True)]
    cause = "is not a file or a folder." if path.exists() else "does not exist."
    raise BandwiseError(
        cause, "Check the name, and put it in quotation marks if it has spaces.", source=path
    )


def _unzipped(entry: Entry) -> list[Entry]:
    """The members of a chosen archive, which are read where they are."""
    if not entry.given or entry.suffix != ".zip":
        return [entry]
    try:
        archive = zipfile.ZipFile(entry.path)
        members = [member for member in archive.infolist() if not member.is_dir()]
        limits.check_bytes(sum(member.file_size for member in members), "unpacked")
        limits.check_size(len(members), 1)
        if any(member.flag_bits & 1 for member in members):
            raise BandwiseError("needs a password.", "Unpack it first.")
    except BandwiseError as error:
        raise error.about(entry.parts[-1]) from None
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError) as error:
        cause = f"cannot be opened as a zip archive ({error})."
        remedy = "Unpack it with another program, or copy it again."
        raise BandwiseError(cause, remedy, source=entry.parts[-1]) from error
    folder = (*entry.parts[:-1], entry.parts[-1][: -len(".zip")])
    root = zipfile.Path(archive)
    entries = []
    for name in sorted({member.filename for member in members}, key=path_order):
        parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".", "..")]
        if parts and not any(map(SYSTEM_FILES.fullmatch, parts)):
            entries.append(Entry(entry.path, (*folder, *parts), len(folder), False, root / name))
    return entries


def _is_own_output(entry: Entry) -> bool:
    if entry.given:
        return False
    try:
        with entry.open() as file:
            return outputs.kind_of(file, outputs.WITHOUT_SPECTRA) is not None
    except Exception:  # reading it will name the cause
        return False


def _parts(path: Path) -> tuple[str, ...]:
    return path.parts if str(path).isascii() else tuple(map(readable, path.parts))


def _absolute(path: Path) -> Path:
    """Links are not followed, so that a linked folder keeps the name that the user sees."""
    return Path(os.path.normpath(path.absolute()))


def _shared_depth(folders: set[tuple[str, ...]]) -> int:
    levels = zip(*folders, strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, levels)))


def _walk(folder: Path) -> Iterator[Path]:
    try:
        with os.scandir(folder) as scan:
            items = sorted(scan, key=lambda item: natural_order(item.name))
    except OSError as error:
        raise BandwiseError(f"cannot be opened ({error.strerror}).", source=folder) from error
    for item in items:
        if SYSTEM_FILES.fullmatch(item.name):
            continue
        path = folder / item.name
        if item.is_dir():
            if not (item.is_symlink() and _leads_back(path)):
                yield from _walk(path)
        elif item.is_file() or not path.exists():  # a broken link is reported, a device is not
            yield path


def _leads_back(link: Path) -> bool:
    return any(parent.resolve().is_relative_to(link.resolve()) for parent in link.parents)
