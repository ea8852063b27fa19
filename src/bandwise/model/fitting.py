"""One fit of everything that learns from data. Validation repeats it on each fold."""

from dataclasses import replace

import numpy as np

from bandwise.classifiers.ensemble.classifier import EnsembleClassifier
from bandwise.linalg.softmax import softmax
from bandwise.model.identifier import Identifier
from bandwise.model.recipe import Recipe
from bandwise.model.refits import probability_scale
from bandwise.model.tolerance import made_tolerant, widest_copies
from bandwise.preprocessing.transfer import instruments_of, moved_spectra
from bandwise.spectra import LabelledSpectra
from bandwise.utils.blas import one_blas_thread
from bandwise.utils.codes import rows_by_code
from bandwise.verdicts.acceptance import Acceptance
from bandwise.verdicts.blends.fitting import fit_blend_check
from bandwise.verdicts.novelty import Strangeness
from bandwise.verdicts.profiles import Profiles
from bandwise.verdicts.quality import Quality
from bandwise.verdicts.screening import sound_rows

PAST_THE_LIMIT = 1.25
"""Strange spectra per unknown one: about one in five is called a mixture or unusable instead."""


@one_blas_thread()
def fit_identifier(recipe: Recipe, spectra: LabelledSpectra, alpha: float) -> Identifier:
    """`alpha` is the share of genuine samples that may be called unknown."""
    instruments = instruments_of(spectra)
    sound = _screened(spectra, instruments)
    measured = real = spectra if sound.all() else spectra[sound]
    instruments = instruments[sound]
    if instruments.any():
        measured = real.followed_by(*moved_spectra(real, instruments, recipe.seed))
    bands_alone = recipe.needs_only_bands(spectra.axis)
    is_default = recipe.method == "ensemble" and not recipe.select
    copies = widest_copies(real, recipe.seed) if is_default else []
    widened = measured.followed_by(*copies) if copies else measured
    learnt, correction = made_tolerant(widened, len(measured), bands_alone, recipe.seed)
    shared, rest = recipe.split_shared_steps(learnt)
    treated = learnt.replace(values=shared.transform(learnt.values))
    fitted = rest.fit(treated)
    learnt = learnt.at(fitted.features.needed) if bands_alone else learnt
    profiles = Profiles.fit(learnt if bands_alone else measured)
    identifier = Identifier(
        chain=fitted.after(shared.steps),
        profiles=profiles.tolerating(widened) if copies else profiles,
        correction=correction,
        quality=None if correction is None else Quality.fit(real, instruments),
        set_aside=np.flatnonzero(~sound).tolist(),
    )
    if len(identifier.classes) == 1:
        n_groups = len(np.unique(learnt.groups))
        return replace(identifier, acceptance=Acceptance.fit(fitted.classifier, n_groups, alpha))
    if recipe.select or not isinstance(fitted.classifier, EnsembleClassifier):
        ensemble = EnsembleClassifier(learnt.axis, pointwise=bands_alone)
        identifier = replace(
            identifier,
            own_ensemble=ensemble.fit(learnt.values, learnt.labels, learnt.groups),
            probability_scale=probability_scale(fitted, rest, treated),
        )
    ensemble = identifier.ensemble
    held_out = softmax(ensemble.scores_from(ensemble.held_out_outputs_))
    strange = PAST_THE_LIMIT * alpha
    strangeness = Strangeness.fit(ensemble, learnt.labels, learnt.groups, strange)
    if instruments.any():
        strangeness = strangeness.widened_for(ensemble, np.flatnonzero(instruments), strange)
    without_copies = slice(len(measured))
    blends = fit_blend_check(learnt[without_copies], held_out[without_copies], bands_alone)
    return replace(identifier, strangeness=strangeness, blends=blends)


def _screened(spectra: LabelledSpectra, instruments: np.ndarray) -> np.ndarray:
    """The sound rows. Those of one instrument may well be far from another's."""
    if not instruments.any():
        return sound_rows(spectra)
    sound = np.empty(len(spectra), dtype=bool)
    for rows in rows_by_code(instruments):
        sound[rows] = sound_rows(spectra[rows])
    return sound
