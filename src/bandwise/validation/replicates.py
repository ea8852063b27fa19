"""Finding which rows are replicates of one sample, so that no split parts them."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from bandwise.errors import BandwiseError, Option
from bandwise.spectra import LabelledSpectra, metadata
from bandwise.spectra.provenance import INSTRUMENT
from bandwise.spectra.spectra import PLACEHOLDER, REPEAT_MARK, sample_name, without_place
from bandwise.utils.codes import codes_of, rows_by_code
from bandwise.utils.wording import counted, listed
from bandwise.validation.similarity import similar_spectra

_EXTENSION = re.compile(r"\.(?:[A-Za-z]\w{1,4}|\d{1,4})$")
_MARKED_REPLICATE = re.compile(
    r"(?i)[-_ .]*(?<![a-z])rep(?:licate|eat)?[-_ ]?(?:\d\d?|[a-h])(?![^\W_])"
)
_COUNTER = re.compile(
    r"(?i)(?:[-_ .#]+(?:r|scan|run)?[-_ ]?\d{1,4}|[-_ ]+[a-h]|(?<=\d)(?:[a-h]|r\d\d?)| ?\(\d+\))$"
)
_NOTHING = re.compile("$")
_AFTER_FIRST_NUMBER = re.compile(r"(?<=\d)[-_ .][^/]*$")
_FILE_IN_FOLDER = re.compile(r"[^/]*$")


class Evidence(NamedTuple):
    """Rows that share a key are replicates. A blank key says nothing."""

    keys: np.ndarray
    origin: str


def settle_groups(spectra: LabelledSpectra) -> LabelledSpectra:
    """The labelled spectra with a group for every row, and a note of how each was found."""
    given = bool((spectra.groups != "").any())
    if given:
        spectra = _with_blank_groups_settled(spectra)
    names = np.array([sample_name(name) for name in spectra.names.tolist()])
    names[spectra.groups != ""] = ""  # a group that was given outranks a name
    copies = fingerprints(spectra.values)
    evidence = [
        *([Evidence(spectra.groups, "")] if given else _signs_of_replicates(spectra, names)),
        Evidence(names, "having the same name"),
        Evidence(_repeated_names(names, spectra.labels), "names that mark a repeat"),
        Evidence(copies, "having the same values"),
    ]
    notes = []
    codes = np.arange(len(spectra))
    for keys, origin in evidence:
        n_before = codes.max() + 1
        codes = _joined(codes, keys)
        if origin and codes.max() + 1 < n_before:
            notes.append(
                f"Took spectra as replicates of one sample by {origin}, which makes "
                f"{counted(codes.max() + 1, 'group')}. If that is wrong, give {Option('group')}."
            )
    if not given and codes.max() + 1 == len(spectra):
        notes.append(
            "Every spectrum was taken as an independent sample. If some are replicates, give "
            f"{Option('group')}: otherwise the accuracy is too high."
        )
    first_copies = np.unique(copies, return_index=True)[1]
    relabelled = spectra.labels != spectra.labels[first_copies][copies]
    if relabelled.any():
        notes.append(
            f"The same spectrum also has another label: {listed(spectra.names[relabelled])}."
        )
    return spectra.replace(groups=_group_names(codes, spectra.groups, spectra.names)).noting(*notes)


def _with_blank_groups_settled(spectra: LabelledSpectra) -> LabelledSpectra:
    n_blank = int((spectra.groups == "").sum())
    if n_blank > 0.3 * len(spectra) and spectra.groups[0]:  # typed on each sample's first row
        filled = spectra.replace(groups=_filled_down(spectra.groups, spectra.labels))
        return filled.noting("Took a blank group to be that of the row above, within a class.")
    if n_blank:
        return spectra.noting(f"Took {counted(n_blank)} with a blank group as independent samples.")
    return spectra


def _signs_of_replicates(spectra: LabelledSpectra, names: np.ndarray) -> list[Evidence]:
    """The first sign that there is, and the spectra's likeness unless that sign marks most rows."""
    labels = spectra.labels
    signs = (
        _id_columns(spectra, labels)
        or _similar_names(spectra, labels)
        or _replicate_counters(spectra, labels)
    )
    codes = np.arange(len(spectra))
    for keys in (names, *(sign.keys for sign in signs)):
        codes = _joined(codes, keys)
    has_partner = np.bincount(codes)[codes] > 1
    if signs and has_partner.mean() > 0.5:
        return signs
    return [*signs, Evidence(similar_spectra(spectra), "how alike they are")]


def _repeated_names(names: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Keys that `S1`, `s1`, `s1 (1)` and `s1_redo` share within a class."""
    stems = [re.sub(r"\.[A-Za-z]\w{1,4}$", "", name) for name in names.tolist()]
    stems = [metadata.spelling_key(REPEAT_MARK.sub("", stem)) for stem in stems]
    pairs = zip(labels.tolist(), stems, strict=True)
    keys = np.array([f"{label}/{stem}" if stem else "" for label, stem in pairs])
    # Windows renames a whole selection to `oil (1)`, `oil (2)` and so on, which counts samples.
    for rows in rows_by_code(labels):
        if len(rows) > 2 and len(set(keys[rows].tolist())) == 1:
            keys[rows] = ""
    return keys


def fingerprints(values: np.ndarray) -> np.ndarray:
    """A code per row, equal where the values are, to the digits that any export keeps."""
    return codes_of([hash((row.astype(np.float32) + 0.0).tobytes()) for row in values])


def _filled_down(groups: np.ndarray, labels: np.ndarray) -> np.ndarray:
    starts = (groups != "") | np.r_[True, labels[1:] != labels[:-1]]
    return groups[np.maximum.accumulate(np.where(starts, np.arange(len(groups)), 0))]


def _joined(codes: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Group codes in which rows that shared a code or a key share a code."""
    known = np.flatnonzero(keys != "") if keys.dtype.kind == "U" else np.arange(len(keys))
    n = len(codes)
    links = (np.ones(len(known)), (codes[known], n + codes_of(keys[known])))
    _, component = connected_components(coo_array(links, shape=(2 * n, 2 * n)), directed=False)
    return codes_of(component[codes])


def _group_names(codes: np.ndarray, given: np.ndarray, names: np.ndarray) -> np.ndarray:
    """Each group under the name that it was given, or else under that of its first row."""
    first = np.unique(codes, return_index=True)[1]
    own = [without_place(name) for name in names[first].tolist()]
    names = np.where(given[first] == "", own, given[first])
    if len(set(names.tolist())) < len(names):
        names = np.array([f"{name} ({code + 1})" for code, name in enumerate(names)])
    return names[codes]


def _id_columns(spectra: LabelledSpectra, labels: np.ndarray) -> list[Evidence]:
    found, spanning = [], []
    id_titles = metadata.group_candidates(spectra.metadata)
    for header, typed in spectra.metadata.items():
        if header == INSTRUMENT or (header not in id_titles and not _look_like_ids(typed)):
            continue
        cells = np.array([metadata.spelling_key(cell) for cell in typed.tolist()])
        if not metadata.lies_within(cells, labels):
            if header in id_titles:
                spanning.append(header)
        elif _leave_enough(cells, labels) or (
            metadata.names_a_sample(header) and metadata.mostly_numbered(cells)
        ):
            found.append(Evidence(cells, f"column '{header}'"))
    if spanning and not found:
        raise BandwiseError(
            f"column '{spanning[0]}' looks like sample ids, but the same id comes in several "
            "classes.",
            "Name the columns that tell one sample from another, as in {} (there are {} and the "
            "label), or give {} if every row is an independent sample.",
            Option("group", f"label,{spanning[0]}"),
            listed(spectra.metadata),
            Option("group", "none"),
            source=spectra.source,
        )
    return found


def _look_like_ids(cells: np.ndarray) -> bool:
    """Many numbered values that each come a few times, whatever the column is called."""
    count = len(metadata.distinct(cells))
    return (
        len(cells) / 30 <= count <= len(cells) / 1.5
        and metadata.mostly_numbered(cells)
        and not metadata.is_measured(cells)
    )


def _similar_names(spectra: LabelledSpectra, labels: np.ndarray) -> list[Evidence]:
    """Names that differ only in a last counter (`s1_a`) or an extension, or share a folder."""
    names = [without_place(name) for name in spectra.names.tolist()]
    bases = [_EXTENSION.sub("", PLACEHOLDER.sub("", name)) for name in names]
    if not all(map(_MARKED_REPLICATE.search, bases)):
        _check_subfolders(bases, spectra.source)
    n_named = len({name for name, base in zip(names, bases, strict=True) if base})
    for ending in (_MARKED_REPLICATE, _COUNTER, _NOTHING, _AFTER_FIRST_NUMBER, _FILE_IN_FOLDER):
        stems = np.array([ending.sub("", base) for base in bases])
        count = len(metadata.distinct(stems))
        changed = stems.tolist() != bases
        if not 0 < count < n_named or not (changed or ending is _NOTHING):
            continue
        example = Counter(filter(None, stems.tolist())).most_common(1)[0][0]
        sure = ending is _MARKED_REPLICATE
        if metadata.lies_within(stems, labels):
            if sure or _leave_enough(stems, labels):
                return [Evidence(stems, f"the start of their names (such as '{example}')")]
        elif sure or (ending is _COUNTER and count >= max(4, n_named / 6)):
            raise BandwiseError(
                f"names that start like '{example}' look like sample ids with a replicate number, "
                "but the same id comes in several classes.",
                "Give {} with a column or a pattern, or {} if every spectrum is an independent "
                "sample.",
                Option("group"),
                Option("group", "none"),
                source=spectra.source,
            )
    return []


def _check_subfolders(paths: list[str], source: str) -> None:
    """The same many names in a few subfolders are samples measured on several days."""
    nested = [path.split("/") for path in paths if path.count("/") >= 2]
    folders = {tuple(parts[:-1]) for parts in nested}
    files = Counter((*parts[:-2], parts[-1]) for parts in nested)
    recurring = [key for key, count in files.items() if count > 1]
    if len(recurring) > max(len(folders), len(files) / 2):
        raise BandwiseError(
            f"names such as '{recurring[0][-1]}' come again in several subfolders.",
            "If a name is one sample, give {}; if a subfolder is, {}.",
            Option("group", "{sample}"),
            Option("group", "{sample}/*"),
            source=source,
        )


def _replicate_counters(spectra: LabelledSpectra, labels: np.ndarray) -> list[Evidence]:
    """A column that counts 1, 2, 3, 1, 2, 3 starts a new sample each time that it starts again."""
    for header, cells in spectra.metadata.items():
        if metadata.counts_replicates(header):
            counter = codes_of(cells)
            goes_on = (np.diff(counter) > 0) & (labels[1:] == labels[:-1])
            runs = np.r_[0, np.cumsum(~goes_on)]
            if goes_on.mean() > 0.3 and _leave_enough(runs, labels):
                return [Evidence(runs, f"the count in column '{header}'")]
    return []


def _leave_enough(keys: np.ndarray, labels: np.ndarray) -> bool:
    """Whether most classes keep several samples. If not, the keys are classes or batches."""
    sizes = [(len(set(keys[rows].tolist())), len(rows)) for rows in rows_by_code(labels)]
    return sum(count > 2 or (count == 2 and rows <= 20) for count, rows in sizes) > len(sizes) / 2
