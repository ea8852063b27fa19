"""When and on what a spectrum was measured, and which file it came from."""

import re

import numpy as np

from bandwise.spectra.metadata import Metadata, words

DATE = "date"
"""The title under which a file states when it was measured, in ISO 8601."""
INSTRUMENT = "instrument"
FILE_SHA256 = "file_sha256"

_DATE_TITLE = re.compile(r"((measurement|acquisition|scan) )?(date( ?time)?|time ?stamp)")


def date_cells(metadata: Metadata) -> np.ndarray | None:
    """The column that says when the spectra were measured. A date of harvest, say, does not."""
    titles = [title for title in metadata if _DATE_TITLE.fullmatch(words(title))]
    return metadata[titles[0]] if titles else None


def as_times(cells: list[str]) -> np.ndarray:
    """Dates as datetime64, with time zones taken to UTC. NaT stands for one that is in doubt."""
    from pandas import to_datetime

    def parsed(texts: list[str], style: str) -> np.ndarray:
        times = to_datetime(texts, format=style, errors="coerce", utc=True)
        return times.tz_localize(None).to_numpy("datetime64[s]")

    days = [cell.strip().partition(" ")[0] for cell in cells]
    readings = [parsed(days, style) for style in ("%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y")]
    readings.append(parsed(cells, "ISO8601"))
    readings.sort(key=lambda times: np.isnat(times).sum())
    best, second = readings[:2]
    if np.isnat(best).sum() < np.isnat(second).sum():
        return best
    return np.where(best == second, best, np.datetime64("NaT"))
