"""What most of a batch has in common, which points to the instrument and not to the samples."""

from collections import Counter

import numpy as np

from bandwise.preprocessing.scatter import unit_norm
from bandwise.verdicts.findings import MIXTURE, UNKNOWN, Findings
from bandwise.verdicts.profiles import Profiles

FEWEST_SPECTRA = 4
ALIKE = 0.25
"""The mean cosine between departures, from which they are in the same direction."""


class BatchWatch:
    """Sums up a batch part by part, without keeping its spectra."""

    def __init__(self, profiles: Profiles) -> None:
        self.profiles = profiles
        self.count = 0
        self.faults: Counter[str] = Counter()
        self.departing = 0
        self.direction = np.zeros(len(profiles.axis))

    def add(self, values: np.ndarray, findings: Findings) -> None:
        self.count += len(values)
        self.faults.update(fault.kind for fault in findings.faults if fault)
        rows = np.flatnonzero(np.isin(findings.verdicts, (UNKNOWN, MIXTURE)))
        departures = self.profiles.departures(values[rows], findings.ranking[rows, 0])
        self.departing += len(rows)
        self.direction += unit_norm(departures).sum(axis=0)

    def notes(self) -> list[str]:
        most = max(FEWEST_SPECTRA, self.count // 2 + 1)
        for kind, count in self.faults.items():
            if count >= most:
                return [
                    f"{count:,} of {self.count:,} spectra are {kind}. The instrument or the export "
                    "is the likely cause, and not the samples."
                ]
        pairs = self.departing * (self.departing - 1)
        if (
            self.departing < most
            or self.direction @ self.direction - self.departing < ALIKE * pairs
        ):
            return []
        return [
            f"{self.departing:,} of {self.count:,} spectra differ from the training spectra in the "
            "same way. Unless they are all one material, the instrument or the export is the "
            "likely cause. Measure a known sample to check."
        ]
