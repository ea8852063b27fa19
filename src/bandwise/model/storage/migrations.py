"""The parts of an older model file, rewritten as the current format has them.

A migration sees only documents. It spells out the constants of the release that wrote the file, and
so does not change when the program's own do.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from bandwise.model.storage.archive import Document


def migrated(parts: Document, version: int) -> Document:
    for migration in _MIGRATIONS[version - 1 :]:
        parts = migration(parts)
    return parts


def _from_format_1(node: Any) -> Any:
    """Records lose their "fields", and the ensemble's stacked arrays become members.

    A classifier gets the usual margin of its scores, which only its calibration had.
    """
    match node:
        case list():
            return [_from_format_1(item) for item in node]
        case {"type": "ensemble", "fitted": fitted}:
            return node | {"fitted": _ensemble_of_format_1(fitted)}
        case {"type": name, "fields": fields}:
            if fields.get("calibration"):
                margin = fields["calibration"]["fields"]["margin"]
                fields["chain"]["fields"]["classifier"]["fitted"]["margin_"] = margin
            keys = {"calibration": "probability_scale", "referee": "ensemble"}
            kind = "probability-scale" if name == "calibration" else name
            return {"type": kind} | {keys.get(k, k): _from_format_1(v) for k, v in fields.items()}
        case dict():
            return {key: _from_format_1(item) for key, item in node.items()}
    return node


def _ensemble_of_format_1(fitted: Document) -> Document:
    kernels = {"gaussian": (0.1, 1e-4), "cauchy": (1.0, 3e-3)}
    members = []
    for number, (view, scaling, kernel) in enumerate(fitted["members_"]):
        centre, gain = fitted["centres_"][number], fitted["gains_"][number]
        rate, penalty = kernels[kernel]
        readouts = [
            {
                "type": "readout",
                "matrix": fitted["matrices_"][number, way],
                "offset": fitted["offsets_"][number, way],
                "weight": fitted["weights_"][number, way],
            }
            for way in np.flatnonzero(fitted["weights_"][number])
        ]
        members.append(
            {
                "type": "member",
                "view": _view_of_format_1(view, n_points=len(centre)),
                "scaling": {"type": "scaling", "name": scaling, "centre": centre, "gain": gain},
                "kernel": {"type": "kernel", "shape": kernel, "rate": rate, "penalty": penalty},
                "dual": fitted["duals_"][number],
                "bias": fitted["biases_"][number],
                "readouts": readouts,
            }
        )
    kept = (
        "n_features_in_",
        "classes_",
        "bin_starts_",
        "segment_starts_",
        "landmarks_",
        "sharpness_",
    )
    return {key: fitted[key] for key in kept} | {"members_": members}


def _view_of_format_1(name: str, n_points: int) -> Document:
    """From "raw", "snv", or a derivative, a width and a contrast, as in "d1 fine unit"."""
    if name in ("raw", "snv"):
        return {"type": "view", "contrast": "plain" if name == "raw" else "snv"}
    derivative, width, contrast = name.split()
    share, least = {"fine": (0.004, 5), "medium": (0.012, 9), "wide": (0.035, 15)}[width]
    return {
        "type": "view",
        "contrast": contrast,
        "derivative": int(derivative[1]),
        "window": max(least, int(share * n_points) | 1),
        "order": 2,
        "neighbourhood": max(15, n_points // 10),
        "floor": 1e-3,
    }


_MIGRATIONS: list[Callable[[Document], Document]] = [_from_format_1]
FORMAT_VERSION = len(_MIGRATIONS) + 1
