"""What a model file holds, and how that maps to the program's own objects.

A part is {"type": NAME, ...}, with NAME from a fixed list, so a file can ask for nothing else to be
imported or called. A key that a file lacks takes its default: adding one breaks no saved model.
"""

from typing import Any

from sklearn.base import BaseEstimator

import bandwise
from bandwise.catalog import METHODS, SELECTORS
from bandwise.classifiers.ensemble.members import Kernel, Member
from bandwise.classifiers.ensemble.readouts import Readout
from bandwise.classifiers.ensemble.scalings import Scaling
from bandwise.classifiers.ensemble.views import View
from bandwise.classifiers.one_class import OneClassEnsemble
from bandwise.classifiers.probabilities import ProbabilityScale
from bandwise.linalg.factors import Factors
from bandwise.model.identifier import Identifier
from bandwise.model.intake import Intake
from bandwise.model.recipe import Chain, Features, Recipe
from bandwise.model.results import Challenge, Changes, Validation
from bandwise.model.storage.archive import Document
from bandwise.model.training_set import KeptSpectra, TrainingSet
from bandwise.preprocessing.correction import Correction
from bandwise.preprocessing.steps import STEPS
from bandwise.spectra.disturbances import Disturbances
from bandwise.validation.permutation import PermutationTest
from bandwise.verdicts.acceptance import Acceptance
from bandwise.verdicts.blends.check import BlendCheck
from bandwise.verdicts.blends.filters import MatchedFilter, Projection
from bandwise.verdicts.novelty import Strangeness
from bandwise.verdicts.profiles import Profiles
from bandwise.verdicts.quality import Quality


class Record:
    """A class, and its keys in the file. `renamed` gives a key whose attribute has another name."""

    def __init__(self, kind: type, keys: str, **renamed: str) -> None:
        self.kind = kind
        self.attributes = {key: key for key in keys.split()} | renamed


MODEL_KEYS = (
    "recipe",
    "intake",
    "identifier",
    "training",
    "options",
    "bands",
    "versions",
    "validation",
    "challenge",
    "permutation",
    "changes",
)
RECORDS = {
    "recipe": Record(Recipe, "method preprocess select seed settings"),
    "intake": Record(Intake, "axis steps unit kind typical low high converted_from"),
    "identifier": Record(
        Identifier,
        "chain profiles strangeness acceptance probability_scale correction quality blends "
        "set_aside",
        ensemble="own_ensemble",
    ),
    "chain": Record(Chain, "features classifier"),
    "features": Record(Features, "steps selector"),
    "member": Record(Member, "view scaling kernel dual bias readouts"),
    "view": Record(View, "contrast derivative window order neighbourhood floor stride"),
    "scaling": Record(Scaling, "name centre gain basis shape size"),
    "kernel": Record(Kernel, "shape rate penalty"),
    "readout": Record(Readout, "matrix offset weight"),
    "correction": Record(
        Correction, "disturbances factors amplitude roughness vapour_excess most_vapour"
    ),
    "disturbances": Record(
        Disturbances, "axis wavenumbers shift blur gain tilt baseline co2 line_width"
    ),
    "factors": Record(Factors, "mean noise loadings reliability"),
    "quality": Record(Quality, "saturated padded noise usual_noise"),
    "blend-check": Record(
        BlendCheck,
        "bin_starts segment_starts projections filters weights errors usual_log_residuals "
        "log_strengths doubt_limit mixture_limit residual_limit blend_limits",
    ),
    "projection": Record(Projection, "view centre gain basis"),
    "matched-filter": Record(MatchedFilter, "means precisions floor"),
    "acceptance": Record(Acceptance, "median limit"),
    "probability-scale": Record(ProbabilityScale, "margin sharpness"),
    "strangeness": Record(Strangeness, "usual weights median limit"),
    "profiles": Record(Profiles, "bin_starts axis unit means spreads levels amplitudes reach"),
    "training-set": Record(
        TrainingSet, "source n_spectra n_groups sha256 notes signatures kept files history"
    ),
    "kept-spectra": Record(KeptSpectra, "values axis unit kind names labels groups additions"),
    "changes": Record(Changes, "classes_before before after is_new"),
    "validation": Record(
        Validation,
        "rows names groups labels predicted verdicts probabilities strangeness reasons one_class",
    ),
    "challenge": Record(Challenge, "labels predicted verdicts estimated"),
    "permutation-test": Record(PermutationTest, "accuracy shuffled"),
}

_RECORD_NAMES = {record.kind: name for name, record in RECORDS.items()}
_IMPORTED: dict[str, type] = STEPS | {"one-class": OneClassEnsemble}
# By the name of the class, since a method's module is imported only when a model needs it.
_ESTIMATORS = METHODS | SELECTORS | {name: kind.__name__ for name, kind in _IMPORTED.items()}
_ESTIMATOR_NAMES = {class_name: name for name, class_name in _ESTIMATORS.items()}


def to_document(part: Any) -> Any:
    """A part of a model as dicts, lists, plain values and arrays."""
    match part:
        case list() | tuple():
            return [to_document(item) for item in part]
        case dict():
            return {"type": "dict", "items": _documents(part)}
        case BaseEstimator():
            fitted = {key: getattr(part, key) for key in _fitted_keys(part) if hasattr(part, key)}
            return {
                "type": _ESTIMATOR_NAMES[type(part).__name__],
                "parameters": _documents(part.get_params()),
                "fitted": _documents(fitted),
            }
    if name := _RECORD_NAMES.get(type(part)):
        attributes = RECORDS[name].attributes.items()
        return {"type": name} | _documents({key: getattr(part, own) for key, own in attributes})
    return part


def from_document(node: Any) -> Any:
    """The part that `to_document` described."""
    match node:
        case list():
            return [from_document(item) for item in node]
        case {"type": "dict", "items": items}:
            return _parts(items)
        case {"type": name, "parameters": parameters, "fitted": fitted}:
            return _estimator(name, _parts(parameters), _parts(fitted))
        case {"type": name}:
            return _record(RECORDS[name], node)
        case dict():
            raise ValueError("a part of no known type")
    return node


def _documents(parts: dict[str, Any]) -> Document:
    return {key: to_document(part) for key, part in parts.items()}


def _parts(documents: Document) -> dict[str, Any]:
    return {key: from_document(node) for key, node in documents.items()}


def _record(record: Record, node: Document) -> Any:
    keys = node.keys() - {"type"}
    return record.kind(**{record.attributes[key]: from_document(node[key]) for key in keys})


def _estimator(name: str, parameters: dict[str, Any], fitted: dict[str, Any]) -> BaseEstimator:
    kind = _IMPORTED[name] if name in _IMPORTED else getattr(bandwise, _ESTIMATORS[name])
    estimator = kind(**parameters)
    for key in _fitted_keys(estimator):
        if key in fitted:
            setattr(estimator, key, fitted[key])
    return estimator


def _fitted_keys(estimator: Any) -> list[str]:
    return ["n_features_in_", "classes_", "margin_", *estimator.stored]
