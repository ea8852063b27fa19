"""What a model accepts, and how new spectra are brought to it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bandwise.errors import BandwiseError, Option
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
    converted_from: str | None = None
    """The kind of the training files. A new file that states none may be of it too."""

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
        self._check_ratioed(spectra)
        equally_known = (self.kind is None) == (given.kind is None)
        for admitted in self._readings(given):
            if equally_known or kinds.resemble(admitted.values, self.typical, self.low, self.high):
                return admitted.replace(kind=self.kind)
        raise self._kind_mismatch(spectra).about(spectra.source)

    def covered_by(self, spectra: Spectra) -> slice:
        """The stretch of the model's points that lies within the spectra's range."""
        axis = axes.in_unit(spectra, self.unit).axis
        inside = np.flatnonzero(axes.within(axis, self.axis, self.steps))
        return slice(inside[0], inside[-1] + 1) if len(inside) else slice(0, 0)

    def at(self, points: slice) -> Self:
        """What would be accepted if only these points were needed."""
        return replace(
            self, axis=self.axis[points], steps=self.steps[points], typical=self.typical[points]
        )

    def _readings(self, given: AnySpectra) -> list[AnySpectra]:
        """What the values may mean, on the model's axis. The most likely comes first."""
        readings = [kinds.as_absorbance(given)]
        if self.kind is None and given.kind in kinds.CONVERTIBLE:
            note = f"Did not convert the {given.kind}: the model's training values were like it."
            readings.append(given.noting(note))
            return [axes.resampled(each, self.axis, self.steps) for each in readings]
        if given.kind is None and self.converted_from in kinds.CONVERTIBLE:
            note = f"Took values of no stated kind to be {self.converted_from}, as in training."
            assumed = kinds.declared(given, self.converted_from).noting(note)
            readings.append(kinds.as_absorbance(assumed))
        readings = [axes.resampled(each, self.axis, self.steps) for each in readings]
        return sorted(readings, key=self._distance) if len(readings) > 1 else readings

    def _distance(self, spectra: Spectra) -> float:
        return float(np.median(np.linalg.norm(some_rows(spectra.values) - self.typical, axis=1)))

    def _check_ratioed(self, spectra: Spectra) -> None:
        both = {self.kind, spectra.kind}
        if "intensity" in both and len(both - {None}) == 2:
            raise BandwiseError(
                f"holds {spectra.kind}, and the model was trained on {self.kind}. Single-beam "
                "and Raman spectra cannot be compared with absorbance or transmittance.",
                "Save the sample as the training spectra were saved.",
                source=spectra.source,
            )

    def _check_axis(self, axis: np.ndarray, spectra: Spectra) -> None:
        missed = ~axes.reachable(axis, self.axis, self.steps)
        if not missed.any():
            return
        if not axes.within(axis, self.axis, self.steps).all():
            raise self._range_mismatch(axis, spectra).about(spectra.source)
        first = missed.argmax()
        after = np.searchsorted(axis, self.axis[first])
        raise BandwiseError(
            "has a gap or too few points. It has no points from "
            f"{span(axis[after - 1 : after + 1], self.unit)}, where the model has one every "
            f"{self.steps[first]:.3g}.",
            "Measure or export the whole range with the same point spacing as in training.",
            source=spectra.source,
        )

    def _range_mismatch(self, axis: np.ndarray, spectra: Spectra) -> BandwiseError:
        converted = f" ({span(axis, self.unit)})" if axis is not spectra.axis else ""
        cause = (
            f"covers {span(spectra.axis, spectra.unit)}{converted}, and the model needs "
            f"{span(self.axis, self.unit)}."
        )
        if not self._fits_in_the_other_unit(spectra):
            remedy = "Measure the whole range, or train a model on a narrower one with {}."
            return BandwiseError(cause, remedy, Option("ranges"))
        cause += " One seems to be in nm and the other in cm-1."
        if self.unit is None:
            remedy = "Give {0} for the file, and train the model again with its own {0}."
            return BandwiseError(cause, remedy, Option("unit"))
        return BandwiseError(
            cause, "Give {}.", Option("unit", "cm-1" if self.unit == "nm" else "nm")
        )

    def _fits_in_the_other_unit(self, spectra: Spectra) -> bool:
        if None not in (self.unit, spectra.unit) or spectra.axis[0] <= 0:
            return False
        return bool(axes.within(axes.reciprocal(spectra.axis), self.axis, self.steps).all())

    def _kind_mismatch(self, spectra: Spectra) -> BandwiseError:
        low, high = kinds.value_range(spectra.values)
        values = f"values ({low:.3g} to {high:.3g})"
        trained = f"({self.low:.3g} to {self.high:.3g})"
        if self.kind is None:
            return BandwiseError(
                f"its {spectra.kind} {values} do not fit the model's training values {trained}, "
                "whose kind was not stated and is probably different.",
                "Train again with {}.",
                Option("kind"),
            )
        cause = (
            f"does not say what its {values} are, and they do not fit the model's {self.kind} "
            f"{trained}."
        )
        if self.kind == "absorbance":
            remedy = "Say what they are, probably with {} or {}."
            return BandwiseError(cause, remedy, *(Option("kind", kind) for kind in RATIOS))
        return BandwiseError(
            cause, "Say what they are, probably with {}.", Option("kind", self.kind)
        )
