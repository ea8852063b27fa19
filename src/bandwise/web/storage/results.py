"""A result's file: NumPy's .npz, with one JSON document and the spectra to draw."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from plotly.offline import get_plotlyjs

from bandwise.model.model import Model
from bandwise.utils.atomic import replacing
from bandwise.verdicts.drift import Drift, Gauge
from bandwise.web.storage.shelf import damaged
from bandwise.workflows.identify import BatchRecord

RESULT_FILE = "result.npz"
_PLOTLY = "<plotly>"
"""Stands for Plotly's 5 MB of script in a saved record. Escaped text cannot hold it."""


@dataclass(frozen=True, eq=False)
class Hits:
    """What a search found.

    Parameters
    ----------
    table : DataFrame
        From `Search.stamped`.
    record : str
        The printable record.
    """

    table: pd.DataFrame
    record: str


def save_answers(record: BatchRecord, path: Path) -> None:
    """Write a record, but for its model.

    Parameters
    ----------
    record : BatchRecord
    path : Path
    """
    drawn = [shape is not None for shape in record.shapes]
    document = {"answers": _columns(record.answers), "drawn": drawn}
    if drift := record.drift:
        document |= {"gauges": list(map(asdict, drift.gauges)), "drift": _columns(drift.readings)}
    _save(path, document, [shape for shape in record.shapes if shape is not None])


def load_answers(path: Path, model: Model) -> BatchRecord:
    """Read what `save_answers` wrote.

    Parameters
    ----------
    path : Path
    model : Model
        The one that gave the answers.
    """
    with _opened(path) as (document, stacked):
        rows = iter(stacked)
        shapes = [next(rows) if drawn else None for drawn in document["drawn"]]
        drift = None
        if "drift" in document:
            gauges = [Gauge(**gauge) for gauge in document["gauges"]]
            drift = Drift(gauges, _table(document["drift"]))
        return BatchRecord(model, _table(document["answers"]), shapes, drift)


def save_hits(hits: Hits, path: Path) -> None:
    """Write what a search found.

    Parameters
    ----------
    hits : Hits
    path : Path
    """
    record = hits.record.replace(get_plotlyjs(), _PLOTLY)
    _save(path, {"hits": _columns(hits.table), "record": record}, [])


def load_hits(path: Path) -> Hits:
    """Read what `save_hits` wrote.

    Parameters
    ----------
    path : Path
    """
    with _opened(path) as (document, _):
        return Hits(_table(document["hits"]), document["record"].replace(_PLOTLY, get_plotlyjs()))


def _save(path: Path, document: dict[str, Any], shapes: list[np.ndarray]) -> None:
    text = json.dumps(document, default=str).encode()
    with replacing(path) as file:
        np.savez(file, document=np.frombuffer(text, np.uint8), shapes=np.array(shapes, np.float32))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], np.ndarray]]:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            yield json.loads(arrays["document"].tobytes()), arrays["shapes"]
    except (OSError, EOFError, BadZipFile, KeyError, TypeError, ValueError) as error:
        raise damaged(path) from error


def _columns(table: pd.DataFrame) -> dict[str, Any]:
    cells = {name: column.tolist() for name, column in table.items()}
    types = {name: str(kind) for name, kind in table.dtypes.items() if kind.kind != "O"}
    return {"cells": cells, "types": types, "attrs": table.attrs}


def _table(columns: dict[str, Any]) -> pd.DataFrame:
    table = pd.DataFrame(columns["cells"]).astype(columns["types"])
    table.attrs = columns["attrs"]
    return table
