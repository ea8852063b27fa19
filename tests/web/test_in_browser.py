import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import bandwise as bw

TAG = "<b>x</b>"
expect.set_options(timeout=30_000)


@pytest.fixture
def page(page, server):
    page.goto(server.address)
    yield page
    assert all(url.startswith((server.address, "data:", "blob:")) for url in page.asked)
    assert [error for error in page.errors if "Failed to load resource" not in error] == []


@pytest.fixture
def files(make_spectra, write_files, tmp_path):
    """Of the class a, of no known class, and unreadable."""
    paths = write_files(make_spectra("ad", samples=1, seed=5), ["known.csv", "stranger.csv"])
    (tmp_path / "void.csv").touch()
    return [*paths, tmp_path / "void.csv"]


def drop(page, *paths):
    page.wait_for_load_state()
    devtools = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for step in "dragEnter", "dragOver", "drop":
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 250, "y": 150, "data": data})


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).first.click()


def saved(page, name):
    with page.expect_download() as download:
        page.locator(".actions").get_by_role("link", name=name, exact=True).click()
    return download.value.path()


def test_a_result_survives_reload_back_and_restart(page, server, files):
    drop(page, *files)
    outcomes = page.locator(".line .outcome")
    expect(outcomes).to_have_text(["identified", "unknown", "unusable"])
    assert pd.read_csv(saved(page, "CSV"))["verdict"].tolist() == outcomes.all_inner_texts()
    page.get_by_role("link", name="Did not pass").click()
    expect(outcomes).to_have_count(2)
    page.get_by_role("searchbox").fill("stran")
    expect(outcomes).to_have_count(1)
    page.locator(".line .reason").click()
    expect(page.locator("figure .main-svg").first).to_be_visible()
    shown = page.inner_text("main")

    drop(page, files[0])
    expect(page.locator("#totals")).to_have_text("1 spectrum: 1 identified.")
    server.start([])
    for step in page.go_back, page.reload:
        step()
        expect(page.locator("main")).to_have_text(shown, use_inner_text=True)
        expect(page.get_by_role("searchbox")).to_have_value("stran")


def test_an_empty_folder_a_large_file_and_a_lost_result_get_a_message(page, server, files):
    alert = page.locator("#alert")
    drop(page, *files)
    expect(page.locator("tr.line")).to_have_count(3)
    address = page.url
    (empty := files[0].with_name("empty")).mkdir()
    drop(page, empty)
    expect(alert).to_contain_text("holds no files, so nothing was done. The result below is the")
    files[2].write_bytes(bytes(20_000_000))
    drop(page, files[2])
    expect(alert).to_contain_text("over the limit of 2 MB")
    server.client.post(address.replace("results", "delete"))
    page.get_by_role("link", name="Excel").click()
    expect(alert).to_contain_text("may have been deleted")
    server.stop()
    page.get_by_role("link", name="CSV", exact=True).click()
    expect(alert).to_contain_text("does not answer")
    assert page.url == address


def test_a_background_training_changes_no_other_page(
    page, server, model, files, make_spectra, write_csv, held_training
):
    follow(page, "Train")
    drop(page, write_csv(make_spectra("de", samples=5)))
    page.get_by_role("button", name="Train").click()
    expect(page.locator("#progress p").first).to_have_text("Training")
    page.reload()
    expect(page.locator("progress")).to_have_attribute("value", "0.25")
    training = page.url
    follow(page, "Identify")
    drop(page, *files)
    expect(page.locator("tr.line")).to_have_count(3)
    shown = page.inner_text("main")

    held_training.set()
    server.ended(training)
    drop(page, files[0])
    expect(page.locator("tr.line")).to_have_count(1)
    expect(page.locator(".origin")).to_contain_text(f"abc.bwm {model.sha256[:8]}")
    page.go_back()
    expect(page.locator("main")).to_have_text(shown, use_inner_text=True)
    page.go_back()
    expect(page.locator("#model")).to_have_value(model.sha256)
    page.go_back()
    expect(page.locator("h1")).to_have_text("data.bwm")


def test_a_stopped_server_ends_the_progress_bar(
    page, server, make_spectra, write_csv, held_training
):
    form = server.drop("train", [write_csv(make_spectra("de", samples=5))])
    page.goto(server.address + server.press(form, wait=False))
    (running,) = server.app.state.runner.running.values()
    server.stop()
    expect(page.locator("#alert")).to_contain_text("does not answer")
    expect(page.locator("progress")).to_be_hidden()
    server.start()
    expect(page.locator("main .problem")).to_contain_text("Bandwise stopped before")
    running.stopping = True


def test_two_trainings_stay_apart(page, make_spectra, write_files, tmp_path):
    spectra = make_spectra("abc", samples=4, replicates=2)
    names = [f"oils/{label}/s{row // 2}_{row % 2}.csv" for row, label in enumerate(spectra.labels)]
    write_files(spectra, names)
    follow(page, "Train")
    drop(page, tmp_path / "oils")
    page.get_by_label("Replicates", exact=True).press_sequentially("{sample}_*")
    page.get_by_role("button", name="Train").click(delay=300)  # the check ends in mid-click
    expect(page.locator("h1")).to_have_text("oils.bwm")
    follow(page, "Repeat with other settings")
    page.get_by_text("More about the files").click()
    page.get_by_label("Leave out").fill("c")
    page.get_by_role("button", name="Train").click()
    expect(page.locator("h1")).to_have_text("oils (2).bwm")

    page.go_back()
    expect(page.get_by_label("Leave out")).to_have_value("c")
    page.go_back()
    expect(page.locator("h1")).to_have_text("oils.bwm")
    first = bw.load(saved(page, "Model"))
    assert (first.classes, first.training.n_groups) == (["a", "b", "c"], 12)
    assert "-o oils.bwm" in saved(page, "Report").read_text(encoding="utf-8")
    follow(page, "Identify with it")
    expect(page.locator("#model")).to_have_value(first.sha256)


def test_a_label_sheet_is_added_and_removed(page, make_spectra, write_files, tmp_path):
    paths = write_files(make_spectra("ab", samples=3), [f"leaf {name}.csv" for name in "uvwxyz"])
    rows = [f"{path.name},{label}" for path, label in zip(paths, "aaabbb", strict=True)]
    (sheet := tmp_path / "which.csv").write_text("\n".join(["file,variety", *rows]), "utf-8")
    follow(page, "Train")
    drop(page, *paths)
    expect(page.locator(".named > label")).to_have_text(["Class column", "Label sheet"])
    expect(page.get_by_label("Class column")).to_be_focused()
    page.locator("#labels").set_input_files(sheet)
    expect(page.locator(".classes td")).to_have_text(["a", "3", "3", "b", "3", "3"])
    page.reload()
    page.get_by_text("Remove").click()
    expect(page.locator("main .problem")).to_contain_text("no class labels")


def test_a_model_is_opened_used_by_keyboard_and_deleted(page, make_spectra, write_csv, tmp_path):
    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    bw.train(make_spectra([TAG, "a"], samples=8), validate=False).save(tmp_path / "tags.bwm")
    spectra = make_spectra([TAG], samples=2, seed=5)
    path = write_csv(spectra.replace(names=TAG + spectra.names))
    page.on("filechooser", lambda chooser: chooser.set_files(path))
    follow(page, "Verify")
    with page.expect_navigation():
        drop(page, tmp_path / "tags.bwm")
    tab_to("#claim")
    page.keyboard.press("ArrowDown")
    tab_to(".drop input")
    page.keyboard.press("Space")
    expect(page.locator(".line .claim")).to_have_text([TAG, TAG])
    page.wait_for_load_state()
    tab_to("#line-2")
    page.keyboard.press("Enter")
    expect(page.locator("figure .legend")).to_contain_text(TAG)
    expect(page.locator("#line-2")).to_be_focused()
    assert not page.locator("b:text-is('x')").count()

    follow(page, "Models")
    for answer, left in ("dismiss", 2), ("accept", 1):
        page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
        page.get_by_role("button", name="Delete tags.bwm").click()
        expect(page.locator("tbody tr")).to_have_count(left)


def test_no_page_is_wider_than_a_narrow_window(page, server, model, make_spectra, write_csv):
    spectra = make_spectra("ad", samples=2, replicates=2, seed=5)
    path = write_csv(spectra.replace(names="n" * 90 + spectra.names), f"{'f' * 100}.csv")
    result = server.drop("verify", [path], model=model.sha256, claim="a", group="sample")
    search = server.drop("search", [path], library=model.sha256)
    form = server.drop("train", [path], kind="absorbance", seed="1")
    page.set_viewport_size({"width": 500, "height": 800})
    addresses = ["/", form, f"{result}?open=3", f"{search}?open=1", "/history", "/models"]
    for address in [*addresses, f"/models/{model.sha256}"]:
        page.goto(server.address + address)
        assert page.locator("figure .main-svg").count() or "open" not in address
        assert page.evaluate("document.documentElement.scrollWidth") <= 500, address


def test_printing_at_once_leaves_no_figure_blank(page, make_spectra, write_files):
    def printed_figures():
        count = """addEventListener("beforeprint", () => {
            const drawn = (figure) => figure.querySelector(".scatterlayer path");
            window.printed = [...document.querySelectorAll("figure")].filter(drawn).length;
        })"""
        page.evaluate(count)
        assert page.pdf().startswith(b"%PDF")
        return page.evaluate("printed")

    paths = write_files(make_spectra("d", samples=6, seed=5), [f"{name}.csv" for name in "uvwxyz"])
    with page.expect_navigation(url=re.compile("results")):
        drop(page, paths[0])
    page.wait_for_selector("#totals")
    assert printed_figures() == 1
    drop(page, *paths)
    expect(page.locator("tr.line")).to_have_count(6)
    follow(page, "Printable record")
    assert printed_figures() == 6


def test_a_saved_scan_appears_on_the_page(page, server, make_spectra, write_files, monkeypatch):
    monkeypatch.setattr("bandwise.web.watching.watch.REST", 0.1)
    monkeypatch.setattr("bandwise.web.watching.watch.PAUSE", 0.05)
    (scans := server.folder.with_name("scans")).mkdir()
    server.start([], watch=scans)
    page.goto(f"{server.address}/watch")
    write_files(make_spectra("a", samples=1, seed=5), ["scans/one.csv"])
    page.get_by_role("button", name="Use these settings").click()
    expect(page.locator(".line a")).to_have_text(["one.csv"])
    write_files(make_spectra("d", samples=1, seed=5), ["scans/two.csv"])
    expect(page.locator(".line .outcome")).to_have_text(["unknown", "identified"])
    expect(page.locator("figure .legend")).to_contain_text("Nearest")
