"""The blend check for a set of training spectra, with its limits from held-out samples."""

from dataclasses import replace

import numpy as np

from bandwise.classifiers.ensemble.views import POINTWISE_VIEWS, View, main_views
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.binning import binned, bins
from bandwise.spectra.sampling import sample_rows
from bandwise.utils.codes import codes_of
from bandwise.utils.parallel import threaded
from bandwise.validation.splits import group_folds
from bandwise.verdicts.blends.check import BlendCheck
from bandwise.verdicts.blends.combination import Combination
from bandwise.verdicts.blends.filters import MatchedFilter, Projection
from bandwise.verdicts.blends.held_out import HeldOut, held_out_estimates
from bandwise.verdicts.findings import SURE
from bandwise.verdicts.usual import rejection_limit

DOUBTED = 0.05
"""Of the pure spectra whose class is sure, the share that is held back as a possible blend."""
FALSE_MIXTURES = 0.03
"""Of all pure spectra, the share that is called a mixture."""
LEAST_SCORE = 1.0
FITTED_ROWS = 2000
FOLDS = 8


def fit_blend_check(
    spectra: LabelledSpectra, probabilities: np.ndarray, pointwise: bool
) -> BlendCheck:
    """`probabilities` are held out. With `pointwise`, the points are separate bands."""
    rows = sample_rows(FITTED_ROWS, spectra.labels, spectra.groups)
    _, y = np.unique(spectra.labels[rows], return_inverse=True)
    groups = codes_of(spectra.groups[rows])
    main = probabilities[rows].argmax(axis=1)
    bin_starts, segment_starts = bins(spectra.axis)
    values = binned(spectra.values[rows], bin_starts)
    folds = [test for _, test in group_folds(y, groups, FOLDS)]
    shrinkage = 3 / (groups.max() + 1)

    def fit_view(view: View) -> tuple[Projection, MatchedFilter, HeldOut]:
        in_view = view.of(values, segment_starts)
        projection = Projection.fit(view, in_view, y)
        scores = projection(in_view)
        matched = MatchedFilter.fit(scores.scores, y, shrinkage)
        return projection, matched, held_out_estimates(scores, y, main, folds, shrinkage)

    views = _views(values.shape[1], pointwise)
    fits = threaded(fit_view, views)
    projections, filters, held_out = map(list, zip(*fits, strict=True))
    combined = Combination(filters, held_out, y, main, groups)
    sure = (main == y) & (probabilities[rows].max(axis=1) >= SURE)
    mixture_limit = rejection_limit(combined.scores, groups, FALSE_MIXTURES)
    doubt_limit = mixture_limit
    if len(np.unique(groups[sure])) > 1:
        doubt_limit = min(
            rejection_limit(combined.scores[sure], codes_of(groups[sure]), DOUBTED), mixture_limit
        )

    strengths = np.array([_log_strengths(view, values, segment_starts) for view in views])
    per_class = strengths @ np.eye(y.max() + 1)[y] / np.bincount(y)
    of_pairs = per_class[:, None, :] - per_class[:, :, None]
    return BlendCheck(
        bin_starts=bin_starts,
        segment_starts=segment_starts,
        projections=projections,
        filters=filters,
        weights=combined.weights,
        errors=combined.errors,
        usual_log_residuals=combined.usual,
        log_strengths=(combined.weights * of_pairs).sum(axis=0),
        doubt_limit=max(doubt_limit, LEAST_SCORE),
        mixture_limit=max(mixture_limit, LEAST_SCORE),
        residual_limit=float(np.quantile(combined.excess, 0.98)) + np.log(2),
        blend_limits=combined.blend_limits(max(doubt_limit, LEAST_SCORE), strengths),
    )


def _views(n_points: int, pointwise: bool) -> list[View]:
    if pointwise or n_points < 5:
        return POINTWISE_VIEWS
    plain, snv, fine, _, wide, _, local = main_views(n_points)
    return [plain, snv, fine, wide, local]


def _log_strengths(view: View, values: np.ndarray, segment_starts: np.ndarray) -> np.ndarray:
    """A view that scales each spectrum lets the stronger one count for more in a blend."""
    if view.contrast == "plain":
        return np.zeros(len(values))
    unscaled = replace(view, contrast="plain").of(values, segment_starts)
    return np.log(unscaled.std(axis=1) + 1e-300)
