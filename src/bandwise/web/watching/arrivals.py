"""Which files of a folder have changed, and for how long they have been at rest.

The folder is listed again and again, since network drives do not report changes reliably.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

from bandwise.io.folders import SYSTEM_FILES, Entry, readable

Stamp = tuple[int, int, int]
"""A file's size, and its two times of change."""

_TEMPORARY = re.compile(r"(?i)~.*|.*~|.*\.(te?mp|part|partial|filepart|crdownload|lock|lck|\$+)")


class Arrival(NamedTuple):
    """A file as it was last seen, and the time from which it has been so."""

    entry: Entry
    stamp: Stamp
    since: float

    @property
    def is_unchanged(self) -> bool:
        """Whether it is still so."""
        return _stamp(self.entry.path) == self.stamp

    @property
    def can_be_opened(self) -> bool:
        """On Windows, a program that writes a file may keep all others out."""
        with suppress(OSError), self.entry.open():
            return True
        return False


def arrivals(
    folder: Path, done: Mapping[str, Stamp], earlier: Mapping[str, Arrival], now: float
) -> dict[str, Arrival]:
    """The files that are new or changed, by name, the oldest first.

    Parameters
    ----------
    folder : Path
    done : dict
        The stamp with which each file was last dealt with.
    earlier : dict
        What the last call returned.
    now : float
        The time in seconds. The files' own times are not trusted, as another computer may set them.
    """
    found = {}
    for entry in _entries(folder):
        name, stamp = "/".join(entry.parts), _stamp(entry.path)
        if stamp and stamp != done.get(name):
            at_rest = name in earlier and earlier[name].stamp == stamp
            found[name] = earlier[name] if at_rest else Arrival(entry, stamp, now)
    return dict(sorted(found.items(), key=lambda item: item[1].stamp[1]))


def _entries(folder: Path) -> Iterator[Entry]:
    for place, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not SYSTEM_FILES.fullmatch(name)]
        above = tuple(map(readable, Path(place).relative_to(folder).parts))
        for name in names:
            entry = Entry(Path(place, name), (*above, readable(name)), depth=0, given=False)
            if not (
                SYSTEM_FILES.fullmatch(name) or _TEMPORARY.fullmatch(name) or entry.is_document
            ):
                yield entry


def _stamp(path: Path) -> Stamp | None:
    """None if it has gone. The file itself is asked, since Windows' listing of a folder lags."""
    with suppress(OSError):
        status = path.stat()
        if S_ISREG(status.st_mode):
            return status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None
