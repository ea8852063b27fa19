"""The groups that `--group` describes: by columns, or by a pattern on names."""

import re
from collections.abc import Sequence

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.io.folders import File
from bandwise.spectra.metadata import spelling_key

Group = str | Sequence[str] | None


def could_be_pattern(text: str) -> bool:
    return bool(set("({[\\^*+$") & set(text))


def groups_by_columns(columns: list[np.ndarray]) -> np.ndarray:
    """Rows that agree in every column, whatever the case and spacing, share a group."""
    spelt: dict[tuple[str, ...], str] = {}
    rows = zip(*(cells.tolist() for cells in columns), strict=True)
    return np.array(
        [spelt.setdefault(tuple(map(spelling_key, r)), "/".join(r)) if any(r) else "" for r in rows]
    )


def groups_by_pattern(
    text: str, files: list[File], names: list[str], per_folder: bool
) -> np.ndarray:
    """Each row by its name in a table, or its file's. `per_folder` parts class folders."""
    pattern, groups = _compiled(text), []
    for file, name in zip(files, names, strict=True):
        folder, base = file.folders[:1], file.name.rpartition("/")[2]
        stem, below = re.sub(r"\.[A-Za-z]\w*$", "", base), "/".join([*file.folders[1:], base])
        forms = filter(None, (name, stem, base, below, file.name))
        if not (match := next(filter(None, map(pattern.search, forms)), None)):
            raise BandwiseError(
                f"{name or file.name}: does not match the --group pattern '{text}'. Rename it, "
                "change the pattern, or leave it out with --exclude."
            )
        sample = [part or "" for part in match.groups()] or [match[0]]
        apart = per_folder and match.string != file.name
        groups.append("/".join([*folder, *sample] if apart else sample))
    return groups_by_columns([np.array(groups)])


def _compiled(text: str) -> re.Pattern[str]:
    """`{sample}_*`, or a regular expression whose groups, or whole match, name the sample."""
    if re.search(r"\{[A-Za-z_]\w*\}", text):
        wildcards = {"*": ".*", "?": "."}
        pieces = re.split(r"(\{\w+\}|[*?])", text)
        body = ("(.+)" if p[:1] == "{" else wildcards.get(p, re.escape(p)) for p in pieces)
        return re.compile(f"^{''.join(body)}$", re.IGNORECASE)
    try:
        return re.compile(text)
    except re.error as error:
        raise BandwiseError(
            f"--group '{text}' is neither a column nor a pattern ({error}). A pattern looks like "
            "'{sample}_*'."
        ) from error
