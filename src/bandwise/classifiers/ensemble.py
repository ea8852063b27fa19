"""The default method: kernel ridge on many views of the spectrum, averaged by held-out merit."""

from collections.abc import Callable, Iterator
from itertools import groupby, product
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bandwise.classifiers.base import SpectralClassifier
from bandwise.classifiers.readouts import Readouts, fit_readouts
from bandwise.classifiers.views import POINTWISE_VIEWS, VIEWS, binned, bins, view
from bandwise.linalg.kernels import squared_distances, typical_distance
from bandwise.linalg.ridge import Ridge, group_blocks, kernel_ridge, landmark_ridge
from bandwise.linalg.softmax import calibrate, softmax
from bandwise.parallel import threaded
from bandwise.preprocessing.segments import checked_axis
from bandwise.validation.splits import encode, representatives

SCALINGS = ("centred", "autoscaled")
KERNELS: dict[str, tuple[Callable[[np.ndarray], np.ndarray], float]] = {
    "gaussian": (lambda distances: np.exp(-0.1 * distances), 1e-4),  # so wide it is nearly linear
    "cauchy": (lambda distances: 1 / (1 + distances), 3e-3),  # local, with long tails
}
"""Functions of the squared distance over its median, each with its ridge penalty."""

KEPT_WEIGHT = 0.98
SCREENING_ROWS = 600
SCREENED_MEMBERS = 12
CHUNK_ROWS = 512

Member = list[str]
"""A view, a scaling and a kernel."""


class EnsembleClassifier(SpectralClassifier):
    """Least-squares SVMs on pretreatments of spectra as measured, with nothing to tune.

    Every member's leave-one-group-out outputs come in closed form. They set its calibration and
    its weight, so they flatter the whole: only an outer cross-validation measures its accuracy.

    `axis` tells where the spectra have gaps, which no derivative crosses. With `pointwise`, the
    columns are separate bands and no derivative is taken. Past `n_landmarks` rows, members are
    screened on a sample and expanded on that many rows, so that the cost grows linearly.
    """

    stored = (
        "bin_starts_",
        "segment_starts_",
        "landmarks_",
        "members_",
        "centres_",
        "gains_",
        "duals_",
        "biases_",
        "matrices_",
        "offsets_",
        "weights_",
        "sharpness_",
    )

    def __init__(
        self, axis: ArrayLike | None = None, pointwise: bool = False, n_landmarks: int = 1200
    ) -> None:
        self.axis = axis
        self.pointwise = pointwise
        self.n_landmarks = n_landmarks

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        return softmax(self.class_scores(X))

    def outputs(self, X: ArrayLike) -> np.ndarray:
        """Each member's estimate of the one-hot label: members x rows x classes."""
        return self._outputs(self._checked(X))

    def scores_from(self, outputs: np.ndarray) -> np.ndarray:
        """The class scores that follow from `outputs`, or from `held_out_outputs_`."""
        mixed = Readouts(self.matrices_, self.offsets_, self.weights_).mix(outputs)
        return self.sharpness_ * np.log(mixed + 1e-12)

    def chosen(self) -> dict[str, Any]:
        heaviest = self.members_[self.weights_.sum(axis=1).argmax()]
        return {"members": len(self.members_), "heaviest": " ".join(heaviest)}

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        self.bin_starts_, self.segment_starts_ = bins(checked_axis(self.axis, X.shape[1]))
        X = binned(X, self.bin_starts_)
        if groups.max() == 0:  # one group cannot be held out
            groups = np.arange(len(y))
        views = POINTWISE_VIEWS if self.pointwise or X.shape[1] < 5 else VIEWS
        members = [list(member) for member in product(views, SCALINGS, KERNELS)]
        if len(y) > self.n_landmarks:
            rows = representatives(y, groups, min(SCREENING_ROWS, self.n_landmarks))
            self._fit_members(members, X[rows], y[rows], encode(groups[rows]))
            heaviest = np.argsort(-self.weights_.sum(axis=1))[:SCREENED_MEMBERS]
            members = [self.members_[index] for index in np.sort(heaviest)]
        self._fit_members(members, X, y, groups)

    def _fit_members(
        self, members: list[Member], X: np.ndarray, y: np.ndarray, groups: np.ndarray
    ) -> None:
        targets, blocks = np.eye(len(self.classes_))[y], group_blocks(groups)
        landmarks = representatives(y, groups, self.n_landmarks)

        def fit_view(same_view: list[Member]) -> list[tuple[np.ndarray, ...]]:
            values = view(same_view[0][0], X, self.segment_starts_)
            return list(_fit_view(values, same_view, landmarks, targets, blocks))

        runs = [list(run) for _, run in groupby(members, itemgetter(0))]
        fits = [fit for run in threaded(fit_view, runs) for fit in run]
        centres, gains, duals, biases, held_out = map(np.stack, zip(*fits, strict=True))
        readouts = fit_readouts(held_out, y)

        weights = readouts.weights.sum(axis=1)
        ranked = np.argsort(-weights, kind="stable")
        kept = np.sort(ranked[: np.searchsorted(np.cumsum(weights[ranked]), KEPT_WEIGHT) + 1])
        self.landmarks_ = X[landmarks]
        self.members_ = [members[index] for index in kept]
        self.centres_, self.gains_ = centres[kept], gains[kept]
        self.duals_, self.biases_ = duals[kept], biases[kept]
        self.matrices_, self.offsets_, self.weights_ = (part[kept] for part in readouts)
        self.held_out_outputs_ = held_out[kept]
        self.sharpness_ = 1.0
        scores = self.scores_from(self.held_out_outputs_)
        self.sharpness_ = calibrate(scores, y, groups)

    def _scores(self, X: np.ndarray) -> np.ndarray:
        chunks = np.array_split(X, 1 + len(X) // (16 * CHUNK_ROWS))
        return np.vstack([self.scores_from(self._outputs(chunk)) for chunk in chunks])

    def _outputs(self, X: np.ndarray) -> np.ndarray:
        X = binned(X, self.bin_starts_)
        outputs = np.empty((len(self.members_), len(X), len(self.classes_)))

        def fill(same_view: list[int]) -> None:
            name = self.members_[same_view[0]][0]
            landmarks = view(name, self.landmarks_, self.segment_starts_)
            for start in range(0, len(X), CHUNK_ROWS):
                rows = slice(start, start + CHUNK_ROWS)
                values = view(name, X[rows], self.segment_starts_)
                for _, run in groupby(same_view, lambda index: self.members_[index][1]):
                    indices = list(run)
                    centre, gain = self.centres_[indices[0]], self.gains_[indices[0]]
                    distances = squared_distances(
                        (values - centre) * gain, (landmarks - centre) * gain
                    )
                    for index in indices:
                        kernel = KERNELS[self.members_[index][2]][0](distances)
                        outputs[index, rows] = kernel @ self.duals_[index] + self.biases_[index]

        by_view = groupby(range(len(self.members_)), lambda index: self.members_[index][0])
        threaded(fill, [list(run) for _, run in by_view])
        return outputs


def _fit_view(
    values: np.ndarray,
    members: list[Member],
    landmarks: np.ndarray,
    targets: np.ndarray,
    blocks: list[np.ndarray],
) -> Iterator[tuple[np.ndarray, ...]]:
    """Each member's centre, gains and `Ridge`. The gains make the median distance 1."""
    centre = values.mean(axis=0)
    centred = values - centre
    exact = len(landmarks) == len(values)
    for scaling, run in groupby(members, itemgetter(1)):
        gain = np.ones_like(centre)
        if scaling == "autoscaled":
            spreads = np.sqrt(np.einsum("ij,ij->j", centred, centred))
            gain /= spreads + (0.05 * np.median(spreads) + 1e-3 * spreads.mean() or 1)
        scaled = centred * gain
        distances = squared_distances(scaled, scaled if exact else scaled[landmarks])
        typical = typical_distance(distances)
        distances /= typical
        for _, _, name in run:
            kernel, penalty = KERNELS[name]
            ridge: Ridge = (
                kernel_ridge(kernel(distances), targets, penalty, blocks)
                if exact
                else landmark_ridge(kernel(distances), landmarks, targets, penalty, blocks)
            )
            yield centre, gain / np.sqrt(typical), *ridge
