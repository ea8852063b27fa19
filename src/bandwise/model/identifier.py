"""Everything that is fitted to one set of training spectra, verdicts included."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from bandwise.classifiers.ensemble.classifier import EnsembleClassifier
from bandwise.classifiers.probabilities import ProbabilityScale
from bandwise.linalg.softmax import softmax
from bandwise.model.recipe import Chain
from bandwise.preprocessing.correction import Correction
from bandwise.spectra.spectra import is_flat
from bandwise.utils.parallel import threaded
from bandwise.verdicts.acceptance import Acceptance
from bandwise.verdicts.blends.check import BlendCheck
from bandwise.verdicts.findings import IDENTIFIED, Findings
from bandwise.verdicts.novelty import Strangeness
from bandwise.verdicts.profiles import Profiles
from bandwise.verdicts.quality import FLAT, Quality, relative_noise, spike_fault
from bandwise.verdicts.second_opinion import with_second_opinion

NO_RESEMBLANCE = 3.0
"""The least strangeness of a spectrum that is faulty or resembles no class."""

CHUNK_ROWS = 2048


@dataclass(frozen=True, eq=False)
class Identifier:
    """A chain that names the class, and the checks that say whether to believe it.

    The default chain is an ensemble, which gives probabilities and strangeness itself. Any other
    has its `own_ensemble` and a `probability_scale` beside it. With a single class there is only
    its `acceptance`. A model of format 1 has no correction, quality or blend check.
    """

    chain: Chain
    profiles: Profiles
    strangeness: Strangeness | None = None
    acceptance: Acceptance | None = None
    own_ensemble: EnsembleClassifier | None = None
    probability_scale: ProbabilityScale | None = None
    correction: Correction | None = None
    quality: Quality | None = None
    blends: BlendCheck | None = None
    set_aside: list[int] = field(default_factory=list)
    """The numbers of the training rows that were too faulty to learn from."""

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

    def answers(self, values: np.ndarray) -> pd.DataFrame:
        return self.table(self.examine(values))

    def table(self, findings: Findings) -> pd.DataFrame:
        return findings.table(self.classes, self.blends.blend_limits if self.blends else None)

    def check(self, spectrum: np.ndarray) -> None:
        """Raise some error if the parts, as read from a file, do not fit together."""
        if self.examine(spectrum[None]).probabilities.shape != (1, len(self.classes)):
            raise ValueError("the scores do not match the classes")

    def _examine(self, values: np.ndarray) -> Findings:
        corrected = self.corrected(values)
        probabilities, strangeness = self._classified(corrected)
        distances = np.minimum(self.profiles.distances(values), self.profiles.distances(corrected))
        distances = distances.min(axis=1)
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
        if self.blends is not None:
            findings = self.blends.applied(findings, corrected, self.classes)
        return self._with_faults(findings, values, distances)

    def _classified(self, corrected: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Probabilities and strangeness."""
        features = self.chain.features.transform_needed(corrected)
        if self.acceptance is not None:
            strangeness = self.acceptance.strangeness(self.chain.classifier, features)
            return np.ones((len(features), 1)), strangeness
        if self.strangeness is None:
            raise TypeError("the model has no limit")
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
        """Noise or a spike is a fault only where the model did not bear it."""
        alike = distances <= self.profiles.reach + 2 * relative_noise(values) ** 2
        faults = np.array(self.profiles.scale_faults(values, alike))
        if self.quality is not None:
            plain = np.array(self.quality.faults(values))
            faults = np.where(plain.astype(bool), plain, faults)
            noisy = alike & self.quality.too_noisy(values)
            for row in np.flatnonzero(~faults.astype(bool) & (findings.verdicts != IDENTIFIED)):
                fault_in = self.quality.noise_fault if noisy[row] else spike_fault
                faults[row] = fault_in(values[row])
        flat = is_flat(values) & (values.shape[1] > 2)
        faults[flat] = FLAT
        least = np.where(faults.astype(bool), NO_RESEMBLANCE, -np.inf)
        return replace(
            findings,
            faults=faults,
            probabilities=np.where(flat[:, None], np.nan, findings.probabilities),
            strangeness=np.where(flat, np.nan, np.maximum(findings.strangeness, least)),
        )
