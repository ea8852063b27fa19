import json

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from bandwise import BandwiseError, Spectra, read
from bandwise.io.writing import as_table, write_table

TEXTS = ["=1+1", "+49", "-a", "@x", "'y", "{=1}", "http://a.b", "Öl 油", 'a,"b"\nc']
FRAME = pd.DataFrame({"=name": TEXTS, "score": [-0.5, np.nan, *range(7)]})


def test_text_stays_text_in_csv(tmp_path):
    write_table(FRAME, tmp_path / "a.csv")
    lines = (tmp_path / "a.csv").read_text(encoding="utf-8").splitlines()
    assert lines[:4] == ["\ufeff'=name,score", "'=1+1,-0.5", "'+49,", "'-a,0.0"]


def test_text_stays_text_in_a_workbook(tmp_path):
    write_table(FRAME, tmp_path / "a.xlsx")
    with CalamineWorkbook.from_path(tmp_path / "a.xlsx") as book:
        rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[0] for row in rows] == ["=name", *TEXTS]
    assert [row[1] for row in rows[1:3]] == [-0.5, ""]


def test_json_has_null_for_what_is_missing(tmp_path):
    write_table(FRAME, tmp_path / "a.json")
    records = json.loads((tmp_path / "a.json").read_text(encoding="utf-8"))
    assert records[1] == {"=name": "+49", "score": None}


def test_an_unknown_ending_writes_nothing(tmp_path):
    with pytest.raises(BandwiseError, match=r"\.csv or \.xlsx"):
        write_table(FRAME, tmp_path / "a.doc")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    "known",
    [
        {},
        {"groups": list("aabbccdde")},
        {"unit": "nm", "kind": "transmittance", "labels": TEXTS, "groups": list("112233445")},
        {"names": TEXTS, "labels": ["01", "1", "NA"] * 3, "metadata": {"group": list("xyz") * 3}},
    ],
)
def test_a_written_table_reads_back_the_same(tmp_path, suffix, known):
    values = np.random.default_rng(0).random((9, 12))
    spectra = Spectra(values, 1e7 / np.arange(4000, 4012), **known)
    write_table(as_table(spectra), tmp_path / f"a{suffix}")
    again = read(tmp_path / f"a{suffix}")
    np.testing.assert_allclose(again.values, spectra.values, rtol=1e-15)
    np.testing.assert_allclose(again.axis, spectra.axis, rtol=1e-15)
    for name in ("unit", "kind", "names", "labels", "groups"):
        np.testing.assert_array_equal(getattr(again, name), getattr(spectra, name), name)
