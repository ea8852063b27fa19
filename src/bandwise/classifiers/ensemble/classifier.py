"""The default method: kernel ridge on many views of the spectrum, averaged by held-out merit."""

from collections.abc import Sequence
from itertools import groupby, product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bandwise.classifiers.base import SpectralClassifier
from bandwise.classifiers.ensemble.members import KERNELS, SCALINGS, Fit, Member, fit_members
from bandwise.classifiers.ensemble.readouts import Readouts, fit_readouts
from bandwise.classifiers.ensemble.views import POINTWISE_VIEWS, VIEWS, view
from bandwise.classifiers.settings import check_count
from bandwise.linalg.kernels import squared_distances
from bandwise.linalg.ridge import rows_by_group_size
from bandwise.linalg.softmax import probability_sharpness, softmax
from bandwise.spectra.binning import binned, bins
from bandwise.spectra.sampling import sample_rows
from bandwise.spectra.segments import checked_axis
from bandwise.utils.codes import codes_of
from bandwise.utils.parallel import threaded

KEPT_WEIGHT = 0.98
"""The lightest members, which hold the rest, cost time and change no answer."""

SCREENING_ROWS = 600
SCREENED_MEMBERS = 10
CHUNK_ROWS = 4096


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
        check_count("n_landmarks", self.n_landmarks, 10)
        self.bin_starts_, self.segment_starts_ = bins(checked_axis(self.axis, X.shape[1]))
        X = binned(X, self.bin_starts_)
        if groups.max() == 0:  # one group cannot be held out
            groups = np.arange(len(y))
        views = POINTWISE_VIEWS if self.pointwise or X.shape[1] < 5 else VIEWS
        members = list(map(Member._make, product(views, SCALINGS, KERNELS)))
        if len(y) > self.n_landmarks:
            count = min(max(SCREENING_ROWS, 8 * len(self.classes_)), self.n_landmarks)
            rows = sample_rows(count, y, groups)
            self._fit_members(members, X[rows], y[rows], codes_of(groups[rows]))
            heaviest = np.argsort(-self.weights_.sum(axis=1))[:SCREENED_MEMBERS]
            members = [Member(*self.members_[index]) for index in np.sort(heaviest)]
        self._fit_members(members, X, y, groups)

    def _fit_members(
        self, members: list[Member], X: np.ndarray, y: np.ndarray, groups: np.ndarray
    ) -> None:
        targets, group_rows = np.eye(len(self.classes_))[y], rows_by_group_size(groups)
        landmarks = sample_rows(self.n_landmarks, y, groups)

        def fit_view(indices: list[int]) -> list[Fit]:
            values = view(members[indices[0]].view, X, self.segment_starts_)
            return fit_members(
                [members[i] for i in indices], values, landmarks, targets, group_rows
            )

        fits = [fit for run in threaded(fit_view, _by_view(members)) for fit in run]
        readouts = fit_readouts(np.stack([fit.held_out for fit in fits]), y)
        weights = readouts.weights.sum(axis=1)
        ranked = np.argsort(-weights, kind="stable")
        kept = np.sort(ranked[: np.searchsorted(np.cumsum(weights[ranked]), KEPT_WEIGHT) + 1])

        self.landmarks_ = X[landmarks]
        self.members_ = [members[index] for index in kept]
        self.centres_, self.gains_, self.duals_, self.biases_, self.held_out_outputs_ = map(
            np.stack, zip(*(fits[index] for index in kept), strict=True)
        )
        self.matrices_, self.offsets_, self.weights_ = (part[kept] for part in readouts)
        self.sharpness_ = 1.0
        self.sharpness_ = probability_sharpness(self.scores_from(self.held_out_outputs_), y, groups)

    def _scores(self, X: np.ndarray) -> np.ndarray:
        chunks = np.array_split(X, 1 + len(X) // CHUNK_ROWS)
        return np.vstack([self.scores_from(self._outputs(chunk)) for chunk in chunks])

    def _outputs(self, X: np.ndarray) -> np.ndarray:
        together = np.vstack([self.landmarks_, binned(X, self.bin_starts_)])

        def of_view(indices: list[int]) -> list[np.ndarray]:
            values = view(self.members_[indices[0]][0], together, self.segment_starts_)
            values = values - self.centres_[indices[0]]
            outputs = []
            for _, same_scaling in groupby(indices, lambda index: self.members_[index][1]):
                sharing = list(same_scaling)
                anchors, new = np.split(values * self.gains_[sharing[0]], [len(self.landmarks_)])
                distances = squared_distances(new, anchors)
                for index in sharing:
                    kernel, _ = KERNELS[self.members_[index][2]]
                    outputs.append(kernel(distances) @ self.duals_[index] + self.biases_[index])
            return outputs

        return np.concatenate(threaded(of_view, _by_view(self.members_)))


def _by_view(members: Sequence[Sequence[str]]) -> list[list[int]]:
    return [list(run) for _, run in groupby(range(len(members)), lambda index: members[index][0])]
