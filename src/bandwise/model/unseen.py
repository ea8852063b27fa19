"""How often a class that a model never saw would pass, without training again."""

from dataclasses import replace

import numpy as np

from bandwise.linalg.softmax import softmax
from bandwise.model.identifier import NO_RESEMBLANCE, Identifier
from bandwise.model.results import Challenge
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.sampling import sample_rows
from bandwise.utils.blas import one_blas_thread
from bandwise.verdicts.findings import Findings

ROWS = 600


@one_blas_thread()
def estimated_challenge(identifier: Identifier, spectra: LabelledSpectra) -> Challenge | None:
    """Each class is held out of the ensemble's members in turn. All limits stay as they are.

    None with fewer than three classes, where what is left could not tell classes apart.
    """
    classes, ensemble_limit, blends = identifier.classes, identifier.strangeness, identifier.blends
    if len(classes) < 3 or ensemble_limit is None or blends is None:
        return None
    some = spectra[sample_rows(max(ROWS, 3 * len(classes)), spectra.labels, spectra.groups)]
    values = identifier.corrected(some.values[:, identifier.chain.features.needed])
    y = np.searchsorted(classes, some.labels)
    is_own = y[:, None] == np.arange(len(classes))

    ensemble = identifier.ensemble
    learnt = values if identifier.own_ensemble else identifier.chain.features.transform(values)
    outputs = ensemble.outputs_without_own_class(learnt, y)
    probabilities = softmax(np.where(is_own, -np.inf, ensemble.scores_from(outputs)))
    strangeness = ensemble_limit.of(ensemble, outputs, probabilities.argmax(axis=1))
    distances = np.where(is_own, np.inf, identifier.profiles.distances(values))
    strangeness[distances.min(axis=1) > identifier.profiles.reach] = NO_RESEMBLANCE

    blank = Findings.blank(*probabilities.shape)
    findings = replace(blank, probabilities=probabilities, strangeness=strangeness)
    findings = blends.applied(findings, values, classes, absent=y)
    return Challenge(
        some.labels, classes[findings.ranking[:, 0]], findings.verdicts, estimated=True
    )
