import numpy as np
import pytest
from sklearn.decomposition import PCA

import bandwise as bw
from bandwise import report
from bandwise.preprocessing.scatter import snv
from bandwise.report.figures import drawing
from bandwise.report.figures.drawn_spectra import DrawnSpectra
from bandwise.report.figures.validation_figures import region_drops


def drawn(figure, **wanted):
    return list(figure.select_traces({"showlegend": False, **wanted}))


def test_the_regions_that_drive_a_class_are_where_it_differs(make_spectra):
    model = bw.train(make_spectra("abd", samples=24), validate=False)
    drops = region_drops(model, model.identifier.chain.classifier)
    found = np.linspace(900, 1800, drops.shape[1])[drops.argmax(axis=1)]
    assert found == pytest.approx([1240, 1330, 1510], abs=35)


def test_pca_agrees_with_scikit_learn(model):
    figure, spectra = report.plotly_figures(model)["pca"], model.spectra
    pca = PCA(3).fit(snv(spectra.values))
    first = drawn(figure)[0]
    scores = pca.transform(snv(spectra.values))[spectra.labels == "a"]
    assert np.abs(first.x) == pytest.approx(np.abs(scores[:, 0]), abs=1e-4)
    assert figure.layout.yaxis.title.text == f"PC 2 ({pca.explained_variance_ratio_[1]:.1%})"
    assert [hover.split("<br>")[0] for hover in first.hovertext] == list(spectra.names[:48])


def test_true_classes_are_the_rows_of_the_confusion_matrix(model, make_spectra):
    spectra = make_spectra(samples=4, seed=3)
    spectra.labels[:3] = "c"
    figure = bw.validate(model, spectra).figures()["confusion"]
    assert figure.layout.yaxis.title.text == "True class"
    assert np.array(figure.data[0].text).tolist() == [["1", "", ""], ["", "4", ""], ["3", "", "4"]]


def test_each_decision_region_holds_its_own_class(make_spectra):
    model = bw.train(make_spectra(contrast=0.3), "lssvm", validate=False)
    figure = report.plotly_figures(model)["lssvm-regions"]
    (areas,) = drawn(figure, type="heatmap")
    for code, dots in enumerate(drawn(figure, mode="markers"), 1):
        under = areas.z[np.searchsorted(areas.y, dots.y), np.searchsorted(areas.x, dots.x)]
        assert (under == code).all()


@pytest.mark.parametrize("rule", ["data-driven", "q-t2", "f-test"])
def test_simca_draws_held_out_distances_and_its_own_limit(rule, make_spectra):
    settings = {"rule": rule, "n_components": 2}
    model = bw.train(make_spectra(), "simca", settings=settings, validate=False)
    simca = model.identifier.chain.classifier
    _, own, limit = drawn(report.plotly_figures(model)["simca-distances"], xaxis="x")
    usual = np.median(simca.held_out_[:12], axis=0)
    assert usual * np.expm1(np.c_[own.y, own.x]) == pytest.approx(simca.held_out_[:12])
    reduced = usual * np.expm1(np.c_[limit.y, limit.x]) / simca.limits_[0]
    assert (reduced.sum(1) if rule == "data-driven" else reduced.max(1)) == pytest.approx(1)


@pytest.mark.parametrize(
    ("ends", "unit", "descends"),
    [((900, 1800), "cm-1", True), ((900, 1800), "nm", False), ((600, 4000), None, True)],
)
def test_wavenumbers_run_high_to_low(ends, unit, descends):
    left, right = drawing.spectral_axis(np.linspace(*ends), unit)["range"]
    assert (left > right) == descends


def test_no_line_crosses_a_gap_between_ranges():
    axis = np.r_[np.arange(900.0, 950), np.arange(1500.0, 1550)]
    (curve,) = drawing.curves(axis, axis, ["one"], drawing.INK, 1)
    assert np.flatnonzero(np.isnan(curve["y"])).tolist() == [50]


def test_classes_differ_without_their_colours():
    marks = [drawing.marker(index) for index in range(100)]
    assert len({mark["symbol"] for mark in marks[:24]}) == 24
    assert len({(mark["symbol"], mark["color"]) for mark in marks}) == 100


def test_a_figure_of_many_spectra_keeps_small_classes_and_suspects(make_spectra):
    spectra = make_spectra(samples=100)[98:]
    scene = DrawnSpectra.of(spectra, 9, also=[150, 151])
    assert {0, 1, 150, 151} <= set(scene.rows) and len(scene.rows) <= 11


def test_simca_draws_spectra_whose_t2_is_zero(make_spectra):
    spectra = make_spectra(samples=3)
    model = bw.train(spectra, "simca", settings={"n_components": 0}, validate=False)
    figure = model.figures()["simca-distances"]
    others, own, _ = drawn(figure, xaxis="x")
    assert figure.layout.xaxis.type != "log"
    assert [*others.x, *own.x] == [0] * len(spectra)


def test_many_decision_regions_carry_the_number_of_their_class(make_spectra):
    spectra = make_spectra([f"{letter}{n}" for letter in "abcde" for n in (1, 2)], samples=4)
    figure = bw.train(spectra, "lssvm", validate=False).figures()["lssvm-regions"]
    (areas,), (numbers,) = drawn(figure, type="heatmap"), drawn(figure, mode="markers+text")
    under = areas.z[np.searchsorted(areas.y, numbers.y), np.searchsorted(areas.x, numbers.x)]
    assert list(numbers.text) == list(map(str, under)) and set(under) == set(areas.z.ravel())
    assert "3: b1" in [trace.name for trace in figure.data]
