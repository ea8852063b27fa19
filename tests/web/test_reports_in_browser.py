from xml.etree import ElementTree

from playwright.sync_api import expect

import bandwise as bw
from bandwise import report

TAG = "<b>x</b>"
CLASSES = [TAG, "a </script> &amp; %{x}", "b"]


def saved(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path()


def check_hover(page, figure, curve, expected):
    """Point at the first place of a trace."""
    script = """(plot, curve) => {
        const { x, xaxis, yaxis, type } = plot._fullData[curve];
        const cell = { xval: x?.[1] ?? 0, yval: 0 };
        const point = [{ curveNumber: curve, pointNumber: 0 }];
        Plotly.Fx.hover(plot, type === "heatmap" ? cell : point, xaxis + yaxis);
    }"""
    plot = page.locator(f"#{figure} .plot")
    plot.evaluate(script, curve)
    expect(plot.locator(".hovertext")).to_contain_text(expected, timeout=30_000)


def test_a_report_draws_offline_and_keeps_text_as_text(page, make_spectra, tmp_path):
    spectra = make_spectra(CLASSES, samples=6)
    spectra.names = spectra.groups = TAG + spectra.groups
    report.write(bw.train(spectra), tmp_path / "report.html", f"bandwise train '{TAG}'")
    page.goto((tmp_path / "report.html").as_uri())
    page.wait_for_selector("body.drawn")

    for figure in page.locator("figure").all():
        assert set(CLASSES) <= set(figure.locator("svg text").all_text_contents())
    assert TAG in page.locator("td").all_text_contents()
    assert not page.locator("b:text-is('x')").count()
    for figure in "spectra", "pca":
        check_hover(page, figure, 0, f"{TAG}s0-0{TAG}")
    for figure in "confusion", "verdicts", "class-counts", "class-means":
        check_hover(page, figure, 0, TAG)
    check_hover(page, "drivers", 1, TAG)
    check_hover(page, "class-means", 1, CLASSES[1])

    picture = ElementTree.parse(saved(page, page.locator("#pca button"))).getroot()
    assert picture.tag.endswith("svg") and TAG in picture.itertext()
    assert page.errors == []
    assert [url for url in page.asked if not url.startswith(("data:", "blob:"))] == [page.url]


def test_the_papers_figures_draw(page, make_spectra, tmp_path):
    spectra = make_spectra(CLASSES, samples=8)
    result = bw.compare(spectra, "kl,simca,lssvm", select="forward:5", split="rank-ks")
    result.report(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    page.wait_for_selector("body.drawn")
    for figure in "kl-scores", "simca-eigenvalues", "simca-distances", "lssvm-regions":
        assert set(CLASSES) <= set(page.locator(f"#{figure} svg text").all_text_contents())
    assert page.errors == []
