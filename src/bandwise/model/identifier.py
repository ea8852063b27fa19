"""Everything that is fitted to one set of training spectra, verdicts included."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from bandwise.classifiers.ensemble.classifier import EnsembleClassifier
from bandwise.linalg.softmax import softmax
from bandwise.model.recipe import Chain, Recipe
from bandwise.model.refits import probability_scale
from bandwise.model.tolerance import made_tolerant
from bandwise.preprocessing.correction import Correction
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.spectra import is_flat
from bandwise.utils.parallel import threaded
from bandwise.verdicts.findings import IDENTIFIED, Findings
from bandwise.verdicts.novelty import Strangeness
from bandwise.verdicts.probabilities import ProbabilityScale, with_second_opinion
from bandwise.verdicts.profiles import Profiles
from bandwise.verdicts.quality import FLAT, Quality, relative_noise
from bandwise.verdicts.screening import sound_rows

NO_RESEMBLANCE = 3.0
"""The least strangeness of a spectrum that is faulty or resembles no class."""

CHUNK_ROWS = 2048


@dataclass(frozen=True, eq=False)
class Identifier:
    """A chain that names the class, and the checks that say whether to believe it.

    The default chain is an ensemble, which gives probabilities and strangeness itself. Any other
    has its `own_ensemble` and a `probability_scale` beside it.
    """

    chain: Chain
    profiles: Profiles
    strangeness: Strangeness
    own_ensemble: EnsembleClassifier | None = None
    probability_scale: ProbabilityScale | None = None
    correction: Correction | None = None
    quality: Quality | None = None
    set_aside: list[int] = field(default_factory=list)
    """The numbers of the training rows that were too faulty to learn from."""

    @classmethod
    def fit(cls, recipe: Recipe, spectra: LabelledSpectra, alpha: float) -> Self:
        sound = sound_rows(spectra)
        measured = spectra if sound.all() else spectra[sound]
        learnt, correction = made_tolerant(
            measured, recipe.needs_only_bands(spectra.axis), recipe.seed
        )
        shared, rest = recipe.split_shared_steps(learnt)
        treated = learnt.replace(values=shared.transform(learnt.values))
        fitted = rest.fit(treated)
        chain = fitted.after(shared.steps)
        measured, learnt = measured.at(chain.features.needed), learnt.at(chain.features.needed)
        scale = own_ensemble = None
        if isinstance(chain.classifier, EnsembleClassifier) and recipe.select is None:
            ensemble = chain.classifier
        else:
            scale = probability_scale(fitted, rest, treated)
            ensemble = own_ensemble = EnsembleClassifier(
                learnt.axis, chain.features.needs_only_bands
            )
            ensemble.fit(learnt.values, learnt.labels, learnt.groups)
        return cls(
            chain=chain,
            profiles=Profiles.fit(learnt if chain.features.needs_only_bands else measured),
            strangeness=Strangeness.fit(ensemble, learnt.labels, learnt.groups, alpha),
            own_ensemble=own_ensemble,
            probability_scale=scale,
            correction=correction,
            quality=None if correction is None else Quality.fit(measured),
            set_aside=np.flatnonzero(~sound).tolist(),
        )

    @property
    def classes(self) -> np.ndarray:
        return self.chain.classifier.classes_

    @property
    def ensemble(self) -> EnsembleClassifier:
        classifier = self.own_ensemble or self.chain.classifier
        if not isinstance(classifier, EnsembleClassifier):
            raise TypeError("the model has no ensemble")
        return classifier

    def corrected(self, values: np.ndarray) -> np.ndarray:
        """Spectra as measured, without what the instrument can explain."""
        return values if self.correction is None else self.correction(values)

    def examine(self, values: np.ndarray) -> Findings:
        """Findings for spectra that hold the points which the chain's features need."""
        chunks = np.array_split(values, 1 + len(values) // CHUNK_ROWS)
        return Findings.joined(threaded(self._examine, chunks))

    def check(self, spectrum: np.ndarray) -> None:
        """Raise some error if the parts, as read from a file, do not fit together."""
        if self.examine(spectrum[None]).probabilities.shape != (1, len(self.classes)):
            raise ValueError("the scores do not match the classes")

    def _examine(self, values: np.ndarray) -> Findings:
        corrected = self.corrected(values)
        probabilities, strangeness = self._classified(corrected)
        distances = np.minimum(self.profiles.distances(values), self.profiles.distances(corrected))
        foreign = distances > self.profiles.reach
        strangeness[foreign] = np.maximum(strangeness[foreign], NO_RESEMBLANCE)
        findings = replace(
            Findings.blank(*probabilities.shape),
            probabilities=probabilities,
            strangeness=strangeness,
        )
        strange = strangeness > 1
        nearest = probabilities[strange].argmax(axis=1)
        findings.differences[strange] = self.profiles.differences(corrected[strange], nearest)
        return self._with_faults(findings, values, distances)

    def _classified(self, corrected: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Probabilities and strangeness."""
        features = self.chain.features.transform_needed(corrected)
        outputs = self.ensemble.outputs(corrected if self.own_ensemble else features)
        scores = self.ensemble.scores_from(outputs)
        best = scores.argmax(axis=1)
        strangeness = self.strangeness.of(self.ensemble, outputs, best)
        if self.probability_scale is None:
            return softmax(scores), strangeness
        own = self.probability_scale.probabilities(self.chain.classifier.class_scores(features))
        return with_second_opinion(own, best), strangeness

    def _with_faults(
        self, findings: Findings, values: np.ndarray, distances: np.ndarray
    ) -> Findings:
        """Noise is a fault only where the model did not bear it."""
        alike = distances <= self.profiles.reach + 2 * relative_noise(values) ** 2
        faults = np.array(self.profiles.scale_faults(values, alike))
        if self.quality is not None:
            plain = np.array(self.quality.faults(values))
            faults = np.where(plain.astype(bool), plain, faults)
            unexplained = alike & ~faults.astype(bool) & (findings.verdicts != IDENTIFIED)
            for row in np.flatnonzero(unexplained & self.quality.too_noisy(values)):
                faults[row] = self.quality.noise_fault(values[row])
        flat = is_flat(values) & (values.shape[1] > 2)
        faults[flat] = FLAT
        least = np.where(faults.astype(bool), NO_RESEMBLANCE, -np.inf)
        return replace(
            findings,
            faults=faults,
            probabilities=np.where(flat[:, None], np.nan, findings.probabilities),
            strangeness=np.where(flat, np.nan, np.maximum(findings.strangeness, least)),
        )
