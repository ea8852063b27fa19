"""The default method: kernel ridge on many views of the spectrum, averaged by held-out merit."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, groupby
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from bandwise.classifiers.base import SpectralClassifier
from bandwise.classifiers.ensemble.members import (
    Design,
    Member,
    all_designs,
    fit_members,
    member_kernels,
    with_landmarks,
)
from bandwise.classifiers.ensemble.readouts import fit_readouts, mixed_probabilities
from bandwise.classifiers.ensemble.views import POINTWISE_VIEWS, main_views, other_views
from bandwise.classifiers.settings import check_count
from bandwise.linalg.ridge import kernel_ridge, rows_by_group_size
from bandwise.linalg.softmax import probability_sharpness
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

HasView = TypeVar("HasView", Design, Member)


class EnsembleClassifier(SpectralClassifier):
    """Least-squares SVMs on pretreatments of spectra as measured, with nothing to tune.

    Every member's leave-one-group-out outputs come in closed form. They set its weight, so they
    are too optimistic about the whole: only an outer cross-validation measures its accuracy.

    Parameters
    ----------
    axis : array of shape (n_points,), optional
        Tells where the spectra have gaps, which no derivative crosses.
    pointwise : bool
        Whether the columns are separate bands, so that no derivative is taken.
    n_landmarks : int
        Past this many rows, members are screened on a sample and have weights on only this many
        rows, so that the cost grows linearly.

    Attributes
    ----------
    members_ : list of Member
        Each with its view, scaling, kernel and weight.
    held_out_outputs_ : array of shape (n_members, n_rows, n_classes)
        Each member's output for each training row, without that row's group.
    """

    calibrated = True
    stored = ("bin_starts_", "segment_starts_", "landmarks_", "members_", "sharpness_")

    def __init__(
        self, axis: ArrayLike | None = None, pointwise: bool = False, n_landmarks: int = 1200
    ) -> None:
        self.axis = axis
        self.pointwise = pointwise
        self.n_landmarks = n_landmarks

    @property
    def weights_(self) -> np.ndarray:
        """Each member's share in the answer."""
        weights = np.array([member.weight for member in self.members_])
        return weights / weights.sum()

    def outputs(self, X: ArrayLike) -> np.ndarray:
        """Each member's estimate of the one-hot label, as members x rows x classes.

        Parameters
        ----------
        X : array of shape (n_rows, n_points)
        """
        return self._outputs(self._checked(X))

    def scores_from(self, outputs: np.ndarray) -> np.ndarray:
        """The class scores that follow from the members' outputs.

        Parameters
        ----------
        outputs : array of shape (n_members, n_rows, n_classes)
        """
        readouts = [member.readouts for member in self.members_]
        return self.sharpness_ * np.log(mixed_probabilities(readouts, outputs) + 1e-12)

    def outputs_without_own_class(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Each member's outputs for each class, when it is fitted to the other classes only.

        The members keep their scalings, and the closed form that holds out a sample holds out a
        class. So this costs less than one fit.

        Parameters
        ----------
        X : array of shape (n_rows, n_points)
            Up to about a thousand training spectra.
        y : array of shape (n_rows,)
            Their classes, as positions in `classes_`.
        """
        X = binned(X, self.bin_starts_)
        targets = np.eye(len(self.classes_))[y]

        def of_view(sharing: list[Member]) -> list[np.ndarray]:
            values = sharing[0].view.of(X, self.segment_starts_)
            return [
                kernel_ridge(kernel, targets, member.kernel.penalty, rows_by_group_size(y)).held_out
                for member, kernel in member_kernels(sharing, values, among_themselves=True)
            ]

        return np.concatenate(threaded(of_view, _by_view(self.members_)))

    def chosen(self) -> dict[str, Any]:
        """The number of members, and the view of the one that counts most."""
        heaviest = self.members_[self.weights_.argmax()]
        return {"members": len(self.members_), "heaviest": str(heaviest.view)}

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        check_count("n_landmarks", self.n_landmarks, 10)
        self.bin_starts_, self.segment_starts_ = bins(checked_axis(self.axis, X.shape[1]))
        X = binned(X, self.bin_starts_)
        if groups.max() == 0:  # one group cannot be held out
            groups = np.arange(len(y))
        if self.pointwise or X.shape[1] < 5:
            designs = all_designs(POINTWISE_VIEWS, [])
        else:
            designs = all_designs(main_views(X.shape[1]), other_views(X.shape[1]))
        if len(y) > self.n_landmarks:
            designs = self._screened(designs, X, y, groups)
        self._fit_members(designs, X, y, groups)

    def _screened(
        self, designs: list[Design], X: np.ndarray, y: np.ndarray, groups: np.ndarray
    ) -> list[Design]:
        """The designs that do best on a sample of the rows."""
        count = min(max(SCREENING_ROWS, 8 * len(self.classes_)), self.n_landmarks)
        rows = sample_rows(count, y, groups)
        self._fit_members(designs, X[rows], y[rows], codes_of(groups[rows]))
        heaviest = np.argsort(-self.weights_)[:SCREENED_MEMBERS]
        return [self.members_[index].design for index in np.sort(heaviest)]

    def _fit_members(
        self, designs: list[Design], X: np.ndarray, y: np.ndarray, groups: np.ndarray
    ) -> None:
        targets = np.eye(len(self.classes_))[y]
        group_rows = rows_by_group_size(groups)
        landmarks = sample_rows(self.n_landmarks, y, groups)

        def fit_view(sharing: list[Design]) -> list[tuple[Member, np.ndarray]]:
            values = sharing[0].view.of(X, self.segment_starts_)
            return list(fit_members(sharing, values, landmarks, targets, group_rows))

        fits = list(chain.from_iterable(threaded(fit_view, _by_view(designs))))
        held_out = np.stack([outputs for _, outputs in fits])
        members = [
            replace(member, readouts=readouts)
            for (member, _), readouts in zip(fits, fit_readouts(held_out, y), strict=True)
        ]
        kept = _heaviest(np.array([member.weight for member in members]))
        self.landmarks_ = X[landmarks]
        self.members_ = [members[index] for index in kept]
        self.held_out_outputs_ = held_out[kept]
        self.sharpness_ = 1.0
        self.sharpness_ = probability_sharpness(self.scores_from(self.held_out_outputs_), y, groups)

    def _scores(self, X: np.ndarray) -> np.ndarray:
        chunks = np.array_split(X, 1 + len(X) // CHUNK_ROWS)
        return np.vstack([self.scores_from(self._outputs(chunk)) for chunk in chunks])

    def _outputs(self, X: np.ndarray) -> np.ndarray:
        if self.members_[0].landmarks is None:
            self._restore_landmarks()
        X = binned(X, self.bin_starts_)

        def of_view(sharing: list[Member]) -> list[np.ndarray]:
            kernels = member_kernels(sharing, sharing[0].view.of(X, self.segment_starts_))
            return [kernel @ member.dual + member.bias for member, kernel in kernels]

        return np.concatenate(threaded(of_view, _by_view(self.members_)))

    def _restore_landmarks(self) -> None:
        def of_view(sharing: list[Member]) -> list[Member]:
            values = sharing[0].view.of(self.landmarks_, self.segment_starts_)
            return with_landmarks(sharing, values)

        self.members_ = list(chain.from_iterable(threaded(of_view, _by_view(self.members_))))


def _by_view(items: Sequence[HasView]) -> list[list[HasView]]:
    return [list(run) for _, run in groupby(items, lambda item: item.view)]


def _heaviest(weights: np.ndarray) -> np.ndarray:
    """The ascending numbers of the fewest members that hold the kept weight."""
    ranked = np.argsort(-weights, kind="stable")
    count = np.searchsorted(np.cumsum(weights[ranked]), KEPT_WEIGHT) + 1
    return np.sort(ranked[:count])
