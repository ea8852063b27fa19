"""Whether dated spectra are moving towards a model's limits."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

FEWEST_SAMPLES = 5
"""Among the first, and again among the latest."""
MOST_LATEST = 20
CHANCE = 0.02
"""How rarely the latest samples must rank so far above the first by chance."""
WARNING = 0.4
"""The share of the way from the usual value to the limit, from which a change matters."""
BORNE_SHIFTS = 4.0
"""How many times its usual shift a model is taken to bear."""


@dataclass(frozen=True)
class Gauge:
    """Something that is watched, with its value in training and the most that the model bears."""

    name: str
    usual: float
    limit: float
    unit: str = ""
    two_sided: bool = False


@dataclass(frozen=True, eq=False)
class Drift:
    gauges: list[Gauge]
    readings: pd.DataFrame
    """A row per sample and day, in order of `time`, with its `name` and a column per gauge."""

    @classmethod
    def of(cls, gauges: list[Gauge], spectra: pd.DataFrame) -> "Drift | None":
        """From a row per spectrum. Replicates share a `name`. None without two different times."""
        dated = spectra.dropna()
        if dated["time"].nunique() < 2:
            return None
        days = dated["time"].dt.floor("D").rename("day")
        samples = dated.groupby(["name", days], sort=False).median().reset_index("name")
        return cls(gauges, samples.sort_values("time", kind="stable", ignore_index=True))

    @cached_property
    def latest(self) -> pd.DataFrame:
        """The last third, with all that share their times."""
        times = self.readings["time"]
        count = np.clip(len(times) // 3, FEWEST_SAMPLES, MOST_LATEST)
        start = max(times.tail(count).min(), times[times > times.min()].min())
        return self.readings[times >= start]

    @cached_property
    def first(self) -> pd.DataFrame:
        """The first half, as far as it came before the latest."""
        earlier = self.readings.drop(self.latest.index)
        return earlier.head(max(len(self.readings) // 2, FEWEST_SAMPLES))

    @property
    def testable(self) -> bool:
        return min(len(self.first), len(self.latest)) >= FEWEST_SAMPLES

    @cached_property
    def drifting(self) -> list[Gauge]:
        return [gauge for gauge in self.gauges if self.testable and self._drifts(gauge)]

    def notes(self) -> list[str]:
        if not self.drifting:
            return []
        changes = "; ".join(map(self._change, self.drifting))
        return [
            f"The spectra are drifting. From the first {len(self.first):,} samples to the "
            f"{len(self.latest):,} since {self.latest['time'].min():%Y-%m-%d}, {changes}. Measure "
            "a known sample, to learn whether the instrument or the samples have changed."
        ]

    def _drifts(self, gauge: Gauge) -> bool:
        from scipy.stats import mannwhitneyu

        before, now = (part[gauge.name] - gauge.usual for part in (self.first, self.latest))
        if gauge.two_sided and now.median() < 0:
            before, now = -before, -now
        if now.median() < WARNING * (gauge.limit - gauge.usual):
            return False
        return bool(mannwhitneyu(now, before, alternative="greater").pvalue < CHANCE)

    def _change(self, gauge: Gauge) -> str:
        before, now = (part[gauge.name].median() for part in (self.first, self.latest))
        unit = f" {gauge.unit}".rstrip()
        return (
            f"the {gauge.name} went from {before:.2f} to {now:.2f}{unit} (limit {gauge.limit:.2f})"
        )
