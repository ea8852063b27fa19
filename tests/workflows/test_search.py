from dataclasses import replace

import pandas as pd
import pytest

import bandwise as bw
from bandwise import limits
from bandwise.io import Unreadable
from bandwise.library.index import Index


@pytest.fixture(scope="module")
def references(make_spectra):
    return make_spectra("abcd", samples=2, contrast=0.5)


@pytest.fixture(scope="module")
def samples(make_spectra):
    return make_spectra("ca", samples=1, contrast=0.5, seed=1)


def test_substances_are_ranked_and_not_spectra(references, samples):
    hits = bw.search(references, samples, top=3)
    assert list(hits)[:5] == ["name", "rank", "label", "score", "match"]
    assert hits["name"].tolist() == samples.names.repeat(3).tolist()
    assert hits["rank"].tolist() == [1, 2, 3] * 2
    assert hits["label"].tolist()[::3] == ["c", "a"]
    for _, own in hits.groupby("name"):
        assert own["label"].is_unique and own["score"].is_monotonic_decreasing
    assert len(bw.search(references, samples, top=99)) == 2 * 4


def test_names_serve_where_labels_are_missing(references, samples):
    hits = bw.search(references.replace(labels=None), samples, top=1)
    assert hits["label"][0] in references.names[references.labels == "c"]


def test_a_prepared_library_is_not_prepared_again(references, samples, monkeypatch):
    expected = bw.search(references, samples)
    library = bw.prepare_library(references)
    monkeypatch.delattr(Index, "build")
    pd.testing.assert_frame_equal(bw.search(library, samples), expected)
    with pytest.raises(bw.BandwiseError, match="prepare_library"):
        bw.search(library, samples, ranges="1000:1500")


def test_a_model_is_a_library_with_or_without_its_spectra(model, make_spectra, tmp_path):
    samples = make_spectra(samples=2, seed=5)
    model.save(tmp_path / "model.bwm")
    means_only = bw.load(tmp_path / "model.bwm")
    means_only.training = replace(means_only.training, kept=None)
    for library in (model, tmp_path / "model.bwm", means_only):
        assert bw.search(library, samples, top=1)["label"].tolist() == samples.labels.tolist()


def test_batches_that_cannot_be_compared_keep_their_rows(references, samples):
    elsewhere = samples.replace(axis=samples.axis + 5000)
    raman = samples.replace(kind="intensity")
    hits = bw.search(references, [Unreadable("x", "is empty."), elsewhere, raman, samples], top=2)
    assert hits["usable"].tolist() == [False] * 10 + [True] * 4
    assert hits["label"][:10].isna().all()
    with pytest.raises(bw.BandwiseError, match="shares too few points"):
        bw.search(references, elsewhere)


def test_a_flat_reference_is_left_out_with_a_note(references, samples):
    values = references.values.copy()
    values[references.labels == "d"] = 0
    hits = bw.search(references.replace(values=values), samples)
    assert set(hits["label"]) == set("abc") and "flat" in hits.attrs["notes"][0]


def test_refusals(references, samples, monkeypatch):
    with pytest.raises(bw.BandwiseError, match="top="):
        bw.search(references, samples, top=0)
    with pytest.raises(bw.BandwiseError, match="no spectra"):
        bw.search(references, samples[:0])
    with pytest.raises(bw.BandwiseError, match="too few points"):
        bw.search(references, samples, ranges="1000:1020")
    monkeypatch.setattr(limits, "HITS", 5)
    with pytest.raises(bw.BandwiseError, match="8 hits"):
        bw.search(references, samples)
