import numpy as np
import pytest

import bandwise as bw


def firsts(library, samples, **options):
    return bw.search(library, samples, top=1, **options)


def test_known_substances_are_strong_and_others_have_no_match(library, measure):
    hits = firsts(library, measure([3, 7, 40, 41]))
    assert hits["match"].tolist() == ["strong", "strong", "none", "none"]
    assert hits["label"].tolist()[:2] == ["s3", "s7"]
    assert hits["usable"].all() and hits["mixed_with"].isna().all()


def test_a_reference_scores_1_whatever_its_gain_and_offset(measure):
    references = measure(range(6))
    hits = firsts(references, references.replace(values=5 * references.values + 2))
    assert np.allclose(hits["score"], 1, atol=1e-3)


def test_an_answer_depends_neither_on_the_other_samples_nor_on_top(library, measure):
    samples = measure([1, 2, 50, 4])
    together = bw.search(library, samples, top=6)[12:13]
    alone = firsts(library, samples[2])
    assert together["score"].item() == pytest.approx(alone["score"].item(), abs=2e-4)
    assert together["reason"].item() == alone["reason"].item()


def test_two_names_for_one_substance_make_a_weak_match(measure):
    references = measure([0, 0, 1, 2]).replace(labels=np.array(["a", "twin", "b", "c"]))
    hit = firsts(references, measure([0], seed=2)).iloc[0]
    assert hit["match"] == "weak" and "scores almost as high" in hit["reason"]


def test_a_library_of_look_alikes_is_still_like_their_kind(measure):
    grades = measure([0, 0, 0]).replace(labels=None)
    sample = measure([0], seed=2)
    sample.values += 0.1 * measure([9]).values
    hit = firsts(grades, sample).iloc[0]
    assert hit["score"] < 0.35 and hit["match"] == "weak"


def test_a_library_of_one_spectrum(measure):
    hits = bw.search(measure([0]), measure([0, 1], seed=2))
    assert hits["match"].tolist() == ["strong", "none"]


FORMS = {
    "coarse": lambda s: s.at(slice(None, None, 4)),
    "nm": lambda s: bw.Spectra(s.values, 1e7 / s.axis, "nm", s.kind),
    "percent": lambda s: bw.Spectra(100 * 10**-s.values, s.axis, s.unit, "transmittance"),
    "undeclared percent": lambda s: bw.Spectra(100 * 10**-s.values, s.axis),
    "undeclared fractions": lambda s: bw.Spectra(10**-s.values, s.axis),
    "undeclared": lambda s: bw.Spectra(s.values, s.axis),
}


@pytest.mark.parametrize("form", FORMS)
def test_other_axes_units_and_kinds_on_either_side(library, measure, form):
    samples = measure([2, 5], np.arange(651.3, 3800, 1.93))
    references = FORMS[form](measure(range(12), seed=1))
    references.labels = measure(range(12)).labels
    for hits in (firsts(library, FORMS[form](samples)), firsts(references, samples)):
        assert hits["label"].tolist() == ["s2", "s5"]
        assert (hits["score"] > 0.9).all() and (hits["match"] == "strong").all()


def test_an_undeclared_library_may_mix_transmittance_and_absorbance(measure):
    references = measure(range(8)).replace(kind=None)
    references.values[:3] = 10 ** -references.values[:3]
    assert (firsts(references, measure(range(8), seed=2))["score"] > 0.9).all()


def test_a_small_overlap_is_never_strong(library, measure):
    short = measure([3], np.arange(600, 1900, 4.0))
    hit = firsts(library, short).iloc[0]
    assert (hit["label"], hit["match"], hit["overlap"]) == ("s3", "weak", 0.38)
    assert firsts(measure(range(12), seed=1), short, ranges="600:1900")["match"].item() == "strong"
    hits = firsts(measure(range(12)), measure(range(12)), ranges="1000:1400")
    assert "strong" not in set(hits["match"])


def test_a_range_hides_what_lies_outside_it(measure):
    spoilt = measure([3], seed=2)
    spoilt.values[:, spoilt.axis > 3000] = 0
    assert not firsts(measure(range(6)), spoilt)["usable"].item()
    assert firsts(measure(range(6)), spoilt, ranges=(600, 2900))["match"].item() == "strong"


def test_a_short_reference_cuts_no_other(measure):
    references = [measure(range(5)), measure([5], np.arange(600, 1700, 2.0))]
    hits = firsts(references, measure([2, 5], seed=2))
    assert hits["label"].tolist() == ["s2", "s5"]
    assert hits["match"].tolist() == ["strong", "weak"]
    assert hits["overlap"].tolist() == [1, 0.32]
    beyond = bw.search(references, measure([2], np.arange(2000, 4000, 4.0)), top=6)
    assert beyond["label"].isna().tolist() == [False] * 5 + [True]


@pytest.mark.parametrize("share", [0.2, 0.5])
def test_a_mixture_names_both(library, measure, share):
    pure = measure([4, 9], seed=3)
    blend = pure[0].replace(values=np.array([[1 - share, share]]) @ pure.values)
    hit = firsts(library, blend).iloc[0]
    assert {hit["mixture_of"], hit["mixed_with"]} == {"s4", "s9"}
    assert hit["mixture_of"] == hit["label"] and hit["match"] == "weak"


def test_a_difference_of_two_substances_is_no_mixture(library, measure):
    pure = measure([4, 9], seed=3)
    difference = pure[0].replace(values=np.array([[1, -0.4]]) @ pure.values)
    assert firsts(library, difference)["mixed_with"].isna().all()


@pytest.mark.parametrize(
    ("spoil", "word"),
    [
        (lambda x: 0 * x, "flat"),
        (lambda x: np.minimum(x, 0.3), "saturated"),
        (lambda x: x + np.random.default_rng(0).normal(0, 0.5, x.shape), "noisy"),
        (lambda x: 1 - x, "upside down"),
    ],
)
def test_a_faulty_measurement_is_unusable_and_keeps_its_rows(library, measure, spoil, word):
    sample = measure([3])
    hits = bw.search(library, sample.replace(values=spoil(sample.values)))
    assert len(hits) == 5 and not hits["usable"].any() and set(hits["match"]) == {"none"}
    assert word in hits["reason"][0]


def test_real_polymers_from_other_laboratories_beat_correlation(shared):
    from scipy.signal import savgol_filter
    from sklearn.metrics.pairwise import cosine_similarity

    data = np.load(shared / "data/libraries/polymer_library_ftir.npz")
    spectra = bw.Spectra(data["X"], data["axis"], "cm-1", "absorbance", data["y"])
    known, new = spectra[data["split"] == "library"], spectra[data["split"] != "library"]
    slopes = (savgol_filter(each.values, 11, 2, deriv=1) for each in (new, known))
    peer = np.mean(known.labels[cosine_similarity(*slopes).argmax(axis=1)] == new.labels)
    assert np.mean(firsts(known, new)["label"] == new.labels) > peer + 0.1
