"""Reports in Chromium: narrow windows, paper, zoom and hover."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import bandwise as bw
from bandwise.report.elements import Figure, Report
from bandwise.report.figures import drawing
from bandwise.report.figures.layout import Panel, plot
from bandwise.report.rendering import render
from bandwise.workflows.verify import verify

CLASSES = [f"{letter}-type polyethylene of {letter * 3} density, washed" for letter in "abcdef"]
CLASSES += [f"a-type polyethylene of grade {number} density, washed" for number in (1, 2, 3)]

FAULTS = """() => [...document.querySelectorAll("figure")].flatMap((figure) => {
    const frame = figure.querySelector(".main-svg").getBoundingClientRect();
    const faults = frame.right > innerWidth ? [`${figure.id} overflows`] : [];
    const texts = [...figure.querySelectorAll(
        ".xtick text, .ytick text, .legendtext, .annotation-text"
    )].filter((text) => !text.getAttribute("transform")?.includes("rotate(-45"));
    const boxes = texts.map((text) => text.getBoundingClientRect());
    boxes.forEach((a, n) => {
        const overlaps = (b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
            && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
        const cut = a.left < frame.left - 1 || a.right > frame.right + 1;
        if (cut || boxes.slice(n + 1).some(overlaps))
            faults.push(`${figure.id}: ${texts[n].textContent}`);
    });
    return faults;
})"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("put Chromium on the PATH to test in a browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def page(browser, tmp_path):
    """A window of 500 pixels, which can `show` a result's report."""
    page = browser.new_page(viewport={"width": 500, "height": 800})
    page.set_default_timeout(90_000)
    errors = []
    page.on("pageerror", lambda error: errors.append(str(error)))

    def show(write):
        write(tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        page.wait_for_selector("body.drawn")

    page.show = show
    yield page
    page.close()
    assert errors == []


@pytest.fixture(scope="module")
def spectra(make_spectra):
    return make_spectra(CLASSES, samples=5, points=60)


def resize(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.evaluate("async () => { for (const _ of 'abc') await new Promise(requestAnimationFrame) }")


def record(spectra):
    model = bw.train(spectra, validate=False)
    return verify(model, spectra[::12], CLASSES[1], keep_shapes=True).report


REPORTS = {
    "train": lambda spectra: bw.train(spectra).report,
    "record": record,
    "search": lambda spectra: lambda path: bw.search(spectra, spectra[::20], report=path),
    "compare": lambda spectra: bw.compare(spectra, "plsda,knn", split="rank-ks").report,
    "select": lambda spectra: bw.select(spectra, "pca-loading", 20, classifier="knn").report,
    "paper": lambda spectra: bw.compare(spectra, paper="karhunen-loeve").report,
}


@pytest.mark.parametrize("kind", REPORTS)
def test_nothing_overflows_or_overlaps_in_a_narrow_window(kind, page, spectra):
    page.show(REPORTS[kind](spectra))
    for width in 500, 683:
        resize(page, width)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(FAULTS) == []
        # The text is laid out again, and not made smaller.
        drawings = page.locator(".plot").evaluate_all(
            "plots => plots.map(p => p.layout.width - p.querySelector('svg').clientWidth)"
        )
        assert drawings and set(drawings) == {0}


def test_long_class_names_stay_different(page, spectra):
    page.show(bw.train(spectra, "knn", validate=False).report)
    for names in "#class-counts .ytick text", "#spectra .legendtext":
        assert len(set(page.locator(names).all_text_contents())) == len(CLASSES)


def test_printing_at_once_from_a_narrow_window_draws_all_at_the_width_of_paper(
    page, model, tmp_path
):
    model.report(tmp_path / "report.html")
    # With timers stopped, only the first figure is drawn before printing.
    page.add_init_script("window.setTimeout = () => 0")
    page.goto((tmp_path / "report.html").as_uri())
    count = page.locator("figure").count()
    assert page.locator(".js-plotly-plot").count() < count
    page.evaluate(
        """addEventListener("beforeprint", () => window.printed = [...document.querySelectorAll(
            ".plot")].map((plot) => plot.querySelector(".trace, .hm") && plot.layout.width))"""
    )
    assert page.pdf(format="A4").startswith(b"%PDF")
    full_widths = [figure.layout.width for figure in model.figures().values()]
    assert page.evaluate("printed") == full_widths
    assert page.evaluate(FAULTS) == []  # back on the screen

    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.set_viewport_size({"width": 600, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 600


def test_zooming_keeps_the_ticks_and_can_be_undone(page, make_spectra):
    page.show(bw.train(make_spectra(samples=8), "simca", validate=False).report)
    figure = page.locator("#simca-distances")
    ticks, back = figure.locator(".xy .ytick text"), figure.get_by_text("Zoom out")
    figure.locator(".nsewdrag").first.scroll_into_view_if_needed()
    before = ticks.all_text_contents()

    def zoom_in():
        box = figure.locator(".nsewdrag").first.bounding_box()
        page.mouse.move(box["x"] + 30, box["y"] + 30)
        page.mouse.down()
        page.mouse.move(box["x"] + 60, box["y"] + 60, steps=3)
        page.mouse.up()
        back.wait_for()
        assert ticks.count() >= 2 and ticks.all_text_contents() != before

    zoom_in()
    zoomed = ticks.all_text_contents()
    resize(page, 520)
    assert ticks.all_text_contents() == zoomed
    back.click()
    expect(ticks).to_have_text(before)
    figure.locator(".nsewdrag").first.scroll_into_view_if_needed()
    zoom_in()
    figure.locator(".nsewdrag").first.dblclick(force=True)
    expect(ticks).to_have_text(before)
    expect(back).to_have_count(0)


def test_pointing_between_two_points_names_the_line(page):
    traces = [
        drawing.line([0, 1], [0, 1], "the steep line", drawing.INK),
        drawing.line([0.45, 0.5], [0.55, 0.55], "a line with nearer points", drawing.INK),
    ]
    square = drawing.titled("", range=[0, 1])
    figure = Figure("lines", "Lines", "", plot(Panel(traces, square, square)))
    report = Report("Lines", "", {}, {}, None, iter([]), [], {})
    html = render("report.html", report=report, details=[figure], command=None)
    page.show(lambda path: path.write_text(html, encoding="utf-8"))
    page.locator(".nsewdrag").hover(force=True)
    expect(page.locator(".hovertext")).to_have_text("the steep line")


def test_a_shortened_list_leads_to_its_table(page, make_spectra):
    spectra = make_spectra("ab", samples=60, points=30)
    spectra.labels[:12] = "b"
    page.show(bw.compare(spectra, "plsda").report)
    answer = page.locator("dd", has_text=re.compile(r"and \d+ more"))
    answer.get_by_role("link").click()
    assert page.locator(":target tbody tr").count() == 12
