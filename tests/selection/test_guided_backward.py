import numpy as np
import pytest

import bandwise as bw
from bandwise.preprocessing.scatter import snv
from bandwise.selection.guided_backward import ranked_peaks
from bandwise.simulation import PLANTED_BANDS, PLANTED_WIDTH


@pytest.mark.parametrize("guided", [False, True])
def test_it_finds_the_planted_bands(guided):
    spectra = bw.simulate_orchids(318, 1000)
    selector = bw.GuidedBackwardSelector(guided=guided, hidden_layer_sizes=(256, 13))
    (top,) = selector.fit_path(snv(spectra.values), spectra.labels, counts=[10])
    for bands in top, selector.bands_:
        distances = np.abs(spectra.axis[bands, None] - PLANTED_BANDS)
        assert distances.min(axis=0).max() < PLANTED_WIDTH
    assert len(selector.bands_) < 16 and selector.importances_[selector.bands_].min() >= 0.5


def test_the_papers_network_finds_the_points_that_differ():
    y = np.arange(120) % 2
    X = np.random.default_rng(0).normal(size=(120, 30))
    X[:, [7, 21]] += 3 * y[:, None]
    paper, usual = (
        bw.GuidedBackwardSelector(2, hidden_layer_sizes=(32,), form=form).fit(X, y)
        for form in ("paper", "row-space")
    )
    assert paper.bands_.tolist() == [7, 21]
    assert not np.allclose(paper.importances_, usual.importances_)


def test_a_shoulder_ranks_after_every_distinct_peak():
    curve = np.zeros(800)
    curve[[0, 100, 104, 500]] = 0.2, 1, 0.9, 0.5
    peaks, order = ranked_peaks(curve)
    assert peaks.tolist() == [100, 500, 0]
    assert order[:4].tolist() == [100, 500, 0, 104] and sorted(order) == list(range(800))
