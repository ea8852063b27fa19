"""Everything that is fitted to one set of training spectra, verdicts included."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bandwise.classifiers.ensemble.classifier import EnsembleClassifier
from bandwise.linalg.softmax import softmax
from bandwise.model.recipe import Chain, Recipe
from bandwise.model.refits import probability_scale
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.spectra import is_flat
from bandwise.utils.parallel import threaded
from bandwise.verdicts.findings import SURE, Findings
from bandwise.verdicts.novelty import Strangeness
from bandwise.verdicts.probabilities import ProbabilityScale
from bandwise.verdicts.profiles import Profiles

FLAT = "flat, with one value throughout: nothing was measured"
FAULTY = 3.0
"""The least strangeness of a spectrum that is off scale or has no resemblance."""

CONTESTED = 0.4
"""The probability that goes to the referee's class: nearly the most that keeps the label."""

CHUNK_ROWS = 2048


@dataclass(frozen=True, eq=False)
class Identifier:
    """A chain that names the class, and an ensemble that says whether to believe it.

    The default chain is such an ensemble, and calibrates itself. Any other has a `referee` and a
    `calibration` beside it.
    """

    chain: Chain
    probability_scale: ProbabilityScale | None
    own_ensemble: EnsembleClassifier | None
    strangeness: Strangeness
    profiles: Profiles

    @classmethod
    def fit(
        cls,
        recipe: Recipe,
        spectra: LabelledSpectra,
        alpha: float,
        treated: LabelledSpectra | None = None,
    ) -> Self:
        """`treated` are the spectra after the recipe's shared steps, if the caller has them."""
        labels, groups = spectra.labels, spectra.groups
        shared, rest = recipe.split_shared_steps(spectra)
        treated = treated or spectra.replace(values=shared.transform(spectra.values))
        fitted = rest.fit(treated)
        chain = fitted.after(shared.steps)
        calibration = referee = None
        if isinstance(chain.classifier, EnsembleClassifier) and recipe.select is None:
            ensemble = chain.classifier
        else:
            calibration = probability_scale(fitted, rest, treated)
            spectra = spectra.at(chain.features.needed)
            referee = ensemble = EnsembleClassifier(spectra.axis, chain.features.needs_only_bands)
            referee.fit(spectra.values, labels, groups)
        strangeness = Strangeness.fit(ensemble, labels, groups, alpha)
        return cls(chain, calibration, referee, strangeness, Profiles.fit(spectra))

    @property
    def classes(self) -> np.ndarray:
        return self.chain.classifier.classes_

    def examine(self, values: np.ndarray) -> Findings:
        """Findings for spectra that hold the points which the chain's features need."""
        chunks = np.array_split(values, 1 + len(values) // CHUNK_ROWS)
        return Findings.joined(threaded(self._examine, chunks))

    def check(self, spectrum: np.ndarray) -> None:
        """Raise some error if the parts, as read from a file, do not fit together."""
        if self.examine(spectrum[None]).probabilities.shape != (1, len(self.classes)):
            raise ValueError("the scores do not match the classes")

    def _examine(self, values: np.ndarray) -> Findings:
        features = self.chain.features.transform_needed(values)
        ensemble = self.own_ensemble or self.chain.classifier
        assert isinstance(ensemble, EnsembleClassifier)
        outputs = ensemble.outputs(values if self.own_ensemble else features)
        scores = ensemble.scores_from(outputs)
        strangeness = self.strangeness.of(ensemble, outputs, scores.argmax(axis=1))
        if self.probability_scale is None:
            probabilities = softmax(scores)
        else:
            probabilities = self.probability_scale.probabilities(
                self.chain.classifier.class_scores(features)
            )
            _contest(probabilities, scores.argmax(axis=1))

        alike, objections = self.profiles.check(values)
        in_scale = np.array(objections) == ""
        strangeness = np.where(alike & in_scale, strangeness, np.maximum(strangeness, FAULTY))
        strange = np.flatnonzero((strangeness > 1) & in_scale)
        nearest = probabilities[strange].argmax(axis=1)
        places = self.profiles.differences(values[strange], nearest)
        for row, label, place in zip(strange, self.classes[nearest], places, strict=True):
            objections[row] = f"unlike every known class; beside '{label}' it is {place}"
        if values.shape[1] > 2:
            for row in np.flatnonzero(is_flat(values)):
                probabilities[row], strangeness[row], objections[row] = np.nan, np.nan, FLAT
        return Findings(probabilities, strangeness, objections)


def _contest(probabilities: np.ndarray, referees_best: np.ndarray) -> None:
    """Make a sure answer ambiguous, in place, where the referee vouches for another class."""
    rows = np.flatnonzero(
        (probabilities.argmax(axis=1) != referees_best) & (probabilities.max(axis=1) >= SURE)
    )
    probabilities[rows] *= 1 - CONTESTED
    probabilities[rows, referees_best[rows]] += CONTESTED
