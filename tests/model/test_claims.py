import json

import numpy as np
import pytest

import bandwise as bw
from bandwise.io.writing import as_table
from bandwise.model.model import from_bytes


@pytest.fixture(scope="module")
def lot(model, make_spectra):
    """Samples of a, b and c that the model identifies."""
    new = make_spectra(seed=1)
    return new[(model.identify(new)["verdict"] == "identified").to_numpy()]


def test_a_false_label_fails_and_says_what_it_is(model, lot):
    labelled = lot.replace(labels=np.where(lot.labels == "b", " A", lot.labels), groups=None)
    results = model.verify(labelled)
    assert list(results)[:4] == ["name", "claim", "result", "reason"]
    assert (results["result"] == "fail").tolist() == (lot.labels == "b").tolist()
    assert set(results["reason"][lot.labels == "b"]) == {"it is 'b', and not 'a'"}
    assert "not match what was identified" in model.identify(labelled).attrs["notes"][0]


def test_one_claim_stands_for_all_labels(model, lot):
    assert ((model.verify(lot, claim="c")["result"] == "pass") == (lot.labels == "c")).all()


def test_a_claim_must_be_there_and_be_known(model, lot):
    with pytest.raises(bw.BandwiseError, match=r"not know 'beef'.*'a', 'b', 'c'"):
        model.verify(lot, claim="beef")
    with pytest.raises(bw.BandwiseError, match="claim="):
        model.verify(lot.replace(labels=None))


def test_a_merged_class_can_be_claimed_by_its_old_name(make_spectra):
    model = bw.train(make_spectra("agb"), merge={"ag": ["a", "g"]}, validate=False)
    assert np.mean(model.verify(make_spectra("g", seed=1))["result"] == "pass") > 0.6


def test_a_sample_whose_replicates_disagree_fails(model, lot):
    sample = lot[np.r_[np.flatnonzero(lot.labels == "a"), -1]]
    results = model.verify(sample.replace(groups=np.full(len(sample), "s")), claim="a")
    assert set(results["sample_result"]) == {"fail"}
    assert set(results["sample_verdict"]) == {"ambiguous"}
    assert results["sample_reason"][0].endswith(f"disagree: {len(sample) - 1} 'a', 1 'c'")


def test_the_exit_status_tells_failure_from_a_fault(run, write_csv, model, lot):
    model.save("m.bwm")
    assert run("verify", "m.bwm", write_csv(lot), "--label", "class").exit_code == 0
    failed = run("verify", "m.bwm", "data.csv", "--claim", "a", "-o", "r.csv", "--report", "r.html")
    assert failed.exit_code == 3 and "it is 'b', and not 'a'" in failed.stdout
    assert run("verify", "m.bwm", "data.csv", "--claim", "z", "-o", "r.csv").exit_code == 2
    write_csv(lot.replace(values=np.vstack([lot.values[:-1], 0 * lot.values[-1]])))
    assert run("verify", "m.bwm", "data.csv", "--label", "class").exit_code == 1


def test_identify_marks_false_labels(run, write_csv, model, lot):
    model.save("m.bwm")
    write_csv(lot.replace(labels=np.full(len(lot), "a")))
    rows = json.loads(run("identify", "m.bwm", "data.csv", "--label", "class", "--json").stdout)
    assert [row["mismatch"] for row in rows] == (lot.labels != "a").tolist()


@pytest.mark.parametrize("method", ["ensemble", "simca"])
def test_one_class_alone_passes_its_own_and_rejects_others(method, make_spectra):
    model = bw.train(make_spectra("a", samples=40), method)
    assert model.validation.rejected == pytest.approx(1 - model.validation.accuracy)
    assert model.validation.rejected < 0.2
    model = from_bytes(model.to_bytes(), "m.bwm")
    new = make_spectra("ab", samples=100, seed=1)
    passed = model.verify(new.replace(labels=None))["result"] == "pass"
    assert passed[:100].mean() > 0.8 and not passed[100:].any()
    assessment = bw.validate(model, new)
    assert assessment.accuracy == passed[:100].mean()
    assert assessment.challenge.shares["identified"] == 0
    assert "acceptance" in model.figures() and "acceptance" in assessment.figures()


def test_one_class_needs_a_method_for_it(make_spectra):
    with pytest.raises(bw.BandwiseError, match="default method or SIMCA"):
        bw.train(make_spectra("a"), "svm")


def test_a_mean_does_not_hide_a_replicate_of_another_class(make_spectra):
    model = bw.train(make_spectra(samples=20, replicates=2), average=True, validate=False)
    new = make_spectra(seed=1)
    lot = new[[*range(11), 12]].replace(groups=np.full(12, "lot"))
    answer = model.verify(lot, claim="a").iloc[0]
    assert answer["sample_result"] == "fail" and "replicates disagree" in answer["sample_reason"]


def test_a_row_that_cannot_be_read_keeps_its_claim_and_its_sample(model, make_spectra, tmp_path):
    table = as_table(make_spectra(replicates=3, seed=1)[:6]).astype(object)
    table.iloc[1, -50] = "oops"
    table.to_csv(tmp_path / "lots.csv", index=False)
    results = model.verify(bw.io.read_batches(tmp_path / "lots.csv", label="label", group="group"))
    assert results.loc[1, ["result", "claim", "sample"]].tolist() == ["unusable", "a", "s1-0"]
