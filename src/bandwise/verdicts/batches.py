"""What a batch has in common, which points to the instrument and not to the samples."""

from collections import Counter

import numpy as np
import pandas as pd

from bandwise.preprocessing.correction import Correction
from bandwise.preprocessing.scatter import unit_norm
from bandwise.spectra import Spectra
from bandwise.spectra.provenance import as_times, date_cells
from bandwise.spectra.spectra import without_place
from bandwise.verdicts.drift import BORNE_SHIFTS, Drift, Gauge
from bandwise.verdicts.findings import MIXTURE, UNKNOWN, Findings
from bandwise.verdicts.profiles import Profiles
from bandwise.verdicts.quality import NOISE_SLACK, TOO_NOISY, Quality, relative_noise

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
            "same way. Measure a known sample. If it differs too, the instrument or the export is "
            "the likely cause. If not, these samples are another material, or hold one."
        ]


class DriftWatch:
    """Takes the readings of the spectra that have dates. Some models have only strangeness."""

    def __init__(
        self, correction: Correction | None, quality: Quality | None, unit: str | None
    ) -> None:
        self._correction = correction
        self._usual_noise = quality.usual_noise if quality else 0.0
        self._readings: list[pd.DataFrame] = []
        self._gauges = [Gauge("strangeness", 0, 1)]
        if correction:
            limit = BORNE_SHIFTS * correction.disturbances.shift
            self._gauges.append(Gauge("shift", 0, limit, unit or "", two_sided=True))
        if quality and self._usual_noise:
            limit = NOISE_SLACK * quality.noise / self._usual_noise
            self._gauges.append(Gauge("noise", 1, limit, "times the usual"))

    def add(self, spectra: Spectra, findings: Findings) -> None:
        dates = date_cells(spectra.metadata)
        if dates is None:
            return
        names = np.array([without_place(name) for name in spectra.names.tolist()])
        if spectra.groups is not None:
            names = np.where(spectra.groups == "", names, spectra.groups)
        readings = pd.DataFrame({"name": names, "time": dates, "strangeness": findings.strangeness})
        if self._correction:
            readings["shift"] = self._correction.shifts(spectra.values)
        if self._usual_noise:
            readings["noise"] = relative_noise(spectra.values) / self._usual_noise
        sound = [fault is None or fault.kind == TOO_NOISY for fault in findings.faults]
        self._readings.append(readings[sound])

    def drift(self) -> Drift | None:
        if not self._readings:
            return None
        readings = pd.concat(self._readings, ignore_index=True)
        return Drift.of(self._gauges, readings.assign(time=as_times(readings["time"].tolist())))
