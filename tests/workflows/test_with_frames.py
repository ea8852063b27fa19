import numpy as np
import pandas as pd
import pytest

import bandwise as bw


def table_of(spectra):
    frame = pd.DataFrame(spectra.values, columns=spectra.axis)
    frame.insert(0, "variety", spectra.labels)
    return frame


@pytest.fixture(scope="module")
def training(make_spectra):
    return table_of(make_spectra(samples=8, points=60))


@pytest.fixture(scope="module")
def new(make_spectra):
    return table_of(make_spectra(samples=3, points=60, seed=1))


@pytest.fixture(scope="module")
def knn(training):
    return bw.train(training, method="knn", validate=False, jobs=1)


def test_a_frame_gets_the_answers_of_its_spectra(knn, training, new):
    spectra = bw.read(new, label="variety")
    pd.testing.assert_frame_equal(knn.identify(new), knn.identify(spectra))
    pd.testing.assert_frame_equal(knn.verify(new), knn.verify(spectra))
    pd.testing.assert_frame_equal(bw.search(training, new), bw.search(bw.read(training), spectra))
    assert knn.identify(new.iloc[4])["label"].tolist() == ["b"]
    assert bw.validate(knn, new).accuracy == 1


def test_a_row_with_a_gap_is_unusable_and_the_others_are_verified(knn, new):
    holed = new.copy()
    holed.iloc[1, 7] = np.nan
    results = knn.verify(holed)
    assert results["result"][1] == "unusable"
    assert results["claim"].tolist() == new["variety"].tolist()
    assert results["result"].drop(1).equals(knn.verify(new)["result"].drop(1))


def test_a_frame_without_spectra_is_refused(knn, new):
    with pytest.raises(bw.BandwiseError, match="DataFrame: no spectra were found"):
        knn.identify(new[["variety"]])


def test_the_other_workflows_take_a_frame(knn, training, new):
    assert bw.update(knn, new, validate=False, jobs=1).training.n_spectra == 33
    assert len(bw.compare(training, methods=["knn"], folds=2, jobs=1).spectra) == 24


@pytest.mark.parametrize("rows", [slice(None, None, -1), [7, 0, 4]])
def test_answers_land_on_their_own_rows_of_a_sorted_or_cut_frame(knn, new, rows):
    frame = new.iloc[rows]
    frame = frame.assign(
        found=knn.identify(frame)["label"], result=knn.verify(frame, "a")["result"]
    )
    assert frame["found"].tolist() == frame["variety"].tolist()
    assert (frame["result"] == "pass").tolist() == (frame["variety"] == "a").tolist()
