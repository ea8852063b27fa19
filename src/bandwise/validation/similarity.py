"""Replicates that nothing marks as such, found from the spectra in any order."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform

from bandwise.linalg.row_space import RowSpace
from bandwise.preprocessing.centering import autoscaling
from bandwise.preprocessing.derivatives import savitzky_golay
from bandwise.preprocessing.scatter import unit_norm
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.binning import binned, bins
from bandwise.utils.codes import rows_by_code

# Distances are shares of the usual one within a class.
NEARER_THAN_CHANCE = 0.79
"""A set has replicates throughout if neighbours are this much nearer than if independent."""
WIDEST_SAMPLE = 0.5
GAP = 8
"""In any set, spectra are replicates if they are this many times nearer than most neighbours."""
COMPONENTS = 40
FEWEST_SAMPLES = 3
MOST_REPLICATES = 30
"""A larger cluster is a batch or a subclass."""
FEWEST_POINTS = 12
LARGEST_TREE = 2000


def similar_spectra(spectra: LabelledSpectra) -> np.ndarray:
    """A code per row, shared by rows of a class that are near enough to be one sample."""
    codes = np.arange(len(spectra))
    if len(spectra.axis) < FEWEST_POINTS:
        return codes
    features = _features(spectra)
    parts = [part for rows in rows_by_code(spectra.labels) for part in _parts(rows, features)]
    parts = [rows for rows in parts if len(rows) > FEWEST_SAMPLES]
    if not parts:
        return codes
    scores = [RowSpace(features[rows], COMPONENTS).scores for rows in parts]
    trees = [linkage(_relative_distances(own), "average") for own in scores]
    height = _widest_sample(scores, np.concatenate([tree[:, 2] for tree in trees]))
    for rows, tree in zip(parts, trees, strict=True):
        _, first, clusters = np.unique(
            _clusters(tree, height), return_index=True, return_inverse=True
        )
        codes[rows] = rows[first[clusters]]
    return codes


def _features(spectra: LabelledSpectra) -> np.ndarray:
    """Autoscaled first derivatives, in which a sample's own fine detail counts."""
    values = binned(spectra.values, bins(spectra.axis)[0])
    window = max(9, int(0.012 * values.shape[1]) | 1)
    slopes = unit_norm(savitzky_golay(values, window, 2, 1))
    slopes -= slopes.mean(axis=0)
    return slopes * autoscaling(slopes)


def _parts(rows: np.ndarray, features: np.ndarray) -> list[np.ndarray]:
    """A large class is halved along its main direction, as a tree's cost grows as the square."""
    if len(rows) <= LARGEST_TREE:
        return [rows]
    direction = RowSpace(features[rows[:: len(rows) // 200]], 1).basis()[:, 0]
    halves = np.array_split(rows[np.argsort(features[rows] @ direction)], 2)
    return [part for half in halves for part in _parts(half, features)]


def _widest_sample(scores: list[np.ndarray], joins: np.ndarray) -> float:
    """The distance within which spectra are replicates.

    `scores` are the principal scores of each class, and `joins` the heights in their trees.
    """
    rng = np.random.default_rng(0)
    nearest = _usual_nearest(scores)
    # Shuffling each component keeps the shape of a class, and breaks up any replicates.
    by_chance = _usual_nearest([rng.permuted(own, axis=0) for own in scores])
    widest = min(WIDEST_SAMPLE, 4 * nearest)
    has_gap = (
        np.sum(joins <= 2 * widest) < 1.05 * np.sum(joins <= widest) and widest < WIDEST_SAMPLE
    )
    if has_gap or nearest < NEARER_THAN_CHANCE * by_chance:
        return widest
    return nearest / GAP


def _usual_nearest(scores: list[np.ndarray]) -> float:
    nearest = []
    for own in scores:
        distances = squareform(_relative_distances(own))
        np.fill_diagonal(distances, np.inf)
        nearest.append(distances.min(axis=1))
    return float(np.median(np.concatenate(nearest)))


def _relative_distances(scores: np.ndarray) -> np.ndarray:
    distances = pdist(scores)
    usual = np.quantile(distances, 0.6)  # above the median, as many pairs may be replicates
    return distances / (usual or 1)


def _clusters(tree: np.ndarray, height: float) -> np.ndarray:
    """Cut at `height`, but lower where that would leave too few samples or too large ones."""
    tree = tree.copy()
    heights, sizes = tree[:, 2], tree[:, 3]
    heights[sizes > MOST_REPLICATES] += np.finfo(np.float32).max
    heights[1 - FEWEST_SAMPLES :] += np.finfo(np.float32).max
    return fcluster(tree, height, "distance")
