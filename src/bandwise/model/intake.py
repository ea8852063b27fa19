"""What a model accepts, and how new spectra are brought to it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bandwise.errors import BandwiseError
from bandwise.spectra import Spectra, axes, kinds
from bandwise.spectra.sampling import some_rows
from bandwise.spectra.spectra import RATIOS, AnySpectra
from bandwise.utils.wording import span


@dataclass(frozen=True, eq=False)
class Intake:
    """The points that a model needs, and the unit, kind and level of its training spectra."""

    axis: np.ndarray
    steps: np.ndarray
    """The spacing of the training axis at each of those points."""
    unit: str | None
    kind: str | None
    typical: np.ndarray
    """The mean training spectrum."""
    low: float
    high: float

    @classmethod
    def of(cls, prepared: Spectra, points: np.ndarray | None = None) -> Self:
        """For a model that needs the ascending column numbers `points`, or else every column."""
        needed = slice(None) if points is None else points
        return cls(
            prepared.axis[needed],
            axes.local_steps(prepared.axis)[needed],
            prepared.unit,
            prepared.kind,
            prepared.values.mean(axis=0)[needed],
            *kinds.value_range(some_rows(prepared.values)[:, needed]),
        )

    def admit(self, spectra: AnySpectra) -> AnySpectra:
        """The spectra on the model's axis, in its unit and kind."""
        given = axes.in_unit(spectra, self.unit)
        self._check_axis(given.axis, spectra)
        if (
            self.kind
            and spectra.kind
            and (self.kind == "intensity") != (spectra.kind == "intensity")
        ):
            raise BandwiseError(
                f"{spectra.source}: holds {spectra.kind}, and the model was trained on "
                f"{self.kind}. Single-beam, Raman and ratioed spectra cannot stand for each other: "
                "save the sample as the training spectra were saved."
            )
        readings = [kinds.as_absorbance(given)]
        if self.kind is None and given.kind in RATIOS:
            readings.append(given)
        for reading in readings:
            admitted = axes.resampled(reading, self.axis, self.steps)
            equally_known = (self.kind is None) == (given.kind is None)
            if equally_known or kinds.resemble(admitted.values, self.typical, self.low, self.high):
                return admitted.replace(kind=self.kind).noting(*self._axis_notes(given))
        raise BandwiseError(f"{spectra.source}: {self._kind_mismatch(spectra)}")

    def _axis_notes(self, given: Spectra) -> list[str]:
        if np.isin(self.axis.round(3), given.axis.round(3)).all():
            return []
        return [
            "Some spectra were brought from another axis to the model's. If they were also "
            "measured at another resolution, genuine samples may come out unknown."
        ]

    def _check_axis(self, axis: np.ndarray, spectra: Spectra) -> None:
        missed = ~axes.reachable(axis, self.axis, self.steps)
        if not missed.any():
            return
        if not axes.within(axis, self.axis, self.steps).all():
            converted = f" ({span(axis, self.unit)})" if axis is not spectra.axis else ""
            raise BandwiseError(
                f"{spectra.source}: covers {span(spectra.axis, spectra.unit)}{converted}, and the "
                f"model needs {span(self.axis, self.unit)}. {self._range_remedy(spectra)}"
            )
        first = missed.argmax()
        after = np.searchsorted(axis, self.axis[first])
        raise BandwiseError(
            f"{spectra.source}: has a gap or too coarse an axis, with no points from "
            f"{span(axis[after - 1 : after + 1], self.unit)}, where the model has one every "
            f"{self.steps[first]:.3g}. Measure or export the whole range as finely as in training."
        )

    def _range_remedy(self, spectra: Spectra) -> str:
        if (
            None in (self.unit, spectra.unit)
            and spectra.axis[0] > 0
            and axes.within(axes.reciprocal(spectra.axis), self.axis, self.steps).all()
        ):
            again = "" if self.unit else ", and train the model again with its own --unit"
            return f"One seems to be in nm and the other in cm-1: give the file's --unit{again}."
        return "Measure the whole range, or train a model on a narrower --range."

    def _kind_mismatch(self, spectra: Spectra) -> str:
        low, high = kinds.value_range(spectra.values)
        values = f"values ({low:.3g} to {high:.3g})"
        trained = f"({self.low:.3g} to {self.high:.3g})"
        if self.kind is None:
            return (
                f"its {spectra.kind} {values} do not fit the model's training values {trained}, "
                "whose kind was not declared and is probably another. Train again with --kind."
            )
        likely = "transmittance (or reflectance)" if self.kind == "absorbance" else self.kind
        return (
            f"does not say what its {values} are, and they do not fit the model's {self.kind} "
            f"{trained}. Say what they are with --kind, probably --kind {likely}."
        )
