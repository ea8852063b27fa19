"""Spectra of several instruments: which belong together, and how each would look on another."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.polynomial.legendre import legvander

from bandwise.preprocessing.centering import autoscaling
from bandwise.preprocessing.correction import FEWEST_POINTS
from bandwise.preprocessing.scatter import snv
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.binning import binned, bins
from bandwise.spectra.disturbances import Disturbances
from bandwise.spectra.sampling import sample_rows
from bandwise.utils.codes import codes_of, rows_by_code

MOVED_ROWS = 250
COMPARED_ROWS = 300
SHUFFLES = 199
SIGNIFICANT = 0.05


def instruments_of(spectra: LabelledSpectra) -> np.ndarray:
    """A number per row. An addition gets a new one if it differs from each earlier instrument."""
    additions = spectra.additions
    instruments = np.zeros(len(spectra), dtype=int)
    for addition in np.unique(additions)[1:]:
        own, earlier = additions == addition, additions < addition
        count = instruments[earlier].max() + 1
        alike = (
            number
            for number in reversed(range(count))
            if not differ(spectra[earlier & (instruments == number)], spectra[own])
        )
        instruments[own] = next(alike, count)
    return instruments


def differ(first: LabelledSpectra, second: LabelledSpectra) -> bool:
    """Whether their common classes lie further apart than if their samples were shuffled."""
    common = np.intersect1d(first.labels, second.labels)
    if not len(common):
        return False
    parts = [_sample_means(part[np.isin(part.labels, common)]) for part in (first, second)]
    values, labels = map(np.concatenate, zip(*parts, strict=True))
    is_second = np.arange(len(labels)) >= len(parts[0][1])
    members = rows_by_code(labels)
    # Shape, fine detail and size count alike.
    shapes, sizes = snv(values), np.log(values.std(axis=1, keepdims=True) + 1e-300)
    features = np.hstack([shapes, np.diff(shapes), sizes.repeat(shapes.shape[1], axis=1)])
    for rows in members:
        features[rows] -= features[rows].mean(axis=0)
    features *= autoscaling(features)

    rng = np.random.default_rng(0)
    sides = np.tile(is_second, (SHUFFLES + 1, 1))
    for rows in members:
        sides[1:, rows] = rng.permuted(sides[1:, rows], axis=1)
    # Whitened, or the few directions in which samples vary most would hide the rest.
    products = features @ features.T
    ridge = (np.trace(products) / len(products) + 1e-12) * np.eye(len(products))
    gaps = np.sum(sides @ np.linalg.solve(products + ridge, products) * sides, axis=1)
    return bool(np.mean(gaps >= gaps[0] * (1 - 1e-9)) <= SIGNIFICANT)


def moved_spectra(
    spectra: LabelledSpectra, instruments: np.ndarray, seed: int
) -> Iterator[LabelledSpectra]:
    """For each instrument, the classes that another has more of, as it would measure them.

    They keep their groups, and so are held out together with the spectra that they came from.
    """
    rng = np.random.default_rng(seed)
    classes, y = np.unique(spectra.labels, return_inverse=True)
    counts = np.zeros((len(classes), instruments.max() + 1))
    np.add.at(counts, (y, instruments), 1)
    richest = counts.argmax(axis=1)[y]
    for source in np.unique(richest):
        lent = spectra[(instruments == source) & (richest == source)]
        lent = lent[sample_rows(MOVED_ROWS, lent.labels, lent.groups)]
        for target in np.setdiff1d(instruments, source):
            anchors = _anchors(spectra[instruments == source], spectra[instruments == target])
            if len(anchors):
                transfer = Transfer.fit(spectra.axis, anchors[:, 0], anchors[:, 1])
                # The offset is only roughly known, so the model must not rely on its size.
                offsets = rng.uniform(0, 1.5, (len(lent), 1)) * transfer.offset
                yield lent.replace(values=transfer.scaled(lent.values) + offsets)


@dataclass(frozen=True, eq=False)
class Transfer:
    """Another gain along the axis, a shift and another resolution, and then an offset."""

    axis: np.ndarray
    weights: np.ndarray
    offset: np.ndarray

    @classmethod
    def fit(cls, axis: np.ndarray, here: np.ndarray, there: np.ndarray) -> Self:
        """From the same materials on two instruments, one in each row."""
        terms = _terms(axis, here)
        weights = np.eye(len(terms))[0]
        if len(axis) >= FEWEST_POINTS:
            sizes = [rows.std(axis=1, keepdims=True) + 1e-300 for rows in (here, there)]
            design = _without_baseline(terms / sizes[0]).reshape(len(terms), -1)
            weights = np.linalg.lstsq(design.T, _without_baseline(there / sizes[1]).ravel())[0]
        shaped = np.tensordot(weights, terms, 1)
        gain = np.median((there.std(axis=1) + 1e-300) / (shaped.std(axis=1) + 1e-300))
        return cls(axis, gain * weights, (there - gain * shaped).mean(axis=0))

    def scaled(self, values: np.ndarray) -> np.ndarray:
        """Without the offset."""
        return np.tensordot(self.weights, _terms(self.axis, values), 1)


def _terms(axis: np.ndarray, values: np.ndarray) -> np.ndarray:
    shift, _, blur, *_ = Disturbances.on(axis, None).own_terms(values)
    gains = legvander(np.linspace(-1, 1, len(axis)), 2).T
    return np.stack([*(values * gain for gain in gains), shift, blur])


def _without_baseline(values: np.ndarray) -> np.ndarray:
    curves, _ = np.linalg.qr(legvander(np.linspace(-1, 1, values.shape[-1]), 3))
    return values - values @ curves @ curves.T


def _anchors(here: LabelledSpectra, there: LabelledSpectra) -> np.ndarray:
    """Classes x 2 x points: each common class's means, of its paired samples if it has some."""
    anchors = []
    for label in np.intersect1d(here.labels, there.labels):
        own = [part[part.labels == label] for part in (here, there)]
        paired = np.intersect1d(own[0].groups, own[1].groups)
        if len(paired):
            own = [part[np.isin(part.groups, paired)] for part in own]
        anchors.append([part.values.mean(axis=0) for part in own])
    return np.array(anchors)


def _sample_means(spectra: LabelledSpectra) -> tuple[np.ndarray, np.ndarray]:
    """Binned values, and labels."""
    some = spectra[sample_rows(COMPARED_ROWS, spectra.labels, spectra.groups)]
    values = binned(some.values, bins(some.axis)[0])
    members = rows_by_code(codes_of(some.groups) * len(some) + codes_of(some.labels))
    means = np.array([values[rows].mean(axis=0) for rows in members])
    return means, some.labels[[rows[0] for rows in members]]
