"""Which of the columns that an instrument exports for one measurement is the spectrum."""

import re
from collections.abc import Mapping

from bandwise.io.tables.declarations import kind_in
from bandwise.spectra.spectra import KINDS

_PROCESSED = (
    "processed|corrected|subtracted|normali[sz]ed|calibrated|smoothed|result|ratio|relative"
)
_SUPPORTING = "dark|white|reference|ref|background|bg|wr|baseline|error|sd|stdev|stddev"
_RAW = "raw|counts?|sample|target|rad|radiance"
_PLAIN = "spectrum|signal|value|intensity|data|current"
_ONLY_SIGNAL_WORDS = re.compile(f"(?:{_PROCESSED}|{_SUPPORTING}|{_RAW}|{_PLAIN})+")
_DEVIATION = re.compile(r"(?i)sd|std?\.? ?dev")

PROCESSED, PLAIN, RAW, SUPPORTING = range(len(KINDS), len(KINDS) + 4)


def signal_rank(title: str) -> int | None:
    """How far a column of this title is from the finished spectrum. None for any other title."""
    kind = kind_in(title)
    if kind and kind != "intensity":
        return KINDS.index(kind)
    letters = re.sub(r"\(.*?\)|\[.*?\]|[\W\d_]", "", title[:100].casefold())
    if not _ONLY_SIGNAL_WORDS.fullmatch(letters):
        return RAW if kind else None
    for rank, words in ((PROCESSED, _PROCESSED), (SUPPORTING, _SUPPORTING), (RAW, _RAW)):
        if re.search(words, letters):
            return rank
    return PLAIN


def side_signals(titles: Mapping[int, str]) -> set[int]:
    """The columns, among those with these titles, that only lead up to the spectrum.

    Samples may be called `dark` or `raw` too. So columns are left out only if every title is a
    signal's and one stands out, or if a dark and a reference signal come together.
    """
    ranks = {column: signal_rank(title) for column, title in titles.items()}
    known = {column: rank for column, rank in ranks.items() if rank is not None}
    if known and len(known) == len(ranks):
        best = min(known.values())
        if best < PROCESSED or list(known.values()).count(best) == 1:
            return {column for column, rank in known.items() if rank > best}
    supporting = {column for column, rank in known.items() if rank == SUPPORTING}
    words = " ".join(titles[column] for column in supporting).casefold()
    if "dark" in words and "ref" in words and len(supporting) < min(4, len(titles)):
        return supporting
    deviations = {column for column, title in titles.items() if _DEVIATION.fullmatch(title)}
    return deviations if len(deviations) < len(titles) else set()
