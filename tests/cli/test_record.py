import hashlib
import json
from pathlib import Path

import pandas as pd
import pytest


@pytest.mark.parametrize("command", ["identify", "verify"])
def test_every_row_has_the_hash_of_its_file(command, run, model, make_spectra, write_csv):
    model.save("m.bwm")
    new = make_spectra(samples=1, seed=1)
    Path("c.csv").write_text("no spectrum")
    files = write_csv(new, "a.csv"), write_csv(new.at(slice(60, None)), "b.csv"), Path("c.csv")
    result = run(command, "m.bwm", *files, "--json", "-o", "out.csv", "--report", "r.html")
    a, b, c = (hashlib.sha256(path.read_bytes()).hexdigest() for path in files)
    rows = json.loads(result.stdout)
    assert [row["file_sha256"] for row in rows] == [a, a, a, b, b, b, c]
    assert pd.read_csv("out.csv")["file_sha256"].tolist() == [a, a, a, b, b, b, c]
    page = Path("r.html").read_text(encoding="utf-8")
    assert all(text in page for text in (a, b, c, model.sha256, rows[0]["date"]))


def test_validate_merges_labels_into_a_class(run, model, make_spectra, write_csv):
    model.save("m.bwm")
    new = make_spectra("agm", samples=3, seed=1)  # all three have the band of a
    result = run("validate", "m.bwm", write_csv(new), "--merge", "A=g,m", "--json")
    found = json.loads(result.stdout)
    assert (found["accuracy"], found["n_spectra"], found["challenge"]) == (1, 9, None)
