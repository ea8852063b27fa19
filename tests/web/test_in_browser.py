from xml.etree import ElementTree

import pandas as pd
import pytest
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


@pytest.fixture
def store(page, address):
    page.goto(address)
    page.wait_for_selector("#model option", state="attached")
    yield page
    assert all(url.startswith((address, "data:", "blob:")) for url in page.asked)


def test_from_files_to_verdicts(store, make_spectra, write_files, tmp_path):
    chooser = store.locator("[data-page=identify] .drop input").first
    (bad := tmp_path / "bad.csv").write_text("", encoding="utf-8")
    paths = write_files(make_spectra("ad", samples=1, seed=5), ["known.csv", "stranger.csv"])
    chooser.set_input_files([*paths, bad])
    known = store.locator("article", has_text="known.csv")
    known.locator(".legendtext", has_text="a: mean ± 2 SD").wait_for()
    assert store.locator("#tally").inner_text() == "1 identified, 1 unknown, 1 unusable"
    assert known.locator(".label").inner_text().startswith("a (")
    assert store.locator("[data-verdict=unknown] .label").inner_text() == ""
    table = pd.read_csv(saved(store, store.get_by_role("link", name="CSV")))
    assert table["verdict"].tolist() == ["unusable", "identified", "unknown"]
    assert store.errors == []

    chooser.set_input_files(bad)
    store.locator("#tally").get_by_text("1 unusable", exact=True).wait_for()
    assert store.locator(".reason").inner_text().startswith("bad.csv: is empty")
    bad.write_bytes(bytes(20_000_000))
    chooser.set_input_files(bad)
    store.get_by_role("alert").filter(has_text="over the limit of 2 MB").wait_for()


def test_from_a_dropped_table_to_a_model_and_its_verdicts(store, make_spectra, write_csv):
    def drop(path):
        script = """text => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "<i>.csv"));
            dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }"""
        store.evaluate(script, path.read_text(encoding="utf-8"))

    store.get_by_role("link", name="Train a model").click()
    store.locator("[data-page=train]").wait_for()
    drop(write_csv(make_spectra([TAG, "a"], samples=12, replicates=2)))
    store.locator("[name=label]").select_option("class")
    store.get_by_label("sample", exact=True).check()
    store.get_by_role("button", name="Train").click()
    model = bw.load(saved(store, store.get_by_text("Download the model")))
    assert (model.classes, model.training.n_groups) == ([TAG, "a"], 24)
    assert store.locator("#classes td").all_text_contents()[:3] == [TAG, "24", "12"]
    assert store.frame_locator("iframe").locator("h1").inner_text() == "A model of <i>.csv"

    store.get_by_text("Identify with it").click()
    store.locator("[data-page=identify]").wait_for()
    drop(write_csv(make_spectra([TAG], samples=1, seed=5)))
    assert store.locator(".legendtext").first.text_content() == f"{TAG}: mean ± 2 SD"
    assert TAG in store.locator("article .reason").inner_text()
    assert not store.locator("b:text-is('x'), i").count()
    assert store.errors == []


def test_a_dropped_folder_keeps_its_classes(store, make_spectra, write_files, tmp_path):
    spectra = make_spectra("ab", samples=3)
    write_files(
        spectra, [f"oils/{c}/{n}.csv" for c, n in zip(spectra.labels, "uvwxyz", strict=True)]
    )
    store.get_by_role("link", name="Train a model").click()
    store.locator("[data-page=train]").wait_for()
    devtools = store.context.new_cdp_session(store)
    data = {"items": [], "files": [str(tmp_path / "oils")], "dragOperationsMask": 1}
    for step in "dragEnter", "dragOver", "drop":
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 500, "y": 150, "data": data})
    store.locator("#understood").wait_for()
    assert store.locator("#classes td").all_text_contents() == ["a", "3", "3", "b", "3", "3"]
