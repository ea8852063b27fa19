"""What a table's other columns look like: class labels, sample ids, or neither."""

import re
import unicodedata
from collections.abc import Mapping

import numpy as np

Metadata = Mapping[str, np.ndarray]
"""The cells that describe each spectrum, by the title of their column."""

SPLICES = "detector splices (nm)"
"""The title under which a file states where one detector ends and the next begins."""

_SAMPLE = re.compile(r"\b(samples?|sampleid|specimen|subject|probe|muestra|[eé]chantillon)\b")
_ID = re.compile(r"\b(id|uuid|name|samplename|file|filename|spectrum)\b")
_NOT_ID = re.compile(
    r"\b(class|label|type|group|category|species|variety|operator|user|instrument|device|method"
    r"|date|time|temp|temperature|weight|mass|size|thickness|count|set|origin|signal|scans)\b"
)
_INSTRUMENT = re.compile(r"(instrument|spectrometer|device)( (id|name|serial|number|no))*")
_REPLICATE = re.compile(r"\b(rep|reps|replica|replicate|repeat|repetition)\b")


def words(header: str) -> str:
    """`SampleID`, `sample_id` and `Sample ID:` alike as `sample id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def names_a_sample(header: str) -> bool:
    """Whether a column's title says that it tells samples apart."""
    return names_an_id(header) and bool(_SAMPLE.search(words(header)))


def names_an_id(header: str) -> bool:
    """Whether a column's title says that it holds names or ids."""
    text = words(header)
    if _NOT_ID.search(text) or counts_replicates(header):
        return False
    return bool(_SAMPLE.search(text) or _ID.search(text))


def counts_replicates(header: str) -> bool:
    """Whether a column's title says that it numbers the replicates of each sample."""
    return bool(_REPLICATE.search(words(header)))


def distinct(cells: np.ndarray) -> set[str]:
    """The values of a column, without the blank."""
    return set(cells.tolist()) - {""}


def is_measured(cells: np.ndarray) -> bool:
    """Whether a column holds quantities or dates, which are neither classes nor ids."""
    quantity = re.compile(r"-?\d*[.,]\d+(e[-+]?\d+)?|\d{1,4}([-/.])\d\d?\2\d{1,4}([ T].*)?", re.I)
    values = distinct(cells)
    return sum(bool(quantity.fullmatch(value)) for value in values) > len(values) / 2


def mostly_numbered(cells: np.ndarray) -> bool:
    """Whether most values of a column hold a digit."""
    values = distinct(cells)
    return sum(any(map(str.isdigit, value)) for value in values) > len(values) / 2


def lies_within(inner: np.ndarray, outer: np.ndarray) -> bool:
    """Whether each value of `inner` goes with one value of `outer`. Blanks are passed over."""
    pairs = {pair for pair in zip(inner.tolist(), outer.tolist(), strict=True) if all(pair)}
    return len(pairs) == len({value for value, _ in pairs})


def spelling_key(label: str) -> str:
    """What is left of a label without its case, its spare spaces and its typography."""
    return " ".join(unicodedata.normalize("NFKC", label).split()).casefold()


def label_candidates(metadata: Metadata) -> list[str]:
    """The columns that could hold classes: a few values, each of which comes several times."""
    return [header for header, cells in metadata.items() if _could_hold_classes(header, cells)]


def _could_hold_classes(header: str, cells: np.ndarray) -> bool:
    if _INSTRUMENT.fullmatch(words(header)):
        return False
    n_values = len({spelling_key(cell) for cell in distinct(cells)})
    if not 2 <= n_values <= np.count_nonzero(cells != "") / 2:
        return False
    if is_measured(cells) or counts_replicates(header) or header == SPLICES:
        return False
    return not (names_an_id(header) and mostly_numbered(cells))


def group_candidates(metadata: Metadata) -> list[str]:
    """The columns that are headed like sample ids, and in which values repeat."""
    return [
        header
        for header, cells in metadata.items()
        if names_an_id(header) and 2 <= len(distinct(cells)) < (cells != "").sum()
    ]
