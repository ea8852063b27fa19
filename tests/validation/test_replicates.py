import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandwise import BandwiseError, Spectra
from bandwise.spectra import LabelledSpectra
from bandwise.utils.codes import codes_of
from bandwise.validation.replicates import settle_groups

LABELS = np.repeat(["oil", "wax"], 12)
SAMPLES = np.repeat(np.arange(8), 3)
ALONE = list(range(24))


def groups_of(values=None, labels=LABELS, **known):
    values = np.random.default_rng(0).random((len(labels), 50)) if values is None else values
    spectra = Spectra(values, labels=labels, **known)
    return codes_of(settle_groups(LabelledSpectra.of(spectra, spectra.labels)).groups).tolist()


def named(form):
    rows = zip(LABELS, SAMPLES, [1, 2, 3] * 8, strict=True)
    return [form.format(c=c, s=s, i=s % 4, r=r, a="_abc"[r], n=3 * s + r) for c, s, r in rows]


def test_equal_values_and_equal_names_join_even_given_groups():
    values = np.random.default_rng(0).random((6, 9))
    values[3] = values[0]
    groups = groups_of(values, list("aaaaaa"), groups=list("112233"), names=list("uvwxyy"))
    assert groups == [0, 0, 0, 0, 1, 1]
    assert groups_of(values, list("aaaaaa"), names=list("uvwxyy")) == [0, 1, 2, 0, 3, 3]


def test_default_names_and_blank_groups_join_nothing():
    assert groups_of(names=["row 1", "row 2", "a.csv: row 1"] * 8, groups=[""] * 24) == ALONE


@pytest.mark.parametrize("header", ["Sample Number:", "SampleID", "specimen", "Code"])
def test_a_column_of_ids(header):
    assert groups_of(metadata={header: named("S{s}"), "day": [1, 2, 3] * 8}) == SAMPLES.tolist()


def test_a_column_that_counts_replicates():
    assert groups_of(metadata={"Replicate": named("{r}")}) == SAMPLES.tolist()


@pytest.mark.parametrize(
    "form",
    ["S{s}_{r}", "S{s}{a}", "{c}/s{i} rep{r}.csv", "{c}/s{i}.{r}", "{c}/s{i}-{r}.0",
     "s{s} ({r}).spa", "{c}/plant{i}/{r}.csv", "{c}/s{i}.spg: spectrum {r}", "a.csv: S{s}_{a}",
     "{c}/rep{r}/s{i}.csv", "Rep{r}_s{s}"],
)  # fmt: skip
def test_names_that_end_in_a_replicate(form):
    assert groups_of(names=named(form)) == SAMPLES.tolist()


@pytest.mark.parametrize(
    "form", ["{c}_{n}.csv", "scan_{n}", "{c}/{n}.csv", "{c}.{n}", "{c}.csv: row {n}"]
)
def test_names_that_only_count_samples(form):
    assert groups_of(names=named(form)) == ALONE


@pytest.mark.parametrize(
    "known", [{"metadata": {"sample": named("{i}")}}, {"names": named("s{i}_rep{n}")}]
)
def test_ids_that_span_classes_need_the_users_word(known):
    with pytest.raises(BandwiseError, match=r"several classes.*group="):
        groups_of(**known)
    assert groups_of(groups=ALONE, **known) == ALONE


@given(seed=st.integers(0, 999), size=st.integers(2, 12), samples=st.integers(3, 8))
def test_near_identical_spectra_are_kept_together_in_any_order(seed, size, samples):
    rng = np.random.default_rng(seed)
    truth = codes_of(rng.permutation(np.repeat(np.arange(2 * samples), size)))
    values = rng.normal(size=(2 * samples, 60))[truth] + 0.02 * rng.normal(size=(len(truth), 60))
    assert groups_of(values, truth < samples) == truth.tolist()


@given(seed=st.integers(0, 999), factors=st.integers(1, 6))
def test_independent_samples_stay_apart(seed, factors):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(80, factors)) @ rng.normal(size=(factors, 60))
    values += 10 * rng.normal(size=60) + 0.2 * rng.normal(size=values.shape)
    assert groups_of(values, np.arange(80) < 40) == list(range(80))


def test_a_few_samples_measured_twice_are_found():
    rng = np.random.default_rng(0)
    truth = np.sort(np.r_[0:40, 0:40:5])
    values = rng.normal(size=(40, 60))[truth] + 0.01 * rng.normal(size=(48, 60))
    assert groups_of(values, truth < 20) == truth.tolist()


def test_a_steady_drift_is_not_one_sample():
    values = np.outer(np.arange(1, 81), np.linspace(1, 2, 30))
    values *= np.random.default_rng(0).normal(1, 1e-3, values.shape)
    assert groups_of(values, np.arange(80) < 40) == list(range(80))


WORDS = [first + second for first in ("al", "bo", "cu", "di") for second in "klmnop"]


@pytest.mark.parametrize(
    "form",
    ["{upper}.csv", "{0} (1).csv", "{0}_redo.csv", "{0} - Copy (2).csv", "{upper}-Repeat2.CSV"],
)
def test_a_name_that_marks_a_repeat_joins_its_sample(form):
    names = [f"{word}.csv" for word in WORDS]
    names[5] = form.format(WORDS[2], upper=WORDS[2].upper())
    assert groups_of(names=names) == [*range(5), 2, *range(5, 23)]


def test_a_renamed_selection_counts_samples():
    assert groups_of(names=named("{c} ({n}).csv")) == ALONE


def test_a_place_after_a_shared_name_does_not_part_replicates():
    names = [f"{WORDS[sample]} (row {row + 2})" for row, sample in enumerate(SAMPLES)]
    assert groups_of(names=names) == SAMPLES.tolist()


def test_the_spectra_are_compared_when_names_mark_only_a_few_replicates():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(8, 60))[SAMPLES] + 0.02 * rng.normal(size=(24, 60))
    names = [WORDS[0], f"{WORDS[0]} (1)", *WORDS[2:]]
    assert groups_of(values, names=names) == SAMPLES.tolist()
