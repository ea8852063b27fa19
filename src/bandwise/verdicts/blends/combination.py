"""The filters of all views as one, weighed and tried on their held-out estimates."""

import numpy as np

from bandwise.verdicts.blends.check import blend_scores, weighed_share
from bandwise.verdicts.blends.filters import MatchedFilter
from bandwise.verdicts.blends.held_out import HeldOut, Variances, share_variances

WEIGHT_POWER = 2.5
PRIOR_ROWS = 3
CAUGHT = 0.92
"""A little over nine in ten, as the trial blends are only a model of real ones."""
SHARES = np.arange(2, 51) / 100
TRIAL_BLENDS = 60


class Combination:
    """`main` is the class that each row was taken for when held out, and `y` its true class."""

    def __init__(
        self,
        filters: list[MatchedFilter],
        held_out: list[HeldOut],
        y: np.ndarray,
        main: np.ndarray,
        groups: np.ndarray,
    ) -> None:
        self.y, self.main, self.groups = y, main, groups
        self.pure = (main == y) | (main != y).all()
        self.views = HeldOut(*np.stack(held_out, axis=1))
        log_residuals = self.views.log_residuals.mean(axis=0)
        self.usual = self._usual_per_class(log_residuals)
        self.excess = log_residuals - self.usual[main]

        classes = np.arange(y.max() + 1)
        expected = 1 / np.array([each.separations(classes) for each in filters])
        per_view = list(map(self._variances, self.views.shares, expected))
        per_pair = np.array([variances.per_pair for variances in per_view])
        per_row = np.array([variances.per_row for variances in per_view])
        self.weights = _weights(per_pair)
        self.shares = (_weights(per_row) * self.views.shares).sum(axis=0)
        variances = self._variances(self.shares, (self.weights * per_pair).sum(axis=0))
        self.errors = np.sqrt(variances.per_pair)
        self.scores = blend_scores(self.shares, np.sqrt(variances.per_row), self.excess).max(axis=1)

    def blend_limits(self, doubt_limit: float, strengths: np.ndarray) -> np.ndarray:
        """From blends of held-out rows. `strengths` holds their log sizes, as views x rows."""
        rng = np.random.default_rng(0)
        classes = range(len(self.errors))
        added = np.array([rng.choice(np.flatnonzero(self.y == c), TRIAL_BLENDS) for c in classes])
        limits = np.full(self.errors.shape, np.nan)
        for main in np.unique(self.main[self.pure]):
            own = rng.choice(np.flatnonzero(self.pure & (self.main == main)), TRIAL_BLENDS)
            caught = self._trial_scores(main, own, added, strengths) > doubt_limit
            enough = caught.mean(axis=2) >= CAUGHT
            from_there_on = np.logical_and.accumulate(enough[::-1])[::-1]
            limits[main] = np.where(enough[-1], SHARES[from_there_on.argmax(axis=0)], np.nan)
        np.fill_diagonal(limits, np.nan)
        return limits

    def _trial_scores(
        self, main: int, own: np.ndarray, added: np.ndarray, strengths: np.ndarray
    ) -> np.ndarray:
        """Shares x added classes x blends. A filter is linear, so no spectra need be added up."""
        weights = self.weights[:, main, :, None]
        log_strengths = (weights * (strengths[:, added] - strengths[:, None, own])).sum(axis=0)
        seen = weighed_share(SHARES[:, None, None], log_strengths)
        in_added = (weights * self.views.shares_as_added[:, added, main]).sum(axis=0)
        # In a real blend, the noise of the measurement does not average out.
        shares = np.sqrt(1 - seen) * self.shares[own].T + seen * in_added
        usual = self.usual[main][:, None]
        excess_in_added = self.views.log_residuals_as_added[:, added, main].mean(axis=0) - usual
        residuals = (1 - seen) * np.exp(self.excess[own].T) + seen**2 * np.exp(excess_in_added)
        return blend_scores(shares, self.errors[main][:, None], np.log(residuals))

    def _usual_per_class(self, log_residuals: np.ndarray) -> np.ndarray:
        members = np.eye(self.y.max() + 1)[self.main] * self.pure[:, None]
        sums = members.T @ log_residuals + PRIOR_ROWS * log_residuals[self.pure].mean()
        return sums / (members.sum(axis=0)[:, None] + PRIOR_ROWS)

    def _variances(self, shares: np.ndarray, expected: np.ndarray) -> Variances:
        at_usual_residual = shares / np.exp(self.excess / 2)
        return share_variances(at_usual_residual, expected, self.main, self.groups, self.pure)


def _weights(variances: np.ndarray) -> np.ndarray:
    """Along the first axis. Steeper than by precision, as the views' errors are much alike."""
    weights = (variances.min(axis=0) / variances) ** WEIGHT_POWER
    return weights / weights.sum(axis=0)
