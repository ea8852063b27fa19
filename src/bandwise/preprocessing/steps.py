"""The text of the option `preprocess`, as a list of transformers."""

from itertools import takewhile

import numpy as np

from bandwise.errors import BandwiseError, Option
from bandwise.preprocessing.base import Pretreatment
from bandwise.preprocessing.baseline import BaselineRemoval
from bandwise.preprocessing.centering import Autoscale, MeanCenter
from bandwise.preprocessing.derivatives import SavitzkyGolay
from bandwise.preprocessing.scatter import MSC, SNV, VectorNorm
from bandwise.spectra.segments import segments

_WITHOUT_SETTINGS: dict[str, type[Pretreatment]] = {
    "snv": SNV,
    "msc": MSC,
    "norm": VectorNorm,
    "center": MeanCenter,
    "autoscale": Autoscale,
}
STEPS = _WITHOUT_SETTINGS | {"savitzky-golay": SavitzkyGolay, "baseline": BaselineRemoval}
"""The names by which a model file refers to the steps."""

_DERIVATIVES = {"smooth": 0, "d1": 1, "d2": 2}
_CHOICES = (
    "Choose from snv, msc, norm, center, autoscale, smooth[:WINDOW[:ORDER]], d1[:WINDOW[:ORDER]], "
    "d2[:WINDOW[:ORDER]] and baseline[:METHOD[:STIFFNESS]], as in {}; or none alone."
)


def parse_steps(text: str, axis: np.ndarray) -> list[Pretreatment]:
    """The unfitted steps of text such as "snv,d1:15,center", for spectra on `axis`."""
    steps = []
    for word in _words(text):
        try:
            steps.append(_step(word, axis))
        except BandwiseError as error:
            cause = f"Cannot pretreat with {word!r}. {error.cause}"
            raise BandwiseError(cause, error.remedy) from None
        except ValueError:
            example = Option("preprocess", "snv,d1:15,center")
            raise BandwiseError(f"Cannot pretreat with {word!r}.", _CHOICES, example) from None
    return steps


def split_steps(text: str, axis: np.ndarray) -> tuple[list[Pretreatment], str]:
    """The leading steps that learn nothing, which all folds can share, and the text of the rest."""
    shared = list(takewhile(lambda step: not step.stored, parse_steps(text, axis)))
    rest = _words(text)[len(shared) :]
    return shared, ",".join(rest) if rest else "none"


def _words(text: str) -> list[str]:
    words = [word.strip() for word in text.lower().split(",") if word.strip()]
    return [] if words == ["none"] else words


def _step(word: str, axis: np.ndarray) -> Pretreatment:
    name, *settings = (part.strip() for part in word.replace("centre", "center").split(":"))
    if name in _WITHOUT_SETTINGS and not settings:
        return _WITHOUT_SETTINGS[name]()
    if name in _DERIVATIVES and len(settings) <= 2:
        return _filter(_DERIVATIVES[name], axis, *map(int, settings))
    if name == "baseline" and len(settings) <= 2:
        return _baseline(axis, *settings)
    raise ValueError(word)


def _filter(derivative: int, axis: np.ndarray, window: int = 15, order: int = 2) -> Pretreatment:
    step = SavitzkyGolay(window, order, derivative, axis)
    step.check()
    longest = max(part.stop - part.start for part in segments(axis))
    if window > longest:
        raise BandwiseError(
            f"Its window is {window} points, but the longest unbroken stretch of the axis has "
            f"{longest}.",
            "Give a narrower window, as in d1:5, or a wider range.",
        )
    return step


def _baseline(axis: np.ndarray, method: str = "arpls", stiffness: str = "") -> Pretreatment:
    step = BaselineRemoval(method, float(stiffness) if stiffness else None, axis)
    step.check()
    return step
