import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest


def test_a_downloaded_workbook_opens_with_its_text_and_numbers(
    server, model, make_spectra, write_files, tmp_path
):
    if not (program := shutil.which("soffice")):
        pytest.skip("put LibreOffice's soffice on the PATH to test in it")
    names = ["0012", "=1+1", "Öl 叶.csv"]
    paths = write_files(make_spectra("abd", samples=1, seed=5), names)
    result = server.drop("identify", paths, model=model.sha256)
    workbook = tmp_path / "verdicts.xlsx"
    workbook.write_bytes(server.client.get(f"{result}/table.xlsx").content)

    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    as_utf8 = "csv:Text - txt - csv (StarCalc):44,34,76"
    command = [program, profile, "--headless", "--convert-to", as_utf8, "--outdir", tmp_path]
    subprocess.run([*command, workbook], check=True, capture_output=True, timeout=180)

    shown = pd.read_csv(tmp_path / "verdicts.csv", dtype={"name": str})
    assert shown["name"].tolist() == names
    assert shown["verdict"].tolist() == server.texts(result, ".line .outcome")
    np.testing.assert_allclose(shown["strangeness"], server.table(result)["strangeness"])
