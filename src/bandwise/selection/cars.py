"""Competitive adaptive reweighted sampling: bands compete by their PLS coefficients."""

from collections.abc import Callable

import numpy as np

from bandwise.classifiers.plsda import pls_path
from bandwise.classifiers.settings import check_count
from bandwise.selection.base import BandSelector, Selected
from bandwise.spectra.sampling import sample_rows
from bandwise.validation.splits import Split, tuning_folds

PLSPath = Callable[[np.ndarray, np.ndarray, int], tuple[np.ndarray, np.ndarray]]
_MAX_ROWS = 3000


class CARSRun:
    """The rounds of CARS on one data set. `pls` is as `pls_path`."""

    def __init__(
        self,
        X: np.ndarray,
        y: np.ndarray,
        folds: list[Split],
        components: int | None = None,
        pls: PLSPath = pls_path,
    ) -> None:
        self.X = X
        self.y = y
        self.folds = folds
        self.pls = pls
        components = components or int(y.max()) + 16
        fewest_rows = min(len(train) for train, _ in folds)
        self.components = max(1, min(components, fewest_rows - 1))
        self._errors: dict[bytes, np.ndarray] = {}

    def errors(self, bands: np.ndarray) -> np.ndarray:
        """The RMSECV of one-hot labels from these bands, for 1, 2, ... components."""
        bands = np.sort(bands)
        key = bands.tobytes()
        if key not in self._errors:
            X = self.X[:, bands]
            squares = np.zeros(min(self.components, len(bands)))
            for train, test in self.folds:
                coefficients, intercepts = self.pls(X[train], self.y[train], len(squares))
                predicted = X[test] @ coefficients + intercepts[:, None]
                targets = self.y[test, None] == np.arange(predicted.shape[2])
                squares += np.square(predicted - targets).sum(axis=(1, 2))
            self._errors[key] = np.sqrt(squares / (len(X) * (self.y.max() + 1)))
        return self._errors[key]

    def rounds(self, n_rounds: int, rng: np.random.Generator) -> list[np.ndarray]:
        """The survivors of each round, strongest first."""
        n_rows, n_points = self.X.shape
        quotas = np.geomspace(n_points, min(2, n_points), n_rounds).round().astype(int)
        bands = np.arange(n_points)
        survivors = []
        for quota in quotas:
            rows = rng.permutation(n_rows)[: max(2, round(0.9 * n_rows))]
            components = int(self.errors(bands).argmin()) + 1
            coefficients, _ = self.pls(self.X[np.ix_(rows, bands)], self.y[rows], components)
            weights = np.linalg.norm(coefficients[-1], axis=1) + np.finfo(float).tiny
            kept = np.argsort(-weights, kind="stable")[:quota]
            drawn = rng.multinomial(n_points, weights[kept] / weights[kept].sum())
            bands = bands[kept[drawn > 0]]
            survivors.append(bands)
        return survivors

    def winner(self, survivors: list[np.ndarray], most: int | None) -> np.ndarray:
        """The round with the lowest RMSECV. The last one larger than `most` enters cut to size."""
        if most is not None:
            too_large = sum(len(bands) > most for bands in survivors)
            first = max(0, too_large - 1)
            survivors = [bands[:most] for bands in survivors[first:]]
        # Of equally good rounds, the later one has fewer bands.
        return min(reversed(survivors), key=lambda bands: self.errors(bands).min())


class CARSSelector(BandSelector):
    """Competitive adaptive reweighted sampling: keeps the round whose survivors predict best.

    Parameters
    ----------
    n_bands : int, optional
        The most bands to keep. By default the best round, whatever its size.
    n_rounds : int, default=50
        The number of rounds.
    n_components : int, optional
        The most PLS components. By default 15 more than there are classes.
    random_state : int or None, default=0
        The seed of the sampling and the folds.

    Attributes
    ----------
    bands_ : ndarray of int
        The column numbers of the chosen points, ascending.
    importances_ : ndarray of shape (n_points,)
        The share of the rounds that each point survived, scaled to a largest value of 1.
    sizes_, errors_ : ndarray of shape (n_rounds,)
        Each round's number of bands, and its RMSECV.
    """

    def __init__(
        self,
        n_bands: int | None = None,
        n_rounds: int = 50,
        n_components: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.n_bands = n_bands
        self.n_rounds = n_rounds
        self.n_components = n_components
        self.random_state = random_state

    def _select(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray, counts: list[int | None]
    ) -> Selected:
        check_count("n_rounds", self.n_rounds, 2)
        check_count("n_components", self.n_components, 1)
        rows = sample_rows(_MAX_ROWS, y)
        X, y, groups = X[rows], y[rows], groups[rows]
        everything = np.arange(len(X))
        folds = tuning_folds(y, groups, seed=self.random_state) or [(everything, everything)]
        run = CARSRun(X, y, folds, self.n_components)
        survivors = run.rounds(self.n_rounds, np.random.default_rng(self.random_state))
        self.sizes_ = np.array([len(bands) for bands in survivors])
        self.errors_ = np.array([run.errors(bands).min() for bands in survivors])
        lifetimes = np.bincount(np.concatenate(survivors), minlength=X.shape[1])
        return lifetimes, [run.winner(survivors, count) for count in counts]
