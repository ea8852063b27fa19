"""Model parts as JSON and plain arrays, and back.

A part is {"type": NAME, ...}, with NAME from a fixed list. So a file can ask for nothing else to
be imported or called, and no library's private attributes are in it.
"""

from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

import bandwise
from bandwise.catalog import METHODS, SELECTORS
from bandwise.model.identifier import Identifier
from bandwise.model.intake import Intake
from bandwise.model.recipe import Chain, Features, Recipe
from bandwise.model.results import Challenge, Validation
from bandwise.model.training_set import TrainingSet
from bandwise.preprocessing.steps import STEPS
from bandwise.validation.permutation import PermutationTest
from bandwise.verdicts.novelty import Strangeness
from bandwise.verdicts.probabilities import ProbabilityScale
from bandwise.verdicts.profiles import Profiles

_LOADED: dict[str, type] = STEPS | {
    "calibration": ProbabilityScale,
    "chain": Chain,
    "challenge": Challenge,
    "features": Features,
    "identifier": Identifier,
    "intake": Intake,
    "permutation-test": PermutationTest,
    "profiles": Profiles,
    "recipe": Recipe,
    "strangeness": Strangeness,
    "training-set": TrainingSet,
    "validation": Validation,
}
_LAZY = METHODS | SELECTORS
_NAMES = {kind.__name__: name for name, kind in _LOADED.items()} | {
    public: name for name, public in _LAZY.items()
}


def encode(part: Any, arrays: list[np.ndarray]) -> Any:
    """The JSON for `part`. Numeric arrays are appended to `arrays`, and referred to by number."""

    def each(named: Any) -> dict[str, Any]:
        return {name: encode(value, arrays) for name, value in named.items()}

    match part:
        case np.generic():
            return encode(part.item(), arrays)
        case float() if not np.isfinite(part):
            return {"type": "number", "value": str(part)}
        case None | bool() | int() | float() | str():
            return part
        case list() | tuple() | range():
            return [encode(item, arrays) for item in part]
        case dict():
            return {"type": "dict", "items": each(part)}
        case np.ndarray() if part.dtype.kind in "UO":
            return {"type": "text", "items": part.tolist()}
        case np.ndarray():
            arrays.append(part)
            return {"type": "array", "number": len(arrays) - 1}
        case BaseEstimator():
            fitted = {name: getattr(part, name) for name in _fitted_names(part)}
            body = {"parameters": each(part.get_params()), "fitted": each(fitted)}
        case _:
            body = {
                "fields": each({field.name: getattr(part, field.name) for field in fields(part)})
            }
    return {"type": _NAMES[type(part).__name__], **body}


def decode(node: Any, arrays: list[np.ndarray]) -> Any:
    def each(named: dict[str, Any]) -> dict[str, Any]:
        return {name: decode(value, arrays) for name, value in named.items()}

    match node:
        case list():
            return [decode(item, arrays) for item in node]
        case {"type": "number", "value": value}:
            return float(value)
        case {"type": "dict", "items": items}:
            return each(items)
        case {"type": "text", "items": items}:
            return np.array(items, dtype=str)
        case {"type": "array", "number": number}:
            return arrays[number]
        case {"type": name, "fields": named} if is_dataclass(_LOADED[name]):
            return _LOADED[name](**each(named))
        case {"type": name, "parameters": parameters, "fitted": fitted}:
            kind = getattr(bandwise, _LAZY[name]) if name in _LAZY else STEPS[name]
            estimator = kind(**each(parameters))
            for attribute in _fitted_names(estimator):
                setattr(estimator, attribute, decode(fitted[attribute], arrays))
            return estimator
        case dict():
            raise ValueError("a part of no known type")
    return node


def _fitted_names(estimator: Any) -> list[str]:
    classes = ["classes_"] if hasattr(estimator, "class_scores") else []
    return ["n_features_in_", *classes, *estimator.stored]
