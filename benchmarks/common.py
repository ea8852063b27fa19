"""The public sets, the trials that come with them, and side-by-side timing."""

import importlib
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

SHARED = Path(os.environ.get("BANDWISE_DATA", Path(__file__).parents[2] / "shared"))

SEEDS = "21,22"
"""The splits that the manual reports. No default was chosen on them."""

Predictor = Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""Takes training values, labels and groups, and new values; returns labels for the new ones."""


def public_sets(names: Sequence[str] = ()) -> dict[str, dict[str, np.ndarray]]:
    """The benchmark sets by name: all 14, or those whose name starts with one of `names`."""
    paths = sorted((SHARED / "data").glob("*.npz"))
    if not paths:
        raise SystemExit("Set BANDWISE_DATA to the folder of public data.")
    return {p.stem: dict(np.load(p)) for p in paths if p.stem.startswith(tuple(names) or "")}


def shared_trials() -> ModuleType:
    """The trials that come with the data. They split each of 18 sets anew for every seed."""
    sys.path.append(str(SHARED / "tools"))
    return importlib.import_module("trials")


def fixed_folds(data: dict[str, np.ndarray]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Masks of the training and the held-out rows."""
    return ((fold != k, fold == k) for fold in data["fold"] for k in range(3))


def error_rate(data: dict[str, np.ndarray], predict: Predictor) -> float:
    X, y, groups = data["X"].astype(float), data["y"], data["group"]
    wrong = [predict(X[a], y[a], groups[a], X[b]) != y[b] for a, b in fixed_folds(data)]
    return float(np.concatenate(wrong).mean())


def timed(job: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The best time in seconds, and the last result."""
    best, result = float("inf"), None
    for _ in range(repeats):
        start = time.perf_counter()
        result = job()
        best = min(best, time.perf_counter() - start)
    return best, result


def print_row(*cells: object) -> None:
    """One row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)
