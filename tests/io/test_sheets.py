import errno
import os

import pandas as pd
import pytest

from bandwise import BandwiseError
from bandwise.io.sheets import write_tables

TABLES = {"One": pd.DataFrame({"=a": ["=1+1", "007"]}), "Two": pd.DataFrame({"b": [0.5, None, 2]})}


def test_each_table_is_a_sheet_and_text_stays_text(tmp_path):
    assert write_tables(TABLES, tmp_path / "out.xlsx") == ["One", "Two"]
    sheets = pd.read_excel(tmp_path / "out.xlsx", sheet_name=None, engine="calamine")
    for title, table in TABLES.items():
        pd.testing.assert_frame_equal(sheets[title], table)


def test_a_full_disk_leaves_the_old_workbook(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "out.xlsx").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(BandwiseError, match="No space left"):
        write_tables(TABLES, tmp_path / "out.xlsx")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
