import base64
import json
import re
from html import unescape

import numpy as np
import pytest

import bandwise as bw
from bandwise import report

DATA = {"class-counts", "spectra", "pretreated", "class-means", "pca"}
RESULTS = {"confusion", "verdicts"}
INSIDES = {
    "ensemble": {"drivers"},
    "kl": {"centred", "kl-eigenvalues", "kl-scores"},
    "plsda": {"plsda-components", "plsda-scores", "plsda-loadings", "plsda-vip"},
    "simca": {"simca-eigenvalues", "simca-distances"},
    "lssvm": {"lssvm-sweep", "lssvm-regions"},
}


def words(page):
    """What a reader sees."""
    body = page[page.index("<body>") : page.index("</main>")]
    return " ".join(unescape(re.sub(r"(?s)<script.*?</script>|<[^>]+>", " ", body)).split())


def names(page):
    return set(re.findall(r'<figure id="(.*?)"', page))


def test_it_opens_with_the_answer_and_ends_with_what_reproduces_it(make_spectra):
    spectra = make_spectra(samples=15)
    spectra.labels[0] = "b"
    model = bw.train(spectra)
    text = words(report.html(model, "bandwise train x.csv -o x.bwm"))
    answer, record = text.split("Test results")[0], text.split("To reproduce this")[1]
    low, high = model.validation.interval
    assert f"{model.validation.accuracy:.1%} (95% interval {low:.1%} to {high:.1%})" in answer
    assert "'b' was predicted as 'a' in 6.2% of its tests" in answer
    assert f"1 spectrum may be mislabelled or faulty: '{spectra.names[0]}'" in answer
    for fact in (
        "bandwise train x.csv",
        model.training.sha256,
        model.sha256,
        "3-fold",
        np.__version__,
    ):
        assert fact in record


@pytest.mark.parametrize("method", INSIDES)
def test_each_method_has_its_figures_and_keeps_some_when_loaded(method, make_spectra, tmp_path):
    model = bw.train(make_spectra(samples=8), method, validate=False)
    assert set(report.plotly_figures(model)) == DATA | INSIDES[method] | {"strangers"}
    model.save(tmp_path / "model.bwm")
    page = report.html(bw.load(tmp_path / "model.bwm"))
    assert "class-means" in names(page) and names(page) & INSIDES[method]
    assert "without validation" in words(page)


@pytest.mark.parametrize("method", [*INSIDES, "knn"])
@pytest.mark.parametrize("options", [{}, {"select": "forward:1", "preprocess": "none"}])
def test_the_smallest_study_has_a_report(method, options, make_spectra, tmp_path):
    model = bw.train(make_spectra("ab", samples=2, points=12), method, validate=False, **options)
    assert names(report.html(model)) == set(report.plotly_figures(model)) >= DATA
    model.save(tmp_path / "model.bwm")
    assert "class-means" in names(report.html(bw.load(tmp_path / "model.bwm")))


def test_a_test_set_with_strangers(model, make_spectra):
    page = report.html(bw.validate(model, make_spectra("abd", samples=5, seed=1)))
    assert names(page) == DATA | RESULTS | {"strangers"}
    assert "does not know, 0% of the spectra pass" in words(page)
    only_strangers = bw.validate(model, make_spectra("d", samples=1, seed=1))
    assert "knows none of the classes" in words(report.html(only_strangers))


def test_a_test_on_the_training_data_says_so_in_its_headline(model):
    opening = words(report.html(bw.validate(model, model.spectra))).split("How accurate")[0]
    assert "not a test" in opening


def test_a_comparison_draws_every_method_once(make_spectra):
    methods, selectors = ["kl", "simca", "lssvm"], ["none", "forward:4", "even:4"]
    result = bw.compare(make_spectra(samples=8), methods, select=selectors, split="rank-ks")
    insides = {name for method in methods for name in INSIDES[method]}
    assert set(result.figures()) == DATA | insides | {"accuracies", "confusion", "bands"}
    assert result.conclusion in words(report.html(result))


def test_a_selection_marks_the_bands_that_it_lists(make_spectra):
    result = bw.select(make_spectra(samples=6), "forward,pca-loading", 3, classifier="knn")
    figures = result.figures()
    assert set(figures) - DATA == {
        "accuracy-by-count",
        "bands",
        "confusion",
        "importance-forward",
        "importance-pca-loading",
    }
    (marks,) = figures["importance-forward"].select_traces({"mode": "markers"})
    listed = result.bands.query("selector == 'forward'")
    assert marks.x == pytest.approx(listed["position"].to_numpy())
    assert marks.y == pytest.approx(listed["importance"].to_numpy())
    assert "evenly spaced" in words(report.html(result))


def test_an_ssae_has_a_map_of_each_layer(make_spectra):
    settings = {"hidden_layer_sizes": (16, 3)}
    model = bw.train(make_spectra(samples=6), "ssae", settings=settings, validate=False)
    titles = [note.text for note in report.plotly_figures(model)["tsne"].layout.annotations]
    assert titles == ["<b>Input</b>", "<b>Hidden layer 1</b>", "<b>Hidden layer 2</b>"]


def test_the_page_holds_the_numbers_of_the_python_figures(model):
    packed = re.search(r'(?s)id="pca".*?application/json">(.*?)</script>', report.html(model))[1]
    drawn = np.frombuffer(base64.b64decode(json.loads(packed)["data"][0]["x"]["bdata"]), "<f4")
    assert drawn == pytest.approx(report.plotly_figures(model)["pca"].data[0].x, rel=1e-6)


def test_the_size_does_not_follow_the_data(make_spectra):
    spectra = make_spectra("ab", samples=2000, points=1100)
    model = bw.train(spectra[::100], "knn", validate=False)
    page = report.html(bw.validate(model, make_spectra("ab", samples=2000, points=1100, seed=1)))
    assert len(page.encode()) < 9e6
    assert "of 4,000 spectra, from all classes" in words(page)


def test_a_notebook_gets_the_answer_without_scripts(make_spectra):
    shown = bw.compare(make_spectra(["a<script>", "b"], samples=6), "knn")._repr_html_()
    assert "<table>" in shown and "accurate" in shown and "<script" not in shown


def test_other_objects_are_refused(make_spectra, tmp_path):
    with pytest.raises(bw.BandwiseError, match="A Spectra has no report"):
        report.write(make_spectra(), tmp_path / "report.html")
    assert not list(tmp_path.iterdir())


def test_the_ensemble_is_described_by_its_pretreatments(model):
    page = words(report.html(model))
    assert re.search(r"First derivative over \d+ cm-1, vector normalised \d+ [\d.]+%", page)
    assert "heaviest" not in page


def test_converted_spectra_are_not_called_as_measured(make_spectra):
    spectra = make_spectra(samples=4)
    given = spectra.replace(values=10**-spectra.values, kind="transmittance")
    page = words(report.html(bw.train(given, validate=False)))
    assert "Converted transmittance to absorbance" in page and "as measured" not in page
