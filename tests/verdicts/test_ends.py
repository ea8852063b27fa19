import json

import numpy as np
import pytest

import bandwise as bw
from bandwise.model.model import from_bytes
from bandwise.workflows.identify import identify


@pytest.mark.parametrize("points", [slice(4, None), slice(0, -4), slice(2, -2)])
def test_an_end_that_does_not_matter_may_be_missing(points, model, make_spectra):
    loaded = from_bytes(model.to_bytes(), "m.bwm")
    new = make_spectra("abce", seed=1)
    whole, short = loaded.identify(new), loaded.identify(new.at(points))
    assert (short["verdict"] == whole["verdict"]).mean() > 0.9
    assert short["label"][:36].tolist() == new.labels[:36].tolist()
    assert "identified" not in short["verdict"][36:].tolist()
    assert short["reason"].str.contains("; judged on 9").all()
    assert "of the model's 900 to 1800 cm-1" in short.attrs["notes"][0]


def test_an_end_that_decides_is_needed(make_spectra):
    def marked(seed):
        spectra = make_spectra("agb", seed=seed)  # a and g have the same band
        spectra.values[spectra.labels == "g", :4] += [0.03, 0.08, 0.08, 0.03]
        return spectra

    model, new = bw.train(marked(0), validate=False), marked(1)
    assert (model.identify(new)["label"] == new.labels).all()
    answers = model.identify(new.at(slice(5, None)))
    twins = answers[new.labels != "b"]
    assert set(twins["verdict"]) == {"unusable"}
    assert twins["reason"].str.contains("missing end could decide").all()
    assert (answers["verdict"][new.labels == "b"] == "identified").mean() > 0.7


def test_more_than_a_little_is_refused_and_validation_needs_all(model, make_spectra):
    new = make_spectra(samples=2, seed=1)
    with pytest.raises(bw.BandwiseError, match="the model needs"):
        model.identify(new.at(slice(7, None)))
    with pytest.raises(bw.BandwiseError, match="the model needs"):
        bw.validate(model, new.at(slice(2, None)))


def test_the_missing_end_is_not_drawn(model, make_spectra):
    short = make_spectra(samples=1, seed=1).at(slice(3, None))
    shape = identify(model, short, keep_shapes=True).shapes[0]
    assert np.flatnonzero(np.isnan(shape)).tolist() == [0, 1, 2]


def test_only_the_short_file_gets_the_caveat(run, model, make_spectra, write_csv):
    model.save("m.bwm")
    new = make_spectra("ae", samples=1, seed=1)
    files = write_csv(new, "a.csv"), write_csv(new.at(slice(3, None)), "b.csv")
    result = run("identify", "m.bwm", *files, "--json", "--report", "r.html")
    assert result.exit_code == 0
    caveats = ["judged on" in row["reason"] for row in json.loads(result.stdout)]
    assert caveats == [False, False, True, True]
