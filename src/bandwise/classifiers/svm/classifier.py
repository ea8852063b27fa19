"""The support vector machine with a Gaussian kernel, tuned over a 17 x 17 grid."""

from typing import Any

import numpy as np

from bandwise.classifiers.base import SpectralClassifier
from bandwise.classifiers.settings import check_choice, check_number
from bandwise.classifiers.svm.pairwise import PairwiseSVMs, gaussian_kernel_less_one, solve
from bandwise.errors import BandwiseError, Option
from bandwise.linalg.kernels import squared_distances, typical_distance
from bandwise.spectra.sampling import sample_rows
from bandwise.utils.chunks import chunks
from bandwise.utils.parallel import threaded
from bandwise.validation.splits import Split, tuning_folds

GRIDS = {  # powers of two, for C and for gamma
    "relative": (range(0, 17), range(-12, 5)),
    "coarse": (range(1, 17, 3), range(-11, 5, 3)),
    "paper": (range(-8, 9), range(-8, 9)),
}
MAX_SPECTRA = 12_000
_TUNING_ROWS = {"relative": 1200, "coarse": 600, "paper": 1200}
_STALLED_EFFORT, _MAX_EFFORT = 8, 50


class _Fold:
    def __init__(self, distances: np.ndarray, y: np.ndarray, split: Split) -> None:
        train, test = split
        self.classes, self.codes = np.unique(y[train], return_inverse=True)
        self.truth = y[test, None] == self.classes
        self.within = distances[np.ix_(train, train)]
        self.across = distances[np.ix_(test, train)]

    def losses(self, gamma: float, Cs: np.ndarray) -> np.ndarray:
        """Held-out errors at each rising C, plus a fraction of one for narrow margins."""
        losses = np.full(len(Cs), np.inf)
        if not len(Cs):
            return losses
        within = gaussian_kernel_less_one(self.within, gamma)
        across = gaussian_kernel_less_one(self.across, gamma)
        for step, C in enumerate(Cs):
            support, svms, effort = solve(within, self.codes, C)
            scores = svms.scores(across[:, support])
            own = np.where(self.truth, scores, -np.inf).max(axis=1)
            margins = own - np.where(self.truth, -np.inf, scores).max(axis=1)
            losses[step] = np.sum(margins <= 0) + np.clip(1 - margins, 0, 2).mean() / 8
            if svms.weights.max() < C:  # no weight is at its bound, so a larger C changes nothing
                losses[step:] = losses[step]
                break
            # Where classes overlap, a larger C costs ever more time and gains nothing.
            best_at_smaller_C = losses[Cs <= C / 8].min(initial=np.inf)
            stalled = losses[step] + 0.5 > best_at_smaller_C
            allowed_effort = _STALLED_EFFORT if stalled else _MAX_EFFORT
            if effort > allowed_effort:
                break
        return losses


def _thinned(split: Split, y: np.ndarray, most: int) -> Split:
    train, test = (rows[sample_rows(most, y[rows])] for rows in split)
    return train, test


def search_grid(
    distances: np.ndarray, y: np.ndarray, splits: list[Split], Cs: np.ndarray, gammas: np.ndarray
) -> tuple[float, float]:
    """The C and gamma with the fewest held-out errors.

    After each fold the leading point is scored on the rest. A point that has lost more than that
    total already cannot win, and is dropped.
    """
    folds = [_Fold(distances, y, split) for split in splits]
    losses = np.zeros((len(gammas), len(Cs)))
    bound = np.inf
    for done, fold in enumerate(folds, start=1):
        alive = losses <= bound + 1e-3

        def score(row: int, fold: _Fold = fold, alive: np.ndarray = alive) -> np.ndarray:
            return fold.losses(gammas[row], Cs[alive[row]])

        losses[alive] += np.concatenate(threaded(score, range(len(gammas))))
        losses[~alive] = np.inf
        row, column = divmod(int(losses.argmin()), len(Cs))
        rest = sum(later.losses(gammas[row], Cs[[column]])[0] for later in folds[done:])
        bound = min(bound, losses[row, column] + rest)
    return float(Cs[column]), float(gammas[row])


class SVMClassifier(SpectralClassifier):
    """A support vector machine for each pair of classes, with a Gaussian kernel.

    Parameters
    ----------
    C : float, optional
        The cost of an error. Unless given, it is chosen by three folds of whole samples.
    gamma : float, optional
        The factor in the kernel ``exp(-gamma |a - b|²)``. Chosen with `C` unless given.
    grid : {"relative", "coarse", "paper"}, default="relative"
        The values to try: with gamma in units of the median squared distance, every third line
        of that grid, or 2^-8 to 2^8 for both, whatever the scale of the data.
    random_state : int or None, default=0
        The seed of the tuning folds.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    C_, gamma_ : float
        The values in use.
    vectors_ : ndarray of shape (n_vectors, n_points)
        The support vectors, less the mean training spectrum.
    """

    stored = ("C_", "gamma_", "mean_", "vectors_", "vector_classes_", "weights_", "biases_")

    def __init__(
        self,
        C: float | None = None,
        gamma: float | None = None,
        grid: str = "relative",
        random_state: int | None = 0,
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.grid = grid
        self.random_state = random_state

    def chosen(self) -> dict[str, Any]:
        return {"C": self.C_, "gamma": self.gamma_}

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        self._check(len(X))
        self.mean_ = X.mean(axis=0)
        # Fit to the values that a model file will hold.
        rows = (X - self.mean_).astype(np.float32).astype(float)
        distances = squared_distances(rows, rows)
        self.C_, self.gamma_ = self._tune(distances, y, groups)
        support, svms, _ = solve(gaussian_kernel_less_one(distances, self.gamma_), y, self.C_)
        self.vectors_ = rows[support].astype(np.float32)
        self.vector_classes_, self.weights_, self.biases_ = svms

    def _check(self, n_spectra: int) -> None:
        check_choice("grid", self.grid, list(GRIDS))
        check_number("C", self.C, 1e-12, 1e12)
        check_number("gamma", self.gamma, 1e-30, 1e30)
        if n_spectra > MAX_SPECTRA:
            raise BandwiseError(
                f"The SVM trains on at most {MAX_SPECTRA:,} spectra, not {n_spectra:,}.",
                "Average the replicates with {}, or use another method.",
                Option("average"),
            )

    def _tune(
        self, distances: np.ndarray, y: np.ndarray, groups: np.ndarray
    ) -> tuple[float, float]:
        unit = 1 / typical_distance(distances)
        fixed = self.C is not None and self.gamma is not None
        splits = [] if fixed else tuning_folds(y, groups, seed=self.random_state)
        if not splits:
            return float(self.C or 256), float(self.gamma or unit / 8)
        splits = [_thinned(split, y, _TUNING_ROWS[self.grid]) for split in splits]
        C_powers, gamma_powers = GRIDS[self.grid]
        Cs = np.exp2(C_powers)
        gammas = np.exp2(gamma_powers)
        if self.grid != "paper":
            gammas *= unit
        Cs = np.array([self.C]) if self.C else Cs
        gammas = np.array([self.gamma]) if self.gamma else gammas
        return search_grid(distances, y, splits, Cs, gammas)

    def _scores(self, X: np.ndarray) -> np.ndarray:
        svms = PairwiseSVMs(self.vector_classes_, self.weights_, self.biases_)
        vectors = self.vectors_.astype(float)
        distances = (
            squared_distances(X[rows] - self.mean_, vectors) for rows in chunks(len(X), 512)
        )
        return np.vstack(
            [svms.scores(gaussian_kernel_less_one(part, self.gamma_)) for part in distances]
        )
