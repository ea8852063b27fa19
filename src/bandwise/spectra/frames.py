"""Spectra as a DataFrame, and the same spectra from that frame again."""

from typing import Any

import numpy as np
import pandas as pd

from bandwise.errors import BandwiseError
from bandwise.spectra.spectra import Spectra, as_text

_COLUMNS = "bandwise"
"""The key in a frame's `attrs` that says which of its columns hold what."""


def frame_of(spectra: Spectra) -> pd.DataFrame:
    """As `Spectra.to_frame`."""
    own = {"name": spectra.names, "label": spectra.labels, "group": spectra.groups}
    stated = {"unit": spectra.unit, "kind": spectra.kind}
    roles = [title for title, cells in (own | stated).items() if cells is not None]
    if spectra.groups is not None and spectra.labels is None:
        # In a file, "group" is taken for the groups only where it follows "label".
        own["label"] = np.full(len(spectra), "")
    described: dict[str, Any] = {title: cells for title, cells in own.items() if cells is not None}
    reserved = {*described, *stated, *(["group"] if "label" in described else [])}
    metadata = {}
    for title, cells in spectra.metadata.items():
        column = title
        if title not in described or not np.array_equal(cells, described[title]):
            while column in reserved or (column != title and column in spectra.metadata):
                column += " (source)"
            described[column] = cells
            reserved.add(column)
        metadata[title] = column
    described |= {title: word for title, word in stated.items() if word}
    values = pd.DataFrame(spectra.values, columns=spectra.axis, copy=True)
    frame = pd.concat([pd.DataFrame(described), values], axis=1)
    frame.attrs[_COLUMNS] = {"titles": list(described), "roles": roles, "metadata": metadata}
    return frame


def restored(frame: pd.DataFrame, source: str) -> Spectra | None:
    """The spectra of a frame from `frame_of`. None if it is another, or must be checked anew."""
    known = frame.attrs.get(_COLUMNS)
    if not known or frame.columns[: len(known["titles"])].tolist() != known["titles"]:
        return None
    described, values = np.split(np.arange(frame.shape[1]), [len(known["titles"])])
    axis = frame.columns[values].tolist()
    if not all(isinstance(position, float) for position in axis):
        return None
    cells = {frame.columns[column]: _typed(frame.iloc[:, column]) for column in described}
    own = {role: cells[role] for role in known["roles"]}
    stated = {role: set(own[role].tolist()) for role in ("unit", "kind") if role in own}
    if any(len(words) != 1 for words in stated.values()):
        return None
    try:
        return Spectra(
            np.array(frame.iloc[:, len(described) :].to_numpy(), order="C"),
            axis,
            labels=own.get("label"),
            groups=own.get("group"),
            names=own["name"],
            metadata={title: cells[column] for title, column in known["metadata"].items()},
            source=source,
            **{role: words.pop() for role, words in stated.items()},
        )
    except BandwiseError:
        return None


def _typed(column: pd.Series) -> np.ndarray:
    return as_text(column.to_numpy(object))
