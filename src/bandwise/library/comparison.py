"""Samples on one axis, brought to a library and compared with it."""

from dataclasses import replace
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import legvander

from bandwise.errors import BandwiseError, Option
from bandwise.library import faults
from bandwise.library.grid import covered, extent
from bandwise.library.hits import STRONG, Hit, Outcome
from bandwise.library.index import Index
from bandwise.library.library import Library
from bandwise.library.metric import BROAD
from bandwise.library.mixtures import Mixture, mixtures
from bandwise.library.orientation import mirrored, turned_over
from bandwise.library.ranking import NOT_COMPARED, best_first
from bandwise.spectra import Spectra, axes, kinds
from bandwise.utils.chunks import chunks
from bandwise.utils.parallel import threaded
from bandwise.utils.wording import listed, span
from bandwise.verdicts.quality import FLAT

CHUNK_ROWS = 256
CHUNK_SCORES = 12_000_000
UPRIGHT_EXAMPLES = 2000
LEAST_OVERLAP = 0.5
LEAST_OF_WHOLE = 0.15
"""Even a range that was asked for is too small under this share of what was measured."""
LEAST_BINS = 32
SHORT_DISCOUNT = 0.12
"""A high score is easier on a short range, so short references yield a little to long ones."""


class Overlay(NamedTuple):
    """A sample, and references that were scaled and moved onto it."""

    axis: np.ndarray
    sample: np.ndarray
    fitted: np.ndarray
    labels: tuple[str, ...]
    score: float


class Comparison:
    """Raises `BandwiseError` for samples that the library cannot be compared with at all."""

    def __init__(self, library: Library, samples: Spectra) -> None:
        self.library = library
        self._check_kind(samples)
        self.samples = kinds.as_absorbance(axes.in_unit(samples, library.unit))
        self.indexes = library.indexes(self.samples.axis)
        if not self.indexes:
            raise self._range_mismatch(samples)
        self.extents = [extent(index.grid.points) for index in self.indexes]
        self.overlaps = list(map(self._overlap, self.indexes))
        self.weights = [(each / max(self.extents)) ** SHORT_DISCOUNT for each in self.extents]
        self.inverted = self._turn_upright(self.indexes[int(np.argmax(self.extents))])

    def outcomes(self, top: int) -> list[Outcome]:
        """For each sample, with at least its `top` hits."""
        count = min(max(top, 2), len(self.library.substances))
        size = int(np.clip(CHUNK_SCORES // len(self.library), 1, CHUNK_ROWS))
        batches = chunks(len(self.samples), size)
        found = threaded(lambda rows: self._with_faults(self._ranked(rows, count), rows), batches)
        return [outcome for chunk in found for outcome in chunk]

    def overlays(self, row: int, outcome: Outcome, count: int) -> list[Overlay]:
        """One sample with its mixture, its first hit, and those up to `count` that are like it."""
        first, *others = outcome.hits[:count]
        hits = [first, *(hit for hit in others if hit.alike)]
        overlays = [self._overlay(row, (hit.reference,), (1.0,), hit.score) for hit in hits]
        return [self._overlay(row, *outcome.mixture), *overlays] if outcome.mixture else overlays

    def _ranked(self, rows: slice, count: int) -> list[Outcome]:
        samples, substances = self.samples[rows], self.library.substances
        vectors, slopes = [], []
        for index in self.indexes:
            values = index.grid.values_of(samples)
            vectors.append(index.metric.vectors(values))
            slopes.append(BROAD.of(values, index.grid))
        by_reference = np.full((len(samples), len(self.library)), NOT_COMPARED, dtype=np.float32)
        for index, own, weight in zip(self.indexes, vectors, self.weights, strict=True):
            np.matmul(weight * own, index.vectors.T, out=by_reference[:, index.section.rows])
        scores = substances.scores(by_reference)
        hits = []
        for row, codes in enumerate(best_first(scores, count)):
            compared = codes[scores[row, codes] > NOT_COMPARED / 2]
            closest = (substances.closest(by_reference[row], code) for code in compared)
            own_slopes = [each[row] for each in slopes]
            hits.append(list(map(self._hit, closest, scores[row, compared], repeat(own_slopes))))
        outcomes = list(map(Outcome, samples.names.tolist(), hits))
        for row, mixture in self._mixtures(vectors, [own[0] for own in hits]).items():
            if self._label(mixture.references[1]) == hits[row][0].label:
                mixture = Mixture(mixture.references[::-1], mixture.amounts[::-1], mixture.score)
            main, other = map(self._label, mixture.references)
            outcomes[row] = replace(outcomes[row], mixture=mixture, components=(main, other))
        return outcomes

    def _mixtures(self, vectors: list[np.ndarray], firsts: list[Hit]) -> dict[int, Mixture]:
        """Each sample's are looked for in the section of its first hit."""
        best = np.array([hit.reference for hit in firsts])
        scores = np.array([hit.score for hit in firsts])
        found: dict[int, Mixture] = {}
        for index, own, weight in zip(self.indexes, vectors, self.weights, strict=True):
            section = index.section.rows
            rows = np.flatnonzero((best >= section.start) & (best < section.stop))
            codes = self.library.substances.codes[section]
            closest = best[rows] - section.start
            within = mixtures(index, codes, own[rows], closest, scores[rows] / weight)
            found |= {int(rows[place]): mixture for place, mixture in within.items()}
        return found

    def _with_faults(self, outcomes: list[Outcome], rows: slice) -> list[Outcome]:
        """Only the range that was compared counts, and noise only where the match suffers."""
        points = np.unique(np.concatenate([index.grid.points for index in self.indexes]))
        compared = covered(points, self.samples.axis)
        values = self.samples.values[rows][:, compared]
        found = faults.measurement_faults(values, self.library.quality)
        noisy = faults.too_noisy(values, self.library.quality)
        judged = []
        for row, (outcome, fault) in enumerate(zip(outcomes, found, strict=True)):
            if fault is None and outcome.match != STRONG:
                if noisy[row]:
                    fault = faults.NOISY
                elif self.inverted[rows][row]:
                    fault = faults.upside_down_fault()
            hits = [] if fault == FLAT else outcome.hits
            judged.append(Outcome(outcome.name, hits, fault) if fault else outcome)
        return judged

    def _hit(self, reference: int, score: float, slopes: list[np.ndarray]) -> Hit:
        """`slopes` are the sample's, on the grid of each index."""
        number = self._number_of(reference)
        index = self.indexes[number]
        correlation = index.slopes[reference - index.section.rows.start] @ slopes[number]
        return Hit(
            self._label(reference),
            round(min(float(score), 1.0), 4),
            float(correlation),
            reference,
            str(self.library.names[reference]),
            *self.overlaps[number],
        )

    def _overlap(self, index: Index) -> tuple[float, bool]:
        """The share of the range that an index compares, and whether that is too little."""
        shared = extent(index.grid.points)
        share = shared / max(extent(index.section.spectra.axis), *self.extents)
        measured = max(index.section.whole_extent, extent(self.samples.axis))
        narrow = shared < LEAST_OF_WHOLE * measured or len(index.grid) < LEAST_BINS
        return round(share, 2), narrow or share < LEAST_OVERLAP

    def _label(self, reference: int) -> str:
        substances = self.library.substances
        return str(substances.names[substances.codes[reference]])

    def _number_of(self, reference: int) -> int:
        """Of the index that holds a reference."""
        return next(
            n for n, index in enumerate(self.indexes) if reference < index.section.rows.stop
        )

    def _overlay(
        self, row: int, references: tuple[int, ...], amounts: tuple[float, ...], score: float
    ) -> Overlay:
        index = self.indexes[self._number_of(references[0])]
        sample = index.grid.values_of(self.samples[row])[0]
        blend = amounts @ index.values(np.subtract(references, index.section.rows.start))
        baseline = legvander(np.linspace(-1, 1, len(sample)), 2)
        bands = blend - baseline @ np.linalg.lstsq(baseline, blend)[0]
        # A reference is never drawn upside down, however well that would fit.
        scaled = bands * abs(bands @ sample) / (bands @ bands + 1e-300)
        fitted = scaled + baseline @ np.linalg.lstsq(baseline, sample)[0]
        return Overlay(index.grid.axis, sample, fitted, tuple(map(self._label, references)), score)

    def _turn_upright(self, index: Index) -> np.ndarray:
        """Turn over the samples that mirror the library, or mark them if both kinds are stated."""
        on_grid = index.grid.values_of(self.samples)
        slopes = BROAD.of(on_grid, index.grid)
        examples = index.slopes[:: 1 + len(index.slopes) // UPRIGHT_EXAMPLES]
        kind = self.samples.kind
        if kind and index.section.spectra.kind:
            return kinds.upside_down(slopes, examples)
        turned = mirrored(on_grid, slopes, examples)
        if turned.any():
            values = self.samples.values.copy()
            values[turned] = turned_over(values[turned], kind)
            self.samples = self.samples.replace(values=values).noting(
                f"Inverted {listed(self.samples.names[turned], 4)}: upside down compared with the "
                "library, as transmittance is to absorbance."
            )
        return np.zeros(len(turned), dtype=bool)

    def _check_kind(self, samples: Spectra) -> None:
        stated = {self.library.widest.kind, samples.kind} - {None}
        if "intensity" in stated and len(stated) == 2:
            raise BandwiseError(
                f"holds {samples.kind}, and the library holds {self.library.widest.kind}. "
                "Single-beam and Raman spectra cannot be compared with absorbance or "
                "transmittance.",
                "Save the sample as the references were saved.",
                source=samples.source,
            )

    def _range_mismatch(self, samples: Spectra) -> BandwiseError:
        cause = (
            f"covers {span(samples.axis, samples.unit)}, and shares too few points with the "
            f"library's {span(self.library.widest.axis, self.library.unit)}."
        )
        if samples.unit is None:
            remedy = "If its axis is in another unit, give {}."
            return BandwiseError(cause, remedy, Option("unit"), source=samples.source)
        remedy = "Use a library of the same range."
        if self.library.unit is None:
            remedy = "If the library's axis is in another unit, state that when reading it."
        return BandwiseError(cause, remedy, source=samples.source)
