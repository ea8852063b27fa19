"""From the paths that a user gives to the files to read, and their names."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from bandwise.errors import BandwiseError
from bandwise.spectra.metadata import words
from bandwise.utils.atomic import PathLike

Data = PathLike | Iterable[PathLike]

SYSTEM_FILES = re.compile(r"(?i)\..*|~\$.*|thumbs\.db|desktop\.ini|__macosx|__pycache__")
_NOT_SPECTRA = re.compile(
    r"(?i)\.(pdf|docx?|odt|rtf|pptx?|md|html?|xml|json|ya?ml|toml|ini|log|png|jpe?g|gif|bmp|tiff?"
    r"|svg|zip|gz|7z|rar|py|ipynb|r|m|exe|lnk|url|bak|tmp|db|bwm)"
)
_SPECTRA = re.compile(
    r"(?i)\.(\d+|csv|tsv|dpt|asc|asp|prn|xlsx?|j?dx|jcm|jcamp|sp[acg]?|jws|asd|mat)"
)
_NOTES = re.compile(
    r"\b(read ?me|notes?|labels?|classes|meta(data)?|info|licen[cs]e|results?|list|log|protocol)\b"
)


class File(NamedTuple):
    path: Path
    name: str
    """With its folders, below the one that all the data shares."""
    folders: tuple[str, ...]
    """Without those that hold everything, as an unpacked archive has."""
    given: bool
    """Whether the user named it, rather than a folder that it is in."""
    expected: bool
    """Whether its extension is one of spectra, or the usual one in its folder."""

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def may_be_notes(self) -> bool:
        """Whether finding no spectra in it is a reason to pass over it, rather than an error."""
        return not self.given and (not self.expected or bool(_NOTES.search(words(self.stem))))


class Listing(NamedTuple):
    files: list[File]
    skipped: list[str]
    """Documents, pictures and the like."""
    source: str


def listing(data: Data, without: PathLike | None = None) -> Listing:
    paths = _paths(data)
    found: dict[Path, bool] = {}
    for path in paths:
        absolute = _absolute(path)
        if path.is_dir():
            found |= {file: False for file in _walk(absolute) if file not in found}
        elif path.is_file():
            found[absolute] = True
        else:
            cause = "is not a file or a folder" if path.exists() else "does not exist"
            raise BandwiseError(f"{path}: {cause}. Check the name, and quote it if it has spaces.")
    if without is not None:
        found.pop(_absolute(Path(without)), None)
    wanted = {
        p: given for p, given in found.items() if given or not _NOT_SPECTRA.fullmatch(p.suffix)
    }
    source = str(paths[0]) if len(paths) == 1 else f"{paths[0]} and {len(paths) - 1:,} more"
    if not wanted:
        raise BandwiseError(f"{source}: holds no spectrum files.")
    depth = _shared_depth({_absolute(path if path.is_dir() else path.parent) for path in paths})
    shared = _shared_depth({path.parent for path in wanted})
    inner = max(depth, min(shared, *(len(path.parts) - 2 for path in wanted)))
    suffixes = Counter(path.suffix.lower() for path in wanted)
    files = []
    for path, given in wanted.items():
        expected = (
            _SPECTRA.fullmatch(path.suffix) or suffixes[path.suffix.lower()] > len(wanted) / 2
        )
        name = "/".join(path.parts[depth:])
        files.append(File(path, name, path.parts[inner:-1], given, bool(expected)))
    return Listing(files, [path.name for path in found if path not in wanted], source)


def files_in(data: Data) -> list[Path]:
    """The files that `read` would open."""
    return [file.path for file in listing(data).files]


def names_file(name: str, file: str) -> bool:
    """Whether `name` is the file, with or without folders and extension, or one of its folders."""
    key, path = "/" + name.casefold().replace("\\", "/").strip("/ "), "/" + file.casefold()
    stem = re.sub(r"\.\w+$", "", path)
    return f"{key}/" in f"{path}/" or stem.endswith(key) or key.endswith(path)


def _paths(data: Data) -> list[Path]:
    several = (
        isinstance(data, Iterable) and not isinstance(data, str) and not hasattr(data, "shape")
    )
    items = list(data) if several and isinstance(data, Iterable) else [data]
    paths = [Path(item) for item in items if isinstance(item, str | os.PathLike) and item != ""]
    if not paths or len(paths) < len(items):
        raise BandwiseError(
            "Give the path of a file or a folder, or a list of paths. For values in memory, use "
            "bandwise.Spectra."
        )
    return paths


def _absolute(path: Path) -> Path:
    """Links are not followed, so that a linked folder keeps the name that the user sees."""
    return Path(os.path.normpath(path.absolute()))


def _shared_depth(folders: set[Path]) -> int:
    levels = zip(*(folder.parts for folder in folders), strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, levels)))


def _walk(folder: Path) -> Iterator[Path]:
    try:
        with os.scandir(folder) as scan:
            entries = sorted(scan, key=lambda entry: natural_order(entry.name))
    except OSError as error:
        raise BandwiseError(f"{folder}: cannot be opened ({error.strerror}).") from error
    for entry in entries:
        if SYSTEM_FILES.fullmatch(entry.name):
            continue
        path = folder / entry.name
        if not entry.is_dir():
            yield from [path] * (entry.is_file() or not path.exists())
        elif not (entry.is_symlink() and _leads_back(path)):
            yield from _walk(path)


def _leads_back(link: Path) -> bool:
    return any(parent.resolve().is_relative_to(link.resolve()) for parent in link.parents)


def natural_order(name: str) -> list[tuple[str, int]]:
    """So that `s2` comes before `s10`, as in a file manager."""
    parts = re.findall(r"(\D*)(\d{0,18})", name.casefold())
    return [*((text, int(digits or -1)) for text, digits in parts), (name, 0)]
