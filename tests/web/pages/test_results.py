import json

import numpy as np
import pandas as pd
import pytest

import bandwise as bw
from bandwise.io import read_batches


@pytest.fixture
def mixed_files(make_spectra, write_files, tmp_path):
    """Of the class a, of no known class, and unreadable."""
    paths = write_files(make_spectra("ad", samples=1, seed=5), ["known.csv", "stranger.csv"])
    (tmp_path / "void.csv").touch()
    return [*paths, tmp_path / "void.csv"]


def test_screen_download_and_record_agree_with_python(server, model, mixed_files):
    address = server.drop("identify", mixed_files, model=model.sha256)
    server.start([])  # so that all comes from the disk
    expected = model.identify(read_batches(mixed_files))
    table = server.table(address)
    assert expected["verdict"].tolist() == ["identified", "unknown", "unusable"]
    assert server.texts(address, ".line .outcome") == expected["verdict"].tolist()
    assert server.texts(address, ".line .answer")[1:] == ["", ""]
    filled = expected.dropna(axis=1, how="all")
    pd.testing.assert_frame_equal(table[filled.columns], filled, check_dtype=False)
    assert set(table["model_sha256"]) == {model.sha256}
    (totals,) = server.texts(address, "#totals")
    assert totals == "3 spectra: 1 identified, 1 unknown, 1 unusable."
    assert totals in server.client.get(f"{address}/record").text
    assert server.texts(address, ".origin dd")[:2] == [
        "known.csv and 2 more",
        f"abc.bwm {model.sha256[:8]}",
    ]


def test_totals_and_lines_count_samples(server, model, make_spectra, write_files):
    spectra = make_spectra("aaab", samples=1, seed=5)
    paths = write_files(spectra, ["s1_1.csv", "s1_2.csv", "s2_1.csv", "s2_2.csv"])
    address = server.drop("identify", paths, model=model.sha256, group="{sample}_*")
    assert server.texts(address, "#totals") == ["2 samples: 1 identified, 1 ambiguous."]
    assert server.texts(f"{address}?show=not-passed", ".line a") == ["s2"]
    assert server.texts(f"{address}?find=S1_2", ".line a") == ["s1"]
    assert server.texts(f"{address}?open=2", ".replicates a") == ["s2_1.csv", "s2_2.csv"]
    assert server.texts(f"{address}?open=2&spectrum=2", "figcaption b") == ["s2_2.csv."]


def test_a_long_table_is_paged_searched_and_filtered(server, model, make_spectra, write_csv):
    spectra = make_spectra("abd", samples=80, seed=5)
    address = server.drop("identify", [write_csv(spectra)], model=model.sha256)
    answers = model.identify(spectra)
    passed, names = answers["verdict"] == "identified", answers["name"]
    assert server.texts(address, ".line a") == names[:100].tolist()
    assert server.texts(f"{address}?page=99", ".line a") == names[200:].tolist()
    assert server.texts(f"{address}?show=not-passed", ".line a") == names[~passed][:100].tolist()
    assert (
        server.texts(f"{address}?find=/23", ".line a") == names[names.str.contains("/23")].tolist()
    )
    assert server.texts(f"{address}?find=.*", ".line") == []
    assert server.texts(f"{address}?page=3&open=240", "figcaption b") == [f"{names[239]}."]
    assert server.texts(f"{address}?open=999", "figure") == []


def test_a_claim_is_verified(server, model, make_spectra, write_csv):
    path = write_csv(make_spectra("ab", samples=1, seed=5))
    by_label = server.drop("verify", [path], model=model.sha256)
    by_claim = server.drop("verify", [path], model=model.sha256, claim="b")
    assert server.texts(by_label, ".line .outcome") == ["pass", "pass"]
    assert server.texts(by_claim, ".line .outcome") == ["fail", "pass"]
    assert server.table(by_claim)["result"].tolist() == ["fail", "pass"]
    assert "--claim b" in server.client.get(f"{by_claim}/record").text


def test_a_search_gives_the_hits_of_python(server, make_spectra, write_csv, tmp_path):
    references = write_csv(make_spectra("abc", samples=2), "references.csv")
    samples = write_csv(make_spectra("cb", samples=1, seed=5), "samples.csv")
    (broken := tmp_path / "broken.csv").touch()
    library = server.drop("library", [references])
    assert server.texts(library, "h2") == ["6 spectra of 3 substances."]
    address = server.drop("search", [broken, samples], library=library.split("/")[-1], top="2")
    server.client.post(library.replace("results", "delete"))
    server.start()
    expected = bw.search(references, [broken, samples], top=2)
    table = server.table(address)
    np.testing.assert_allclose(table["score"], expected["score"])
    assert table["label"].dropna().tolist() == expected["label"].dropna().tolist()
    assert server.texts(address, ".line .outcome")[0] == "unusable"
    last = server.page(f"{address}?open=3")
    assert [cell.text for cell in last.select(".hits td")][:2] == ["1", "b"]
    plot = json.loads(last.select_one("figure script").text)
    assert f"b ({expected['score'][4]:.2f})" in [trace.get("name") for trace in plot["data"]]
    record = server.client.get(f"{address}/record").text
    assert "Library search" in record and len(record) > 1_000_000  # Plotly is in it


def test_a_model_serves_as_a_library(server, model, mixed_files):
    address = server.drop("search", mixed_files[:1], library=model.sha256)
    assert server.texts(address, ".line .answer")[0].startswith("a (")


def test_the_record_keeps_the_course_over_time(server, model, make_spectra, write_csv):
    path = write_csv(make_spectra("a", samples=12, seed=5))
    dates = pd.date_range("2024-01-01", periods=12)
    pd.read_csv(path).copy().assign(date=dates).to_csv(path, index=False)
    address = server.drop("identify", [path], model=model.sha256)
    assert "12 dated samples" in server.client.get(f"{address}/record").text


def test_a_file_that_needs_a_setting_leads_to_its_field(server, model, make_spectra, write_files):
    spectra = make_spectra("a", samples=1, seed=5)
    paths = write_files(spectra.replace(values=100 * 10**-spectra.values), ["percent.csv"])
    first = server.drop("identify", paths, model=model.sha256)
    assert 'the field "Kind of values"' in server.texts(first, ".line .reason")[0]
    link = server.page(first).select_one(".advice a")["href"]
    second = server.press(link, kind="transmittance")
    assert link.endswith("#kind")
    assert server.texts(second, ".line .outcome") == ["identified"]
    assert server.texts(first, ".line .outcome") == ["unusable"]


def test_a_formula_stays_text_in_a_download(server, model, make_spectra, write_files):
    paths = write_files(make_spectra("a", samples=1), ["=1+1.csv"])
    assert (
        server.table(server.drop("identify", paths, model=model.sha256))["name"][0] == "'=1+1.csv"
    )


@pytest.mark.parametrize("id", ["20240101-000000-0000000000-identify", "..%5Cmodels"])
def test_a_result_that_is_not_there_gets_a_page(server, id):
    for address in f"/results/{id}", f"/results/{id}/table.csv":
        assert "may have been deleted" in server.texts(address, "main .problem")[0]
