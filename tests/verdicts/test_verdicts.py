import re

import numpy as np
import pytest

import bandwise as bw
from bandwise.io import Unreadable
from bandwise.verdicts.novelty import rejection_limit


@pytest.mark.parametrize(("n_groups", "alpha"), [(4, 0.05), (12, 0.05), (60, 0.05), (60, 0.2)])
def test_the_limit_rejects_the_stated_share_of_new_groups(n_groups, alpha):
    scores = np.random.default_rng(0).normal(size=(4000, n_groups + 1))
    rejected = [
        new > rejection_limit(np.array(old), np.arange(n_groups), alpha) for new, *old in scores
    ]
    assert np.mean(rejected) == pytest.approx(alpha, rel=0.25)


def test_a_new_class_is_unknown_and_the_reason_names_its_band(model, make_spectra):
    answers = model.identify(make_spectra("e", seed=1, contrast=0.2))
    assert set(answers["verdict"]) == {"unknown"}
    places = [re.search(r"higher around (\d+)", reason) for reason in answers["reason"]]
    assert np.median([int(place[1]) for place in places if place]) == pytest.approx(1600, abs=20)


def test_overlapping_classes_are_ambiguous(make_spectra):
    model = bw.train(make_spectra("ag", samples=30), validate=False)  # a and g share their band
    answers = model.identify(make_spectra("a", seed=1))
    assert "identified" not in set(answers["verdict"])
    assert answers["reason"].str.match("between '[ag]' .* and '[ag]'").mean() > 0.7


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda values: values * 100, "percent"),
        (lambda values: values / 15, "too little sample"),
        (lambda values: values + 3, "background"),
        (lambda values: 10**-values, "upside down"),
    ],
)
def test_a_wrong_scale_gets_its_likely_cause(model, make_spectra, change, cause):
    new = make_spectra(seed=1)
    answers = model.identify(new.replace(values=change(new.values)))
    assert set(answers["verdict"]) == {"unusable"}
    assert answers["reason"].str.contains(f"not on the scale.*{cause}").all()


def test_a_sample_is_judged_by_its_usable_replicates(model, make_spectra):
    new = make_spectra("ae", samples=1, replicates=5, seed=1, contrast=0.08)
    new.values[0], new.values[1] = 0, new.values[1] * 100
    answers = model.identify(new)
    assert answers["verdict"][:3].tolist() == ["unusable", "unusable", "identified"]
    assert answers["sample_verdict"].tolist() == ["identified"] * 5 + ["unknown"] * 5
    assert answers["sample_label"][0] == "a"


def test_a_bad_file_in_a_batch_costs_only_itself(model, make_spectra):
    good = make_spectra(seed=1)[:2]
    short = good.replace(values=good.values[:, :60], axis=good.axis[:60])
    answers = model.identify([Unreadable("x.spc", "x.spc: is cut short."), short, good])
    assert answers["label"].notna().tolist() == [False, False, False, True, True]
    assert answers["reason"][0] == "x.spc: is cut short."
    with pytest.raises(bw.BandwiseError, match="900 to 1800"):
        model.identify(short)


def test_three_samples_a_class_still_identify_and_reject(make_spectra):
    model = bw.train(make_spectra("ab", samples=3))
    assert model.validation.interval[0] < 0.65
    new = make_spectra("ab", seed=1)
    assert np.mean(model.identify(new)["verdict"] == "identified") > 0.7
    mirrored = new.replace(values=new.values[:, ::-1])
    assert set(model.identify(mirrored)["verdict"]) == {"unknown"}


def test_a_class_that_the_ensemble_disputes_is_ambiguous(make_spectra):
    model = bw.train(make_spectra(samples=30), "kl", validate=False)
    kl = model.identifier.chain.classifier
    kl.centroids_ = kl.centroids_[[1, 0, 2]]
    answers = model.identify(make_spectra("a", seed=1))
    assert set(answers["label"]) == {"b"} and "identified" not in set(answers["verdict"])
    assert answers["reason"].str.match("between 'b' .* and 'a'").any()
