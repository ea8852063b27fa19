import numpy as np
from numpy.testing import assert_allclose

import bandwise as bw
from bandwise import report
from bandwise.preprocessing.scatter import snv
from bandwise.report.pages.contents import contents
from bandwise.report.pages.method_sections import mean_spectrum, method_section


def test_k_l_shows_the_centred_spectra_and_the_distances_of_those_held_out(make_spectra):
    spectra = make_spectra(["a_1", "b_1"], samples=8, points=40)
    result = bw.compare(spectra, "kl", split="rank-ks")
    curves = [trace.y for trace in result.figures()["centred"].data[:16]]
    assert_allclose(curves, snv(spectra.values) - snv(spectra.values).mean(axis=0), atol=1e-12)
    *_, table = contents(result).details
    assert table.frame["name"].tolist() == result.best.prediction.names.tolist()
    assert table.frame["prediction"].tolist() == result.best.prediction.predicted.tolist()
    assert table.headings[-2:] == ["to a_1", "to b_1"]


def test_vip_is_drawn_at_the_chosen_bands(make_spectra):
    result = bw.compare(make_spectra(samples=8), "plsda", select="forward:5", split="rank-ks")
    (marks,) = result.figures()["plsda-vip"].select_traces({"mode": "markers"})
    assert_allclose(marks.x, result.best.folds[0].bands)
    assert_allclose(np.square(marks.y).mean(), 1)


def test_a_loaded_pls_da_keeps_its_loadings_and_an_older_one_still_reports(make_spectra, tmp_path):
    bw.train(make_spectra(samples=8), "plsda", validate=False).save(tmp_path / "model.bwm")
    model = bw.load(tmp_path / "model.bwm")
    chain = model.identifier.chain
    _, *figures = method_section(chain, None, mean=mean_spectrum(model))
    assert [each.name for each in figures] == ["plsda-components", "plsda-loadings", "plsda-vip"]
    for name in "vip_", "loadings_", "rotations_", "explained_":
        delattr(chain.classifier, name)
    assert "plsda-components" in report.plotly_figures(model)
