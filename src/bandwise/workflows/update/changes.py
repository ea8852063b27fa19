"""The answers before an update, beside those after it."""

from typing import Any

import numpy as np
import pandas as pd

from bandwise.model.claims import KnownClasses
from bandwise.model.model import Model
from bandwise.model.results import Changes, Validation
from bandwise.spectra import LabelledSpectra


def changes_between(
    model: Model, updated: Model, held_out: Validation, spectra: LabelledSpectra, is_new: np.ndarray
) -> Changes:
    """Before: the old model's validation for the earlier rows, and its answers for the new."""
    blank = {"verdict": "", "label": "", "probability": np.nan, "strangeness": np.nan, "reason": ""}
    answers = pd.DataFrame(blank, index=range(len(spectra)))
    if model.validation:
        earlier = _answers_by_name(model.validation)
        keys = zip(spectra.groups, spectra.names, strict=True)
        found = {row: earlier[key] for row, key in enumerate(keys) if key in earlier}
        if found:
            answers.loc[list(found), ["verdict", "label"]] = list(found.values())
    if is_new.any():
        new_answers = model.identify([spectra[is_new]])[["verdict", "label"]].fillna("")
        answers.loc[is_new, ["verdict", "label"]] = new_answers.to_numpy()
    known = KnownClasses(updated.classes, updated.options["merged"])
    answers["label"] = known.spelled(answers["label"].tolist())
    before = Validation.of_answers(spectra, answers.index.to_numpy(), answers, held_out.one_class)
    return Changes(model.classes, before, held_out[np.argsort(held_out.rows)], is_new)


def _answers_by_name(validation: Validation) -> dict[tuple[Any, Any], tuple[Any, Any]]:
    """The verdict and label of the first round."""
    keys = zip(validation.groups[::-1], validation.names[::-1], strict=True)
    answers = zip(validation.verdicts[::-1], validation.predicted[::-1], strict=True)
    return dict(zip(keys, answers, strict=True))
